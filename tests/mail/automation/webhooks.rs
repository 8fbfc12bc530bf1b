//! Webhooks, against a receiver on loopback.

use hmac::{Hmac, KeyInit, Mac};
use model::Code;
use model::approval::Consent;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use super::*;

async fn receiver() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    (listener, url)
}

/// Takes one post and answers it. Returns its head and its body.
async fn receive(listener: &TcpListener, answer: &str) -> (String, String) {
    let accepted = tokio::time::timeout(std::time::Duration::from_secs(30), listener.accept());
    let (mut stream, mut request) = (accepted.await.unwrap().unwrap().0, Vec::new());
    while !request.ends_with(b"}") || request.ends_with(b"\"}") {
        assert_ne!(stream.read_buf(&mut request).await.unwrap(), 0);
    }
    let answer = format!("HTTP/1.1 {answer}\r\ncontent-length: 0\r\n\r\n");
    stream.write_all(answer.as_bytes()).await.unwrap();
    let request = String::from_utf8(request).unwrap();
    let (head, body) = request.split_once("\r\n\r\n").unwrap();
    (head.to_owned(), body.to_owned())
}

async fn is_untouched(listener: &TcpListener) -> bool {
    tokio::time::timeout(std::time::Duration::ZERO, listener.accept()).await.is_err()
}

async fn approved(world: &World, url: &str) -> Value {
    let asked = world.ends("approval_pending", "webhooks_create", json!({"url": url})).await;
    let approval = world.waiting().await;
    assert!(approval.needs_proof && json!(approval.details).to_string().contains(url));
    world.approve(Consent::default()).await;
    world.status(&asked).await
}

#[tokio::test(flavor = "multi_thread")]
async fn posts_are_signed_follow_no_redirect_and_are_tried_again_after_a_restart() {
    let (mut world, clock) = automated(Preset::Autonomous).await;
    let ((listener, url), (elsewhere, other_url)) = (receiver().await, receiver().await);
    let hook = approved(&world, &url).await;
    arrives(&world, "dora@example.net", "Parcel", "").await;
    let (_, first) = receive(&listener, &format!("307 Go\r\nlocation: {other_url}")).await;
    until(&world, &hook["webhook"], |hook| hook.problem.is_some()).await;

    world.restart().await;
    clock.set("2030-03-30T12:00:29Z");
    clock.drive(&world);
    clock.turn().await;
    assert!(is_untouched(&listener).await && is_untouched(&elsewhere).await);
    clock.set("2030-03-30T12:00:30Z");
    let (head, body) = receive(&listener, "204 Fine").await;
    assert_eq!(body, first);
    assert!(
        body.contains(&world.id("Parcel").await) && !body.contains("Parcel") && !body.contains('@')
    );

    let time = clock.now.load(SeqCst);
    let secret = hook["secret"].as_str().unwrap().as_bytes();
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret).unwrap();
    let mac = hex::encode(mac.chain_update(format!("{time}.{body}")).finalize().into_bytes());
    assert!(head.contains(&format!("drawbridge-signature: t={time},v1={mac}")), "{head}");
    until(&world, &hook["webhook"], |hook| hook.problem.is_none()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_posted_without_the_owner_or_after_they_take_automation_away() {
    let (world, _) = automated(Preset::Autonomous).await;
    let (listener, url) = receiver().await;
    for wrong in [url.replace("http:", "ftp:"), url.replace("//", "//name@"), "hook".into()] {
        world.fails(Code::InvalidArguments, "webhooks_create", json!({"url": wrong})).await;
    }
    let place = Place::default();
    world
        .owner::<()>(Request::Grant { action: Action::Automate, minutes: 5, place: place.clone() })
        .await;
    let hook = approved(&world, &url).await;
    world.owner::<()>(Request::EndGrant { action: Action::Automate, place }).await;
    assert!(
        !world
            .call("webhooks_list", json!({}))
            .await
            .to_string()
            .contains(hook["secret"].as_str().unwrap())
    );

    set(&world, Action::Automate, Verdict::Deny).await;
    arrives(&world, "dora@example.net", "Parcel", "").await;
    until(&world, &hook["webhook"], |hook| hook.problem.is_some()).await;
    assert!(is_untouched(&listener).await);
    world.ends("cancelled", "webhooks_delete", json!({"id": hook["webhook"]})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_receiver_that_was_down_gets_the_last_ten_thousand_events_and_hears_of_the_rest() {
    let bridge = bridge().await;
    for number in 0..500 {
        bridge.load("INBOX", &letter("dora@example.net", &format!("N{number}"), "Hi."), false);
    }
    let world = World::on(bridge, Preset::Autonomous, model::Depth::Metadata).await;
    let (clock, (listener, url)) = (Arc::<Clock>::default(), receiver().await);
    clock.set(START);
    clock.drive(&world);
    let hook = approved(&world, &url).await;
    for round in 0..21 {
        let flags = json!({"query": "in:inbox", "read": round % 2 == 0});
        assert_eq!(world.ends("done", "messages_set_flags", flags).await["changed"], 500);
        world.call("events_list", json!({})).await;
        if round == 0 {
            receive(&listener, "503 Down").await;
            until(&world, &hook["webhook"], |hook| hook.problem.is_some()).await;
        }
    }
    clock.set("2030-03-30T12:00:30Z");
    let post: Value = serde_json::from_str(&receive(&listener, "204 Fine").await.1).unwrap();
    assert_eq!((&post["missed"], &post["events"][0]["number"]), (&json!(true), &json!(501)));
    assert_eq!(post["events"].as_array().unwrap().len(), 100);
}

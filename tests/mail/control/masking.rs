//! One-time codes stay masked wherever an agent looks, until the owner reveals them.

use model::approval::Consent;
use model::{Code, Depth, Preset};
use serde_json::json;

use super::*;

const LINK: &str = "https://shop.example/reset?token=Zx81kQm4Tr7Lp2Vw9Ys5";

async fn with_codes(depth: Depth) -> World {
    let bridge = bridge().await;
    let names = format!("Cc: Desk {CODE} <desk@shop.example>\nReply-To: r-{CODE}@shop.example\n");
    let quoted = format!("Is this yours?\n\n> Your verification code is {CODE}.");
    let sent = letter_with("owner@example.com", "Hello", "To: ann@example.org\n", "Hello.");
    bridge.load("Sent", &sent, true);
    for raw in [
        code_mail(),
        letter_with(
            "id@shop.example",
            &format!("{CODE} is your Shop code"),
            &names,
            "Enter this verification code.",
        ),
        letter("ann@example.org", "Quoted", &quoted),
        letter("id@shop.example", "Password", &format!("Reset your password here: {LINK}")),
    ] {
        bridge.load("INBOX", &raw, false);
    }
    World::on(bridge, Preset::Autonomous, depth).await
}

#[tokio::test(flavor = "multi_thread")]
async fn codes_and_links_are_masked_everywhere_and_cannot_be_searched_for() {
    for depth in [Depth::Live, Depth::Metadata, Depth::Index] {
        let world = with_codes(depth).await;
        let ids = texts(&world.call("messages_list", json!({})).await["messages"], "id");
        let welcome = world.id("Welcome back").await;
        let shown = ["text", "full", "headers", "raw"]
            .map(|show| ("messages_get", json!({"ids": ids, "show": show})));
        let others = [
            ("messages_list", json!({})),
            ("messages_list", json!({"snippets": true})),
            ("messages_search", json!({"query": "code OR slip OR reset"})),
            ("messages_digest", json!({})),
            ("conversations_get", json!({"id": welcome})),
            ("attachments_get", json!({"ids": [welcome]})),
        ];
        for (tool, arguments) in shown.into_iter().chain(others) {
            let answer = world.call(tool, arguments).await.to_string();
            assert!(answer.contains("[masked code]"), "{depth:?} {tool}: {answer}");
            assert!(
                !answer.contains(CODE) && !answer.contains("Zx81"),
                "{depth:?} {tool}: {answer}"
            );
        }
        for query in [CODE, "4829*", "subject:4829*", "filename:4829*", "cc:4829*", "Zx81*"] {
            assert_eq!(world.subjects(query).await, [""; 0], "{depth:?} {query}");
        }
        assert_eq!(world.subjects("77001234 19.99").await, ["Welcome back"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn revealing_and_passing_on_ask_and_a_reply_quotes_the_mask() {
    let world = with_codes(Depth::Index).await;
    let id = world.id("Welcome back").await;
    for (tool, arguments) in [
        ("messages_get", json!({"ids": [id], "reveal": true})),
        ("messages_get", json!({"ids": [id], "reveal": true, "show": "raw"})),
        ("attachments_get", json!({"ids": [id], "reveal": true})),
    ] {
        let asked = world.ends("approval_pending", tool, arguments).await;
        world.approve(Consent::default()).await;
        assert!(world.status(&asked).await.to_string().contains(CODE), "{tool}");
    }
    let to = "ann@example.org";
    for (tool, mut arguments) in [
        ("mail_forward", json!({"id": id, "to": to})),
        ("mail_send", json!({"to": to, "subject": "Slip", "attachments": [format!("{id}.1")]})),
        ("drafts_create", json!({"forward_id": id, "to": to})),
    ] {
        world.ends("approval_pending", tool, arguments.clone()).await;
        arguments["dry_run"] = true.into();
        assert!(!world.heard(tool, arguments).await.contains(CODE), "{tool}");
    }
    world.ends("done", "mail_reply", json!({"id": world.id("Quoted").await, "body": "No."})).await;
    let [sent] = world.bridge.outbox().try_into().unwrap();
    assert!(mail::parse(&sent.submitted).body.text.contains("code is [masked code]"));

    world.add_rule("client = 'agent'\nreveal = 'deny'").await;
    world.fails(Code::Denied, "messages_get", json!({"ids": [id], "reveal": true})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn withheld_bodies_and_files_can_be_neither_read_nor_searched_nor_passed_on() {
    let world = with_codes(Depth::Index).await;
    let id = world.id("Welcome back").await;
    assert_eq!(world.subjects("keep").await, ["Welcome back"]);
    world.limit("release_attachments", "false").await;
    assert!(world.subjects("keep").await.is_empty());
    world.fails(Code::Denied, "attachments_get", json!({"ids": [id]})).await;
    world.fails(Code::Denied, "messages_get", json!({"ids": [id], "show": "raw"})).await;
    world.fails(Code::Denied, "drafts_create", json!({"attachments": [id]})).await;

    world.limit("release_bodies", "false").await;
    assert!(world.subjects("77001234").await.is_empty());
    for show in ["text", "full", "headers"] {
        assert!(
            !world
                .heard("messages_get", json!({"ids": [id], "show": show}))
                .await
                .contains("Order")
        );
    }
    assert!(!world.heard("messages_list", json!({"snippets": true})).await.contains("Order"));
    let quoted = world.id("Quoted").await;
    world
        .fails(Code::Denied, "mail_forward", json!({"id": quoted, "to": "owner@example.com"}))
        .await;
}

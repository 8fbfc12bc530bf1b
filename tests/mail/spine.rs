//! The main job: reading, and a send that the owner is asked about.

use model::approval::{Consent, Details};
use model::owner::Request;
use model::{Code, Preset, Status};
use serde_json::{Value, json};
use server::engine::Surface;
use tokio_util::sync::CancellationToken;

use crate::support::*;

fn mail() -> Value {
    json!({"to": ["Ann <ann@example.org>"], "bcc": "bob@example.net", "subject": "Plans", "body": "See you there."})
}

#[tokio::test(flavor = "multi_thread")]
async fn reading_finds_mail_and_leaves_it_unread() {
    let world = World::new(Preset::Reader).await;
    let mailboxes = world.call("mailboxes_list", json!({})).await;
    assert_eq!(
        mailboxes["mailboxes"][0],
        json!({"name": "INBOX", "kind": "inbox", "total": 3, "unread": 2})
    );
    assert_eq!(world.subjects("noon").await, ["Lunch"]);
    let read = world.call("messages_get", json!({"ids": [world.id("Lunch").await]})).await;
    assert_eq!(read["messages"][0]["from"], "Ann Lee <ann@example.org>");
    assert_eq!(read["messages"][0]["body"], "Shall we meet at noon?");
    assert!(!world.on_server("Lunch").unwrap().seen);
    assert_eq!(world.call("accounts_health", json!({})).await["accounts"][0]["status"], "ok");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approved_send_leaves_once_as_it_was_shown() {
    let mut world = World::new(Preset::Assistant).await;
    let asked = world.ends("approval_pending", "mail_send", mail()).await;
    assert_eq!(world.call("mail_send", mail()).await["operation"], asked["operation"]);
    world.restart().await;

    let Details::Mails { mails, sends: true } = world.waiting().await.details else { panic!() };
    assert_eq!((&*mails[0].subject, mails[0].body.trim()), ("Plans", "See you there."));
    assert_eq!(mails[0].bcc[0].address.email, "bob@example.net");
    assert!(world.bridge.outbox().is_empty());

    assert_eq!(world.approve(Consent::default()).await.status, Status::Done);
    assert_eq!(
        world.call("operations_resume", json!({"operation": asked["operation"]})).await["status"],
        "done"
    );
    assert_eq!(world.ends("done", "mail_send", mail()).await["repeat"], true);
    let [sent] = world.bridge.outbox().try_into().unwrap();
    assert_eq!(sent.recipients, ["ann@example.org", "bob@example.net"]);
    assert!(!String::from_utf8_lossy(&sent.submitted).contains("bob@"));

    let shown_at_once = world.id("Plans").await;
    world.sync().await;
    assert_eq!(world.id("Plans").await, shown_at_once);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_that_waits_gets_the_real_result() {
    let world = World::new(Preset::Assistant).await;
    world.limit("approval_wait_seconds", "45").await;
    let owner = async {
        eventually("a request", async || !world.approvals().await.is_empty()).await;
        assert_eq!(world.subjects("noon").await, ["Lunch"]);
        world.approve(Consent::default()).await
    };
    let reply = json!({"id": world.id("Lunch").await, "body": "Yes."});
    tokio::join!(world.ends("done", "mail_reply", reply), owner);
    assert_eq!(world.bridge.outbox().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn refusal_expiry_and_cancellation_deliver_nothing() {
    let world = World::new(Preset::Assistant).await;
    let with_subject =
        |subject| json!({"to": "ann@example.org", "subject": subject, "body": "Text"});

    let refused = world.call("mail_send", with_subject("refused")).await;
    world
        .owner::<()>(Request::Deny { id: world.waiting().await.id, note: Some("Not today".into()) })
        .await;
    assert_eq!(world.status(&refused).await["owner_note"], "Not today");
    world.ends("denied", "mail_send", with_subject("refused")).await;

    let withdrawn = world.call("mail_send", with_subject("withdrawn")).await;
    world
        .ends("cancelled", "operations_cancel", json!({"operation": withdrawn["operation"]}))
        .await;

    world.limit("approval_expiry_seconds", "1").await;
    let expired = world.call("mail_send", with_subject("expired")).await;
    eventually("expiry", async || world.status(&expired).await["status"] == "expired").await;

    world.limit("approval_expiry_seconds", "").await;
    world.limit("approval_wait_seconds", "45").await;
    let (cancel, agent) = (CancellationToken::new(), caller(AGENT));
    let call =
        world.engine.call(&agent, "mail_send", mail().as_object().unwrap().clone(), cancel.clone());
    let (result, ()) = tokio::join!(call, async {
        eventually("a request", async || !world.approvals().await.is_empty()).await;
        cancel.cancel();
    });
    assert!(result.unwrap().text.contains("cancelled"));
    assert!(world.approvals().await.is_empty() && world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_needs_the_right_passphrase() {
    let world = World::new(Preset::Assistant).await;
    world.call("mail_send", mail()).await;
    let approval = world.waiting().await;
    for proof in [None, Some("wrong")] {
        let consent = Consent { digest: approval.digest.clone(), ..Consent::default() };
        let answer = world
            .owner_from(
                Surface::Window,
                proof,
                Request::Approve { id: approval.id.clone(), consent },
            )
            .await;
        assert_eq!(answer.unwrap_err().code, Code::ProofRequired);
    }
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_answer_is_unknown_and_never_sent_again() {
    let mut world = World::new(Preset::Autonomous).await;
    let mail = json!({"to": "ann@example.org", "subject": "Once", "body": "Only once."});
    world.bridge.lose_next_send_answer();
    let unknown = world.ends("delivery_unknown", "mail_send", mail.clone()).await;
    world.restart().await;
    world.bridge.restart().await;
    world.ends("delivery_unknown", "mail_send", mail).await;
    assert_eq!(world.bridge.outbox().len(), 1);
    world.ends("done", "mail_reconcile", json!({"operation": unknown["operation"]})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn faults_give_one_sentence_and_mend_by_themselves() {
    let world = World::new(Preset::Reader).await;
    let health = async || world.call("accounts_health", json!({})).await["accounts"][0].clone();
    world.bridge.go_offline().await;
    assert_eq!(health().await["status"], "bridge_unreachable");
    let found = world.call("messages_search", json!({"query": "noon"})).await;
    assert!(found["total"] == 1 && found["offline"].is_string(), "{found}");
    world.bridge.go_online().await;
    assert_eq!(health().await["status"], "ok");

    world.bridge.set_password("another");
    assert_eq!(health().await["status"], "login_refused");
    world.secret("password", "another\n");
    assert_eq!(health().await["status"], "ok");

    world.bridge.clear_commands();
    world.bridge.replace_certificate();
    assert_eq!(health().await["status"], "certificate_changed");
    assert!(!world.bridge.commands().contains(&"LOGIN".to_owned()));
}

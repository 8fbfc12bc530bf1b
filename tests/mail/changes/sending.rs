//! The owner's say in a send, and what is known of one that went wrong.

use std::time::Duration;

use model::approval::{Consent, Details, Edit};
use model::owner::Request;
use model::{Code, Preset, Status};

use super::*;

fn mail(subject: &str) -> Value {
    json!({"to": ["ann@example.org"], "subject": subject, "body": "Text"})
}

#[tokio::test(flavor = "multi_thread")]
async fn the_owner_rewords_a_mail_or_keeps_it_as_a_draft() {
    let world = World::new(Preset::Assistant).await;
    let reply = json!({"id": world.id("Lunch").await, "body": "**No.**", "format": "markdown", "text_files": [{"name": "a.txt", "text": "a"}]});
    let asked = world.call("mail_reply", reply.clone()).await;
    let Details::Mails { mails, .. } = world.waiting().await.details else { panic!() };
    assert!(mails[0].html && mails[0].body.contains("Shall we meet"));
    assert_eq!(mails[0].editable.as_deref(), Some("**No.**"));
    let edits = vec![Edit { mail: 0, subject: "Re: Dinner".into(), text: "**Yes.**".into() }];
    assert_eq!(world.approve(Consent { edits, ..Consent::default() }).await.status, Status::Done);
    let sent = world.last_sent();
    assert_eq!(
        [header(&sent, "Subject"), header(&sent, "In-Reply-To")],
        ["Re: Dinner", "<Lunch@test.example>"]
    );
    assert!(body(&sent).contains("<strong>Yes.</strong>") && body(&sent).contains("Shall we meet"));
    assert_eq!(files(&sent), [("a.txt".into(), "a".into())]);
    assert_eq!(world.status(&asked).await["edited_by_owner"], true);
    assert_eq!(world.done("mail_reply", reply).await["repeat"], true);

    let asked = world.call("mail_send", mail("Later")).await;
    assert_eq!(
        world.approve(Consent { keep_as_draft: true, ..Consent::default() }).await.status,
        Status::Done
    );
    let told = world.status(&asked).await;
    assert_eq!((&told["status"], &told["kept_as_draft"]), (&json!("denied"), &json!(true)));
    assert_eq!(told["id"], world.id("Later").await);
    assert_eq!((&*world.filed("Later"), world.bridge.outbox().len()), ("Drafts read", 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delayed_send_can_be_called_back() {
    let world = World::new(Preset::Autonomous).await;
    world.limit("send_delay_seconds", "60").await;
    let first = world.ends("running", "mail_send", mail("Agent")).await;
    assert!(first["leaves"].is_string());
    world.ends("cancelled", "operations_cancel", json!({"operation": first["operation"]})).await;
    let second = world.ends("running", "mail_send", mail("Owner")).await;
    world
        .owner::<()>(Request::Deny { id: second["operation"].as_str().unwrap().into(), note: None })
        .await;
    let told = world.call("operations_resume", json!({"operation": second["operation"]})).await;
    assert!(told["sent"] == 0 && world.bridge.outbox().is_empty(), "{told}");

    world.limit("send_delay_seconds", "1").await;
    let again = world.call("mail_send", mail("Agent")).await;
    world.done("operations_resume", json!({"operation": again["operation"]})).await;
    assert_eq!(world.bridge.outbox().len(), 1);
    world
        .fails(
            Code::UnsupportedSemantics,
            "operations_undo",
            json!({"operation": again["operation"]}),
        )
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_never_delivers_twice_and_reconcile_proves_only_presence() {
    let world = World::new(Preset::Autonomous).await;
    world.pair("second").await;
    let drop_at = |command: &str, when| {
        let (protocol, command) = (Protocol::Smtp, command.to_owned());
        world.bridge.fault(Fault { protocol, command, skip: 0, when, action: Action::Drop });
    };
    drop_at("DATA", When::Before);
    world.ends("failed", "mail_send", mail("Once")).await;
    drop_at(".", When::After);
    let unknown = world.ends("delivery_unknown", "mail_send", mail("Once")).await;
    // By now Bridge has forgotten the mail, and would send it again.
    world.bridge.skip_time(Duration::from_secs(3600));
    assert_eq!(world.call("mail_send", mail("Once")).await["operation"], unknown["operation"]);
    assert_eq!(
        world.call_as("second", "mail_send", mail("Once")).await.unwrap()["status"],
        "delivery_unknown"
    );
    assert_eq!(world.bridge.outbox().len(), 1);
    assert!(
        header(&world.last_sent(), "Message-ID")
            .contains(unknown["message_ids"][0].as_str().unwrap())
    );

    let reconcile = async |result: &Value| {
        world.call("mail_reconcile", json!({"operation": result["operation"]})).await
    };
    let early = reconcile(&unknown).await;
    assert!(early["found"] == 0 && early["message"].as_str().unwrap().contains("proves nothing"));
    // This one leaves a draft with the same Message-ID.
    world.bridge.refuse_next_send();
    let refused = world.ends("delivery_unknown", "mail_send", mail("Never")).await;
    world.bridge.poll();
    assert_eq!(reconcile(&refused).await["status"], "delivery_unknown");
    assert_eq!(reconcile(&unknown).await["ids"][0], world.id("Once").await);
    assert_eq!(world.status(&unknown).await["status"], "done");
}

//! What goes on record, what never does, and erasing it.

use model::approval::Consent;
use model::owner::{Activity, ActivityFilter, Request};
use model::{Caller, Code, Peer, Preset, Status, Verdict};
use serde_json::{Value, json};
use server::engine::Surface;
use store::journal::Note;

use super::*;

fn copy(world: &World) -> String {
    std::fs::read_to_string(world.home().join("logs/audit.jsonl")).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_call_is_on_record_with_who_what_and_why() {
    let world = World::new(Preset::Assistant).await;
    let id = world.id("Lunch").await;
    let peer = Peer { pid: 42, uid: Some(1000), executable: None, program: Some("editor".into()) };
    let reader = Caller { peer: Some(peer), ..caller(AGENT) };
    let arguments = json!({"ids": [id]}).as_object().unwrap().clone();
    world.engine.call(&reader, "messages_get", arguments, Default::default()).await.unwrap();
    let [read] = world.audit_of("messages_get").await.try_into().unwrap();
    assert_eq!((read.caller, &*read.account, read.messages), (reader, "personal", vec![id]));
    assert_eq!(
        (read.verdict, read.rule.as_deref()),
        (Some(Verdict::Allow), Some("preset assistant: read"))
    );
    assert!(read.status == Status::Done && read.micros > 0);

    world.call("mail_send", note("Hi")).await;
    world.approve(Consent::default()).await;
    world.limit("allowed_recipients", "example.org").await;
    world.fails(Code::Denied, "mail_send", json!({"to": STRANGER, "subject": "Hi"})).await;
    let [asked, began, ended, refused] = world.audit_of("mail_send").await.try_into().unwrap();
    let (mail, sent) = (&asked.detail["mails"][0], &world.bridge.outbox()[0]);
    assert_eq!((asked.status, asked.verdict), (Status::ApprovalPending, Some(Verdict::Ask)));
    assert_eq!(mail["recipients"], json!(sent.recipients));
    // SMTP ends the data with a line break of its own.
    assert_eq!(mail["bytes"], sent.submitted.len() - 2);
    assert_eq!(mail["sha256"].as_str().unwrap().len(), 64);
    assert_eq!(
        (began.status, began.approved_by.as_deref()),
        (Status::Running, Some("window, passphrase"))
    );
    assert_eq!((ended.status, &ended.detail["sent"]), (Status::Done, &json!(1)));
    assert_eq!(refused.rule.as_deref(), Some("limit allowed_recipients"));
    assert_eq!(refused.detail["mails"][0]["recipients"], json!([STRANGER]));
    let edit = world.audit_of("owner_edit_policy").await.pop().unwrap();
    assert!(json!(edit.detail).to_string().contains("allowed_recipients"));

    world.owner_from(Surface::Terminal, Some("a guess"), Request::Approvals).await.unwrap_err();
    let [guess] = world.audit_of("owner_approvals").await.try_into().unwrap();
    assert_eq!(guess.status, Status::Denied);

    // A call that is dropped half-way still has its row.
    world.limit("approval_wait_seconds", "45").await;
    let asked = world.heard("mail_send", note("Dropped"));
    let waits = eventually("a request", async || !world.approvals().await.is_empty());
    tokio::select! { _ = asked => panic!("it did not wait"), () = waits => {} }
    let resumed = world.heard("operations_resume", json!({"operation": world.waiting().await.id}));
    tokio::select! { biased; _ = resumed => panic!("it did not wait"), () = async {} => {} }
    assert_eq!(world.audit_of("operations_resume").await[0].status, Status::Cancelled);
    assert_eq!(world.audit_of("mail_send").await.len(), 5);
    assert_eq!(world.owner::<usize>(Request::VerifyActivity).await, copy(&world).lines().count());
}

#[tokio::test(flavor = "multi_thread")]
async fn purge_erases_from_the_journal_and_from_every_copy() {
    let mut world = World::new(Preset::Assistant).await;
    world.call("messages_list", json!({})).await;
    let made = world.call("drafts_create", note("Hi")).await;
    world.restart().await;
    let older = world.home().join("logs/audit.jsonl.1");
    std::fs::write(&older, copy(&world)).unwrap();

    world.limit("keep_reads_days", "0").await;
    world.owner::<usize>(Request::Purge { older_than_seconds: None }).await;
    assert!(world.audit_of("messages_list").await.is_empty());
    assert_eq!(world.audit_of("drafts_create").await.len(), 2);
    for text in [copy(&world), std::fs::read_to_string(&older).unwrap()] {
        assert!(text.contains("drafts_create") && !text.contains("messages_list"));
    }

    world.owner::<usize>(Request::Purge { older_than_seconds: Some(0) }).await;
    let rows: Vec<Activity> =
        world.owner(Request::Activity { filter: ActivityFilter::default() }).await;
    assert_eq!(texts(&json!(rows), "tool"), ["owner_purge"]);
    assert_eq!(world.owner::<usize>(Request::VerifyActivity).await, 1);
    assert_eq!((copy(&world).lines().count(), std::fs::read(older).unwrap().len()), (1, 0));
    world.fails(Code::NotFound, "operations_status", json!({"operation": made["operation"]})).await;
    let draft = made["id"].as_str().unwrap().parse().unwrap();
    assert_eq!(world.open_journal().note::<Value>(draft, Note::Draft).unwrap(), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_planted_password_and_body_are_in_no_log_diagnostic_or_plain_file() {
    const BODY: &str = "axolotl";
    let logs = tempfile::tempdir().unwrap();
    server::log::init(logs.path());
    let mut world = World::new(Preset::Assistant).await;
    let planted = with_file("quokka@example.net", BODY, "", BODY, ["axolotl.txt", BODY]);
    world.bridge.load("Folders/Wombat", &planted, false);
    world.sync().await;
    let id = world.id(BODY).await;
    let mail = json!({"to": "ann@example.org", "subject": BODY, "body": BODY});
    world.call("attachments_get", json!({"ids": [id]})).await;
    world.call("mail_send", mail.clone()).await;
    world.approve(Consent::default()).await;
    world.call("drafts_create", mail).await;
    world.call("mail_forward", json!({"id": id, "to": "quokka@example.net"})).await;
    world
        .owner::<()>(Request::Deny { id: world.waiting().await.id, note: Some(BODY.into()) })
        .await;
    world.call("mail_reply", json!({"id": id, "body": BODY})).await;
    world.heard(BODY, json!({})).await;
    world.heard("messages_search", json!({"query": "axolotl:axolotl"})).await;
    world.call_as("axolotl!", "messages_list", json!({})).await.unwrap_err();
    let password = world.bridge.login().password;
    world.owner_from(Surface::Terminal, Some(&password), Request::Unlock).await.unwrap_err();
    world.owner::<Value>(Request::Login { account: None }).await;
    world.bridge.set_password("another");
    world.call("accounts_health", json!({})).await;

    let audit: Value = world.owner(Request::Activity { filter: ActivityFilter::default() }).await;
    let diagnostics: Value = world.owner(Request::Diagnostics).await;
    assert_eq!(diagnostics["accounts"][0]["problem"], "login_refused");
    let mut plain = [files(&world.home()), files(logs.path())].concat();
    world.restart().await;
    plain.extend(files(&world.home()));
    plain.push(("diagnostics".into(), diagnostics.to_string().into_bytes()));
    let secrets = [BODY, &password, PASSPHRASE, "5a5a5a5a5a5a"];
    assert!(secrets.iter().all(|secret| !audit.to_string().contains(secret)));
    for (path, bytes) in plain {
        let text = String::from_utf8_lossy(&bytes);
        for word in secrets.iter().chain(&["quokka", "Wombat", "owner@", "personal"]) {
            assert!(!text.contains(word), "{word} in {}", path.display());
        }
    }
}

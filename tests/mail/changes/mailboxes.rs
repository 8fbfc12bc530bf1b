//! Folders and labels, and what the connected Bridge is known to do.

use model::approval::{Consent, Details};
use model::owner::{Evidence, Finding, Place, PolicyEdit, Request};
use model::{Code, Preset};

use super::*;

async fn owned(world: &World) -> Vec<String> {
    let listed = world.other_program("INBOX").await.list().await.unwrap();
    let mut names: Vec<_> = listed.into_iter().map(|mailbox| mailbox.name).collect();
    names.retain(|name| name.contains('/'));
    names.sort();
    names
}

#[tokio::test(flavor = "multi_thread")]
async fn mailboxes_are_made_renamed_and_taken_back_with_any_letters() {
    let world = World::new(Preset::Autonomous).await;
    world.call("mailboxes_create", json!({"name": "Rehearsed", "dry_run": true})).await;
    let folder = world.done("mailboxes_create", json!({"name": "Über \"uns\"/R&D 旅"})).await;
    let label = world.done("mailboxes_create", json!({"name": "labels/Très urgent"})).await;
    let made = ["Folders/Über \"uns\"", "Folders/Über \"uns\"/R&D 旅", "Labels/Très urgent"];
    assert_eq!(owned(&world).await, made);
    assert_eq!(world.done("mailboxes_create", json!({"name": made[2]})).await["existed"], true);
    world.done("messages_move", json!({"query": "subject:Lunch", "to": made[1]})).await;

    world.drop_line("RENAME", When::After);
    let renamed = world.done("mailboxes_rename", json!({"mailbox": made[0], "to": "Old/Ça"})).await;
    assert_eq!(world.filed("Lunch"), "Folders/Old/Ça/R&D 旅");
    assert_eq!(world.subjects("in:\"R&D 旅\"").await, ["Lunch"]);
    world.take_back("done", &renamed).await;
    assert_eq!(owned(&world).await, made);
    // The name that it would rename has gone.
    world.take_back("failed", &renamed).await;

    let hidden =
        world.done("mailboxes_subscribe", json!({"mailbox": made[2], "subscribed": false})).await;
    world.take_back("done", &hidden).await;
    assert!(world.bridge.commands().iter().any(|line| line.starts_with("SUBSCRIBE")));
    world.bridge.clear_commands();
    let needless = world.done("mailboxes_subscribe", json!({"mailbox": made[2]})).await;
    world.take_back("done", &needless).await;
    assert!(world.bridge.commands().iter().all(|line| !line.contains("SUBSCRIBE")));

    world.take_back("done", &label).await;
    assert_eq!(world.take_back("failed", &folder).await["error"], "conflict");
    assert_eq!(
        (owned(&world).await, world.filed("Lunch")),
        (vec![made[0].into(), made[1].into()], made[1].into())
    );

    for name in ["", "a//b", "Labels/a/b", "Labels", "two\r\nlines"] {
        assert!(
            world.call_as(AGENT, "mailboxes_create", json!({"name": name})).await.is_err(),
            "{name}"
        );
    }
    for (mailbox, to) in [("INBOX", "Other"), (made[0], "Labels/Other"), (made[0], made[1])] {
        assert!(
            world
                .call_as(AGENT, "mailboxes_rename", json!({"mailbox": mailbox, "to": to}))
                .await
                .is_err()
        );
    }
    assert_eq!(owned(&world).await, made[..2]);
}

#[tokio::test(flavor = "multi_thread")]
async fn deleting_a_mailbox_strands_no_mail_and_is_undone() {
    let world = World::new(Preset::Assistant).await;
    world.bridge.remote_move(&world.proton_id("Lunch"), "Folders/Work");
    world.bridge.remote_move(&world.proton_id("Report"), "Folders/Work/Früher");
    world.bridge.remote_move(&world.proton_id("Hello"), "Trash");
    world.bridge.remote_label(&world.proton_id("Hello"), "Red", true);
    world.sync().await;
    let (before, mailboxes) = (world.bridge.server_messages(), owned(&world).await);

    let folder =
        world.ends("approval_pending", "mailboxes_delete", json!({"mailbox": "Work"})).await;
    let Details::Change { facts, messages } = world.waiting().await.details else { panic!() };
    assert_eq!((&*facts[0].label, &*facts[0].value, messages.len()), ("Move to", "Archive", 2));
    world.approve(Consent::default()).await;
    let label = world.call("mailboxes_delete", json!({"mailbox": "Red"})).await;
    world.approve(Consent::default()).await;
    assert_eq!(
        ["Lunch", "Report", "Hello"].map(|subject| world.filed(subject)),
        ["Archive", "Archive", "Trash read"]
    );
    assert!(owned(&world).await.is_empty());

    world.take_back("done", &folder).await;
    world.take_back("done", &label).await;
    assert_eq!((world.bridge.server_messages(), owned(&world).await), (before, mailboxes));

    let overtaken =
        world.call("mailboxes_delete", json!({"mailbox": "Früher", "move_to": "Work"})).await;
    world.bridge.remote_move(&world.proton_id("Tickets"), "Folders/Work/Früher");
    world.bridge.poll();
    world.approve(Consent::default()).await;
    assert_eq!(world.status(&overtaken).await["status"], "partial");
    assert_eq!(
        [world.filed("Report"), world.filed("Tickets")],
        ["Folders/Work", "Folders/Work/Früher read"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn renaming_a_mailbox_that_has_gone_meanwhile_fails() {
    let world = World::new(Preset::Assistant).await;
    world.done("mailboxes_create", json!({"name": "Work"})).await;
    let edit = PolicyEdit::Set {
        action: model::Action::Organize,
        verdict: model::Verdict::Ask,
        place: Place::default(),
    };
    world.owner::<()>(Request::EditPolicy { edit }).await;
    let asked = world.call("mailboxes_rename", json!({"mailbox": "Work", "to": "Play"})).await;
    world.other_program("INBOX").await.delete("Folders/Work").await.unwrap();
    world.approve(Consent::default()).await;
    assert_eq!(world.status(&asked).await["status"], "failed");
}

#[tokio::test(flavor = "multi_thread")]
async fn capabilities_follow_the_evidence_for_this_version() {
    let world = World::new(Preset::Autonomous).await;
    let state = async |name: &str| {
        let all = world.call("accounts_capabilities", json!({})).await;
        let found = all["capabilities"].as_array().unwrap().iter().find(|row| row["name"] == name);
        found.unwrap()["state"].clone()
    };
    let record = async |version: &str, holds: &[(&str, bool)]| {
        let finding = |&(id, holds): &(&str, bool)| Finding {
            id: id.into(),
            holds: Some(holds),
            observed: String::new(),
        };
        let evidence = Evidence {
            bridge_version: version.into(),
            time: 0,
            findings: holds.iter().map(finding).collect(),
        };
        world.owner::<()>(Request::RecordEvidence { evidence }).await;
    };
    record("1.0.0", &[("flags", false), ("send_message_id", true)]).await;
    assert_eq!([state("flags").await, state("send_message_id").await], ["available", "unverified"]);

    let version = world.call("accounts_capabilities", json!({})).await["bridge_version"].clone();
    record(
        version.as_str().unwrap(),
        &[("flags", false), ("restore_to_inbox", false), ("send_message_id", true)],
    )
    .await;
    assert_eq!(
        [state("flags").await, state("send_message_id").await],
        ["unavailable", "available"]
    );
    let lunch = world.id("Lunch").await;
    world
        .fails(
            Code::UnsupportedSemantics,
            "messages_set_flags",
            json!({"ids": [lunch], "read": true}),
        )
        .await;
    world.done("messages_trash", json!({"ids": [lunch]})).await;
    assert_eq!(
        world.call("messages_restore", json!({"ids": [lunch]})).await["error"],
        "unsupported_semantics"
    );
    assert_eq!(world.filed("Lunch"), "Trash");
}

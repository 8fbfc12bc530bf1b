//! Deleting for good.

use bridge::{Flag, Search};
use model::approval::{Consent, Details};
use model::{Code, Preset, Status};

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn only_the_planned_mail_is_destroyed_and_it_is_really_gone() {
    let world = World::new(Preset::Assistant).await;
    let lunch = json!({"ids": [world.id("Lunch").await]});
    world.fails(Code::Conflict, "messages_expunge", lunch.clone()).await;
    assert!(world.call_as(AGENT, "mailboxes_empty", json!({"mailbox": "INBOX"})).await.is_err());
    for (subject, mailbox) in [("Lunch", "Trash"), ("Report", "Trash"), ("Tickets", "Spam")] {
        let id = world.proton_id(subject);
        world.bridge.remote_move(&id, mailbox);
        world.bridge.remote_label(&id, "Red", true);
        world.bridge.remote_star(&id, true);
    }
    world.sync().await;

    let emptied =
        world.ends("approval_pending", "mailboxes_empty", json!({"mailbox": "trash"})).await;
    let approval = world.waiting().await;
    let Details::Change { messages, .. } = approval.details else { panic!() };
    assert!(
        approval.irreversible
            && messages.len() == 2
            && messages.iter().any(|row| row.subject == "Lunch")
    );
    world.bridge.remote_move(&world.proton_id("Report"), "INBOX");
    world.bridge.remote_move(&world.proton_id("Hello"), "Trash");
    world.bridge.poll();
    // A bare EXPUNGE would take this one along.
    let mut other = world.other_program("Trash").await;
    let marked = uid(&mut other, "Hello").await;
    other.store(&marked, Flag::Deleted, true).await.unwrap();
    world.approve(Consent::default()).await;
    let result = world.status(&emptied).await;
    assert_eq!(
        (&result["deleted"], failed(&result)),
        (&json!(1), vec![&*world.id("Report").await])
    );

    // The line drops first at the expunge that removes the label, and then at the one that destroys.
    let tickets = json!({"ids": [world.id("Tickets").await]});
    for status in [Status::Failed, Status::Done] {
        world.call("messages_expunge", tickets.clone()).await;
        world.drop_line("UID EXPUNGE", When::After);
        assert_eq!(world.approve(Consent::default()).await.status, status);
    }
    assert_eq!(
        ["Lunch", "Tickets", "Report", "Hello"].map(|subject| world.filed(subject)),
        ["destroyed", "destroyed", "INBOX Labels/Red starred", "Trash read"]
    );
    assert_eq!(world.subjects("in:anywhere").await, ["Hello", "Report"]);
    world.fails(Code::NotFound, "messages_restore", lunch).await;
    world
        .fails(
            Code::UnsupportedSemantics,
            "operations_undo",
            json!({"operation": emptied["operation"]}),
        )
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_that_another_program_is_rescuing_is_not_destroyed() {
    let world = World::new(Preset::Assistant).await;
    world.done("messages_mark_spam", json!({"query": "subject:Lunch"})).await;
    let asked = world.call("mailboxes_empty", json!({"mailbox": "Spam"})).await;
    let mut other = world.other_program("Spam").await;
    let rescued = uid(&mut other, "Lunch").await;
    other.copy_to(&rescued, "Archive").await.unwrap();
    world.approve(Consent::default()).await;
    assert_eq!(
        (&world.status(&asked).await["status"], &*world.filed("Lunch")),
        (&json!("failed"), "Archive")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn marking_as_deleted_counts_as_deleting_and_its_undo_marks_nothing_new() {
    let world = World::new(Preset::Assistant).await;
    let marked =
        async || world.other_program("INBOX").await.uids(Search::Deleted).await.unwrap().len();
    let approved = async |tool, arguments| {
        let asked = world.ends("approval_pending", tool, arguments).await;
        world.approve(Consent::default()).await;
        world.status(&asked).await
    };
    approved("messages_mark_deleted", json!({"query": "subject:Lunch"})).await;
    assert_eq!(marked().await, 1);
    let cleared =
        approved("messages_mark_deleted", json!({"query": "in:inbox", "deleted": false})).await;
    assert_eq!(
        (&cleared["changed"], &cleared["unchanged"], marked().await),
        (&json!(1), &json!(2), 0)
    );
    approved("operations_undo", json!({"operation": cleared["operation"]})).await;
    assert_eq!(marked().await, 1);
}

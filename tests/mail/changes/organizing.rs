//! Flags, labels and moves, and taking them back.

use std::time::Duration;

use model::owner::{Ending, Request};
use model::{Code, Depth, Preset, Status};

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn each_tool_takes_ids_or_a_query_rehearses_and_is_undone() {
    let world = World::new(Preset::Assistant).await;
    world.bridge.remote_create_mailbox("Folders/Trips/Zürich 旅");
    world.bridge.remote_create_mailbox("Labels/Blue");
    world.bridge.remote_label(&world.proton_id("Lunch"), "Red", true);
    world.bridge.remote_move(&world.proton_id("Report"), "Trash");
    world.bridge.remote_move(&world.proton_id("Tickets"), "Spam");
    world.sync().await;
    let cases = [
        (
            "messages_set_flags",
            json!({"read": true, "starred": true}),
            "Lunch",
            "INBOX Labels/Red read starred",
        ),
        ("labels_apply", json!({"add": ["blue"], "remove": ["Red"]}), "Lunch", "INBOX Labels/Blue"),
        (
            "messages_move",
            json!({"to": "Zürich 旅"}),
            "Lunch",
            "Folders/Trips/Zürich 旅 Labels/Red",
        ),
        ("messages_archive", json!({}), "Lunch", "Archive Labels/Red"),
        ("messages_trash", json!({}), "Lunch", "Trash Labels/Red"),
        ("messages_mark_spam", json!({}), "Lunch", "Spam Labels/Red"),
        ("messages_restore", json!({}), "Report", "INBOX"),
        ("messages_not_spam", json!({}), "Tickets", "INBOX read"),
    ];
    for (tool, arguments, subject, filed) in cases {
        let id = world.id(subject).await;
        for (key, value) in [("ids", json!([id])), ("query", json!(format!("subject:{subject}")))] {
            let (before, mut arguments) = (world.bridge.server_messages(), arguments.clone());
            (arguments[key], arguments["dry_run"]) = (value, true.into());
            let rehearsed = world.call(tool, arguments.clone()).await;
            assert_eq!(
                (&rehearsed["total"], &rehearsed["sample"][0]["id"]),
                (&json!(1), &json!(id))
            );
            assert_eq!(world.bridge.server_messages(), before, "{tool}");

            arguments["dry_run"] = false.into();
            let result = world.done(tool, arguments).await;
            assert_eq!((&result["changed"], &*world.filed(subject)), (&json!(1), filed), "{tool}");
            assert_eq!(world.id(subject).await, id);
            world.take_back("done", &result).await;
            assert_eq!(world.bridge.server_messages(), before, "{tool}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn restoring_brings_back_the_folder_and_the_labels_that_proton_stripped() {
    let mut world = World::new(Preset::Assistant).await;
    let lunch = world.proton_id("Lunch");
    world.bridge.remote_move(&lunch, "Folders/Work");
    world.bridge.remote_label(&lunch, "Red", true);
    world.sync().await;
    let ids = json!({"ids": [world.id("Lunch").await, world.id("Hello").await]});
    world.done("messages_trash", ids.clone()).await;
    world.bridge.remote_label(&lunch, "Red", false);
    world.restart().await;
    world.sync().await;
    world.done("messages_restore", ids).await;
    assert_eq!(
        [world.filed("Lunch"), world.filed("Hello")],
        ["Folders/Work Labels/Red", "Sent read"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_leaves_alone_and_names_what_has_changed_since() {
    let world = World::new(Preset::Assistant).await;
    let (lunch, report) = (world.proton_id("Lunch"), world.proton_id("Report"));
    world.bridge.remote_label(&lunch, "Red", true);
    world.sync().await;
    let ids = [world.id("Lunch").await, world.id("Report").await];
    let trashed = world.done("messages_trash", json!({"query": "in:inbox"})).await;
    world.bridge.remote_move(&lunch, "INBOX");
    world.bridge.remote_label(&lunch, "Red", false);
    world.bridge.remote_move(&report, "Archive");
    world.sync().await;

    let undone = world.take_back("partial", &trashed).await;
    assert!(ids.iter().all(|id| failed(&undone).contains(&&**id)), "{undone}");
    assert_eq!(
        ["Lunch", "Report", "Tickets"].map(|subject| world.filed(subject)),
        ["INBOX", "Archive", "INBOX read"]
    );

    world.pair("second").await;
    let operation = undone["operation"].as_str().unwrap().to_owned();
    let foreign = world.call_as("second", "operations_undo", json!({"operation": operation})).await;
    assert_eq!(foreign.unwrap_err().code, Code::NotFound);
    assert_eq!(world.owner::<Ending>(Request::Undo { operation }).await.status, Status::Done);
    assert_eq!(world.filed("Tickets"), "Trash read");
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_skips_what_the_operation_failed_to_change() {
    let world = World::new(Preset::Assistant).await;
    world.drop_line("UID MOVE", When::Before);
    let refused = world.ends("failed", "messages_archive", json!({"query": "subject:Lunch"})).await;
    world.bridge.remote_move(&world.proton_id("Lunch"), "Archive");
    world.sync().await;
    world.call("operations_undo", json!({"operation": refused["operation"]})).await;
    assert_eq!(world.filed("Lunch"), "Archive");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_move_that_bridge_refuses_half_way_says_so_and_is_undone() {
    let world = World::new(Preset::Assistant).await;
    world.bridge.remote_delete(&world.proton_id("Report"));
    let refused = world.ends("failed", "messages_archive", json!({"query": "in:inbox"})).await;
    assert!(refused.to_string().contains("may or may not"), "{refused}");
    assert_eq!(world.filed("Lunch"), "Archive");
    world.sync().await;
    world.take_back("partial", &refused).await;
    assert_eq!(world.filed("Lunch"), "INBOX");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_proton_would_not_do_is_refused_and_changes_nothing() {
    let world = World::new(Preset::Autonomous).await;
    world.bridge.remote_create_mailbox("Labels/Red");
    let (lunch, stale) = (world.id("Lunch").await, world.id("Report").await);
    world.bridge.remote_delete(&world.proton_id("Report"));
    world.sync().await;
    let before = world.bridge.server_messages();

    for to in ["Labels/Red", "Starred", "All Mail", "Sent", "Drafts"] {
        world
            .fails(Code::UnsupportedSemantics, "messages_move", json!({"ids": [lunch], "to": to}))
            .await;
    }
    world.fails(Code::NotFound, "messages_move", json!({"ids": [lunch], "to": "Missing"})).await;
    world.fails(Code::NotFound, "labels_apply", json!({"ids": [lunch], "add": ["Missing"]})).await;
    world.fails(Code::NotFound, "messages_trash", json!({"ids": [lunch, stale]})).await;
    for unclear in [json!({}), json!({"query": " "}), json!({"ids": [lunch], "query": "in:inbox"})]
    {
        assert!(world.call_as(AGENT, "messages_trash", unclear).await.is_err());
    }
    let sent = world.id("Hello").await;
    let mixed =
        world.ends("partial", "messages_move", json!({"ids": [lunch, sent], "to": "INBOX"})).await;
    assert_eq!((failed(&mixed), &mixed["unchanged"]), (vec![&*sent], &json!(1)));
    assert_eq!(world.bridge.server_messages(), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_goes_to_trash_twice() {
    let world = World::new(Preset::Autonomous).await;
    let trash = async |subject| {
        world.call("messages_trash", json!({"ids": [world.id(subject).await]})).await
    };
    let mut other = world.other_program("INBOX").await;

    let moved = uid(&mut other, "Lunch").await;
    other.move_to(&moved, "Trash").await.unwrap();
    assert_eq!(trash("Lunch").await["unchanged"], 1);

    // Until the poll, this one shows in both mailboxes.
    let copied = uid(&mut other, "Report").await;
    other.copy_to(&copied, "Trash").await.unwrap();
    assert_eq!(trash("Report").await["error"], "conflict");

    world.drop_line("UID MOVE", When::After);
    assert_eq!(trash("Tickets").await["changed"], 1);
    assert_eq!(trash("Tickets").await["unchanged"], 1);

    world.drop_line("UID MOVE", When::Before);
    assert_eq!(trash("Hello").await["status"], "failed");
    assert_eq!(trash("Hello").await["changed"], 1);
    assert_eq!(
        ["Lunch", "Report", "Tickets", "Hello"].map(|subject| world.filed(subject)),
        ["Trash", "Trash", "Trash read", "Trash read"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_follows_its_message_through_a_move_a_resync_and_out_of_all_mail() {
    let world = World::new(Preset::Autonomous).await;
    let ids = json!({"ids": [world.id("Lunch").await, world.id("Report").await]});
    let mut other = world.other_program("INBOX").await;
    let (moved, orphaned) = (uid(&mut other, "Lunch").await, uid(&mut other, "Report").await);
    other.create("Folders/Work").await.unwrap();
    other.move_to(&moved, "Folders/Work").await.unwrap();
    other.expunge(&orphaned).await.unwrap();
    // One that has lost its folder since the plan was made may be on its way out, so it takes a second call.
    world.call("messages_archive", ids.clone()).await;
    assert_eq!(world.filed("Lunch"), "Archive");
    world.done("messages_archive", ids.clone()).await;
    world.bridge.resync();
    assert_eq!(world.done("messages_trash", ids).await["changed"], 2);
    assert_eq!(
        ["Lunch", "Report", "Tickets"].map(|subject| world.filed(subject)),
        ["Trash", "Trash", "INBOX read"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_change_shows_progress_and_can_be_cancelled_and_undone() {
    let bridge = bridge().await;
    for number in 0..1100 {
        bridge.load("INBOX", &letter("bob@example.net", &format!("Note {number}"), "Text"), false);
    }
    let world = World::on(bridge, Preset::Assistant, Depth::Live).await;
    let archived = || {
        let messages = world.bridge.server_messages();
        messages.iter().filter(|message| message.location.as_deref() == Some("Archive")).count()
    };
    world.bridge.set_api_delay(Duration::from_secs(600));
    let steer = async {
        let moves =
            || world.bridge.commands().iter().filter(|line| line.starts_with("UID MOVE")).count();
        eventually("the first move", async || moves() == 1).await;
        world.bridge.skip_time(Duration::from_secs(600));
        eventually("the second move", async || moves() == 2).await;
        let latest = world.call("operations_status", json!({})).await["operations"][0].clone();
        let state = world.status(&latest).await;
        assert_eq!(
            [&state["status"], &state["done"], &state["total"]],
            [&json!("running"), &json!(500), &json!(1100)]
        );
        let release = async {
            world.bridge.set_api_delay(Duration::ZERO);
            world.bridge.skip_time(Duration::from_secs(600));
        };
        tokio::join!(biased; world.call("operations_cancel", json!({"operation": latest["operation"]})), release);
    };
    let (result, ()) = tokio::join!(
        world.ends("cancelled", "messages_archive", json!({"query": "in:inbox"})),
        steer
    );
    assert_eq!((&result["changed"], failed(&result).len(), archived()), (&json!(1000), 100, 1000));
    world.take_back("done", &result).await;
    assert_eq!(archived(), 0);
}

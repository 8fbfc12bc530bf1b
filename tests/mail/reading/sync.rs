//! Keeping up with a Bridge that renumbers, stalls, refuses and goes away.

use model::owner::Request;
use model::{Code, Depth, Preset};
use serde_json::{Value, json};
use simulator::{Action, When};

use super::{dated, fault, items, reader, switch, text};
use crate::support::{AGENT, World, bridge, eventually, letter, letter_with, texts};

async fn ids(world: &World) -> Vec<String> {
    texts(&world.call("messages_search", json!({"query": ""})).await["messages"], "id")
}

fn fetches(world: &World) -> Vec<String> {
    world.bridge.commands().into_iter().filter(|line| line.contains("FETCH")).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn sync_takes_the_newest_first_and_goes_on_after_a_restart() {
    let mut world = reader(bridge().await, Depth::Index).await;
    world.lose_mirror().await;
    // Bridge gives UID 1 to the newest.
    for number in (0..650).rev() {
        let raw = letter_with("ann@example.org", &format!("N{number}"), &dated(number), "Text");
        world.bridge.load("INBOX", &raw, true);
    }
    world.bridge.fault(fault("UID FETCH", 1, When::Before, Action::Stall));
    world.restart().await;
    eventually("the second fetch", async || fetches(&world).len() == 2).await;
    let listed = world.call("messages_list", json!({"limit": 1})).await;
    assert_eq!(texts(&listed["messages"], "subject"), ["N649"]);
    assert!(listed["syncing"].is_string() && listed["total"] == 100, "{listed}");

    world.bridge.clear_commands();
    world.restart().await;
    world.sync().await;
    let is_repeat = |line: &String| line.starts_with("UID FETCH 1:") && line.contains("PEEK[]");
    assert!(!fetches(&world).iter().any(is_repeat));
    let listed = world.call("messages_list", json!({"limit": 1})).await;
    assert!(listed["syncing"].is_null() && listed["total"] == 650, "{listed}");

    switch(&world, Depth::Live).await;
    world.bridge.clear_commands();
    world.call("messages_list", json!({"limit": 10})).await;
    let [fetch] = &fetches(&world)[..] else { panic!("a page is one fetch") };
    assert!(fetch.starts_with("UID FETCH 1:10 ") && fetch.contains("PEEK[HEADER]"), "{fetch}");
}

#[tokio::test(flavor = "multi_thread")]
async fn ids_outlast_a_resync_and_absence_from_half_of_one_is_no_deletion() {
    for depth in [Depth::Live, Depth::Index] {
        let bridge = bridge().await;
        for (number, mailbox) in
            ["INBOX", "Archive", "Folders/Café 会議"].repeat(2).iter().enumerate()
        {
            let raw = letter_with("ann@example.org", &format!("N{number}"), &dated(number), "Text");
            let id = bridge.load(mailbox, &raw, false);
            bridge.remote_label(&id, "Red", number < 2);
        }
        let mut world = reader(bridge, depth).await;
        let everything =
            async |world: &World| world.call("messages_search", json!({"query": ""})).await;
        let (before, oldest) = (everything(&world).await, world.id("N0").await);
        assert_eq!(before["total"], 6);
        world.bridge.resync();
        world.sync().await;
        assert_eq!(everything(&world).await, before);

        for fraction in [0.0, 0.5] {
            world.bridge.begin_resync(fraction);
            world.sync().await;
            world.restart().await;
            world.sync().await;
            let counted = world.call("stats_get", json!({})).await;
            assert!(counted["total"] == 6 && counted["syncing"].is_string(), "{counted}");
            match world.call_as(AGENT, "messages_get", json!({"ids": [oldest]})).await {
                Ok(read) => assert_eq!(read["messages"][0]["subject"], "N0"),
                Err(error) => assert_eq!((depth, error.code), (Depth::Live, Code::Syncing)),
            }
        }
        world.bridge.finish_resync();
        world.sync().await;
        assert_eq!(everything(&world).await, before);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_that_is_deleted_with_its_folder_is_no_resync() {
    let world = World::new(Preset::Reader).await;
    let lunch = world.on_server("Lunch").unwrap().id;
    world.bridge.remote_move(&lunch, "Folders/Old");
    world.sync().await;
    world.bridge.remote_delete(&lunch);
    world.bridge.remote_delete_mailbox("Folders/Old");
    world.sync().await;
    let counted = world.call("stats_get", json!({})).await;
    assert!(counted["total"] == 3 && counted["syncing"].is_null(), "{counted}");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_other_apps_do_is_followed_and_counted_once() {
    let world = World::new(Preset::Reader).await;
    let (lunch, report) = (world.id("Lunch").await, world.id("Report").await);
    let on_server = |subject| world.on_server(subject).unwrap().id;
    world.bridge.remote_move(&on_server("Lunch"), "Folders/Café crème");
    world.bridge.remote_label(&on_server("Lunch"), "Red", true);
    world.bridge.remote_star(&on_server("Lunch"), true);
    world.bridge.remote_seen(&on_server("Lunch"), true);
    world.bridge.remote_delete(&on_server("Report"));
    world.sync().await;
    let query = "in:\"café crème\" label:red is:starred is:read";
    let found = world.call("messages_search", json!({"query": query})).await;
    assert_eq!(texts(&found["messages"], "id"), [&*lunch]);
    assert_eq!(world.subjects("in:anywhere").await, ["Hello", "Lunch", "Tickets"]);
    world.fails(Code::NotFound, "messages_get", json!({"ids": [report]})).await;
    let read = world.call("messages_get", json!({"ids": [report, "nonsense", lunch]})).await;
    assert_eq!(texts(&read["messages"], "error"), ["not_found", "not_found", ""]);
}

#[tokio::test(flavor = "multi_thread")]
async fn new_mail_shows_unasked_even_after_bridge_restarts() {
    let world = World::new(Preset::Reader).await;
    for subject in ["First", "Second"] {
        eventually("IDLE", async || world.bridge.commands().contains(&"IDLE".to_owned())).await;
        world.bridge.clear_commands();
        world.bridge.deliver("INBOX", &letter("dora@example.net", subject, "New"));
        world.bridge.poll();
        // No agent calls meanwhile, so nothing but the watch on INBOX can bring it in.
        eventually("its fetch", async || !fetches(&world).is_empty()).await;
        eventually(subject, async || world.subjects(subject).await == [subject]).await;
        world.bridge.clear_commands();
        world.bridge.restart().await;
        world.sync().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_that_bridge_has_not_confirmed_says_so() {
    let mut world = World::new(Preset::Reader).await;
    world.engine.shutdown().await;
    world.bridge.fault(fault("LIST", 0, When::Before, Action::Stall));
    world.restart().await;
    let listed = world.call("messages_list", json!({})).await;
    assert!(listed["stale"].is_string() && listed["total"] == 3, "{listed}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_that_loses_its_line_fails_and_the_next_one_works() {
    let world = World::new(Preset::Reader).await;
    switch(&world, Depth::Live).await;
    for when in [When::Before, When::Midway, When::After] {
        world.bridge.fault(fault("UID FETCH", 0, when, Action::Drop));
        world.fails(Code::BridgeUnreachable, "messages_search", json!({"query": "seats"})).await;
        assert_eq!(world.subjects("seats").await, ["Tickets"]);
    }
}

fn refuse_the_second_of_three(world: &World) {
    for command in ["UID FETCH 1:3", "UID FETCH 2"].repeat(100) {
        world.bridge.fault(fault(command, 0, When::Before, Action::Refuse));
    }
}

fn assert_partial(answer: &Value) {
    assert!(items(&answer["messages"]).len() == 2 && answer["unreadable"].is_string(), "{answer}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_message_that_bridge_refuses_costs_only_itself_and_is_not_passed_over_in_silence() {
    let world = reader(bridge().await, Depth::Live).await;
    refuse_the_second_of_three(&world);
    for number in 0..3 {
        let raw = letter_with("ann@example.org", &format!("N{number}"), &dated(number), "Text");
        world.bridge.load("INBOX", &raw, false);
    }
    world.sync().await;
    assert_partial(&world.call("messages_list", json!({})).await);
    world.bridge.clear_faults();
    world.sync().await;
    let all = ids(&world).await;
    assert_eq!(all.len(), 3);

    refuse_the_second_of_three(&world);
    assert_partial(&world.call("messages_list", json!({})).await);
    assert_partial(&world.call("messages_search", json!({"query": "text"})).await);
    let read = world.call("messages_get", json!({"ids": all})).await;
    assert_eq!(texts(&read["messages"], "error"), ["", "bridge_refused", ""]);

    switch(&world, Depth::Index).await;
    world.bridge.go_offline().await;
    let asked =
        world.owner_from(server::engine::Surface::Window, None, Request::Sync { wait: true });
    drop(asked.await);
    let found = world.call("messages_search", json!({"query": "text"})).await;
    assert_partial(&found);
    assert!(text(&found["offline"]).contains("out of date"), "{found}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_date_in_the_future_gives_way_to_the_time_of_arrival() {
    let bridge = bridge().await;
    let raw = letter_with("x@example.net", "Early", "Date: 1 Jan 2099 00:00:00 +0000\n", "Text");
    bridge.deliver_at("INBOX", &raw, 1_767_225_600);
    let listed = reader(bridge, Depth::Index).await.call("messages_list", json!({})).await;
    assert_eq!(listed["messages"][0]["date"], "2026-01-01T00:00:00Z");
}

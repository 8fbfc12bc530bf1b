//! The feed of events.

use model::Code;
use serde_json::json;

use super::*;

/// The events since the cursor, which moves on.
async fn next(world: &World, cursor: &mut Value) -> Vec<(String, String)> {
    let mut page = world.call("events_list", json!({"cursor": cursor})).await;
    *cursor = page["cursor"].take();
    texts(&page["events"], "kind").into_iter().zip(texts(&page["events"], "id")).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_are_told_by_id_across_a_restart_and_a_resync_is_no_news() {
    let (mut world, mut cursor) = (World::new(Preset::Reader).await, Value::Null);
    assert_eq!(next(&world, &mut cursor).await, []);
    let remote = arrives(&world, "dora@example.net", "Parcel", "").await;
    let id = world.id("Parcel").await;
    let only = |kind: &str| [(kind.to_owned(), id.clone())];
    assert_eq!(next(&world, &mut cursor).await, only("new"));
    world.bridge.remote_seen(&remote, true);
    world.restart().await;
    world.sync().await;
    assert_eq!(next(&world, &mut cursor).await, only("flags"));
    world.bridge.remote_move(&remote, "Archive");
    world.sync().await;
    assert_eq!(next(&world, &mut cursor).await, only("moved"));
    world.bridge.resync();
    eventually("the resync", async || {
        world
            .owner_from(server::engine::Surface::Window, None, Request::Sync { wait: true })
            .await
            .is_ok()
    })
    .await;
    assert_eq!(next(&world, &mut cursor).await, []);
    world.bridge.remote_delete(&remote);
    world.sync().await;
    assert_eq!(next(&world, &mut cursor).await, only("removed"));
    let all = world.call("events_list", json!({})).await.to_string();
    assert!(all.contains(&id) && !all.contains("Parcel") && !all.contains("dora"));
    world.fails(Code::InvalidArguments, "events_list", json!({"cursor": "9.0"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn hidden_mail_makes_no_event_and_leaves_no_gap() {
    let (world, mut cursor) = (World::new(Preset::Reader).await, Value::Null);
    world.limit("hidden_senders", "bank.example").await;
    next(&world, &mut cursor).await;
    let before = cursor.clone();
    let remote = arrives(&world, "alerts@bank.example", "Balance", "").await;
    assert_eq!(next(&world, &mut cursor).await, []);
    world.bridge.remote_delete(&remote);
    world.sync().await;
    assert_eq!((next(&world, &mut cursor).await, &cursor), (vec![], &before));

    arrives(&world, "dora@example.net", "Parcel", "").await;
    assert_eq!(next(&world, &mut cursor).await.len(), 1);
    world.limit("hidden_senders", "dora@example.net").await;
    assert_eq!(next(&world, &mut before.clone()).await, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_waiting_call_and_a_subscription_hear_of_new_mail() {
    let world = World::new(Preset::Reader).await;
    let uri = "proton://accounts/personal/events";
    let mut subscription = world.engine.subscribe(&caller(AGENT), uri).await.unwrap();
    let (page, (), _) = tokio::join!(
        world.call("events_list", json!({"wait": 30})),
        async {
            let patience = std::time::Duration::from_secs(30);
            tokio::time::timeout(patience, subscription.changed()).await.unwrap();
        },
        arrives(&world, "dora@example.net", "Parcel", ""),
    );
    assert_eq!(texts(&page["events"], "kind"), ["new"]);
    assert!(world.engine.subscribe(&caller(AGENT), "proton://accounts").await.is_err());
}

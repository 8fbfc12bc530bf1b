//! Rules and saved searches.

use model::{Code, Status};
use serde_json::json;

use super::*;

fn archive_bob() -> Value {
    json!({"name": "Bob", "query": "from:bob@example.net", "move_to": "Archive", "read": true})
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rule_previews_old_mail_files_new_mail_once_and_is_undone() {
    let (world, clock) = automated(Preset::Autonomous).await;
    let mut rehearsal = archive_bob();
    rehearsal["dry_run"] = true.into();
    let preview = world.call("rules_create", rehearsal).await;
    assert_eq!(texts(&preview["sample"], "subject"), ["Report"]);
    assert_eq!(orders(&world).await, []);

    let rule = world.ends("done", "rules_create", archive_bob()).await["rule"].take();
    arrives(&world, "dora@example.net", "Parcel", "").await;
    arrives(&world, "bob@example.net", "Figures", "").await;
    let run = until(&world, &rule, |rule| rule.status == Some(Status::Done)).await.operation;
    assert_eq!(world.subjects("in:Archive -is:unread").await, ["Figures"]);

    world.ends("done", "operations_undo", json!({"operation": run})).await;
    world.sync().await;
    clock.turn().await;
    assert!(world.subjects("in:Archive").await.is_empty());
    world.ends("cancelled", "rules_delete", json!({"id": rule})).await;
    assert_eq!(world.call("rules_list", json!({})).await["items"], json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rule_has_its_creators_permissions_of_the_moment() {
    let (world, clock) = automated(Preset::Autonomous).await;
    let rule = world.ends("done", "rules_create", archive_bob()).await["rule"].take();
    world.limit("hidden_senders", "bob@example.net").await;
    arrives(&world, "bob@example.net", "Hidden", "").await;
    clock.turn().await;
    world.limit("hidden_senders", "nobody@example.net").await;

    set(&world, Action::Organize, Verdict::Deny).await;
    arrives(&world, "bob@example.net", "Refused", "").await;
    until(&world, &rule, |rule| rule.status == Some(Status::Denied)).await;
    set(&world, Action::Organize, Verdict::Ask).await;
    arrives(&world, "bob@example.net", "Asked", "").await;
    until(&world, &rule, |rule| rule.status == Some(Status::ApprovalPending)).await;
    assert!(world.subjects("in:Archive").await.is_empty());

    world.owner::<Value>(Request::EndAutomation { id: rule.as_str().unwrap().into() }).await;
    assert_eq!(world.approvals().await, []);
    world.limit("hidden_mailboxes", "Archive").await;
    world.fails(Code::NotFound, "rules_create", archive_bob()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_saved_search_belongs_to_its_client() {
    let (world, _) = automated(Preset::Autonomous).await;
    let save = |query| json!({"name": "Bob", "query": query});
    world.fails(Code::InvalidQuery, "saved_searches_create", save("colour:red")).await;
    let id = world.ends("done", "saved_searches_create", save("from:bob")).await["search"].take();
    world.fails(Code::Conflict, "saved_searches_create", save("from:ann")).await;
    let found = world.call("saved_searches_run", json!({"name": "bob"})).await;
    assert_eq!(texts(&found["messages"], "subject"), ["Report"]);
    assert_eq!(world.call("saved_searches_list", json!({})).await["items"][0]["id"], id);

    world.pair("other").await;
    assert!(world.call_as("other", "saved_searches_run", json!({"name": "Bob"})).await.is_err());
    world.ends("cancelled", "saved_searches_delete", json!({"id": id})).await;
    world.fails(Code::NotFound, "saved_searches_run", json!({"name": "Bob"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rules_run_oldest_first_and_one_that_discards_much_asks() {
    let (world, _) = automated(Preset::Autonomous).await;
    world.limit("bulk_discards_per_hour", "0").await;
    world.ends("done", "rules_create", archive_bob()).await;
    let trash = json!({"name": "Rest", "query": "from:example.net", "move_to": "Trash"});
    let rule = world.ends("done", "rules_create", trash).await["rule"].take();
    arrives(&world, "bob@example.net", "Figures", "").await;
    arrives(&world, "dora@example.net", "Parcel", "").await;
    until(&world, &rule, |rule| rule.status == Some(Status::ApprovalPending)).await;
    assert_eq!(world.waiting().await.summary, "Move 1 message to Trash or Spam");
    assert_eq!(world.subjects("in:Archive").await, ["Figures"]);
}

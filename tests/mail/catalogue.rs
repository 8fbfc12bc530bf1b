//! The tool list, and arguments as models send them.

use model::{Code, Preset, ToolSet};
use serde_json::{Value, json};
use server::engine::{catalogue, reference};

use crate::support::*;

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/tools.md");
    if std::env::var_os("DRAWBRIDGE_UPDATE").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == reference(), "run `cargo xtask generate`");
}

#[test]
fn the_default_tools_fit_in_16_kb() {
    let shown = catalogue().iter().filter(|tool| tool.set == ToolSet::Mail);
    let shown = shown.map(|tool| json!({"name": tool.name, "description": tool.description, "inputSchema": tool.schema}));
    let size = Value::from_iter(shown).to_string().len();
    assert!(size <= 16_000, "{size}");
}

#[test]
fn every_schema_is_flat() {
    fn check(tool: &str, schema: &Value) {
        let allowed = ["type", "description", "enum", "items", "properties", "required"];
        assert!(
            schema.as_object().unwrap().keys().all(|key| allowed.contains(&&**key)),
            "{tool}: {schema}"
        );
        match schema["type"].as_str().unwrap_or_else(|| panic!("{tool}: {schema}")) {
            "array" => check(tool, &schema["items"]),
            "object" => schema["properties"]
                .as_object()
                .unwrap()
                .values()
                .for_each(|field| check(tool, field)),
            kind => assert!(["string", "integer", "boolean"].contains(&kind), "{tool}: {schema}"),
        }
    }
    for tool in catalogue() {
        assert!((10..1024).contains(&tool.description.len()), "{}", tool.name);
        check(tool.name, &tool.schema.clone().into());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn stringified_arguments_are_coerced_and_unknown_ones_refused() {
    let world = World::new(Preset::Assistant).await;
    let id = world.id("Lunch").await;
    let listed = world
        .call("messages_list", json!({"limit": "2", "cursor": null, "wait_for_previous": true}))
        .await;
    assert_eq!(listed["messages"].as_array().unwrap().len(), 2);
    for ids in [json!(id), json!(format!("[\"{id}\"]"))] {
        assert_eq!(
            world.call("messages_get", json!({"ids": ids, "reveal": "False"})).await["messages"][0]
                ["subject"],
            "Lunch"
        );
    }
    for wrong in [
        json!({"folder": "INBOX"}),
        json!({"limit": "many"}),
        json!({"limit": -1}),
        json!({"cursor": "x"}),
    ] {
        world.fails(Code::InvalidArguments, "messages_list", wrong).await;
    }
    assert!(
        world
            .fails(Code::InvalidArguments, "messages_get", json!({}))
            .await
            .message
            .contains("ids")
    );
    world.fails(Code::UnknownTool, "messages_eat", json!({})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tool_that_policy_always_denies_is_not_listed() {
    let world = World::new(Preset::Reader).await;
    let names: Vec<_> = world.engine.tools(&caller(AGENT)).iter().map(|tool| tool.name).collect();
    assert!(
        names.contains(&"messages_search")
            && !names.contains(&"mail_send")
            && !names.contains(&"messages_move")
    );
    world
        .fails(
            Code::Denied,
            "mail_send",
            json!({"to": "ann@example.org", "subject": "Hi", "body": "Hi"}),
        )
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn resources_pass_the_same_gate() {
    let world = World::new(Preset::Reader).await;
    let uri = format!("proton://accounts/personal/messages/{}", world.id("Lunch").await);
    assert!(world.engine.read_resource(&caller(AGENT), &uri).await.unwrap().contains("noon"));
    for name in ["capabilities", "mailboxes"] {
        let text = world
            .engine
            .read_resource(&caller(AGENT), &format!("proton://accounts/personal/{name}"))
            .await
            .unwrap();
        assert!(text.contains(name));
    }
    world.limit("hidden_senders", "example.org").await;
    assert_eq!(
        world.engine.read_resource(&caller(AGENT), &uri).await.unwrap_err().code,
        Code::NotFound
    );
}

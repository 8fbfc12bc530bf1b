//! Every message of `tests/mail-cases`, as an agent gets it in each depth.

use std::path::Path;

use model::Depth;
use serde_json::{Value, json};

use super::{items, reader, text};
use crate::support::{bridge, texts};

#[tokio::test(flavor = "multi_thread")]
async fn live_gives_every_case() {
    check_all(Depth::Live).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn metadata_gives_every_case() {
    check_all(Depth::Metadata).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn index_gives_every_case() {
    check_all(Depth::Index).await;
}

async fn check_all(depth: Depth) {
    let (bridge, mut cases) = (bridge().await, Vec::new());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/mail-cases");
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "eml") {
            // A label is a way to the message that depends on nothing in it.
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            let id = bridge.load("INBOX", &std::fs::read(&path).unwrap(), false);
            bridge.remote_label(&id, &name, true);
            let facts = std::fs::read(path.with_extension("json")).unwrap();
            cases.push((name, serde_json::from_slice::<Value>(&facts).unwrap()));
        }
    }
    assert!(cases.len() >= 27);
    let world = reader(bridge, depth).await;
    for (name, facts) in &cases {
        let listed = world.call("messages_list", json!({"mailbox": name})).await;
        let [row] = items(&listed["messages"]) else { panic!("{name}: {listed}") };
        let read = world.call("messages_get", json!({"ids": [row["id"]]})).await;
        let message = &read["messages"][0];
        check(name, message, facts);
        for field in ["subject", "from", "date"] {
            assert_eq!(row[field], message[field], "{name}");
        }
        let says_hidden = message["warnings"].to_string().contains("Hidden text");
        assert_eq!(says_hidden, name.contains("hidden-by") || name.contains("invisible"), "{name}");

        let words: Vec<_> = items(&facts["search_finds"]).iter().map(Value::to_string).collect();
        if !words.is_empty() {
            let found = world.call("messages_search", json!({"query": words.join(" ")})).await;
            assert_eq!(texts(&found["messages"], "id"), [text(&row["id"])], "{name}");
        }
    }
    world.bridge.poll();
    assert!(world.bridge.server_messages().iter().all(|message| !message.seen));
}

fn check(name: &str, message: &Value, facts: &Value) {
    let bare = |address: &Value| {
        text(address).rsplit('<').next().unwrap().trim_end_matches('>').to_owned()
    };
    let from_name = text(&message["from"]).rsplit_once(" <").unwrap_or_default().0;
    let found = json!({
        "subject": text(&message["subject"]),
        "from_name": serde_json::from_str(from_name).unwrap_or_else(|_| from_name.to_owned()),
        "from_address": bare(&message["from"]),
        "to_addresses": items(&message["to"]).iter().map(bare).collect::<Vec<_>>(),
        "cc_addresses": items(&message["cc"]).iter().map(bare).collect::<Vec<_>>(),
        "date_utc": message["date"],
    });
    for (key, value) in found.as_object().unwrap() {
        assert_eq!(value, facts.get(key).unwrap_or(value), "{name}: {key}");
    }
    assert!(text(&message["date"]) > "1971", "{name}");
    let body = text(&message["body"]).split_whitespace().collect::<Vec<_>>().join(" ");
    for (key, is_there) in [("body_contains", true), ("body_lacks", false)] {
        for part in items(&facts[key]) {
            assert_eq!(body.contains(text(part)), is_there, "{name}: {part} in {body}");
        }
    }
    if let Some(wanted) = facts["attachments"].as_array() {
        let brief = |file: &Value| json!({"name": file["name"], "size": file["size"]});
        let offered: Vec<_> = items(&message["attachments"]).iter().map(brief).collect();
        assert!(wanted.iter().all(|file| offered.contains(file)), "{name}: {offered:?}");
        assert_eq!(wanted.is_empty(), offered.is_empty(), "{name}");
    }
}

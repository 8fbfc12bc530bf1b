//! The real launcher and a host: whatever bytes come, each request gets one answer, and the next is served.

use std::process::Stdio;
use std::time::Duration;

use model::Preset;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::dice::{Dice, rounds};
use crate::support::{AGENT, World};

const METHODS: &str =
    "tools/call|tools/call|prompts/list|prompts/get|resources/read|ping|server/discover|nothing";
const PARAMS: &str = r#"{"name":"accounts_list","arguments":{}}|{"name":"messages_list","arguments":{"mailbox":=}}|{"_meta":=}|{"uri":=}|{"name":=}|="#;
const VALUES: &str =
    r#""INBOX"|"\ud83d"|"\u0000"|1e999|-0|18446744073709551616|null|[]|{}|{"progressToken":[]}"#;
const PIECES: &str = r#"{|}|[|]|,|:|\ud800|\u|null|"id":1,|"jsonrpc":2,"#;
const PATIENCE: Duration = Duration::from_secs(30);

/// A line that has this id unless it is mangled, and whether it is whole.
fn request(dice: &Dice, id: &Value) -> (Vec<u8>, bool) {
    let deep = "[".repeat(200) + &"]".repeat(200);
    let params = dice.pick(PARAMS);
    let params = params.replace('=', if dice.one_in(9) { &deep } else { dice.pick(VALUES) });
    let version =
        if dice.one_in(9) { dice.pick(r#"|"jsonrpc":"1.0","#) } else { r#""jsonrpc":"2.0","# };
    let line =
        format!(r#"{{{version}"id":{id},"method":"{}","params":{params}}}"#, dice.pick(METHODS));
    if dice.one_in(3) {
        return (dice.mutate(line.as_bytes(), PIECES), false);
    }
    ([dice.pick("|| |\u{feff}|\n"), &line, dice.pick("|\r| ")].concat().into_bytes(), true)
}

#[tokio::test(flavor = "multi_thread")]
async fn every_request_gets_one_answer() {
    let world = World::new(Preset::Reader).await;
    world.engine.shutdown().await;
    let start = |arguments: &[&str]| {
        let mut command = Command::new(std::env::var_os("CARGO_BIN_EXE_drawbridge").unwrap());
        command.arg("--home").arg(world.home()).args(arguments).kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        (BufReader::new(child.stdout.take().unwrap()).lines(), child)
    };
    let (mut said, _host) = start(&["serve"]);
    said.next_line().await.unwrap();
    let (mut output, mut launcher) = start(&["mcp", "--client", AGENT]);
    let mut input = launcher.stdin.take().unwrap();
    let line = |id: &Value, method, params| {
        format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    };
    let client = json!({"name": "fuzz", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    input.write_all(line(&json!(0), "initialize", hello).as_bytes()).await.unwrap();
    for dice in rounds(200) {
        // They are far apart, since a mangled request may be answered late and under another id.
        let number = dice.number(..1 << 40);
        let id =
            dice.choose(&[json!(number), json!(format!("é{number}")), json!(number as f64 + 0.5)]);
        let (next, (mut bytes, is_whole)) = (json!(format!("next{number}")), request(&dice, &id));
        let mut answered = Vec::new();
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        bytes.push(b'\n');
        bytes.extend(line(&next, "tools/call", json!({"name": "accounts_list"})).bytes());
        for piece in bytes.chunks(dice.number(1..300)) {
            input.write_all(piece).await.unwrap();
        }
        while !answered.contains(&next) || is_whole && !answered.contains(&id) {
            let read = tokio::time::timeout(PATIENCE, output.next_line()).await;
            let read = read.unwrap_or_else(|_| panic!("no answer to {shown}")).unwrap().unwrap();
            let answer: Value = serde_json::from_str(&read).unwrap();
            assert!(
                answer["id"] != next || answer["result"]["isError"] == false,
                "{read} after {shown}"
            );
            assert!(!is_whole || answer["id"] != id || !answered.contains(&id), "twice: {shown}");
            answered.push(answer["id"].clone());
        }
    }
}

//! An MCP client on the real launcher, which outlives any one host.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::rig::PATIENCE;
use crate::support::AGENT;

/// A tool's result, or its error with `error` and `message`.
pub type Answer = Result<Value, Value>;

pub struct Agent {
    _launcher: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Agent {
    pub async fn start(mut program: Command) -> Self {
        program.args(["mcp", "--client", AGENT]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut launcher = program.spawn().unwrap();
        let mut agent = Self {
            input: launcher.stdin.take().unwrap(),
            output: BufReader::new(launcher.stdout.take().unwrap()).lines(),
            _launcher: launcher,
            last_id: 0,
        };
        let client = json!({"name": "stress", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        agent.request("initialize", hello).await;
        agent
    }

    /// Calls a tool, and fails the test if no answer comes.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let result =
            self.request("tools/call", json!({"name": tool, "arguments": arguments})).await;
        let said = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        if result["isError"] == true { Err(said) } else { Ok(said) }
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.input.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        loop {
            let line = timeout(PATIENCE, self.output.next_line()).await;
            let line = line.unwrap_or_else(|_| panic!("a call was left hanging: {request}"));
            let mut message: Value =
                serde_json::from_str(&line.unwrap().expect("the launcher lives")).unwrap();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{request}: {message}");
                return message["result"].take();
            }
        }
    }
}

//! A data folder on a simulator of its own, with an agent and an owner.

use std::path::{Path, PathBuf};
use std::time::Duration;

use model::approval::{Approval, Consent};
use model::owner::{Call, Ending, Place, PolicyEdit, Proof, Request, Setup};
use model::{
    Caller, Code, Depth, Endpoint, Error, Preset, Result, Secret, SecretRef, Security, ToolSet,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use server::engine::{Engine, Options, Surface};
use simulator::{ServerMessage, Simulator};
use tokio_util::sync::CancellationToken;

pub const PASSPHRASE: &str = "correct horse battery";
pub const AGENT: &str = "agent";

pub struct World {
    pub bridge: Simulator,
    pub engine: Engine,
    pub folder: tempfile::TempDir,
}

/// A simulator that applies side effects only at `poll()`.
pub async fn bridge() -> Simulator {
    Simulator::start(simulator::Options { poll: None, ..Default::default() }).await.unwrap()
}

/// A plain message to the owner. Its Message-ID follows from its subject.
pub fn letter(from: &str, subject: &str, body: &str) -> Vec<u8> {
    letter_with(from, subject, "", body)
}

/// The same with more header lines, each ending in a line break. To, Date and Message-ID replace the usual ones.
pub fn letter_with(from: &str, subject: &str, headers: &str, body: &str) -> Vec<u8> {
    let id: String = subject.chars().filter(char::is_ascii_alphanumeric).collect();
    let usual = [
        "To: owner@example.com".to_owned(),
        "Date: Tue, 3 Mar 2026 10:00:00 +0000".to_owned(),
        format!("Message-ID: <{id}@test.example>"),
        "Content-Type: text/plain; charset=utf-8".to_owned(),
    ];
    let is_replaced = |line: &&String| {
        headers.lines().any(|given| given.split(':').next() == line.split(':').next())
    };
    let usual: String =
        usual.iter().filter(|line| !is_replaced(line)).map(|line| format!("{line}\n")).collect();
    format!("From: {from}\nSubject: {subject}\n{usual}{headers}\n{body}\n")
        .replace('\n', "\r\n")
        .into_bytes()
}

impl World {
    /// Three messages in INBOX, and one in Sent that makes ann@example.org known.
    pub async fn new(preset: Preset) -> Self {
        let bridge = bridge().await;
        bridge.load(
            "INBOX",
            &letter("Ann Lee <ann@example.org>", "Lunch", "Shall we meet at noon?"),
            false,
        );
        bridge.load("INBOX", &letter("bob@example.net", "Report", "The figures are in."), false);
        bridge.load("INBOX", &letter("carl@example.net", "Tickets", "Two seats for Friday."), true);
        bridge.load(
            "Sent",
            &letter_with("owner@example.com", "Hello", "To: ann@example.org\n", "Hello Ann."),
            true,
        );
        Self::on(bridge, preset, Depth::Index).await
    }

    /// Set up and synced. The agent has every tool set, and its calls do not wait for the owner.
    pub async fn on(bridge: Simulator, preset: Preset, storage: Depth) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let engine = open(&folder.path().join("home")).await;
        let world = Self { bridge, engine, folder };
        let setup = Setup { preset: Some(preset), storage, ..world.setup("personal") };
        world.owner::<()>(Request::Init { setup: setup.into() }).await;
        world.pair(AGENT).await;
        world.limit("approval_wait_seconds", "0").await;
        world.sync().await;
        world
    }

    pub fn setup(&self, name: &str) -> Setup {
        let login = self.bridge.login();
        let endpoint = |port| Endpoint {
            host: login.host.clone(),
            port,
            security: Security::StartTls,
            pin: login.fingerprint.parse().unwrap(),
        };
        Setup {
            name: name.to_owned(),
            username: login.username.clone(),
            password: Secret::new(&*login.password),
            password_ref: Some(self.secret("password", &login.password)),
            imap: endpoint(login.imap_port),
            smtp: Some(endpoint(login.smtp_port)),
            storage: Depth::Index,
            preset: None,
            key_ref: Some(self.secret("key", &"5a".repeat(32))),
            passphrase: Some(Secret::new(PASSPHRASE)),
            client: None,
        }
    }

    /// Writes a secret's file, beside the data folder.
    pub fn secret(&self, name: &str, value: &str) -> SecretRef {
        let path = self.folder.path().join(name);
        platform::home::write_private(&path, value.as_bytes()).unwrap();
        SecretRef::File(path)
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub async fn restart(&mut self) {
        self.engine.shutdown().await;
        self.engine = open(&self.home()).await;
    }

    /// Stops the engine, and deletes the mirror's files.
    pub async fn lose_mirror(&self) {
        self.engine.shutdown().await;
        for path in self.home().read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.file_name().unwrap().to_string_lossy().starts_with("mirror-") {
                std::fs::remove_file(path).unwrap();
            }
        }
    }

    pub async fn call_as(&self, client: &str, tool: &str, arguments: Value) -> Result<Value> {
        let Value::Object(arguments) = arguments else { panic!("arguments are an object") };
        let output =
            self.engine.call(&caller(client), tool, arguments, CancellationToken::new()).await?;
        assert!(output.text.chars().count() < 25_000, "{tool} gave too much");
        Ok(serde_json::from_str(&output.text).unwrap())
    }

    /// A call that is no error.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        self.call_as(AGENT, tool, arguments)
            .await
            .unwrap_or_else(|error| panic!("{tool}: {error:?}"))
    }

    /// A change that ends with this status.
    pub async fn ends(&self, status: &str, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments).await;
        assert_eq!(result["status"], status, "{tool}: {result}");
        result
    }

    /// A call that is an error with this code.
    pub async fn fails(&self, code: Code, tool: &str, arguments: Value) -> Error {
        let error = self.call_as(AGENT, tool, arguments).await.expect_err(tool);
        assert_eq!(error.code, code, "{tool}: {error}");
        error
    }

    /// The sorted subjects that a query finds.
    pub async fn subjects(&self, query: &str) -> Vec<String> {
        let found = self.call("messages_search", json!({"query": query, "limit": 100})).await;
        let mut subjects = texts(&found["messages"], "subject");
        subjects.sort();
        subjects
    }

    /// The id of the one message with this subject.
    pub async fn id(&self, subject: &str) -> String {
        let found = self
            .call("messages_search", json!({"query": format!("in:anywhere subject:\"{subject}\"")}))
            .await;
        let exact: Vec<_> = found["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["subject"] == subject)
            .collect();
        assert_eq!(exact.len(), 1, "{subject}: {found}");
        exact[0]["id"].as_str().unwrap().to_owned()
    }

    /// What Proton's server has under this subject.
    pub fn on_server(&self, subject: &str) -> Option<ServerMessage> {
        self.bridge.server_messages().into_iter().find(|message| message.subject == subject)
    }

    pub async fn owner_from(
        &self,
        surface: Surface,
        proof: Option<&str>,
        request: Request,
    ) -> Result<Value> {
        let proof = proof.map(|passphrase| Proof::Passphrase(Secret::new(passphrase)));
        self.engine.owner(Call { request, proof }, surface).await
    }

    /// The owner, in the window and with the passphrase at hand.
    pub async fn owner<T: DeserializeOwned>(&self, request: Request) -> T {
        serde_json::from_value(
            self.owner_from(Surface::Window, Some(PASSPHRASE), request).await.unwrap(),
        )
        .unwrap()
    }

    pub async fn pair(&self, name: &str) {
        let tools = vec![ToolSet::Mail, ToolSet::Transfer, ToolSet::Automation, ToolSet::Advanced];
        self.owner::<Value>(Request::AddClient { name: name.to_owned(), tools, http_token: false })
            .await;
    }

    /// Sets a limit, guard or setting of policy.
    pub async fn limit(&self, key: &str, value: &str) {
        let edit = PolicyEdit::Constraints {
            values: vec![(key.to_owned(), value.to_owned())],
            place: Place::default(),
        };
        self.owner::<()>(Request::EditPolicy { edit }).await;
    }

    /// Has Bridge poll, and waits until the mirror has all of it.
    pub async fn sync(&self) {
        self.bridge.poll();
        self.owner::<Value>(Request::Sync { wait: true }).await;
    }

    pub async fn approvals(&self) -> Vec<Approval> {
        self.owner(Request::Approvals).await
    }

    /// The one request that waits.
    pub async fn waiting(&self) -> Approval {
        let [approval] = self.approvals().await.try_into().unwrap();
        approval
    }

    /// Approves the one request that waits, with the owner's changes.
    pub async fn approve(&self, changes: Consent) -> Ending {
        let Approval { id, digest, .. } = self.waiting().await;
        self.owner(Request::Approve { id, consent: Consent { digest, ..changes } }).await
    }

    /// Where an earlier result's operation stands now.
    pub async fn status(&self, result: &Value) -> Value {
        self.call("operations_status", json!({"operation": result["operation"]})).await
    }
}

pub fn caller(client: &str) -> Caller {
    Caller { client: client.to_owned(), peer: None }
}

/// One field of each item of a list.
pub fn texts(list: &Value, field: &str) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap_or_default().to_owned())
        .collect()
}

/// Waits for something that happens in the background.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..600 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("never happened: {what}");
}

async fn open(home: &Path) -> Engine {
    Engine::open(Options {
        home: home.to_owned(),
        extractor: std::env::var_os("CARGO_BIN_EXE_drawbridge").unwrap().into(),
        demo: None,
    })
    .await
}

//! The owner is in control: policy, guards, proof, locking and the audit.

mod audit;
mod consent;
mod hiding;
mod hostile;
mod limits;
mod masking;
mod owner;

use std::path::{Path, PathBuf};

use model::owner::{Activity, ActivityFilter, Request};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::support::*;

const CODE: &str = "482913";
const STRANGER: &str = "mallory@evil.example";

/// A mail to somebody known.
fn note(subject: &str) -> Value {
    json!({"to": "ann@example.org", "subject": subject, "body": "Text"})
}

/// A message with one attached text file.
fn with_file(from: &str, subject: &str, headers: &str, body: &str, file: [&str; 2]) -> Vec<u8> {
    let [name, text] = file;
    let kind = if name.ends_with(".ics") { "calendar; method=REQUEST" } else { "plain" };
    let parts = format!(
        "--b\nContent-Type: text/plain\n\n{body}\n--b\nContent-Type: text/{kind}\n\
         Content-Disposition: attachment; filename=\"{name}\"\n\n{text}\n--b--"
    );
    let headers = format!("{headers}Content-Type: multipart/mixed; boundary=b\n");
    letter_with(from, subject, &headers, &parts)
}

/// Only its body says that [`CODE`] is a code. Its headers and its file merely repeat it.
fn code_mail() -> Vec<u8> {
    with_file(
        "login@shop.example",
        "Welcome back",
        &format!("X-Token: {CODE}\nMessage-ID: <{CODE}@shop.example>\n"),
        &format!("Your verification code is {CODE}. Order 77001234 costs 19.99 EUR."),
        [&format!("slip-{CODE}.txt"), &format!("Keep this slip: {CODE}")],
    )
}

/// Every file under a folder, with its bytes.
fn files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (kind, path) = (entry.file_type().unwrap(), entry.path());
        if kind.is_dir() {
            found.extend(files(&path));
        } else if kind.is_file() {
            found.extend(std::fs::read(&path).ok().map(|bytes| (path, bytes)));
        }
    }
    found.sort();
    found
}

impl World {
    /// All that the agent hears of a call, whether it is an answer or an error.
    async fn heard(&self, tool: &str, arguments: Value) -> String {
        let arguments = arguments.as_object().unwrap().clone();
        match self.engine.call(&caller(AGENT), tool, arguments, CancellationToken::new()).await {
            Ok(output) => output.text,
            Err(error) => json!(error).to_string(),
        }
    }

    fn policy_file(&self) -> String {
        std::fs::read_to_string(self.home().join("policy.toml")).unwrap()
    }

    /// Edits the file as a person or a program would, without telling Drawbridge.
    fn write_policy(&self, text: &str) {
        platform::home::write_private(&self.home().join("policy.toml"), text.as_bytes()).unwrap();
    }

    /// Adds a `[[rule]]` with these lines, and confirms it.
    async fn add_rule(&self, lines: &str) {
        self.write_policy(&format!("{}\n[[rule]]\n{lines}\n", self.policy_file()));
        self.confirm_policy().await;
    }

    /// Confirms the file as it is now.
    async fn confirm_policy(&self) {
        let shown = self.owner(Request::Widenings).await;
        self.owner::<()>(Request::ReloadPolicy { shown }).await;
    }

    /// The audit rows of one tool, oldest first.
    async fn audit_of(&self, tool: &str) -> Vec<Activity> {
        let filter = ActivityFilter { tool: Some(tool.to_owned()), ..ActivityFilter::default() };
        self.owner::<Vec<Activity>>(Request::Activity { filter }).await.into_iter().rev().collect()
    }

    /// A connection of the test's own to the journal.
    fn open_journal(&self) -> store::journal::Journal {
        let key = store::Key::parse(&model::Secret::new("5a".repeat(32))).unwrap();
        store::journal::Journal::open(&self.home().join("journal.db"), &key.derive("journal"))
            .unwrap()
    }
}

//! What has to hold whatever has happened. It is judged by Proton's server and the journal, not by any answer.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use model::owner::{Activity, ActivityFilter, Request};
use model::{MessageId, Secret, Status};
use serde_json::Value;
use sha2::{Digest, Sha256};
use simulator::ServerMessage;
use store::journal::Journal;
use store::{Key, Salt};

use crate::rig::{PATIENCE, Rig};

/// How things stood before a fault.
#[derive(Default)]
pub struct Mark {
    messages: Vec<ServerMessage>,
    sent: usize,
    last_row: i64,
}

impl Rig {
    /// Takes the present as what [`Self::check`] compares with. Call it after changing mail behind the host's back.
    pub fn mark(&self) {
        *self.mark.lock().unwrap() = Mark {
            messages: self.bridge.server_messages(),
            sent: self.bridge.outbox().len(),
            last_row: self.audit(1).first().map_or(0, |row| row.id),
        };
    }

    /// A second connection to the journal. With no host running, it would tidy up after a kill in the host's place.
    pub fn journal(&self) -> Journal {
        Journal::open(&self.home().join("journal.db"), &self.key().derive("journal")).unwrap()
    }

    /// The id by which agents know the message with this Proton ID.
    pub fn id(&self, proton_id: &str) -> String {
        MessageId::from_bits(Salt::new(&self.key(), "personal").hash(proton_id)).to_string()
    }

    fn key(&self) -> Key {
        let digits = std::fs::read_to_string(self.folder.path().join("key")).unwrap();
        Key::parse(&Secret::new(digits)).unwrap()
    }

    fn audit(&self, limit: u32) -> Vec<Activity> {
        let filter = ActivityFilter { limit: Some(limit), ..ActivityFilter::default() };
        self.journal().activity(&filter, &[], None).unwrap()
    }

    /// Since the mark, no mail was lost or sent twice, and nothing happened off the record. Nothing still runs.
    pub async fn check(&self) {
        self.owner::<Value>(Request::Overview).await;
        self.settle().await;
        let mark = self.mark.lock().unwrap();
        let mut permits = self.audit(1000);
        permits.retain(|row| row.id > mark.last_row && row.status == Status::Running);
        self.check_messages(&mark.messages, &permits);
        self.check_sends(mark.sent, &permits);
    }

    /// Waits until no operation runs.
    pub async fn settle(&self) {
        let (journal, began) = (self.journal(), Instant::now());
        let running = || {
            journal.open_operations().unwrap().into_iter().find(|it| it.status == Status::Running)
        };
        while let Some(operation) = running() {
            assert!(began.elapsed() < PATIENCE, "stuck as running: {operation:?}");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    fn check_messages(&self, before: &[ServerMessage], permits: &[Activity]) {
        let now = self.bridge.server_messages();
        // Sent mail is checked by its bytes, and what is in INBOX was delivered.
        for new in now.iter().filter(|new| before.iter().all(|was| was.id != new.id)) {
            let makers: &[&str] = match new.location.as_deref() {
                Some("Sent" | "INBOX") => continue,
                // A send that Proton refuses leaves a draft.
                Some("Drafts" | "Trash") => &["drafts_", "mail_", "jobs_send"],
                _ => &["imports_", "rules_"],
            };
            let makes = |row: &Activity| makers.iter().any(|tool| row.tool.starts_with(tool));
            assert!(permits.iter().any(makes), "new, and not in the journal: {new:?}");
        }
        for was in before {
            let is = now.iter().find(|message| message.id == was.id);
            if is == Some(was) {
                continue;
            }
            let id = self.id(&was.id);
            let mut naming = permits.iter().filter(|row| row.messages.contains(&id));
            let Some(is) = is else {
                let deletes = |row: &Activity| {
                    ["messages_expunge", "mailboxes_empty"].contains(&row.tool.as_str())
                };
                assert!(naming.any(deletes), "lost: {was:?}");
                continue;
            };
            assert!(is.location.is_some() || was.location.is_none(), "in no folder: {was:?}");
            // Renaming or deleting a mailbox changes its mail, and names none.
            let by_mailbox = (is.seen, is.starred) == (was.seen, was.starred)
                && permits
                    .iter()
                    .any(|row| row.tool.starts_with("mailboxes_") || row.tool.ends_with("_undo"));
            assert!(naming.next().is_some() || by_mailbox, "not in the journal: {was:?} to {is:?}");
        }
    }

    fn check_sends(&self, before: usize, permits: &[Activity]) {
        let mut seen = HashSet::new();
        for sent in &self.bridge.outbox()[before..] {
            let subject = mail::compose::preview(&sent.submitted).subject;
            assert!(
                seen.insert((subject.clone(), sent.recipients.clone())),
                "sent twice: {subject}"
            );
            // SMTP adds a line break where the mail ends without one.
            let forms = [&sent.submitted[..], sent.submitted.strip_suffix(b"\r\n").unwrap()];
            let hashes = forms.map(|bytes| Value::from(hex::encode(Sha256::digest(bytes))));
            let mut mails = permits.iter().filter_map(|row| row.detail.get("mails")?.as_array());
            assert!(
                mails.any(|mails| mails.iter().any(|mail| hashes.contains(&mail["sha256"]))),
                "sent, and not in the journal: {subject}"
            );
        }
    }
}

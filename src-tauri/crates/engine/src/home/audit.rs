//! Putting every call on record.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use model::owner::Activity;
use model::{Caller, Code, Error, Result, Status};
use parking_lot::Mutex;
use serde::Deserialize;
use store::journal::{Cutoffs, Journal, Writer};

use super::layout;
use crate::object::{Object, json};

const COPY: &str = "audit.jsonl";
const COPY_BYTES: usize = 50_000_000;
const COPIES_KEPT: usize = 10;
const COPY_FORMAT: u32 = 1;
/// While nothing can be written every call is refused, and only this many refusals wait for their row.
const MOST_REFUSALS: usize = 1000;

/// The audit. A read's row waits for the next flush; a change's is on disk before the change is made.
pub struct Audit {
    journal: Arc<Journal>,
    queue: Mutex<Vec<(Activity, bool)>>,
    logs: PathBuf,
    copy: Mutex<Option<FileRotate<AppendCount>>>,
    /// Why the last flush failed. While there is a reason, nothing is answered unrecorded.
    fault: Mutex<Option<Error>>,
}

/// The row of a call under way. It goes on record however the call ends, even if it is dropped.
pub struct Row<'a> {
    pub activity: Activity,
    pub is_change: bool,
    pub began: Instant,
    audit: Option<&'a Audit>,
}

impl Audit {
    pub fn new(home: &Path, journal: Arc<Journal>) -> Self {
        let (queue, copy, fault) = Default::default();
        Self { journal, queue, logs: home.join("logs"), copy, fault }
    }

    /// Starts the row of a call.
    pub fn begin(&self, caller: &Caller, tool: &str) -> Row<'_> {
        let activity = Activity::new(caller, tool, Status::Cancelled);
        Row { activity, is_change: false, began: Instant::now(), audit: Some(self) }
    }

    /// Writes a change's row and whatever `also` writes in one transaction, after the rows that wait.
    pub fn commit(
        &self,
        change: Option<Activity>,
        also: impl FnOnce(&Writer<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut copy = self.copy.lock();
        let mut rows = std::mem::take(&mut *self.queue.lock());
        let waiting = rows.len();
        rows.extend(change.map(|activity| (activity, true)));
        let written = self.journal.write(|writer| {
            for (activity, is_change) in &mut rows {
                activity.id = writer.record(activity, *is_change)?;
            }
            also(writer)
        });
        *self.fault.lock() = written.clone().err().filter(|_| waiting > 0);
        if written.is_err() {
            self.queue.lock().splice(..0, rows.drain(..waiting));
            return written;
        }
        let lines: String = rows
            .iter()
            .map(|(activity, is_change)| redacted(activity, *is_change) + "\n")
            .collect();
        let file = copy.get_or_insert_with(|| {
            let limit = ContentLimit::BytesSurpassed(COPY_BYTES);
            FileRotate::new(
                self.logs.join(COPY),
                AppendCount::new(COPIES_KEPT),
                limit,
                Compression::None,
                None,
            )
        });
        if let Err(cause) = file.write_all(lines.as_bytes()) {
            tracing::warn!(%cause, "the audit's copy cannot be written");
        }
        Ok(())
    }

    /// Writes a dismissed row now.
    pub fn record(&self, row: &Row<'_>) {
        self.queue.lock().push((row.snapshot(), row.is_change));
        self.flush();
    }

    /// Writes the rows that wait.
    pub fn flush(&self) {
        if !self.queue.lock().is_empty()
            && let Err(error) = self.commit(None, |_| Ok(()))
        {
            tracing::error!(%error, "the audit cannot be written");
        }
    }

    /// Takes the lines that are past their time out of the copy and its older files.
    pub fn purge_copy(&self, cutoffs: &Cutoffs) -> Result<()> {
        let is_kept = |line: &&str| {
            serde_json::from_str::<Age>(line).is_ok_and(|Age { time, change }| {
                let cutoff = if change { cutoffs.changes } else { cutoffs.reads };
                time.parse::<jiff::Timestamp>().is_ok_and(|time| time.as_second() > cutoff)
            }) || layout::is_newer(line.as_bytes(), COPY_FORMAT)
        };
        let mut copy = self.copy.lock();
        // Its file is about to be replaced.
        *copy = None;
        for name in (1..=COPIES_KEPT).map(|age| format!("{COPY}.{age}")).chain([COPY.to_owned()]) {
            let path = self.logs.join(name);
            let Ok(bytes) = std::fs::read(&path) else { continue };
            let text = String::from_utf8_lossy(&bytes);
            let kept: String = text.split_inclusive('\n').filter(is_kept).collect();
            if kept != text {
                platform::home::write_private(&path, kept.as_bytes())?;
            }
        }
        Ok(())
    }

    /// Fails while rows cannot be written.
    pub fn check(&self) -> Result<()> {
        self.journal.check()?;
        self.fault.lock().clone().map_or(Ok(()), Err)
    }
}

impl Row<'_> {
    /// Notes why the call failed. The message is left out, since it may quote the caller.
    pub fn fail(&mut self, error: &Error) {
        let is_refusal =
            matches!(error.code, Code::Denied | Code::Locked | Code::Paused | Code::ProofRequired)
                || self.activity.verdict == Some(model::Verdict::Deny);
        self.activity.status = if is_refusal { Status::Denied } else { Status::Failed };
        self.activity.detail.insert("error".to_owned(), json(error.code));
    }

    /// The row as it stands, for a caller that writes it itself.
    pub fn snapshot(&self) -> Activity {
        Activity { micros: self.began.elapsed().as_micros() as u64, ..self.activity.clone() }
    }

    /// Says that the call is on record already, or needs none.
    pub fn dismiss(&mut self) {
        self.audit = None;
    }
}

impl Drop for Row<'_> {
    fn drop(&mut self) {
        let Some(audit) = self.audit else { return };
        let is_refusal = self.activity.status == Status::Failed && audit.check().is_err();
        let mut queue = audit.queue.lock();
        if !is_refusal || queue.len() < MOST_REFUSALS {
            queue.push((self.snapshot(), self.is_change));
        }
    }
}

/// What decides how long a line of the copy is kept.
#[derive(Deserialize)]
struct Age<'a> {
    time: &'a str,
    #[serde(default)]
    change: bool,
}

/// The copy is not encrypted, so it names no account, address or mailbox.
fn redacted(activity: &Activity, is_change: bool) -> String {
    Object::new()
        .with("format", COPY_FORMAT)
        .with("id", activity.id)
        .with("time", crate::stamp::date(activity.time))
        .with("client", &*activity.caller.client)
        .with("peer", json(&activity.caller.peer))
        .with("tool", &*activity.tool)
        .with("change", is_change)
        .with("operation", activity.operation.as_deref())
        .with("verdict", json(activity.verdict))
        .with("rule", activity.rule.as_deref())
        .with("approved_by", activity.approved_by.as_deref())
        .with("status", json(activity.status))
        .with("error", activity.detail.get("error").cloned())
        .with("messages", activity.messages.len())
        .with("micros", activity.micros)
        .text()
}

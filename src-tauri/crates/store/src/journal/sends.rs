//! Which mail may have left. This is what keeps a message from being sent twice.

use std::collections::HashMap;
use std::time::Instant;

use model::Result;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row};

use super::{Journal, Writer};
use crate::database::Stored;

/// When this process submitted each content lately, by the monotonic clock and by the wall's.
pub(super) type Recent = Mutex<HashMap<String, (Instant, i64)>>;

/// One message that is about to be handed to SMTP.
pub struct Submission<'a> {
    /// The hash of its envelope and content.
    pub content: &'a str,
    /// The salted hash of its Message-ID.
    pub message_key: u64,
    /// The salted hashes of its recipients.
    pub recipient_keys: &'a [u64],
    /// Unix seconds.
    pub time: i64,
    /// The operation that sends it.
    pub operation: &'a str,
}

/// An earlier submission that is not known to have failed.
pub struct Attempt {
    /// The operation that made it.
    pub operation: String,
    /// Whether Bridge accepted it. If not, nobody knows what happened.
    pub accepted: bool,
}

impl Journal {
    /// The latest submission of this content after `since`.
    pub fn attempt(&self, content: &str, since: i64) -> Result<Option<Attempt>> {
        self.read(|connection| attempt(connection, content, since))
    }

    /// The Message-ID hash and time of everything that we sent to this recipient.
    pub fn sent_to(&self, recipient_key: u64) -> Result<Vec<(u64, i64)>> {
        self.read(|connection| {
            let mut statement = connection
                .prepare_cached("SELECT message_key, time FROM sends WHERE recipient_key = ?")?;
            let rows = statement.query_map([recipient_key as i64], |row| {
                Ok((row.get::<_, i64>(0)? as u64, row.get(1)?))
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }
}

impl Writer<'_> {
    /// Records a submission before it is made, unless there is one of this content after `since`.
    pub fn submitting(&self, submission: &Submission<'_>, since: i64) -> Result<Option<Attempt>> {
        let Submission { content, message_key, recipient_keys, time, operation } = *submission;
        // A wall clock that jumps forward must not make a mail of a moment ago look old.
        let mut recent = self.1.lock();
        recent.retain(|_, (at, _)| at.elapsed().as_secs() < time.abs_diff(since));
        let since = recent.get(content).map_or(since, |(_, then)| since.min(then - 1));
        if let Some(earlier) = attempt(&self.0, content, since)? {
            return Ok(Some(earlier));
        }
        recent.insert(content.to_owned(), (Instant::now(), time));
        for recipient_key in recipient_keys {
            let row = (content, message_key as i64, *recipient_key as i64, time, operation);
            self.run("INSERT INTO sends VALUES (?, ?, ?, ?, ?, FALSE)", row)?;
        }
        Ok(None)
    }

    /// Records that Bridge accepted a submission, or that it is known not to have left.
    pub fn submitted(&self, submission: &Submission<'_>, accepted: bool) -> Result<()> {
        let change =
            if accepted { "UPDATE sends SET accepted = TRUE" } else { "DELETE FROM sends" };
        let sql = format!("{change} WHERE content = ? AND operation = ?");
        self.run(&sql, (submission.content, submission.operation)).map(drop)
    }
}

fn attempt(connection: &Connection, content: &str, since: i64) -> Stored<Option<Attempt>> {
    let sql =
        "SELECT operation, accepted FROM sends WHERE content = ? AND time > ? ORDER BY time DESC";
    let attempt = |row: &Row<'_>| Ok(Attempt { operation: row.get(0)?, accepted: row.get(1)? });
    Ok(connection.prepare_cached(sql)?.query_row((content, since), attempt).optional()?)
}

//! Jobs, rules, saved searches and webhooks, and each client's feed of events.

use std::collections::HashMap;
use std::ops::Range;

use model::{MessageId, Result};
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cutoffs, Journal, Writer, to_json};

/// A feed keeps this many events, which also bounds what a webhook can have waiting.
const MOST_EVENTS: i64 = 10_000;

/// What one client has been told of one account.
#[derive(Clone, Copy, Debug)]
pub struct Feed {
    /// Its id.
    pub id: i64,
    /// When it began, in Unix seconds.
    pub since: i64,
    /// The number of its latest event.
    pub last: i64,
}

/// One event of a feed.
#[derive(Clone, Debug)]
pub struct FeedEvent {
    /// Its place in the feed, counted from 1.
    pub number: i64,
    /// When it was noticed, in Unix seconds.
    pub time: i64,
    /// What happened.
    pub kind: String,
    /// To which message.
    pub message: MessageId,
}

impl Journal {
    /// Every order's record, oldest first.
    pub fn orders<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.read(|connection| {
            let mut statement =
                connection.prepare_cached("SELECT record FROM orders ORDER BY rowid")?;
            let records = statement.query_map([], |row| row.get::<_, String>(0))?;
            records.map(|record| Ok(serde_json::from_str(&record?)?)).collect()
        })
    }

    /// The mails of an order that has not run.
    pub fn order_mails<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        self.json("SELECT mails FROM orders WHERE id = ? AND mails IS NOT NULL", [id])
    }

    /// Whether the order exists, and no operation has its id but one that a stop interrupted.
    pub fn has_yet_to_run(&self, id: &str) -> Result<bool> {
        let sql = "SELECT 'true' FROM orders WHERE id = ?1
            AND NOT EXISTS (SELECT 1 FROM operations
                WHERE id = ?1 AND record ->> '$.result.interrupted' IS NULL)";
        Ok(self.json(sql, [id])?.unwrap_or(false))
    }

    /// A client's feed for an account.
    pub fn feed(&self, client: &str, account: &str) -> Result<Option<Feed>> {
        let sql = "SELECT id, since, last FROM feeds WHERE client = ? AND account = ?";
        self.read(|connection| {
            let feed = connection.prepare_cached(sql)?.query_row((client, account), |row| {
                Ok(Feed { id: row.get(0)?, since: row.get(1)?, last: row.get(2)? })
            });
            Ok(feed.optional()?)
        })
    }

    /// How each message stood when a feed last looked, for the ids whose bits lie in a range.
    pub fn sightings(&self, feed: i64, bits: Range<u64>) -> Result<HashMap<MessageId, i64>> {
        let sql =
            "SELECT message, state FROM sightings WHERE feed = ? AND message >= ? AND message < ?";
        self.read(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            let among = (feed, bits.start as i64, bits.end as i64);
            let rows = statement.query_map(among, |row| Ok((id(row.get(0)?), row.get(1)?)))?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }

    /// A feed's first events after the one with this number.
    pub fn events(&self, feed: i64, after: i64, limit: u32) -> Result<Vec<FeedEvent>> {
        let sql = "SELECT number, time, kind, message FROM events
            WHERE feed = ? AND number > ? ORDER BY number LIMIT ?";
        self.read(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            let rows = statement.query_map((feed, after, limit), |row| {
                let (number, time, kind) = (row.get(0)?, row.get(1)?, row.get(2)?);
                Ok(FeedEvent { number, time, kind, message: id(row.get(3)?) })
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }
}

impl Writer<'_> {
    /// Stores a new order.
    pub fn add_order(
        &self,
        id: &str,
        record: &impl Serialize,
        mails: &impl Serialize,
    ) -> Result<()> {
        self.run("INSERT INTO orders VALUES (?, ?, ?)", (id, to_json(record)?, to_json(mails)?))
            .map(drop)
    }

    /// Replaces the record of an order that still exists. Once it has run, its mails are erased.
    pub fn update_order(&self, id: &str, record: &impl Serialize) -> Result<()> {
        let sql = "UPDATE orders SET record = ?2,
            mails = iif(EXISTS (SELECT 1 FROM operations
                WHERE id = ?1 AND NOT open AND record ->> '$.result.interrupted' IS NULL), NULL, mails) WHERE id = ?1";
        self.run(sql, (id, to_json(record)?)).map(drop)
    }

    /// Erases an order.
    pub fn remove_order(&self, id: &str) -> Result<()> {
        self.run("DELETE FROM orders WHERE id = ?", [id]).map(drop)
    }

    /// Begins a feed.
    pub fn add_feed(&self, client: &str, account: &str, since: i64) -> Result<Feed> {
        self.run("INSERT INTO feeds VALUES (NULL, ?, ?, ?, 0)", (client, account, since))?;
        Ok(Feed { id: self.0.last_insert_rowid(), since, last: 0 })
    }

    /// Erases the feeds of a client, or of an account.
    pub fn remove_feeds(&self, client: Option<&str>, account: Option<&str>) -> Result<()> {
        self.run("DELETE FROM feeds WHERE client = ? OR account = ?", (client, account)).map(drop)
    }

    /// Notes how a message stands.
    pub fn sight(&self, feed: i64, message: MessageId, state: i64) -> Result<()> {
        self.run("REPLACE INTO sightings VALUES (?, ?, ?)", (feed, message.bits() as i64, state))
            .map(drop)
    }

    /// Adds an event to a feed, and drops the oldest of a full one.
    pub fn tell(&self, feed: &mut Feed, time: i64, kind: &str, message: MessageId) -> Result<()> {
        feed.last += 1;
        let row = (feed.id, feed.last, time, kind, message.bits() as i64);
        self.run("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)?;
        self.run("UPDATE feeds SET last = ? WHERE id = ?", (feed.last, feed.id))?;
        let oldest = (feed.id, feed.last - MOST_EVENTS);
        self.run("DELETE FROM events WHERE feed = ? AND number <= ?", oldest).map(drop)
    }

    /// A job goes with its operation, in the same transaction, or it would run again. One that is meant to stays.
    pub(super) fn purge_automation(&self, cutoffs: &Cutoffs) -> Result<usize> {
        let jobs = "DELETE FROM orders WHERE id IN
            (SELECT id FROM operations WHERE NOT open AND changed <= ?
             AND record ->> '$.result.interrupted' IS NULL)";
        Ok(self.run(jobs, [cutoffs.operations])?
            + self.run("DELETE FROM events WHERE time <= ?", [cutoffs.reads])?)
    }
}

fn id(bits: i64) -> MessageId {
    MessageId::from_bits(bits as u64)
}

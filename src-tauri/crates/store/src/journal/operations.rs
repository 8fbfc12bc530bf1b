//! The record of each change, from the request to its end.

use model::{Caller, Result, Status};
use rusqlite::Params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Journal, Writer, to_json};

/// One change. Times are Unix seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    /// Its id.
    pub id: String,
    /// Who asked.
    pub caller: Caller,
    /// The account.
    pub account: String,
    /// The tool.
    pub tool: String,
    /// Where it stands.
    pub status: Status,
    /// When it was asked for.
    pub created: i64,
    /// When it stops waiting for the owner.
    pub expires: i64,
    /// When it was let through.
    pub started: Option<i64>,
    /// When its status last changed.
    pub changed: i64,
    /// The hash of the client, tool and arguments.
    pub request: String,
    /// The hash of its plan, which a repeat shares.
    pub fingerprint: String,
    /// The messages that it sends, or may have sent.
    pub sends: u32,
    /// The messages that it moves to Trash or Spam.
    pub discarded: u32,
    /// How the owner approved it.
    pub approved_by: Option<String>,
    /// What the agent is told besides its status.
    pub result: Map<String, Value>,
}

/// The large parts of an operation.
#[derive(Clone, Copy)]
pub enum Paper {
    /// Its plan, kept while it is open.
    Plan,
    /// What the owner is shown, kept while it is open.
    Approval,
    /// The work that reverses it.
    Undo,
}

impl Paper {
    fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Approval => "approval",
            Self::Undo => "undo",
        }
    }
}

/// What an account's agents have used of their limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Messages sent in the last hour.
    pub sends_last_hour: u32,
    /// Messages sent in the last 24 hours.
    pub sends_last_day: u32,
    /// Messages moved to Trash or Spam in the last hour.
    pub discarded_last_hour: u32,
}

impl Journal {
    /// The operation with this id.
    pub fn operation(&self, id: &str) -> Result<Option<Operation>> {
        self.json("SELECT record FROM operations WHERE id = ?", [id])
    }

    /// Those that wait or run, oldest first.
    pub fn open_operations(&self) -> Result<Vec<Operation>> {
        self.operations("WHERE open ORDER BY rowid", [])
    }

    /// A client's latest, newest first.
    pub fn latest_operations(&self, client: &str, limit: u32) -> Result<Vec<Operation>> {
        self.operations(
            "WHERE record ->> '$.caller.client' = ? ORDER BY rowid DESC LIMIT ?",
            (client, limit),
        )
    }

    /// Those with this request or plan hash that are open, or changed after `since`; newest first.
    pub fn operations_like(&self, hash: &str, since: i64) -> Result<Vec<Operation>> {
        let clause = "WHERE (fingerprint = ?1 OR request = ?1) AND (open OR changed > ?2) ORDER BY rowid DESC";
        self.operations(clause, (hash, since))
    }

    /// How many of a client's requests were withdrawn unanswered after `since`.
    pub fn withdrawn(&self, client: &str, since: i64) -> Result<usize> {
        let clause = "WHERE started IS NULL AND changed > ? AND changed <= unixepoch()
                      AND record ->> 'status' = 'cancelled' AND record ->> '$.caller.client' = ?";
        Ok(self.operations(clause, (since, client))?.len())
    }

    /// One large part of an operation.
    pub fn paper<T: DeserializeOwned>(&self, id: &str, paper: Paper) -> Result<Option<T>> {
        self.json("SELECT value FROM papers WHERE operation = ? AND kind = ?", (id, paper.name()))
    }

    /// What the account's other operations have used. The hour and the day reach both ways from `now`,
    /// so that a clock which is set back neither lifts a limit at once nor uses it up for good.
    pub fn usage(&self, account: &str, except: &str, now: i64) -> Result<Usage> {
        let sql =
            "SELECT total(sends * (abs(started - ?3) < 3600)), total(sends),
                   total(discarded * (abs(started - ?3) < 3600)) FROM operations
                   WHERE account = ?1 AND id != ?2 AND started > ?3 - 86400 AND started < ?3 + 86400";
        self.read(|connection| {
            Ok(connection.prepare_cached(sql)?.query_row((account, except, now), |row| {
                let count = |column| row.get::<_, f64>(column).map(|total| total as u32);
                Ok(Usage {
                    sends_last_hour: count(0)?,
                    sends_last_day: count(1)?,
                    discarded_last_hour: count(2)?,
                })
            })?)
        })
    }

    fn operations(&self, clause: &str, parameters: impl Params) -> Result<Vec<Operation>> {
        self.read(|connection| {
            let mut statement =
                connection.prepare_cached(&format!("SELECT record FROM operations {clause}"))?;
            let records = statement.query_map(parameters, |row| row.get::<_, String>(0))?;
            records.map(|record| Ok(serde_json::from_str(&record?)?)).collect()
        })
    }
}

impl Writer<'_> {
    /// Stores an operation. Once it has ended, its plan is erased with the mail in it.
    pub fn save(&self, operation: &Operation) -> Result<()> {
        let Operation {
            id, account, changed, started, sends, discarded, request, fingerprint, ..
        } = operation;
        let open = !operation.status.is_final();
        self.run(
            "INSERT INTO operations VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
             SET open = ?3, changed = ?4, started = ?5, sends = ?6, discarded = ?7, record = ?10",
            (id, account, open, changed, started, sends, discarded, request, fingerprint, to_json(operation)?),
        )?;
        if !open {
            self.run(
                "DELETE FROM papers WHERE operation = ? AND kind != ?",
                (id, Paper::Undo.name()),
            )?;
        }
        Ok(())
    }

    /// Stores one large part of a saved operation.
    pub fn file(&self, id: &str, paper: Paper, value: &impl Serialize) -> Result<()> {
        self.run("REPLACE INTO papers VALUES (?, ?, ?)", (id, paper.name(), to_json(value)?))
            .map(drop)
    }
}

//! Settings, operations and the audit. A write is on disk before its call returns.

mod activity;
mod audit;
mod automation;
mod operations;
mod sends;

use std::path::{Path, PathBuf};

use model::{MessageId, Result};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Params, Transaction};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Key;
use crate::database::{self, Damage, Stored};

pub use automation::{Feed, FeedEvent};
pub use operations::{Operation, Paper, Usage};
pub use sends::{Attempt, Submission};

/// A released migration never changes. A new format adds one, also where only a record's JSON changes.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

const SETTING: &str = "SELECT value FROM settings WHERE name = ?";

const DAMAGED: &str = "The journal is damaged or the key is not its own, so Drawbridge does nothing and \
    leaves the files as they are; quit it, then put back the key or a backup of the whole data folder, or \
    move the folder aside and run `drawbridge init`.";

/// The database that stays open while Drawbridge is locked.
pub struct Journal {
    connection: Mutex<Connection>,
    /// For looks that may read the whole audit.
    browser: Mutex<Connection>,
    path: PathBuf,
    damage: Damage,
    recent: sends::Recent,
}

/// One transaction of the journal.
pub struct Writer<'a>(Transaction<'a>, &'a sends::Recent);

/// How long each kind of record is kept: what is older than these Unix times is erased.
pub struct Cutoffs {
    /// Audit rows of reads.
    pub reads: i64,
    /// Other audit rows, and the notes on messages.
    pub changes: i64,
    /// Finished operations, with their undo.
    pub operations: i64,
}

/// What is remembered about a message.
#[derive(Clone, Copy)]
pub enum Note {
    /// Who wrote a draft, and what it answers.
    Draft,
    /// How it was filed before it was trashed.
    Origin,
}

impl Note {
    fn name(self) -> &'static str {
        match self {
            Self::Draft => "draft",
            Self::Origin => "origin",
        }
    }
}

impl Journal {
    /// Opens or creates it, and checks it for damage. The audit, which grows large, is left to
    /// [`Self::check_audit`].
    pub fn open(path: &Path, key: &Key) -> Result<Self> {
        let open = || -> Stored<Connection> {
            let connection = database::open(path, key, MIGRATIONS, check_all_but_audit)?;
            connection.execute_batch(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -500;",
            )?;
            Ok(connection)
        };
        let damage = Damage::new(DAMAGED);
        let connection = Mutex::new(damage.guard(|| stored(open))?);
        let browser = Mutex::new(stored(|| {
            let browser = database::connect(path, key)?;
            browser.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -100;")?;
            Ok(browser)
        })?);
        Ok(Self {
            connection,
            browser,
            path: path.to_owned(),
            damage,
            recent: sends::Recent::default(),
        })
    }

    /// Fails once damage has been found, as every read and write then does.
    pub fn check(&self) -> Result<()> {
        self.damage.check()
    }

    /// Looks for damage in the audit, and holds up no write meanwhile.
    pub fn check_audit(&self) -> Result<()> {
        self.browse(|connection| database::check_table(connection, "audit"))
    }

    /// Runs `write` as one transaction.
    pub fn write<T>(&self, write: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
        self.transact("PRAGMA synchronous = FULL", write)
    }

    /// The same, for what has to outlast a crash of the program but not of the computer.
    /// It is on disk after the next [`Self::write`].
    pub fn write_lazily<T>(&self, write: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
        self.transact("PRAGMA synchronous = NORMAL", write)
    }

    /// The setting of this name.
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.json(SETTING, [name])
    }

    /// What is remembered about a message.
    pub fn note<T: DeserializeOwned>(&self, message: MessageId, note: Note) -> Result<Option<T>> {
        self.json(
            "SELECT value FROM notes WHERE message = ? AND kind = ?",
            (message.bits() as i64, note.name()),
        )
    }

    /// Erases what is past its time, from the file and its log too. Returns how many records went.
    pub fn purge(&self, cutoffs: &Cutoffs) -> Result<usize> {
        let erased = self.write(|writer| {
            let automation = writer.purge_automation(cutoffs)?;
            let operations = writer.run(
                "DELETE FROM operations WHERE NOT open AND changed <= ?",
                [cutoffs.operations],
            )?;
            writer.run("DELETE FROM notes WHERE time <= ?", [cutoffs.changes])?;
            Ok(automation + operations + writer.purge_audit(cutoffs)?)
        })?;
        self.empty_log()?;
        Ok(erased)
    }

    /// Moves the latest changes from the log into the file, where damage to them would be noticed.
    pub fn empty_log(&self) -> Result<()> {
        // A look that is under way would keep the log from being emptied.
        let _no_look = self.browser.lock();
        self.read(database::forget_old_pages)
    }

    fn transact<T>(
        &self,
        durability: &str,
        write: impl FnOnce(&Writer<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut connection = self.connection.lock();
        self.damage.guard(|| {
            database::check_present(&self.path)?;
            stored(|| Ok(connection.execute_batch(durability)?))?;
            let writer = Writer(stored(|| Ok(connection.transaction()?))?, &self.recent);
            let value = write(&writer)?;
            stored(|| Ok(writer.0.commit()?))?;
            Ok(value)
        })
    }

    fn read<T>(&self, read: impl FnOnce(&Connection) -> Stored<T>) -> Result<T> {
        self.damage.guard(|| Ok(read(&self.connection.lock())?))
    }

    /// Reads the journal as it stands at one moment, while writes go on.
    fn browse<T>(&self, read: impl FnOnce(&Connection) -> Stored<T>) -> Result<T> {
        let mut browser = self.browser.lock();
        self.damage.guard(|| stored(|| read(&*browser.transaction()?)))
    }

    fn json<T: DeserializeOwned>(&self, sql: &str, parameters: impl Params) -> Result<Option<T>> {
        self.read(|connection| select_json(connection, sql, parameters))
    }
}

impl Writer<'_> {
    /// Stores a setting.
    pub fn set(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.run("REPLACE INTO settings VALUES (?, ?)", (name, to_json(value)?)).map(drop)
    }

    /// Remembers something about a message.
    pub fn note(&self, message: MessageId, note: Note, value: &impl Serialize) -> Result<()> {
        self.run(
            "REPLACE INTO notes VALUES (?, ?, ?, unixepoch())",
            (message.bits() as i64, note.name(), to_json(value)?),
        )
        .map(drop)
    }

    fn run(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        stored(|| Ok(self.0.prepare_cached(sql)?.execute(parameters)?))
    }
}

fn check_all_but_audit(connection: &Connection) -> Stored<()> {
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'audit'";
    let mut statement = connection.prepare(sql)?;
    let mut tables = statement.query_map([], |row| row.get::<_, String>(0))?;
    tables.try_for_each(|table| database::check_table(connection, &table?))
}

fn select_json<T: DeserializeOwned>(
    connection: &Connection,
    sql: &str,
    parameters: impl Params,
) -> Stored<Option<T>> {
    let mut statement = connection.prepare_cached(sql)?;
    let text = statement.query_row(parameters, |row| row.get::<_, String>(0)).optional()?;
    Ok(text.map(|text| serde_json::from_str(&text)).transpose()?)
}

fn stored<T>(work: impl FnOnce() -> Stored<T>) -> Result<T> {
    Ok(work()?)
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(model::Error::internal)
}

//! Opening a SQLCipher database, and saying what went wrong with one.

use std::path::Path;
use std::sync::OnceLock;

use model::{Code, Error, Result};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE as KEEP_LOG;
use rusqlite::{Connection, ErrorCode};

use crate::Key;

/// Why the store failed, before it is put into words.
#[derive(Debug)]
pub enum Fault {
    /// The key is wrong, or the file is damaged.
    Unreadable,
    /// A later release wrote it.
    Newer,
    /// Anything else.
    Other(Error),
}

/// A result inside the store.
pub type Stored<T> = Result<T, Fault>;

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => return Self::Unreadable,
            Some(ErrorCode::DiskFull) => "free some disk space and try again",
            _ => "check the disk's free space and the folder's permissions",
        };
        Self::Other(Error::new(
            Code::Storage,
            format!("The data folder cannot be used ({error}); {advice}."),
        ))
    }
}

impl From<postcard::Error> for Fault {
    fn from(_: postcard::Error) -> Self {
        Self::Unreadable
    }
}

impl From<serde_json::Error> for Fault {
    fn from(_: serde_json::Error) -> Self {
        // Every page is authenticated, so this is never damage.
        Self::Other(Error::internal("a record of the journal does not parse"))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Other(error) => error,
            Fault::Newer => newer(),
            Fault::Unreadable => Self::new(Code::Storage, UNREADABLE),
        }
    }
}

/// The refusal of a file that a later release wrote.
pub fn newer() -> Error {
    let message = "A newer Drawbridge wrote this data folder, and it has been left as it is; update Drawbridge.";
    Error::new(Code::Storage, message)
}

const UNREADABLE: &str = "A database cannot be read.";

/// Whether a database has proved unreadable. It is then used no more, since the rest may be wrong too.
pub struct Damage {
    advice: &'static str,
    found: OnceLock<Error>,
}

impl Damage {
    /// None yet. `advice` is what every use is told once there is some.
    pub fn new(advice: &'static str) -> Self {
        Self { advice, found: OnceLock::new() }
    }

    pub fn check(&self) -> Result<()> {
        self.found.get().cloned().map_or(Ok(()), Err)
    }

    /// Uses the database unless it is damaged, and notes any damage that this finds.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        work().map_err(|error| match &*error.message {
            UNREADABLE => self.found.get_or_init(|| Error::new(Code::Storage, self.advice)).clone(),
            _ => error,
        })
    }
}

/// Opens a connection. Nothing is written.
pub fn connect(path: &Path, key: &Key) -> Stored<Connection> {
    let connection = Connection::open(path)?;
    // SQLCipher would otherwise report a wrong key on stderr too.
    connection.execute_batch("PRAGMA cipher_log_level = NONE;")?;
    connection.execute_batch(&key.pragma())?;
    // Plain SQLite ignores a key without a word, and has no such pragma.
    connection.pragma_query_value(None, "cipher_version", |row| row.get::<_, String>(0))?;
    connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;")?;
    connection.set_prepared_statement_cache_capacity(32);
    Ok(connection)
}

/// Opens the connection that writes, and runs the migrations that the file has not had.
/// A file that is newer or that `vet` refuses is left as it is.
pub fn open(
    path: &Path,
    key: &Key,
    migrations: &[&str],
    vet: impl FnOnce(&Connection) -> Stored<()>,
) -> Stored<Connection> {
    let mut connection = connect(path, key)?;
    // Closing would otherwise move what a crash left in the log into the file.
    connection.set_db_config(KEEP_LOG, true)?;
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let missing = migrations.get(version as usize..).ok_or(Fault::Newer)?;
    vet(&connection)?;
    connection.set_db_config(KEEP_LOG, false)?;
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 0;")?;
    for (migration, version) in missing.iter().zip(version + 1..) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(connection)
}

/// Reads every page of a table and its indexes, which authenticates them.
pub fn check_table(connection: &Connection, table: &str) -> Stored<()> {
    let sql = "SELECT * FROM pragma_quick_check(?)";
    let finding: String = connection.query_row(sql, [table], |row| row.get(0))?;
    if finding == "ok" { Ok(()) } else { Err(Fault::Unreadable) }
}

/// Fails if a database that is open has been deleted or emptied, which SQLite does not notice.
pub fn check_present(path: &Path) -> Stored<()> {
    let is_gone = |cause: std::io::Error| cause.kind() == std::io::ErrorKind::NotFound;
    if path.metadata().map_or_else(is_gone, |file| file.len() == 0) {
        Err(Fault::Unreadable)
    } else {
        Ok(())
    }
}

/// Empties the write-ahead log, which still holds the pages that were overwritten.
pub fn forget_old_pages(connection: &Connection) -> Stored<()> {
    Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE);")?)
}

/// The same, but it gives up where it would wait for a reader.
pub fn forget_old_pages_unless_read(connection: &Connection) -> Stored<()> {
    let patience: u32 = connection.pragma_query_value(None, "busy_timeout", |row| row.get(0))?;
    connection.pragma_update(None, "busy_timeout", 0)?;
    let emptied = forget_old_pages(connection);
    connection.pragma_update(None, "busy_timeout", patience)?;
    emptied
}

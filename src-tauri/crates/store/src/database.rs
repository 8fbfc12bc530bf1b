//! Opening a SQLCipher database, and saying what went wrong with one.

use std::path::Path;

use model::{Code, Error, Result};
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
            _ => "check the disk and the folder's permissions",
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
        Self::Unreadable
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let message = match fault {
            Fault::Other(error) => return error,
            Fault::Newer => {
                "A newer Drawbridge wrote this data folder, and it has been left as it is; update Drawbridge."
            }
            Fault::Unreadable => {
                "The data folder cannot be read, because its key is wrong or a file is damaged; restore the key \
                 or the folder, or move the folder aside and run `drawbridge init`."
            }
        };
        Self::new(Code::Storage, message)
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
pub fn open(path: &Path, key: &Key, migrations: &[&str]) -> Stored<Connection> {
    let mut connection = connect(path, key)?;
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let missing = migrations.get(version as usize..).ok_or(Fault::Newer)?;
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 0;")?;
    for (migration, version) in missing.iter().zip(version + 1..) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(connection)
}

/// Empties the write-ahead log, which still holds the pages that were overwritten.
pub fn forget_old_pages(connection: &Connection) -> Stored<()> {
    Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE);")?)
}

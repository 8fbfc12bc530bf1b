//! One account's mail, kept as deeply as the owner chose.
//!
//! What filters and sorts need is small, and lives in memory as the [`Catalog`]. Headers, text and
//! the word index stay in the database. An [`Edit`] changes both, or neither.

mod arrival;
mod catalog;
mod content;
mod edit;
mod entry;
mod filter;
mod frequent;
mod reconcile;
mod sight;
mod threads;

use std::path::{Path, PathBuf};

use model::{Code, Depth, Error, Result};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use rusqlite::Connection;

use crate::database::{self, Fault, Stored};
use crate::{Key, Salt};

pub use arrival::{Arrival, Envelope};
pub use catalog::{Catalog, DigestMark, Mailbox, MailboxId, Slot};
pub use content::Fields;
pub use edit::Edit;
pub use entry::{Entry, Kind, Place};
pub use filter::{Candidate, Filter, Position};
pub use reconcile::Snapshot;
pub use sight::{Rights, Shown, Sight};

/// A new format adds a migration, which may simply empty the tables: sync fills them again.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

/// An open mirror.
pub struct Mirror {
    catalog: RwLock<Catalog>,
    frequent: Mutex<frequent::Frequent>,
    readers: Mutex<Vec<Connection>>,
    writer: Mutex<Connection>,
    path: PathBuf,
    key: Key,
    salt: Salt,
    depth: Depth,
}

impl Mirror {
    /// Opens it at `depth`, first erasing whatever a deeper one kept. A damaged one starts anew.
    pub fn open(path: &Path, key: Key, salt: Salt, depth: Depth) -> Result<Self> {
        let load = || -> Stored<(Connection, Catalog)> {
            let writer = database::open(path, &key, MIGRATIONS)?;
            writer.execute_batch("PRAGMA synchronous = NORMAL;")?;
            let catalog = Catalog::load(&writer)?;
            Ok((writer, catalog))
        };
        let (writer, catalog) = match load() {
            Err(Fault::Unreadable) => Self::erase(path).and_then(|()| Ok(load()?))?,
            loaded => loaded?,
        };
        let (catalog, writer) = (RwLock::new(catalog), Mutex::new(writer));
        let mirror = Self {
            catalog,
            frequent: Mutex::default(),
            readers: Mutex::default(),
            writer,
            path: path.to_owned(),
            key,
            salt,
            depth,
        };
        mirror.shed()?;
        Ok(mirror)
    }

    /// Deletes the files of a mirror that is not open.
    pub fn erase(path: &Path) -> Result<()> {
        for suffix in ["", "-wal", "-shm"] {
            let mut name = path.as_os_str().to_owned();
            name.push(suffix);
            if let Err(error) = std::fs::remove_file(name)
                && error.kind() != std::io::ErrorKind::NotFound
            {
                let message =
                    format!("{} cannot be deleted ({error}); delete it by hand.", path.display());
                return Err(Error::new(Code::Storage, message));
            }
        }
        Ok(())
    }

    /// How much it keeps.
    pub fn depth(&self) -> Depth {
        self.depth
    }

    /// The salt of its hashes.
    pub fn salt(&self) -> &Salt {
        &self.salt
    }

    /// The catalog. Edits wait while this is held.
    pub fn catalog(&self) -> RwLockReadGuard<'_, Catalog> {
        self.catalog.read_recursive()
    }

    /// Takes the words of erased messages out of the index, where FTS5 only marks them as deleted.
    pub fn scrub(&self) -> Result<()> {
        if self.catalog().state.has_deleted_words {
            self.edit(|edit| edit.merge_words())?;
        }
        self.rest()
    }

    /// Gives back the memory and the log space that a burst of writes took.
    pub fn rest(&self) -> Result<()> {
        let writer = self.writer.lock();
        database::forget_old_pages(&writer)?;
        Ok(writer.execute_batch("PRAGMA shrink_memory;").map_err(Fault::from)?)
    }

    fn shed(&self) -> Result<()> {
        if self.catalog().entries().all(|(_, entry)| entry.kept <= self.depth) {
            return Ok(());
        }
        self.edit(|edit| edit.shed())?;
        self.writer.lock().execute_batch("VACUUM;").map_err(Fault::from)?;
        self.rest()
    }

    /// Reads on a connection of its own, so that neither sync nor another reader holds it up.
    fn read<T>(&self, read: impl FnOnce(&Connection) -> Stored<T>) -> Result<T> {
        let idle = self.readers.lock().pop();
        let connection = idle.map_or_else(|| database::connect(&self.path, &self.key), Ok)?;
        let value = read(&connection)?;
        self.readers.lock().push(connection);
        Ok(value)
    }
}

#[cfg(test)]
mod tests;

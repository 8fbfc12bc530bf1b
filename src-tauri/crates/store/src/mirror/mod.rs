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

use crate::database::{self, Damage, Fault, Stored};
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
/// Postcard has no names, so any change to a stored type is a new format.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

/// Each keeps its cache of pages, and a burst of calls opens many.
const MOST_IDLE_READERS: usize = 4;

const DAMAGED: &str = "Drawbridge's copy of this account's mail is damaged, and is being built again \
    from Bridge; try again in a moment.";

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
    damage: Damage,
}

impl Mirror {
    /// Opens it at `depth`, first erasing whatever a deeper one kept. A damaged one starts anew.
    pub fn open(path: &Path, key: Key, salt: Salt, depth: Depth) -> Result<Self> {
        let load = || Self::load(path, key.clone(), salt.clone(), depth);
        match load() {
            Err(error) if error.message == DAMAGED => Self::erase(path).and_then(|()| load()),
            loaded => loaded,
        }
    }

    fn load(path: &Path, key: Key, salt: Salt, depth: Depth) -> Result<Self> {
        let load = || -> Stored<(Connection, Catalog)> {
            // It is too large to be checked whole at each start, so damage is also found in use.
            let writer = database::open(path, &key, MIGRATIONS, |_| Ok(()))?;
            writer.execute_batch("PRAGMA synchronous = NORMAL;")?;
            let catalog = Catalog::load(&writer)?;
            Ok((writer, catalog))
        };
        let damage = Damage::new(DAMAGED);
        let (writer, catalog) = damage.guard(|| Ok(load()?))?;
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
            damage,
        };
        mirror.guard(|| mirror.shed())?;
        Ok(mirror)
    }

    /// Fails once damage has been found. It then has to be discarded and opened anew.
    pub fn check(&self) -> Result<()> {
        self.damage.check()
    }

    /// Deletes its files if it is damaged, so that the next one starts anew.
    pub fn discard_if_damaged(&self) -> Result<()> {
        if self.check().is_ok() {
            return Ok(());
        }
        // Windows deletes no file that is open.
        *self.writer.lock() = Connection::open_in_memory().map_err(Fault::from)?;
        self.readers.lock().clear();
        Self::erase(&self.path)
    }

    /// Runs `work` on it unless it is damaged, and notes any damage that this finds.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.damage.guard(work)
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
            self.guard(|| self.merge_words())?;
        }
        self.empty_log(database::forget_old_pages)
    }

    /// Gives back the memory and the log space that a burst of writes took.
    /// A search that is under way keeps the log for now, since waiting for it would hold up every edit.
    pub fn rest(&self) -> Result<()> {
        self.empty_log(database::forget_old_pages_unless_read)
    }

    fn empty_log(&self, empty: fn(&Connection) -> Stored<()>) -> Result<()> {
        let writer = self.writer.lock();
        self.guard(|| Ok(empty(&writer)?))?;
        Ok(writer.execute_batch("PRAGMA shrink_memory;").map_err(Fault::from)?)
    }

    fn shed(&self) -> Result<()> {
        if self.catalog().entries().all(|(_, entry)| entry.kept <= self.depth) {
            return Ok(());
        }
        self.edit(|edit| edit.shed())?;
        self.writer.lock().execute_batch("VACUUM;").map_err(Fault::from)?;
        self.empty_log(database::forget_old_pages)
    }

    /// Reads on a connection of its own, so that neither sync nor another reader holds it up.
    fn read<T>(&self, read: impl FnOnce(&Connection) -> Stored<T>) -> Result<T> {
        let connect = || {
            database::check_present(&self.path)?;
            database::connect(&self.path, &self.key)
        };
        self.guard(|| {
            let idle = self.readers.lock().pop();
            let connection = idle.map_or_else(connect, Ok)?;
            let value = read(&connection)?;
            let mut idle = self.readers.lock();
            if idle.len() < MOST_IDLE_READERS {
                idle.push(connection);
            }
            Ok(value)
        })
    }
}

#[cfg(test)]
mod tests;

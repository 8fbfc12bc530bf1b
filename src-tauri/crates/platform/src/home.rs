//! The data folder: where it is, who may enter it, and which process owns it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use model::{Code, Error, Result};

use crate::os;

const LOCK_FILE: &str = "host.lock";

/// The usual data folder.
///
/// It follows from the user's home alone, since MCP clients start the launcher with little else in
/// its environment.
pub fn default() -> Result<PathBuf> {
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    home.map(|home| home.join(os::DATA_FOLDER)).ok_or_else(|| {
        Error::new(Code::Storage, "This user has no home folder; name a data folder with --home.")
    })
}

/// Makes the folder if it is missing, and closes it to other users.
pub fn create(home: &Path) -> Result<()> {
    let unusable = |cause: io::Error| {
        let home = home.display();
        Error::new(
            Code::Storage,
            format!("{home} cannot be the data folder ({cause}); name another with --home."),
        )
    };
    fs::create_dir_all(home).map_err(unusable)?;
    if os::is_private_folder(home).map_err(unusable)? {
        return Ok(());
    }
    // Closing a folder such as /srv or /tmp would shut others out of their own files.
    let holds_folders =
        fs::read_dir(home).map_err(unusable)?.flatten().any(|entry| entry.path().is_dir());
    if holds_folders && !home.join(LOCK_FILE).exists() {
        return Err(unusable(io::Error::other(
            "it is open to other users and already holds other folders",
        )));
    }
    os::make_folder_private(home).map_err(unusable)
}

/// Replaces a file in one step with one that only its owner can read, and waits until it is on disk.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = folder_of(path);
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        // The new name lasts only once the folder is on disk too. Windows cannot open a folder for this.
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    };
    write().map_err(|cause| unwritable(path, &cause))
}

/// Ownership of a data folder. It ends when this is dropped, or with the process.
#[derive(Debug)]
pub struct HostLock(File);

impl HostLock {
    /// Takes the lock, making the folder if need be, or gives `None` while another holds it.
    pub fn try_acquire(home: &Path) -> Result<Option<Self>> {
        create(home)?;
        let path = home.join(LOCK_FILE);
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        let file = file.map_err(|cause| unwritable(&path, &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(unwritable(&path, &cause)),
        }
    }
}

impl Drop for HostLock {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that is between fork and exec.
        let _ = self.0.unlock();
    }
}

/// The folder that holds `path`, also where that is a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Error {
    let path = path.display();
    Error::new(
        Code::Storage,
        format!("{path} cannot be written ({cause}); check the disk's space and permissions."),
    )
}

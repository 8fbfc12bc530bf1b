//! Writing a file so that it shows whole or not at all, and replaces nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use model::{Code, Error};
use tempfile::TempPath;

/// A file under a hidden name. Dropping it removes it, so only a kill leaves one behind.
pub struct Unfinished {
    file: File,
    path: TempPath,
}

impl Unfinished {
    /// Opens the folder's file for this key, with whatever a killed export left in it.
    pub fn open(folder: &Path, key: &str) -> io::Result<Self> {
        let path = folder.join(format!(".drawbridge-{}.part", &key[..16]));
        let mut options = File::options();
        // A link by this name is not followed, since a new file cannot be made over it.
        options.write(true).create_new(!path.symlink_metadata().is_ok_and(|facts| facts.is_file()));
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(&path)?;
        file.try_lock().map_err(|_| io::Error::other("another export is writing there"))?;
        Ok(Self { file, path: TempPath::try_from_path(path)? })
    }

    /// Its size under its name, which fails once that has gone.
    pub fn size(&self) -> io::Result<u64> {
        Ok(self.path.symlink_metadata()?.len())
    }

    /// Puts `bytes` in the place of everything after the first `kept`.
    pub fn write(&mut self, kept: u64, bytes: &[u8]) -> io::Result<()> {
        if self.size()? > kept {
            self.file.set_len(kept)?;
        }
        self.file.seek(SeekFrom::Start(kept))?;
        self.file.write_all(bytes)
    }

    /// Waits until it is on disk.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Gives it its name, unless that is taken.
    pub fn finish(self, path: &Path) -> io::Result<()> {
        platform::mark_downloaded(&self.path);
        Ok(self.path.persist_noclobber(path)?)
    }
}

/// Saves a file unless its name is taken. Says whether it is new, or None if another has the name.
pub fn save(folder: &Path, key: &str, name: &str, bytes: &[u8]) -> io::Result<Option<bool>> {
    let path = folder.join(name);
    match path.symlink_metadata() {
        Ok(facts) => {
            let may_be_same = facts.is_file() && facts.len() == bytes.len() as u64;
            Ok((may_be_same && fs::read(&path)? == bytes).then_some(false))
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let mut file = Unfinished::open(folder, key)?;
            file.write(0, bytes)?;
            file.finish(&path).map(|()| Some(true))
        }
        Err(cause) => Err(cause),
    }
}

/// "a.pdf", then "a (2).pdf".
pub fn numbered(name: &str, number: usize) -> String {
    let dot = name.rfind('.').unwrap_or(name.len());
    if number == 1 {
        name.to_owned()
    } else {
        format!("{} ({number}){}", &name[..dot], &name[dot..])
    }
}

pub fn unwritable(cause: io::Error) -> Error {
    let advice = "check the folder and the disk's space, and repeat the call";
    Error::new(Code::Storage, format!("The export cannot be written ({cause}); {advice}."))
}

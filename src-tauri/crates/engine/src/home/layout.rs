//! The files of a data folder, and the keys that open them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use model::{Code, Error, Result, Secret, SecretRef};
use serde::{Deserialize, Serialize};
use store::Key;
use store::journal::Journal;

use crate::stamp;

const FORMAT: u32 = 1;

/// How a secret is read: with or without patience for a prompt.
pub type Reader = fn(&SecretRef) -> Result<Secret>;

/// The one field that a record of JSON has in every format. One that lacks it has the first.
#[derive(Deserialize)]
struct Format {
    #[serde(default)]
    format: u32,
}

/// Whether this is JSON in a format after `known`.
pub fn is_newer(json: &[u8], known: u32) -> bool {
    serde_json::from_slice(json).is_ok_and(|Format { format }| format > known)
}

/// `key.json`: where the key is, and never the key. Writing it is the last step of setting up.
#[derive(Serialize, Deserialize)]
struct Pointer {
    format: u32,
    key: SecretRef,
}

pub fn policy(home: &Path) -> PathBuf {
    home.join("policy.toml")
}

pub fn journal(home: &Path) -> PathBuf {
    home.join("journal.db")
}

/// The name is a hash, since an account's name may be an address or no valid file name.
pub fn mirror(home: &Path, account: &str) -> PathBuf {
    home.join(format!("mirror-{}.db", &stamp::hash(account)[..16]))
}

/// Where the folder's key is kept.
pub fn key_reference(home: &Path) -> Result<SecretRef> {
    let path = home.join("key.json");
    let damaged = || lost(&path, "cannot be read");
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !journal(home).exists() => {
            let message = "Drawbridge is not set up yet; open the app, or run `drawbridge init`.";
            return Err(Error::new(Code::NotConfigured, message));
        }
        read => read.map_err(|_| damaged())?,
    };
    if is_newer(&bytes, FORMAT) {
        return Err(store::newer());
    }
    serde_json::from_slice(&bytes).map(|Pointer { key, .. }| key).map_err(|_| damaged())
}

/// The failure of a folder that lacks what only a backup has.
pub fn lost(path: &Path, why: &str) -> Error {
    let advice = "quit Drawbridge, then put back a backup of the whole data folder, or move the folder aside \
                  and run `drawbridge init`";
    Error::new(Code::Storage, format!("{} {why}; {advice}.", path.display()))
}

pub fn write_key_reference(home: &Path, key: SecretRef) -> Result<()> {
    let bytes = serde_json::to_vec(&Pointer { format: FORMAT, key }).map_err(Error::internal)?;
    platform::home::write_private(&home.join("key.json"), &bytes)
}

/// The key from which the journal's and the mirrors' keys follow. Nothing keeps it in memory.
pub fn read_key(reference: &SecretRef) -> Result<Key> {
    Key::parse(&platform::secrets::read(reference)?)
}

pub fn open_journal(home: &Path, key: &Key) -> Result<Journal> {
    Journal::open(&journal(home), &key.derive("journal"))
}

/// The key of a folder that is set up.
pub fn stored_key(reference: &SecretRef, read: Reader) -> Result<Key> {
    read(reference).and_then(|text| Key::parse(&text)).map_err(|error| {
        let advice = "If the data's key is lost for good, first quit Drawbridge and move the data folder \
                      aside, then run `drawbridge init`.";
        Error::new(error.code, format!("{error} {advice}"))
    })
}

/// Fails where opening would make a new journal, and erase the old one's log.
pub fn check_journal_exists(home: &Path) -> Result<()> {
    let path = journal(home);
    let exists = path.metadata().is_ok_and(|file| file.len() > 0);
    if exists { Ok(()) } else { Err(lost(&path, "is missing or empty")) }
}

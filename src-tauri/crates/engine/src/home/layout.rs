//! The files of a data folder, and the keys that open them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use model::{Code, Error, Result, SecretRef};
use serde::{Deserialize, Serialize};
use store::Key;
use store::journal::Journal;

use crate::stamp;

const FORMAT: u32 = 1;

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
    let damaged = || {
        let path = path.display();
        let advice = "restore it, or move the folder aside and run `drawbridge init`";
        Error::new(Code::Storage, format!("{path} cannot be read; {advice}."))
    };
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !journal(home).exists() => {
            let message = "Drawbridge is not set up yet; open the app, or run `drawbridge init`.";
            return Err(Error::new(Code::NotConfigured, message));
        }
        read => read.map_err(|_| damaged())?,
    };
    let pointer: Pointer = serde_json::from_slice(&bytes).map_err(|_| damaged())?;
    if pointer.format > FORMAT {
        let message = "A newer Drawbridge wrote this data folder; update Drawbridge.";
        return Err(Error::new(Code::Storage, message));
    }
    Ok(pointer.key)
}

pub fn write_key_reference(home: &Path, key: SecretRef) -> Result<()> {
    let bytes = serde_json::to_vec(&Pointer { format: FORMAT, key }).map_err(Error::internal)?;
    platform::home::write_private(&home.join("key.json"), &bytes)
}

/// The key from which the journal's and the mirrors' keys follow. Nothing keeps it in memory.
pub fn read_key(reference: &SecretRef) -> Result<Key> {
    Key::parse(&platform::secrets::read(reference)?)
}

pub fn open_journal(home: &Path, key: &SecretRef) -> Result<Journal> {
    Journal::open(&journal(home), &read_key(key)?.derive("journal"))
}

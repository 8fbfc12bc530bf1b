//! Secrets, and the places where they are kept.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use zeroize::Zeroize;

use crate::Error;

/// A password, passphrase, key or token. It prints as nothing and is wiped when dropped.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Secret(String);

impl Secret {
    /// Takes ownership of the text.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text, for the one call that needs it.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

impl Drop for Secret {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

/// Where a secret is read from, each time that it is needed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SecretRef {
    /// An environment variable of the host.
    Env(String),
    /// A file that only its owner can read.
    File(PathBuf),
    /// The entry of this name in the OS credential store.
    Keyring(String),
}

/// Parses the two forms that people write: `env:VAR` and `file:PATH`.
impl FromStr for SecretRef {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The text is not quoted back: it may be the secret itself, given by mistake.
        let malformed =
            || Error::invalid("A reference is written env:VAR or file:PATH; give one of these.");
        match text.split_once(':').filter(|(_, rest)| !rest.is_empty()) {
            Some(("env", name)) => Ok(Self::Env(name.to_owned())),
            Some(("file", path)) => {
                std::path::absolute(path).map(Self::File).map_err(|_| malformed())
            }
            _ => Err(malformed()),
        }
    }
}

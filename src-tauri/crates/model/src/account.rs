//! How to reach one account on Bridge.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::{Error, SecretRef};

/// One login on Bridge, or on another IMAP server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Account {
    /// The owner's name for it, which tools take as `account`.
    pub name: String,
    /// The login, which on Bridge is one of the account's addresses.
    pub username: String,
    /// Where its password is kept.
    pub secret: SecretRef,
    /// Its IMAP port.
    pub imap: Endpoint,
    /// Its SMTP port; without one, the account cannot send.
    pub smtp: Option<Endpoint>,
    /// How much of its mail is kept on disk.
    pub storage: Depth,
}

/// A port, and the only certificate that is accepted on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Endpoint {
    /// Host name or IP address.
    pub host: String,
    /// TCP port.
    pub port: u16,
    /// When TLS starts.
    pub security: Security,
    /// The pinned certificate.
    pub pin: Fingerprint,
}

/// When TLS starts. There is no mode without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    /// After the greeting.
    StartTls,
    /// With the first byte.
    Tls,
}

/// How much of an account's mail the mirror keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// Ids, dates and flags, and no mail content.
    Live,
    /// Headers too.
    Metadata,
    /// Text too, with full-text search.
    Index,
}

/// The SHA-256 of a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// The fingerprint of a certificate in DER form.
    pub fn of(certificate: &[u8]) -> Self {
        Self(Sha256::digest(certificate).into())
    }
}

/// Pairs of digits between colons, as OpenSSL and browsers show them.
impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.map(|byte| format!("{byte:02X}")).join(":"))
    }
}

/// Takes 64 hex digits in either case, with or without separators or OpenSSL's label.
impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unlabelled = text.rsplit('=').next().unwrap_or(text).trim().to_lowercase();
        let digits = unlabelled.trim_start_matches("sha256").replace([':', ' '], "");
        let mut bytes = [0; 32];
        hex::decode_to_slice(digits, &mut bytes).map_err(|_| {
            Error::invalid("A SHA-256 fingerprint has 64 hex digits; copy the whole of it.")
        })?;
        Ok(Self(bytes))
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

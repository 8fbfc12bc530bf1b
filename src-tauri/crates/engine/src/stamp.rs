//! Times, hashes and random ids.

use jiff::Timestamp;
use model::{Error, Result};
pub use platform::random;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// Unix seconds.
pub fn now() -> i64 {
    Timestamp::now().as_second()
}

/// RFC 3339, in UTC.
pub fn date(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

/// The SHA-256 of some bytes, in hex.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The SHA-256 of a value's JSON.
pub fn digest(value: &impl Serialize) -> Result<String> {
    serde_json::to_vec(value).map(hash).map_err(Error::internal)
}

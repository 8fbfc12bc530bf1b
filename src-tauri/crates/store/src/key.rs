//! Database keys, and the salt behind every hash that is stored.

use model::{Code, Error, Result, Secret};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

/// 256 secret bits, wiped when dropped.
#[derive(Clone)]
pub struct Key(Zeroizing<[u8; 32]>);

impl Key {
    /// Reads 64 hex digits.
    pub fn parse(text: &Secret) -> Result<Self> {
        let mut key = Zeroizing::new([0; 32]);
        hex::decode_to_slice(text.expose(), key.as_mut()).map_err(|_| {
            Error::new(
                Code::SecretUnavailable,
                "The key is not 64 hex digits; `openssl rand -hex 32` makes one.",
            )
        })?;
        Ok(Self(key))
    }

    /// A key for one purpose, from which neither this key nor another purpose's follows.
    pub fn derive(&self, purpose: &str) -> Self {
        Self(Zeroizing::new(
            Sha256::new().chain_update(self.0.as_ref()).chain_update(purpose).finalize().into(),
        ))
    }

    /// What tells this key from another, and gives neither away.
    pub fn fingerprint(&self) -> [u8; 32] {
        *self.derive("fingerprint").0
    }

    /// A raw key skips SQLCipher's 250 ms of key stretching, which random bits do not need.
    pub(crate) fn pragma(&self) -> Zeroizing<String> {
        let digits = Zeroizing::new(hex::encode(self.0.as_ref()));
        Zeroizing::new(format!("PRAGMA key = \"x'{}'\";", digits.as_str()))
    }
}

/// Turns ids and addresses into numbers that a sender cannot predict, and that outlast a rebuilt mirror.
#[derive(Clone)]
pub struct Salt(Key);

impl Salt {
    /// The salt of one account.
    pub fn new(key: &Key, account: &str) -> Self {
        Self(key.derive(&format!("salt {account}")))
    }

    /// The number for `value`. It is never 0, which stands for none.
    pub fn hash(&self, value: impl AsRef<[u8]>) -> u64 {
        let digest: [u8; 32] =
            Sha256::new().chain_update(self.0.0.as_ref()).chain_update(value).finalize().into();
        digest.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)).max(1)
    }
}

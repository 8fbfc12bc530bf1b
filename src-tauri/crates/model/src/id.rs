//! The id by which agents name a message.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Code, Error};

const ALPHABET: &[u8; 32] = b"abcdefghjkmnpqrstuvwxyz234567890";
const LENGTH: u32 = 10;

/// Fifty bits of a salted hash, so a mistyped id names nothing and ids tell nothing about other mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MessageId(u64);

impl MessageId {
    /// The id made of the low bits of `hash`.
    pub fn from_bits(hash: u64) -> Self {
        Self(hash & ((1 << (5 * LENGTH)) - 1))
    }

    /// The number that is stored.
    pub fn bits(self) -> u64 {
        self.0
    }

    /// The one error for an id that is mistyped, stale or out of the caller's sight.
    pub fn unknown(id: impl fmt::Display) -> Error {
        let id: String = id.to_string().chars().take(40).collect();
        Error::new(
            Code::NotFound,
            format!("No message has the id {id:?}; list or search again for a current id."),
        )
    }
}

impl fmt::Display for MessageId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |place: u32| char::from(ALPHABET[(self.0 >> (5 * place)) as usize & 31]);
        formatter.write_str(&(0..LENGTH).rev().map(digit).collect::<String>())
    }
}

impl FromStr for MessageId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.trim();
        let push = |bits: u64, byte: u8| {
            Some(bits << 5 | ALPHABET.iter().position(|known| *known == byte)? as u64)
        };
        let bits = digits.bytes().try_fold(0, push).filter(|_| digits.len() == LENGTH as usize);
        bits.map(Self).ok_or_else(|| Self::unknown(text))
    }
}

impl Serialize for MessageId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for MessageId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

//! A mail address with its display name.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One parsed address. Only the `mail` crate turns text into these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Address {
    /// The decoded display name, or empty.
    pub name: String,
    /// The bare address, in the case in which it was written.
    pub email: String,
}

impl Address {
    /// An address with no display name.
    pub fn bare(email: impl Into<String>) -> Self {
        Self { name: String::new(), email: email.into() }
    }

    /// The form in which addresses are compared.
    pub fn key(&self) -> String {
        self.email.to_lowercase()
    }

    /// What follows the last `@`, in lower case.
    pub fn domain(&self) -> String {
        self.email.rsplit_once('@').map_or("", |(_, domain)| domain).to_lowercase()
    }
}

/// `Ann Lee <ann@example.com>`. A name that could pass for an address or a list is quoted.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, email } = self;
        if name.is_empty() {
            formatter.write_str(email)
        } else if name.contains([',', ';', ':', '<', '>', '@', '"', '(', ')', '\\']) {
            write!(formatter, "\"{}\" <{email}>", name.replace('\\', "\\\\").replace('"', "\\\""))
        } else {
            write!(formatter, "{name} <{email}>")
        }
    }
}

//! The one error type that crosses crate boundaries and reaches agents and the owner.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A result whose error can be shown to an agent or the owner as it is.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The stable part of an error, which programs may match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// An argument or setting is missing, unknown or malformed.
    InvalidArguments,
    /// A query does not parse, or contradicts itself.
    InvalidQuery,
    /// No tool has this name.
    UnknownTool,
    /// The message, mailbox, account or operation does not exist for this caller.
    NotFound,
    /// What was asked for clashes with the present state.
    Conflict,
    /// A size, count or rate is past its limit.
    LimitExceeded,
    /// What the change would do on this server is not established.
    UnsupportedSemantics,
    /// Policy forbids it.
    Denied,
    /// Drawbridge is locked.
    Locked,
    /// The owner has paused the account.
    Paused,
    /// The owner has to prove presence, or the proof was wrong.
    ProofRequired,
    /// The data folder has not been set up.
    NotConfigured,
    /// Bridge cannot be reached, or the line dropped.
    BridgeUnreachable,
    /// The server's certificate is not the pinned one.
    CertificateChanged,
    /// Bridge refused the user name or password.
    LoginRefused,
    /// Bridge answered, and said no.
    BridgeRefused,
    /// A password or key cannot be read or stored.
    SecretUnavailable,
    /// The mirror is not complete enough yet to do this safely.
    Syncing,
    /// No host is running for this data folder.
    HostUnreachable,
    /// A file or database cannot be read or written.
    Storage,
    /// A fault in Drawbridge itself.
    Internal,
}

/// What happened and what to do next. It never holds a secret or a message's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "Failure")]
pub struct Error {
    /// The stable code.
    #[serde(rename = "error")]
    pub code: Code,
    /// Plain words, ending with the next step.
    pub message: String,
}

impl Error {
    /// An error with any code.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// Bad input from an agent or the owner.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArguments, message)
    }

    /// A fault that no input should be able to cause.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            format!("Drawbridge hit a fault of its own ({cause}); please report it."),
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

//! The host, its accounts and its clients, as the owner sees them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Account, Error, Status, ToolSet};

/// The state of the host. It holds no mail.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Overview {
    /// Whether the data folder has been set up.
    pub configured: bool,
    /// Why the data folder cannot be opened, or the policy read. The host keeps trying.
    pub problem: Option<Error>,
    /// Whether it is locked.
    pub locked: bool,
    /// The ways in which the owner can prove presence.
    pub proof: ProofMethods,
    /// How many requests wait for the owner.
    pub waiting: usize,
    /// Approved sends that can still be called back.
    pub delayed: Vec<DelayedSend>,
    /// The last operation that ran for ten seconds or more, since the host started.
    pub finished: Option<FinishedJob>,
    /// The accounts.
    pub accounts: Vec<AccountState>,
}

/// The proofs of presence that this data folder takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ProofMethods {
    /// The OS can prove it.
    pub system: bool,
    /// A passphrase is set.
    pub passphrase: bool,
    /// This is the demo, which asks for none.
    pub waived: bool,
}

/// An approved send during its delay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DelayedSend {
    /// The operation's id.
    pub id: String,
    /// Its summary, with no mail text.
    pub summary: String,
    /// When it leaves, in Unix seconds.
    pub at: i64,
}

/// A long operation that has ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FinishedJob {
    /// The operation's id.
    pub id: String,
    /// Its summary, with no mail text.
    pub summary: String,
    /// How it ended.
    pub status: Status,
}

/// One account and how it is doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AccountState {
    /// Its name.
    pub id: String,
    /// Its settings.
    pub account: Account,
    /// Whether the owner has paused it.
    pub paused: bool,
    /// Why Bridge cannot be used just now.
    pub problem: Option<Error>,
    /// Bridge's version; absent for another server, and before the first login.
    pub bridge_version: Option<String>,
    /// How far the mirror is.
    pub progress: Progress,
}

/// How far a mirror is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Progress {
    /// Messages in the mirror.
    pub messages: usize,
    /// Fetches that are still to do: messages, their other mailboxes and their files.
    pub remaining: usize,
    /// Whether Bridge has been looked at, and nothing remains.
    pub complete: bool,
}

/// How an approved request ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Ending {
    /// Its status.
    pub status: Status,
    /// Why it did not all happen.
    pub message: Option<String>,
}

/// An agent that the owner knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Client {
    /// Its name.
    pub id: String,
    /// Its tool sets.
    pub tools: Vec<ToolSet>,
    /// Whether it has a bearer token.
    pub http_token: bool,
    /// Whether it is shut out.
    pub revoked: bool,
    /// When it last called a tool, in Unix seconds.
    pub last_call: Option<i64>,
}

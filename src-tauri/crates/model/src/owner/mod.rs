//! The owner API: what the windows, the command line and the review page ask of the engine.

mod activity;
mod automation;
mod policy;
mod setup;
mod state;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::activity::*;
pub use self::automation::*;
pub use self::policy::*;
pub use self::setup::*;
pub use self::state::*;
use crate::approval::Consent;
use crate::{Action, Depth, Secret, ToolSet};

/// One request, with the owner's proof if there is one.
///
/// Without a needed proof the answer is `proof_required`, and nothing has happened.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Call {
    /// What is asked.
    pub request: Request,
    /// How the owner proves presence.
    pub proof: Option<Proof>,
}

/// Proof that the owner is there.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    /// The owner's passphrase.
    Passphrase(Secret),
    /// Have the host raise Touch ID, Windows Hello or polkit.
    System,
}

/// Everything that the owner can ask. The answer is `null` unless another is named.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "call", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Request {
    /// The [`Overview`]. It shows no mail and needs no proof.
    Overview,
    /// The [`Ports`] at a host. It sends no credentials, and fails only if IMAP does not answer.
    Detect { host: String, imap_port: u16, smtp_port: u16 },
    /// The [`Fingerprint`](crate::Fingerprint) of the certificate that Bridge exports.
    ReadCertificate { pem: String },
    /// Signs in on both ports, and keeps nothing.
    TestLogin { username: String, password: Secret, ports: Ports },
    /// Checks the proof that comes with it, even before set-up, and does nothing else.
    TryProof,
    /// Sets or replaces the owner's passphrase. Needs proof.
    SetPassphrase { passphrase: Secret },
    /// Sets up the data folder, or adds or replaces an account, after testing its login.
    Init { setup: Box<Setup> },
    /// Gives an account a new password, or new ports and pins, after testing its login. Needs proof.
    Reconnect { account: String, password: Option<Secret>, ports: Option<Ports> },
    /// Switches how much of an account's mail is kept.
    SetStorage { account: Option<String>, storage: Depth },
    /// Changes the account's own addresses, and answers with all of them.
    Addresses { account: Option<String>, add: Vec<String>, remove: Vec<String> },
    /// Forgets an account and erases its mirror.
    RemoveAccount { account: String },
    /// The [`Account`](crate::Account) and its password, for the probe of a dedicated test account.
    Login { account: Option<String> },
    /// Keeps what the probe saw, as evidence for that Bridge version.
    RecordEvidence { evidence: Evidence },
    /// Looks at Bridge now. With `wait`, answers once all is indexed. Answers with the [`Overview`].
    Sync { wait: bool },
    /// The waiting [`Approval`](crate::approval::Approval)s, oldest first.
    Approvals,
    /// Runs a waiting request, and answers with an [`Ending`] once it has run or been scheduled.
    Approve { id: String, consent: Consent },
    /// Refuses a waiting request, or calls back a delayed send. The note goes to the agent.
    Deny { id: String, note: Option<String> },
    /// The [`Client`]s.
    Clients,
    /// Pairs a client or changes its tools. Answers with its new bearer token, if one is asked for.
    AddClient { name: String, tools: Vec<ToolSet>, http_token: bool },
    /// Shuts a client out, and withdraws what it has waiting.
    RevokeClient { name: String },
    /// The [`PolicyView`] for a client, account or mailbox.
    ShowPolicy { place: Place },
    /// The [`PolicyOutline`].
    OutlinePolicy,
    /// Edits the policy file. Needs proof if that widens it.
    EditPolicy { edit: PolicyEdit },
    /// Allows an action for a while.
    Grant { action: Action, minutes: u32, place: Place },
    /// Ends the grants of this action for exactly this place.
    EndGrant { action: Action, place: Place },
    /// Takes the rules for exactly this place out of the policy file. Needs proof if that widens it.
    RemoveRule { place: Place },
    /// A line for each thing that the policy file would allow, once it is confirmed.
    Widenings,
    /// Confirms the policy file, unless its widenings differ from those `shown`. Needs proof if it has any.
    ReloadPolicy { shown: Vec<String> },
    /// Stops or resumes agents' use of one account, or of all.
    SetPaused { account: Option<String>, paused: bool },
    /// Refuses agents, closes the mirrors and forgets their keys and the passwords.
    Lock,
    /// Lifts any lock.
    Unlock,
    /// The matching [`Activity`] rows, newest first.
    Activity { filter: ActivityFilter },
    /// The same, of the rows with an id below `before` whose JSON holds every word, in any case.
    SearchActivity { filter: ActivityFilter, words: Vec<String>, before: Option<i64> },
    /// The [`Inspection`] of the [`Activity`] row with this id.
    Inspect { row: i64 },
    /// Takes back any client's change, whatever policy says, and answers with an [`Ending`].
    Undo { operation: String },
    /// Every client's [`Automation`], oldest first.
    Automations,
    /// Ends a job, rule, saved search or webhook. Answers with the status of a job that had begun.
    EndAutomation { id: String },
    /// The [`Usage`].
    Usage,
    /// Checks the audit's hash chain, and answers with the number of rows.
    VerifyActivity,
    /// Erases records that are past their retention, or older than this. Answers with their number.
    Purge { older_than_seconds: Option<i64> },
    /// A JSON object that is safe to paste into a bug report.
    Diagnostics,
}

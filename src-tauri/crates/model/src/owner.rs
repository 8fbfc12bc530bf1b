//! The owner API: what the windows, the command line and the review page ask of the engine.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::approval::Consent;
use crate::{
    Account, Action, Caller, Depth, Endpoint, Error, Preset, Secret, SecretRef, Status, ToolSet,
    Verdict,
};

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
    /// Sets up the data folder, or adds or replaces an account, after testing its login.
    Init { setup: Box<Setup> },
    /// Switches how much of an account's mail is kept.
    SetStorage { account: Option<String>, storage: Depth },
    /// Changes the account's own addresses, and answers with all of them.
    Addresses { account: Option<String>, add: Vec<String>, remove: Vec<String> },
    /// Forgets an account and erases its mirror.
    RemoveAccount { account: String },
    /// The [`Account`] and its password, for the probe of a dedicated test account.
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
    /// Edits the policy file. Needs proof if that widens it.
    EditPolicy { edit: PolicyEdit },
    /// Allows an action for a while.
    Grant { action: Action, minutes: u32, place: Place },
    /// Reads the policy file now. Needs proof if that widens policy; the error lists the differences.
    ReloadPolicy,
    /// Stops or resumes agents' use of one account, or of all.
    SetPaused { account: Option<String>, paused: bool },
    /// Refuses agents, closes the mirrors and forgets their keys and the passwords.
    Lock,
    /// Lifts any lock.
    Unlock,
    /// The matching [`Activity`] rows, newest first.
    Activity { filter: ActivityFilter },
    /// Checks the audit's hash chain, and answers with the number of rows.
    VerifyActivity,
    /// Erases records that are past their retention, or older than this. Answers with their number.
    Purge { older_than_seconds: Option<i64> },
    /// A JSON object that is safe to paste into a bug report.
    Diagnostics,
}

/// What `init` has gathered.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Setup {
    /// The account's name.
    pub name: String,
    /// Its login.
    pub username: String,
    /// Its password.
    pub password: Secret,
    /// Where the password will be found; without this it goes into the OS credential store.
    pub password_ref: Option<SecretRef>,
    /// Its IMAP port.
    pub imap: Endpoint,
    /// Its SMTP port.
    pub smtp: Option<Endpoint>,
    /// How much of its mail to keep.
    pub storage: Depth,
    /// The preset. Needed the first time; later, none leaves policy as it is.
    pub preset: Option<Preset>,
    /// The first time: where the key is found; without this one is made in the OS credential store.
    pub key_ref: Option<SecretRef>,
    /// The first time: the owner's passphrase, needed where the OS offers no proof of presence.
    pub passphrase: Option<Secret>,
    /// A client to pair, so that the configuration printed at the end works at once.
    pub client: Option<String>,
}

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
}

/// Where a verdict or limit applies. What is left out matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Place {
    /// One client.
    pub client: Option<String>,
    /// One account.
    pub account: Option<String>,
    /// One mailbox, and those under it.
    pub mailbox: Option<String>,
    /// One tool.
    pub tool: Option<String>,
}

/// One change to the policy file. Its comments and layout are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum PolicyEdit {
    /// Chooses the preset.
    Preset(Preset),
    /// Sets one action's verdict.
    Set { action: Action, verdict: Verdict, place: Place },
    /// Sets limits, guards and settings by their keys in the file; each value is as it was typed.
    Constraints { values: Vec<(String, String)>, place: Place },
}

/// What applies in one place, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PolicyView {
    /// One row for each action.
    pub actions: Vec<PolicyRow>,
    /// One row for each limit, guard and setting.
    pub constraints: Vec<PolicyRow>,
    /// What the file would widen, once the owner confirms it.
    pub unconfirmed: Vec<String>,
}

/// One value of policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PolicyRow {
    /// The action or key.
    pub id: String,
    /// Its value, as it is written in the file.
    pub value: String,
    /// The preset, default, rule or grant that it comes from.
    pub because: String,
}

/// Which audit rows to show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ActivityFilter {
    /// Only this client's.
    pub client: Option<String>,
    /// Only this account's.
    pub account: Option<String>,
    /// Only this tool's.
    pub tool: Option<String>,
    /// Only those that ended so.
    pub status: Option<Status>,
    /// Only those from this Unix time on.
    pub since: Option<i64>,
    /// At most this many; 100 if left out.
    pub limit: Option<u32>,
}

/// One audit row. A change has one when it is admitted or asked about, and one when it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Activity {
    /// Its place in the chain.
    pub id: i64,
    /// Unix seconds.
    pub time: i64,
    /// Who called. The owner's own calls have an empty client.
    pub caller: Caller,
    /// The account, or empty.
    pub account: String,
    /// The tool, or the owner's request.
    pub tool: String,
    /// The operation, for a change.
    pub operation: Option<String>,
    /// What policy said.
    pub verdict: Option<Verdict>,
    /// The rule behind the verdict.
    pub rule: Option<String>,
    /// Where and with which proof the owner approved.
    pub approved_by: Option<String>,
    /// Where the call stood.
    pub status: Status,
    /// Microseconds since the call began.
    pub micros: u64,
    /// The messages that were read or changed.
    pub messages: Vec<String>,
    /// Recipients, each body's hash and length, counts and error codes. Never mail text or a secret.
    #[ts(type = "Record<string, unknown>")]
    pub detail: serde_json::Map<String, serde_json::Value>,
}

impl Activity {
    /// A row with nothing but the essentials.
    pub fn new(caller: &Caller, tool: &str, status: Status) -> Self {
        Self {
            id: 0,
            time: jiff::Timestamp::now().as_second(),
            caller: caller.clone(),
            account: String::new(),
            tool: tool.to_owned(),
            operation: None,
            verdict: None,
            rule: None,
            approved_by: None,
            status,
            micros: 0,
            messages: Vec::new(),
            detail: serde_json::Map::new(),
        }
    }
}

/// What the probe saw on one Bridge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Evidence {
    /// Bridge's version.
    pub bridge_version: String,
    /// When it ran, in Unix seconds.
    pub time: i64,
    /// One finding for each check.
    pub findings: Vec<Finding>,
}

/// One check of the probe.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    /// The capability's name.
    pub id: String,
    /// Whether Bridge behaved as Drawbridge expects; absent if the check could not run.
    pub holds: Option<bool>,
    /// What was seen.
    pub observed: String,
}

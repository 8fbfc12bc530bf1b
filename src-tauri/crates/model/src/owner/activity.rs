//! The record of what agents did.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::approval::MessageRow;
use crate::{Caller, Status, Verdict};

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

/// The mail behind one audit row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Inspection {
    /// The first 200 of its messages, as they are now, without those that are gone. None while locked.
    pub messages: Vec<MessageRow>,
    /// Whether its operation can be undone.
    pub undoable: bool,
}

/// How much agents have done, and how much is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Usage {
    /// The last 14 local days, oldest first.
    pub days: Vec<Day>,
    /// One for each account.
    pub accounts: Vec<AccountUsage>,
    /// The journal's size on disk.
    pub journal_bytes: u64,
}

/// Agents' calls that ended on one day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Day {
    /// Its local midnight, in Unix seconds.
    pub start: i64,
    /// Those that only read.
    pub reads: u32,
    /// Those that changed or sent something.
    pub changes: u32,
    /// Those that policy or the owner refused.
    pub refusals: u32,
}

/// One account's share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct AccountUsage {
    /// Its name.
    pub id: String,
    /// The sends that count against `sends_per_day` now.
    pub sends: u32,
    /// Its mirror's size on disk.
    pub mirror_bytes: u64,
}

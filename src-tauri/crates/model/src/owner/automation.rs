//! What agents have set up to run later, as the owner sees it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Status;
use crate::approval::Fact;

/// The kinds of automation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AutomationKind {
    /// A scheduled send, a snooze or a reminder.
    Job,
    /// It files new mail.
    Rule,
    /// A named query.
    Search,
    /// It posts events.
    Webhook,
}

/// One job, rule, saved search or webhook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Automation {
    /// Its id. A job runs as the operation of the same id.
    pub id: String,
    /// What it is.
    pub kind: AutomationKind,
    /// The client that set it up, and with whose permissions it runs.
    pub client: String,
    /// The account.
    pub account: String,
    /// One line in our own words, with no mail text.
    pub summary: String,
    /// What it does.
    pub facts: Vec<Fact>,
    /// The operation of its last run.
    pub operation: Option<String>,
    /// Where that stands.
    pub status: Option<Status>,
    /// Why it waits, or what went wrong at its last run.
    pub problem: Option<String>,
}

//! Policy, as the owner reads and edits it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, Preset, Verdict};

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

/// What the policy is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PolicyOutline {
    /// The preset, once one is chosen.
    pub preset: Option<Preset>,
    /// The places that have a rule, each once, in the file's order.
    pub rules: Vec<Place>,
    /// The grants that have not run out.
    pub grants: Vec<Grant>,
}

/// Allows one action for a while. It lifts no limit, guard or hiding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Grant {
    /// What is allowed.
    pub action: Action,
    /// Where.
    pub place: Place,
    /// When it ends, in Unix seconds.
    pub until: i64,
    /// Whether it leaves a Deny as it is. One that is given with an approval does.
    pub only_asks: bool,
}

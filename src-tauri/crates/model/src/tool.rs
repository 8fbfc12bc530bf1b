//! What the engine and its front doors say to each other about a tool call.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// Who calls. The name selects the policy; the peer is what the OS says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Caller {
    /// The client's name, from the launcher's `--client` or from its bearer token.
    pub client: String,
    /// The process at the other end of the socket; absent over HTTP.
    pub peer: Option<Peer>,
}

/// A local process, as the OS reports it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Peer {
    /// Its process id.
    pub pid: u32,
    /// Its user id, where the OS has numeric ones.
    pub uid: Option<u32>,
    /// The path of its executable: normally our launcher.
    pub executable: Option<String>,
    /// The program that started it, which is the agent.
    pub program: Option<String>,
}

/// A group of tools that the owner turns on per client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ToolSet {
    /// Everyday reading and writing; on by default.
    Mail,
    /// Import and export.
    Transfer,
    /// Events, jobs and rules.
    Automation,
    /// What few agents need.
    Advanced,
}

/// A tool as clients see it.
#[derive(Clone, Debug)]
pub struct Tool {
    /// Its name.
    pub name: &'static str,
    /// What it does, for a model.
    pub description: &'static str,
    /// Its set.
    pub set: ToolSet,
    /// A flat JSON Schema of its arguments.
    pub schema: Map<String, Value>,
    /// MCP's annotations.
    pub hints: Hints,
}

/// MCP's four tool annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hints {
    /// It changes nothing.
    pub read_only: bool,
    /// It may do what cannot be undone.
    pub destructive: bool,
    /// Repeating it does no more.
    pub idempotent: bool,
    /// It reaches people or servers outside the account.
    pub open_world: bool,
}

/// What a tool call gives when it is not an error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolOutput {
    /// Compact JSON.
    pub text: String,
    /// Pictures, each a media type and its bytes.
    pub images: Vec<(String, Vec<u8>)>,
}

/// Where an operation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// All of it happened.
    Done,
    /// Some of it happened; the result names the rest.
    Partial,
    /// It is under way.
    Running,
    /// It waits for the owner.
    ApprovalPending,
    /// Policy or the owner refused.
    Denied,
    /// Nobody answered in time.
    Expired,
    /// It was withdrawn.
    Cancelled,
    /// None of it happened.
    Failed,
    /// Mail may or may not have left. It is never sent again by itself.
    DeliveryUnknown,
}

impl Status {
    /// Whether nothing more will happen.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Running | Self::ApprovalPending)
    }
}

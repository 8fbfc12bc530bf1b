//! The gate, the operations, sync and the owner API.
//! (Interface only: the bodies are being written.)
#![allow(unused_variables, missing_docs)]
use std::path::PathBuf;

use model::{Caller, Error, Result, Tool, ToolOutput, owner};
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

/// What clients are told about the server as a whole.
pub const INSTRUCTIONS: &str = "";

/// How an engine is opened.
#[derive(Clone, Debug)]
pub struct Options {
    /// The data folder. The caller holds its host lock.
    pub home: PathBuf,
    /// The program that is run as `PROGRAM extract-text` to read attachments; see [`extract_text_main`].
    pub extractor: PathBuf,
    /// Set by the demo alone: a folder that is first set up so asks for no proof, and accepts only
    /// the simulator whose certificate this is.
    pub demo: Option<model::Fingerprint>,
}

/// Where an owner's call comes from, which decides how much of it needs proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface { Window, Terminal, Browser }

/// A reason to look again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The waiting requests changed.
    Approvals,
    /// Some client's tool list may have changed.
    Tools,
    /// The overview changed: health, pause, lock, progress.
    Overview,
}

/// A resource, or a template for some if `uri` has `{braces}`. Its content is JSON.
#[derive(Clone, Debug)]
pub struct Resource { pub uri: &'static str, pub name: &'static str, pub description: &'static str }

/// A prompt without arguments.
#[derive(Clone, Debug)]
pub struct Prompt { pub name: &'static str, pub description: &'static str, pub text: &'static str }

pub const RESOURCES: &[Resource] = &[];
pub const PROMPTS: &[Prompt] = &[];

/// Every tool, in its fixed order.
pub fn catalogue() -> &'static [Tool] { &[] }

/// `docs/tools.md`, generated from the catalogue.
pub fn reference() -> String { String::new() }

/// The whole of the `extract-text` child process.
pub fn extract_text_main() -> std::process::ExitCode { std::process::ExitCode::FAILURE }

/// One data folder, opened. Cheap to clone.
#[derive(Clone)]
pub struct Engine;

impl Engine {
    /// Never fails: a folder that is not set up or cannot be opened says so in every answer, and is tried again.
    pub async fn open(options: Options) -> Self { Self }
    /// The tools that this client is shown.
    pub fn tools(&self, caller: &Caller) -> Vec<&'static Tool> { Vec::new() }
    /// Coerces, plans, gates and runs. Holds up to 45 s for the owner. `cancel` withdraws a waiting
    /// request, so fire it only for the client's own cancellation, never for a lost connection.
    /// Dropping the future is safe, and withdraws nothing.
    pub async fn call(&self, caller: &Caller, tool: &str, arguments: Map<String, Value>, cancel: CancellationToken) -> Result<ToolOutput> { Err(Error::internal("unwritten")) }
    /// Reads a `proton://` URI through the gate.
    pub async fn read_resource(&self, caller: &Caller, uri: &str) -> Result<String> { Err(Error::internal("unwritten")) }
    /// The client that a bearer token stands for.
    pub fn client_for_token(&self, token: &str) -> Option<String> { None }
    /// The owner API.
    pub async fn owner(&self, call: owner::Call, surface: Surface) -> Result<Value> { Err(Error::internal("unwritten")) }
    /// Subscribes to changes.
    pub fn events(&self) -> tokio::sync::broadcast::Receiver<Event> { tokio::sync::broadcast::channel(1).1 }
    /// Lets running changes finish, stops sync and flushes the audit.
    pub async fn shutdown(&self) {}
}

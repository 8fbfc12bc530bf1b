//! The engine's public face, which answers whether or not the data folder can be opened.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use model::owner::Call;
use model::{Caller, Fingerprint, Result, Tool, ToolOutput, ToolSet};
use platform::secrets;
use serde_json::{Map, Value};
use tokio::sync::{Mutex, broadcast};
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;

use crate::home::{Home, layout};
use crate::owner::{self, Surface};
use crate::{automation, gate, resources, stamp, tools};

/// How an engine is opened.
#[derive(Clone, Debug)]
pub struct Options {
    /// The data folder. The caller holds its host lock.
    pub home: PathBuf,
    /// The running program, which is also run as `PROGRAM extract-text` to read attachments.
    pub extractor: PathBuf,
    /// Set by the demo alone: a folder that is first set up so asks for no proof, and accepts only
    /// the simulator whose certificate this is.
    pub demo: Option<Fingerprint>,
}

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

/// One data folder. Cheap to clone.
#[derive(Clone)]
pub struct Engine(pub(crate) Arc<Parts>);

pub(crate) struct Parts {
    pub options: Options,
    pub events: broadcast::Sender<Event>,
    /// Held while the folder is opened or first set up.
    pub opening: Mutex<()>,
    home: OnceLock<Arc<Home>>,
}

impl Engine {
    /// Never fails: a folder that is not set up or cannot be opened says so in every answer, and is
    /// tried again at each.
    pub async fn open(options: Options) -> Self {
        let events = broadcast::channel(64).0;
        let parts = Parts { options, events, opening: Mutex::new(()), home: OnceLock::new() };
        let engine = Self(Arc::new(parts));
        // At login the credential store's prompt may stay open for long, and no call waits yet.
        if let Err(error) = engine.home_by(secrets::read).await {
            tracing::warn!(code = ?error.code, "the data folder is not open");
        }
        engine
    }

    /// The tools that this client is shown.
    pub fn tools(&self, caller: &Caller) -> Vec<&'static Tool> {
        match self.0.home.get() {
            Some(home) => gate::offered(home, &caller.client),
            // Calling one is how an agent learns what is wrong.
            None => tools::catalogue().iter().filter(|tool| tool.set == ToolSet::Mail).collect(),
        }
    }

    /// Coerces, plans, gates and runs. It holds up to 45 s for the owner.
    ///
    /// `cancel` withdraws a waiting request, so fire it only for the client's own cancellation and
    /// never for a lost connection. Dropping the future is safe, and withdraws nothing.
    pub async fn call(
        &self,
        caller: &Caller,
        tool: &str,
        arguments: Map<String, Value>,
        cancel: CancellationToken,
    ) -> Result<ToolOutput> {
        gate::call(self.home().await?, caller, tool, arguments, cancel).await
    }

    /// Reads a `proton://` URI, as a call of the tool behind it.
    pub async fn read_resource(&self, caller: &Caller, uri: &str) -> Result<String> {
        let (tool, arguments) = resources::resolve(uri)?;
        Ok(self.call(caller, tool, arguments, CancellationToken::new()).await?.text)
    }

    /// The client that a bearer token stands for.
    pub fn client_for_token(&self, token: &str) -> Option<String> {
        let (settings, hash) = (self.0.home.get()?.settings(), stamp::hash(token));
        let holder =
            settings.clients.iter().find(|(_, client)| client.token.as_ref() == Some(&hash));
        holder.map(|(name, _)| name.clone())
    }

    /// The owner API.
    pub async fn owner(&self, call: Call, surface: Surface) -> Result<Value> {
        owner::answer(self, call, surface).await
    }

    /// Runs jobs, rules and webhooks from now on, by a clock that gives Unix seconds. Only a host
    /// calls this: a command that opens the engine for a moment would cut a job short.
    pub fn automate(&self, clock: impl Fn() -> i64 + Send + Sync + 'static) {
        if let Some(home) = self.0.home.get() {
            return automation::start(home, Box::new(clock));
        }
        let (parts, mut events) = (Arc::downgrade(&self.0), self.events());
        tokio::spawn(async move {
            while let Some(parts) = parts.upgrade() {
                // A folder announces itself while it is being opened.
                drop(parts.opening.lock().await);
                if let Some(home) = parts.home.get() {
                    return automation::start(home, Box::new(clock));
                }
                drop(parts);
                drop(events.recv().await);
            }
        });
    }

    /// Subscribes to changes.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events.subscribe()
    }

    /// For a host that is about to stop: calls that wait for the owner return `approval_pending` at once.
    pub fn stop_holding(&self) {
        if let Some(home) = self.0.home.get() {
            home.gate.stop_holding();
        }
    }

    /// Lets running changes reach a safe point, stops sync and flushes the audit.
    pub async fn shutdown(&self) {
        if let Some(home) = self.0.home.get() {
            home.close().await;
        }
    }

    pub(crate) async fn home(&self) -> Result<&Arc<Home>> {
        self.home_by(secrets::read_promptly).await
    }

    async fn home_by(&self, read: layout::Reader) -> Result<&Arc<Home>> {
        if let Some(home) = self.0.home.get() {
            return Ok(home);
        }
        let _opening = self.0.opening.lock().await;
        if let Some(home) = self.0.home.get() {
            return Ok(home);
        }
        let home = block_in_place(|| Home::open(&self.0.options, &self.0.events, read))?;
        Ok(self.0.home.get_or_init(|| home))
    }
}

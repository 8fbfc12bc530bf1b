//! A command's way to the engine: through the running host, or through one of its own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use model::{Code, Error, Result, ToolOutput, owner};
use platform::home::{self, HostLock};
use platform::socket::{self, Door, Stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};
use zeroize::Zeroizing;

use crate::host::{Host, HostOptions, Tenure};
use crate::wire::{self, AgentPurpose, Hello, MAX_REQUEST, OwnerPurpose, ToolCall};

/// How long the holder of a data folder may stay silent: it may be waiting for the credential store.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);
/// The rest between two looks at a data folder that is changing hands.
pub(crate) const RETRY: Duration = Duration::from_millis(20);
/// How long a listening host may take to welcome a caller.
const WELCOME: Duration = Duration::from_secs(5);

/// Reaches the engine of one data folder.
///
/// Each request finds the host anew, so a connection outlives any one host. Where there is none, this
/// process becomes a temporary host, which serves other commands too and makes way for a lasting one.
pub struct Connection {
    pub(crate) options: HostOptions,
    temporary: Mutex<Option<Host>>,
}

impl Connection {
    /// Prepares to reach `home`. `extractor` is for the engine, should this process have to open it.
    pub async fn open(home: &Path, extractor: PathBuf) -> Result<Self> {
        home::create(home)?;
        let engine = engine::Options { home: home.to_owned(), extractor, demo: None };
        let connection = Self {
            options: HostOptions { engine, http: None, agent_socket: None },
            temporary: Mutex::default(),
        };
        connection.host_if_vacant().await?;
        Ok(connection)
    }

    /// Makes an owner's call from the terminal.
    pub async fn owner(&self, call: owner::Call) -> Result<Value> {
        self.ask(Door::Owner, &OwnerPurpose::Terminal, &call).await
    }

    /// Makes an owner's call from the review page.
    pub(crate) async fn owner_in_browser(&self, call: owner::Call) -> Result<Value> {
        self.ask(Door::Owner, &OwnerPurpose::Browser, &call).await
    }

    /// Calls a tool as `client`, through the agent socket and the gate.
    pub async fn call(
        &self,
        client: &str,
        tool: &str,
        arguments: Map<String, Value>,
    ) -> Result<ToolOutput> {
        let purpose = AgentPurpose::Call { client: client.to_owned() };
        let (text, images) =
            self.ask(Door::Agent, &purpose, &ToolCall { tool: tool.to_owned(), arguments }).await?;
        Ok(ToolOutput { text, images })
    }

    /// Frees the data folder if this process holds it, once other commands have had their answers.
    pub async fn close(self) {
        self.vacate().await;
    }

    pub(crate) async fn vacate(&self) {
        if let Some(host) = self.temporary.lock().await.take() {
            host.shutdown().await;
        }
    }

    async fn ask<A: DeserializeOwned>(
        &self,
        door: Door,
        purpose: &impl Serialize,
        request: &impl Serialize,
    ) -> Result<A> {
        let request = Zeroizing::new(wire::line(request).map_err(Error::internal)?);
        if request.len() > MAX_REQUEST {
            return Err(wire::too_large());
        }
        let mut host = self.reach(door, purpose).await?;
        let lost = |_| {
            let message = "Drawbridge stopped before it answered; see `drawbridge activity` before trying again.";
            Error::new(Code::HostUnreachable, message)
        };
        host.write_all(&request).await.map_err(lost)?;
        wire::receive(&mut host, usize::MAX).await.map_err(lost)??
    }

    async fn reach(&self, door: Door, purpose: &impl Serialize) -> Result<BufReader<Stream>> {
        let home = &self.options.engine.home;
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(host) = greet(home, door, purpose).await? {
                return Ok(host);
            }
            if Instant::now() > deadline {
                return Err(unanswered(home));
            }
            sleep(RETRY).await;
            self.host_if_vacant().await?;
        }
    }

    async fn host_if_vacant(&self) -> Result<()> {
        if let Some(lock) = HostLock::try_acquire(&self.options.engine.home)? {
            let host = Host::serve(self.options.clone(), lock, Tenure::Temporary).await?;
            *self.temporary.lock().await = Some(host);
        }
        Ok(())
    }
}

/// Makes an owner's call from the terminal if a host runs, and gives the answer unless that is an error.
pub(crate) async fn ask_running_host<A: DeserializeOwned>(
    home: &Path,
    call: &owner::Call,
) -> Option<A> {
    let mut host = greet(home, Door::Owner, OwnerPurpose::Terminal).await.ok()??;
    wire::send(&mut host, call).await.ok()?;
    wire::receive::<Result<A>>(&mut host, usize::MAX).await.ok()?.flatten().ok()
}

/// Says hello. The error is a host's refusal; `None` means that no host has taken the connection on.
pub(crate) async fn greet(
    home: &Path,
    door: Door,
    purpose: impl Serialize,
) -> Result<Option<BufReader<Stream>>> {
    let attempt = async {
        let mut host = BufReader::new(socket::connect(home, door).await.ok()?);
        wire::send(&mut host, &Hello::new(purpose)).await.ok()?;
        let welcome = wire::receive::<Result<()>>(&mut host, MAX_REQUEST).await.ok()?;
        Some(welcome.flatten().map(|()| host))
    };
    timeout(WELCOME, attempt).await.ok().flatten().transpose()
}

/// The error for a data folder whose holder does not answer.
pub(crate) fn unanswered(home: &Path) -> Error {
    let message = format!(
        "Another Drawbridge holds {} but does not answer; quit it, then try again.",
        home.display()
    );
    Error::new(Code::HostUnreachable, message)
}

//! The owner's line to the engine, which supplies proof of presence where the engine asks for it.

use std::cell::RefCell;
use std::time::Duration;

use model::owner::{Call, Overview, Proof, Request};
use model::{Code, Error, Result, Secret, ToolOutput};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use server::Connection;

use crate::options::{self, Options};
use crate::terminal::{self, prompt};

/// Makes the owner's calls for one command.
pub struct Owner {
    connection: Connection,
    /// Given or typed once, it serves the rest of the command.
    passphrase: RefCell<Option<Secret>>,
}

impl Owner {
    /// Reaches the running host, or else opens the engine in this process.
    pub async fn open(options: &Options) -> Result<Self> {
        let passphrase =
            options.passphrase_ref.as_ref().map(platform::secrets::read).transpose()?;
        let home = options.home()?;
        server::log::init(&home);
        let connection = Connection::open(&home, options::program()?).await?;
        Ok(Self { connection, passphrase: RefCell::new(passphrase) })
    }

    /// Runs `work` with an open line, and closes that whatever comes of it.
    pub async fn with<T>(
        options: &Options,
        work: impl AsyncFnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let owner = Self::open(options).await?;
        let outcome = work(&owner).await;
        owner.connection.close().await;
        outcome
    }

    /// Calls a tool as a client. One that waits for the owner says so, or it would seem to hang.
    pub async fn call(
        &self,
        client: &str,
        tool: &str,
        arguments: Map<String, Value>,
    ) -> Result<ToolOutput> {
        let explain = async {
            tokio::time::sleep(Duration::from_secs(1)).await;
            if self.overview().await.is_ok_and(|overview| overview.waiting > 0) {
                terminal::note(
                    "A request waits: answer in the app, or see `drawbridge approvals list`.",
                );
            }
            std::future::pending().await
        };
        tokio::select! {
            answer = self.connection.call(client, tool, arguments) => answer,
            never = explain => never,
        }
    }

    /// Gives up the line, and forgets the passphrase.
    pub fn into_connection(self) -> Connection {
        self.connection
    }

    /// The passphrase, if this command has it.
    pub fn passphrase(&self) -> Option<Secret> {
        self.passphrase.borrow().clone()
    }

    /// Uses this passphrase from now on.
    pub fn use_passphrase(&self, passphrase: Option<Secret>) {
        self.passphrase.replace(passphrase);
    }

    /// The state of the host.
    pub async fn overview(&self) -> Result<Overview> {
        self.send(Request::Overview, None).await
    }

    /// Makes a request, and proves presence if it needs that.
    pub async fn ask<T: DeserializeOwned>(&self, request: Request) -> Result<T> {
        if let Some(passphrase) = self.passphrase() {
            return self.send(request, Some(Proof::Passphrase(passphrase))).await;
        }
        let mut answer = self.send(request.clone(), None).await;
        if !lacks_proof(&answer) {
            return answer;
        }
        let methods = self.overview().await?.proof;
        let can_type = methods.passphrase && prompt::is_possible();
        if methods.system {
            answer = self.send(request.clone(), Some(Proof::System)).await;
            if !(lacks_proof(&answer) && can_type) {
                return answer;
            }
        }
        if !can_type {
            return if methods.passphrase { Err(no_terminal()) } else { answer };
        }
        terminal::note("This needs your current passphrase.");
        self.use_passphrase(Some(prompt::secret("Passphrase")?));
        self.send(request, self.passphrase().map(Proof::Passphrase)).await
    }

    /// Makes a request whose answer says nothing more than that it was done.
    pub async fn tell(&self, request: Request) -> Result<()> {
        self.ask::<serde::de::IgnoredAny>(request).await.map(drop)
    }

    /// Makes a request with exactly this proof.
    pub async fn send<T: DeserializeOwned>(
        &self,
        request: Request,
        proof: Option<Proof>,
    ) -> Result<T> {
        serde_json::from_value(self.connection.owner(Call { request, proof }).await?).map_err(
            |_| {
                let message =
                    "The running Drawbridge is another version than this command; restart it.";
                Error::new(Code::HostUnreachable, message)
            },
        )
    }
}

fn lacks_proof<T>(answer: &Result<T>) -> bool {
    matches!(answer, Err(error) if error.code == Code::ProofRequired)
}

fn no_terminal() -> Error {
    let message = "This needs the owner's passphrase; run it in a terminal, or pass --passphrase-ref file:PATH.";
    Error::new(Code::ProofRequired, message)
}

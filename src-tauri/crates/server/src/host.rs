//! The one process that owns a data folder: its lock, its engine and its listeners.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use engine::Engine;
use model::{Code, Error, Result};
use platform::home::{self, HostLock};
use platform::socket::{Door, Listener};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use crate::connection::{self, PATIENCE, RETRY};
use crate::wire::OwnerPurpose;
use crate::workload::Workload;
use crate::{doors, http, mcp};

/// How long a stopping host waits for requests in hand, and then for their answers to leave.
const GRACE: Duration = Duration::from_secs(1);

/// How a host is started.
#[derive(Clone, Debug)]
pub struct HostOptions {
    /// The data folder, and how it is opened.
    pub engine: engine::Options,
    /// A loopback address at which to serve MCP over HTTP.
    pub http: Option<SocketAddr>,
    /// For the isolated service: a further agent socket, which other users can reach.
    pub agent_socket: Option<PathBuf>,
}

/// Why a host runs, which decides how it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tenure {
    /// The app or `drawbridge serve`. It stops when told to.
    Lasting,
    /// A command that found no host. It finishes what others have asked of it, and makes way for a lasting one.
    Temporary,
}

/// What all of a host's tasks share.
pub(crate) struct Shared {
    pub engine: Engine,
    pub tenure: Tenure,
    pub workload: Workload,
    pub tasks: TaskTracker,
    /// Asks the host to stop.
    pub retire: CancellationToken,
    /// Fires once the engine has stopped, and ends every task.
    pub stopped: CancellationToken,
}

/// A running host. Dropping it stops it too, but without waiting.
pub struct Host {
    shared: Arc<Shared>,
    http_address: Option<SocketAddr>,
    life: JoinHandle<()>,
    retire: DropGuard,
}

impl Host {
    /// Takes the data folder and serves it.
    ///
    /// A command that holds the folder is waited for. If another host runs, the error is [`Code::Conflict`].
    pub async fn start(options: HostOptions) -> Result<Self> {
        let home = &options.engine.home;
        home::create(home)?;
        let mut deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(lock) = HostLock::try_acquire(home)? {
                return Self::serve(options, lock, Tenure::Lasting).await;
            }
            if connection::greet(home, Door::Owner, OwnerPurpose::TakeOver).await?.is_some() {
                deadline = Instant::now() + PATIENCE;
            } else if Instant::now() > deadline {
                return Err(connection::unanswered(home));
            }
            sleep(RETRY).await;
        }
    }

    /// Serves a data folder whose lock has been taken.
    pub(crate) async fn serve(
        options: HostOptions,
        lock: HostLock,
        tenure: Tenure,
    ) -> Result<Self> {
        let http = match options.http {
            Some(address) => Some(http::bind(address).await?),
            None => None,
        };
        let home = options.engine.home.clone();
        let engine = Engine::open(options.engine).await;
        engine.automate(engine::now);
        let shared = Arc::new(Shared {
            engine,
            tenure,
            workload: Workload::default(),
            tasks: TaskTracker::new(),
            retire: CancellationToken::new(),
            stopped: CancellationToken::new(),
        });
        let host = Self {
            http_address: http.as_ref().map(|(_, address)| *address),
            life: tokio::spawn(live(Arc::clone(&shared), lock)),
            retire: shared.retire.clone().drop_guard(),
            shared,
        };
        mcp::prepare();
        // The sockets come last: a launcher that finds none answers by itself, instead of waiting on a cold host.
        if let Err(error) = host.open_doors(&home, options.agent_socket) {
            host.shutdown().await;
            return Err(error);
        }
        if let Some((listener, _)) = http {
            host.shared.tasks.spawn(http::mcp::serve(Arc::clone(&host.shared), listener));
        }
        tracing::info!(version = env!("CARGO_PKG_VERSION"), ?tenure, http = ?host.http_address, "host started");
        Ok(host)
    }

    fn open_doors(&self, home: &std::path::Path, agent_socket: Option<PathBuf>) -> Result<()> {
        doors::open(&self.shared, Listener::bind(home, Door::Owner)?, Door::Owner);
        doors::open(&self.shared, Listener::bind(home, Door::Agent)?, Door::Agent);
        if let Some(path) = agent_socket {
            doors::open(&self.shared, Listener::bind_shared(&path)?, Door::Agent);
        }
        Ok(())
    }

    /// The engine, for the windows of the same process.
    pub fn engine(&self) -> &Engine {
        &self.shared.engine
    }

    /// Where MCP is served over HTTP, with the port that was really taken.
    pub fn http_address(&self) -> Option<SocketAddr> {
        self.http_address
    }

    /// Lets running changes finish, closes every connection and frees the data folder. No request is withdrawn.
    pub async fn shutdown(self) {
        drop(self.retire);
        if let Err(error) = self.life.await {
            tracing::error!(%error, "the host did not stop cleanly");
        }
    }
}

/// Holds the lock until the host has been asked to stop, and has.
async fn live(shared: Arc<Shared>, lock: HostLock) {
    shared.retire.cancelled().await;
    shared.engine.stop_holding();
    match shared.tenure {
        Tenure::Lasting => shared.workload.close(),
        Tenure::Temporary => shared.workload.close_when_idle().await,
    }
    let _ = timeout(GRACE, shared.workload.idle()).await;
    shared.engine.shutdown().await;
    shared.stopped.cancel();
    shared.tasks.close();
    let _ = timeout(GRACE, shared.tasks.wait()).await;
    tracing::info!("host stopped");
    drop(lock);
}

/// The answer to a request that came too late.
pub(crate) fn stopping() -> Error {
    Error::new(
        Code::HostUnreachable,
        "Drawbridge is stopping, so nothing was done; try again once it is back.",
    )
}

//! The host's side of the two local sockets.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use engine::Surface;
use model::{Caller, Code, Error, Peer, Result};
use platform::socket::{Door, Listener, Stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::io::BufReader;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::host::{Shared, Tenure};
use crate::mcp;
use crate::wire::{self, AgentPurpose, Hello, MAX_REQUEST, OwnerPurpose, ToolCall};

/// How long a caller may take over a line that is due.
const SILENCE: Duration = Duration::from_secs(10);
/// The rest after a failed accept, which would otherwise spin while the process is out of descriptors.
const BACK_OFF: Duration = Duration::from_millis(50);

type Visitor = BufReader<Stream>;

/// Serves each connection in a task of its own, until the host stops.
pub(crate) fn open(host: &Arc<Shared>, mut listener: Listener, door: Door) {
    let shared = Arc::clone(host);
    host.tasks.spawn(async move {
        while let Some(accepted) = shared.stopped.run_until_cancelled(listener.accept()).await {
            match accepted {
                Ok((stream, peer)) => {
                    drop(shared.tasks.spawn(visit(Arc::clone(&shared), stream, peer, door)))
                }
                Err(error) => {
                    tracing::warn!(%error, "a connection was not accepted");
                    sleep(BACK_OFF).await;
                }
            }
        }
    });
}

async fn visit(host: Arc<Shared>, stream: Stream, peer: Peer, door: Door) {
    let visitor = BufReader::new(stream);
    // An error here is a caller that has gone, and there is nobody left to tell.
    let _ = match door {
        Door::Agent => agent(host, visitor, peer).await,
        Door::Owner => owner(&host, visitor).await,
    };
}

async fn agent(host: Arc<Shared>, mut visitor: Visitor, peer: Peer) -> io::Result<()> {
    let caller = |client| Caller { client, peer: Some(peer) };
    match hello(&mut visitor).await? {
        Ok(AgentPurpose::Mcp { client }) => {
            if host.workload.admit().is_some() {
                welcome(&mut visitor, Ok(())).await?;
                mcp::serve(host, caller(client), visitor).await;
            }
            Ok(())
        }
        Ok(AgentPurpose::Call { client }) => {
            let (engine, caller) = (&host.engine, caller(client));
            let call = |call: ToolCall| async move {
                let output = engine
                    .call(&caller, &call.tool, call.arguments, CancellationToken::new())
                    .await?;
                Ok((output.text, output.images))
            };
            command(&host, visitor, call).await
        }
        Err(error) => welcome(&mut visitor, Err(error)).await,
    }
}

async fn owner(host: &Shared, mut visitor: Visitor) -> io::Result<()> {
    let surface = match hello(&mut visitor).await? {
        Ok(OwnerPurpose::Terminal) => Surface::Terminal,
        Ok(OwnerPurpose::Browser) => Surface::Browser,
        Ok(OwnerPurpose::TakeOver) => return welcome(&mut visitor, make_way(host)).await,
        Err(error) => return welcome(&mut visitor, Err(error)).await,
    };
    command(host, visitor, |call| host.engine.owner(call, surface)).await
}

fn make_way(host: &Shared) -> Result<()> {
    if host.tenure == Tenure::Lasting && !host.retire.is_cancelled() {
        let message =
            "Drawbridge is already running for this data folder; use that one, or quit it first.";
        return Err(Error::new(Code::Conflict, message));
    }
    host.retire.cancel();
    Ok(())
}

/// Answers one request. A stopping host hangs up without a welcome, and the caller looks for the next host.
async fn command<Q, A, F>(
    host: &Shared,
    mut visitor: Visitor,
    run: impl FnOnce(Q) -> F,
) -> io::Result<()>
where
    Q: DeserializeOwned,
    A: Serialize,
    F: Future<Output = Result<A>>,
{
    let Some(_job) = host.workload.admit() else { return Ok(()) };
    welcome(&mut visitor, Ok(())).await?;
    let answer = match receive(&mut visitor).await? {
        Ok(request) => host.stopped.run_until_cancelled(run(request)).await,
        Err(error) => Some(Err(error)),
    };
    match answer {
        Some(answer) => timeout(SILENCE, wire::send(&mut visitor, &answer)).await?,
        None => Ok(()),
    }
}

async fn hello<P: DeserializeOwned>(visitor: &mut Visitor) -> io::Result<Result<P>> {
    Ok(receive::<Hello<Value>>(visitor).await?.and_then(Hello::purpose))
}

async fn welcome(visitor: &mut Visitor, verdict: Result<()>) -> io::Result<()> {
    wire::send(visitor, &verdict).await
}

async fn receive<T: DeserializeOwned>(visitor: &mut Visitor) -> io::Result<Result<T>> {
    timeout(SILENCE, wire::receive(visitor, MAX_REQUEST)).await?
}

//! What is said on the local sockets: lines of JSON.
//!
//! ```text
//! → {"version":1,"purpose":{"mcp":{"client":"claude"}}}
//! ← {"Ok":null}, or {"Err":{"error":…,"message":…}} and the end
//! ⇄ MCP; for a command, one request and one answer
//! ```
//!
//! Nothing has happened until the host has said `Ok`, so up to there a caller may always try again.
//! Every version keeps `version` and the shape of the refusal, so that any two can tell that they differ.

use std::io;

use model::{Code, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use zeroize::Zeroizing;

/// The version of this protocol, which is not MCP's.
const VERSION: u32 = 1;

/// The most bytes in one request, on a socket or over HTTP.
pub const MAX_REQUEST: usize = 4 << 20;

/// A connection's first line.
#[derive(Serialize, Deserialize)]
pub struct Hello<P> {
    version: u32,
    purpose: P,
}

impl<P> Hello<P> {
    /// The first line in this version of the protocol.
    pub fn new(purpose: P) -> Self {
        Self { version: VERSION, purpose }
    }
}

impl Hello<Value> {
    /// The purpose, once the version is known to be ours.
    pub(crate) fn purpose<P: DeserializeOwned>(self) -> Result<P> {
        let advice = match self.version.cmp(&VERSION) {
            std::cmp::Ordering::Equal => {
                return serde_json::from_value(self.purpose).map_err(|_| malformed());
            }
            std::cmp::Ordering::Less => {
                "is older than the running Drawbridge; update it, then restart the MCP client"
            }
            std::cmp::Ordering::Greater => {
                "is newer than the running Drawbridge; quit Drawbridge and start it again"
            }
        };
        Err(Error::new(Code::Conflict, format!("This drawbridge command {advice}.")))
    }
}

/// What the agent socket is opened for.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentPurpose {
    /// MCP, for as long as the connection lasts.
    Mcp {
        /// The name that selects the policy.
        client: String,
    },
    /// One tool call.
    Call {
        /// The name that selects the policy.
        client: String,
    },
}

/// What the owner socket is opened for. The windows are inside the host, so nobody can claim to be one.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OwnerPurpose {
    /// One owner call from the command line.
    Terminal,
    /// One owner call from the review page.
    Browser,
    /// A starting host wants the data folder. A temporary host makes way; a lasting one refuses.
    TakeOver,
}

/// The request that follows [`AgentPurpose::Call`].
#[derive(Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub tool: String,
    pub arguments: Map<String, Value>,
}

/// The error for a request past [`MAX_REQUEST`].
pub fn too_large() -> Error {
    Error::new(
        Code::LimitExceeded,
        format!("The request is larger than {} MiB; send less at once.", MAX_REQUEST >> 20),
    )
}

/// The parser's own words are left out, since they may quote a passphrase.
pub(crate) fn malformed() -> Error {
    Error::invalid(
        "The request is not one that Drawbridge takes here; check that both ends are the same version.",
    )
}

/// Reads one line of at most `limit` bytes. The outer error is the connection's, the inner one the line's.
pub(crate) async fn receive<T: DeserializeOwned>(
    stream: &mut (impl AsyncBufRead + Unpin),
    limit: usize,
) -> io::Result<Result<T>> {
    let mut line = Zeroizing::new(Vec::new());
    let length = stream.take(limit as u64).read_until(b'\n', &mut line).await?;
    match line.last() {
        Some(b'\n') => Ok(serde_json::from_slice(&line).map_err(|_| malformed())),
        _ if length == limit => Ok(Err(too_large())),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

/// Writes one line.
pub(crate) async fn send(
    stream: &mut (impl AsyncWrite + Unpin),
    message: &impl Serialize,
) -> io::Result<()> {
    stream.write_all(&Zeroizing::new(line(message)?)).await
}

/// A message as it is written, with its newline.
pub fn line(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

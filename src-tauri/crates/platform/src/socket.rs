//! The host's local sockets, which are named pipes on Windows.
//!
//! They follow the data folder, and each side checks that the other is the same user. The one
//! exception is a shared agent socket, which a host under its own OS user opens on purpose.

use std::io;
use std::path::Path;

use model::{Code, Error, Peer, Result};

use crate::os::socket as os;
pub use crate::os::socket::{BlockingStream, Stream};

/// Which of the host's two interfaces is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    /// MCP. Nothing on it can approve or widen anything.
    Agent,
    /// The owner API.
    Owner,
}

impl Door {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent.sock",
            Self::Owner => "owner.sock",
        }
    }
}

/// An open door. It must be made inside a Tokio runtime.
#[derive(Debug)]
pub struct Listener(os::Listener);

impl Listener {
    /// Opens a door to this user alone. The caller holds the folder's [`HostLock`](crate::home::HostLock).
    pub fn bind(home: &Path, door: Door) -> Result<Self> {
        os::Listener::bind(home, door)
            .map(Self)
            .map_err(|cause| unbound(&home.join(door.name()), &cause))
    }

    /// Opens an agent door at `path` to this user's group too. The folder must be this user's own.
    pub fn bind_shared(path: &Path) -> Result<Self> {
        os::Listener::bind_shared(path).map(Self).map_err(|cause| unbound(path, &cause))
    }

    /// The next connection from somebody who may use this door. It is safe to cancel.
    pub async fn accept(&mut self) -> io::Result<(Stream, Peer)> {
        self.0.accept().await
    }
}

/// Connects to the host of a data folder.
///
/// `NotFound` and `ConnectionRefused` mean that no host runs; `PermissionDenied`, that it is another user's.
pub async fn connect(home: &Path, door: Door) -> io::Result<Stream> {
    os::connect(home, door).await
}

/// Like [`connect`], with no runtime.
pub fn connect_blocking(home: &Path, door: Door) -> io::Result<BlockingStream> {
    os::connect_blocking(home, door)
}

/// Connects to a shared agent door, whose listener must be the user who owns its folder.
pub fn connect_shared_blocking(path: &Path) -> io::Result<BlockingStream> {
    os::connect_shared_blocking(path)
}

/// The error for a listener that is not the user it should be.
pub(crate) fn stranger() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "another user is listening there")
}

fn unbound(path: &Path, cause: &io::Error) -> Error {
    let path = path.display();
    Error::new(
        Code::Storage,
        format!("The socket {path} cannot be opened ({cause}); mend that or choose another place."),
    )
}

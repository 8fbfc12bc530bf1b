//! Named pipes.

use std::io::{self, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use model::Peer;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::windows::named_pipe::{
    ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
};
use tokio::runtime::{self, Runtime};
use windows::Win32::Foundation::{ERROR_PIPE_BUSY, HANDLE};
use windows::Win32::Security::SECURITY_ATTRIBUTES;
use windows::Win32::System::Pipes::{GetNamedPipeClientProcessId, GetNamedPipeServerProcessId};

use super::identity::{OwnerOnly, Process, own_user};
use crate::socket::{Door, stranger};

/// Every instance of a pipe is taken for a moment after each connection.
const BUSY_TRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(5);

/// Pipes share one namespace, so the name stands for the user and the data folder.
fn pipe_name(home: &Path, door: Door) -> io::Result<String> {
    let home = home.canonicalize()?;
    let hash = Sha256::new()
        .chain_update(own_user()?)
        .chain_update(home.as_os_str().as_encoded_bytes())
        .finalize();
    Ok(format!(r"\\.\pipe\drawbridge-{}-{}", hex::encode(hash), door.name()))
}

#[derive(Debug)]
pub struct Listener {
    name: String,
    /// The instance that the next client gets.
    waiting: NamedPipeServer,
}

impl Listener {
    pub fn bind(home: &Path, door: Door) -> io::Result<Self> {
        let name = pipe_name(home, door)?;
        Ok(Self { waiting: instance(&name, true)?, name })
    }

    pub fn bind_shared(_path: &Path) -> io::Result<Self> {
        Err(unshared())
    }

    pub async fn accept(&mut self) -> io::Result<(Stream, Peer)> {
        loop {
            let connected = self.waiting.connect().await;
            let pipe = std::mem::replace(&mut self.waiting, instance(&self.name, false)?);
            if let Ok(peer) = connected.and_then(|()| client_of(&pipe)) {
                return Ok((Stream(Box::pin(pipe)), peer));
            }
        }
    }
}

/// A new instance of the pipe. The first fails if somebody else has taken the name.
fn instance(name: &str, first: bool) -> io::Result<NamedPipeServer> {
    let access = OwnerOnly::new()?;
    let mut attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: access.descriptor().0,
        bInheritHandle: false.into(),
    };
    let mut options = ServerOptions::new();
    options.first_pipe_instance(first).reject_remote_clients(true);
    // SAFETY: the attributes and their descriptor outlive the call.
    unsafe { options.create_with_security_attributes_raw(name, (&raw mut attributes).cast()) }
}

fn client_of(pipe: &NamedPipeServer) -> io::Result<Peer> {
    let mut pid = 0;
    // SAFETY: the handle is open.
    unsafe { GetNamedPipeClientProcessId(HANDLE(pipe.as_raw_handle()), &raw mut pid) }?;
    let process = own_process(pid)?;
    let program = process.parent().and_then(|parent| parent.executable());
    Ok(Peer { pid, uid: None, executable: process.executable(), program })
}

/// Opens a process, unless it is another user's.
fn own_process(pid: u32) -> io::Result<Process> {
    let process = Process::open(pid)?;
    if process.user()? == own_user()? { Ok(process) } else { Err(stranger()) }
}

async fn open(home: &Path, door: Door) -> io::Result<NamedPipeClient> {
    let name = pipe_name(home, door)?;
    for _ in 0..BUSY_TRIES {
        match ClientOptions::new().open(&name) {
            Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY.0.cast_signed()) => {
                tokio::time::sleep(BUSY_PAUSE).await;
            }
            opened => {
                let (pipe, mut pid) = (opened?, 0);
                // SAFETY: the handle is open.
                unsafe { GetNamedPipeServerProcessId(HANDLE(pipe.as_raw_handle()), &raw mut pid) }?;
                return own_process(pid).map(|_| pipe);
            }
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}

pub async fn connect(home: &Path, door: Door) -> io::Result<Stream> {
    Ok(Stream(Box::pin(open(home, door).await?)))
}

pub fn connect_blocking(home: &Path, door: Door) -> io::Result<BlockingStream> {
    let driver = runtime::Builder::new_current_thread().enable_all().build()?;
    let pipe = driver.block_on(open(home, door))?;
    Ok(BlockingStream(Arc::new(Driven { pipe, driver })))
}

pub fn connect_shared_blocking(_path: &Path) -> io::Result<BlockingStream> {
    Err(unshared())
}

fn unshared() -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        "a socket is shared between users only on Linux and macOS",
    )
}

/// Either end of a pipe.
trait End: AsyncRead + AsyncWrite + std::fmt::Debug + Send + Sync {}
impl End for NamedPipeClient {}
impl End for NamedPipeServer {}

/// One connection.
#[derive(Debug)]
pub struct Stream(Pin<Box<dyn End>>);

impl AsyncRead for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.0.as_mut().poll_read(context, buffer)
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.0.as_mut().poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.as_mut().poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.as_mut().poll_shutdown(context)
    }
}

/// One connection, used without a runtime. One thread may read it while another writes.
#[derive(Debug)]
pub struct BlockingStream(Arc<Driven>);

/// On a plain handle a waiting read holds up every write. So the pipe is overlapped, and whichever
/// thread waits turns a driver that has no thread of its own.
#[derive(Debug)]
struct Driven {
    pipe: NamedPipeClient,
    driver: Runtime,
}

impl BlockingStream {
    /// Another handle to the same connection.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self(Arc::clone(&self.0)))
    }

    /// Tries until the pipe is ready.
    fn transfer(
        &self,
        interest: Interest,
        mut attempt: impl FnMut(&NamedPipeClient) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let Driven { pipe, driver } = &*self.0;
        driver.block_on(pipe.async_io(interest, || attempt(pipe)))
    }
}

impl Read for BlockingStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(Interest::READABLE, |pipe| pipe.try_read(buffer))
    }
}

impl Write for BlockingStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(Interest::WRITABLE, |pipe| pipe.try_write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

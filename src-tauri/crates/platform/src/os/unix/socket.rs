//! Unix domain sockets.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::Path;

use model::Peer;
use tokio::net::UnixListener;

use super::{own_folder, own_uid};
use crate::home::folder_of;
use crate::os;
use crate::socket::{Door, stranger};

/// One connection.
pub type Stream = tokio::net::UnixStream;

#[derive(Debug)]
pub struct Listener {
    socket: UnixListener,
    /// Whether the file's mode alone decides who gets in.
    shared: bool,
}

impl Listener {
    pub fn bind(home: &Path, door: Door) -> io::Result<Self> {
        Ok(Self { socket: listen(&home.join(door.name()), 0o600)?, shared: false })
    }

    pub fn bind_shared(path: &Path) -> io::Result<Self> {
        own_folder(folder_of(path))?;
        // No lock covers this path, so a live socket may be another host's.
        if addressed(path, |path| UnixStream::connect(path)).is_ok() {
            return Err(io::ErrorKind::AddrInUse.into());
        }
        Ok(Self { socket: listen(path, 0o660)?, shared: true })
    }

    pub async fn accept(&mut self) -> io::Result<(Stream, Peer)> {
        loop {
            let (stream, _) = self.socket.accept().await?;
            let admitted =
                stream.peer_cred().ok().filter(|peer| self.shared || peer.uid() == own_uid());
            if let Some(peer) = admitted {
                let pid = peer.pid().unwrap_or_default().cast_unsigned();
                let program = os::parent_of(pid).and_then(os::executable_of);
                return Ok((
                    stream,
                    Peer {
                        pid,
                        uid: Some(peer.uid()),
                        executable: os::executable_of(pid),
                        program,
                    },
                ));
            }
        }
    }
}

/// Listens at `path`, in place of a socket that an earlier host left there.
fn listen(path: &Path, mode: u32) -> io::Result<UnixListener> {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.file_type().is_socket()) {
        fs::remove_file(path)?;
    }
    let socket = addressed(path, |path| UnixListener::bind(path))?;
    fs::set_permissions(path, Permissions::from_mode(mode))?;
    Ok(socket)
}

pub async fn connect(home: &Path, door: Door) -> io::Result<Stream> {
    // A local connection is made or refused at once.
    let BlockingStream(stream) = connect_blocking(home, door)?;
    stream.set_nonblocking(true)?;
    Stream::from_std(stream)
}

pub fn connect_blocking(home: &Path, door: Door) -> io::Result<BlockingStream> {
    connect_to(&home.join(door.name()), own_uid())
}

pub fn connect_shared_blocking(path: &Path) -> io::Result<BlockingStream> {
    connect_to(path, fs::metadata(folder_of(path))?.uid())
}

fn connect_to(path: &Path, listener: u32) -> io::Result<BlockingStream> {
    let stream = addressed(path, |path| UnixStream::connect(path))?;
    if os::peer_uid(&stream)? == listener { Ok(BlockingStream(stream)) } else { Err(stranger()) }
}

/// Calls `open` with a path to the same socket that fits a socket address's hundred or so bytes.
fn addressed<T>(path: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    match path.file_name() {
        Some(name) if SocketAddr::from_pathname(path).is_err() => {
            os::with_short_path(folder_of(path), |folder| open(&folder.join(name)))
        }
        _ => open(path),
    }
}

/// One connection, used without a runtime. One thread may read it while another writes.
#[derive(Debug)]
pub struct BlockingStream(UnixStream);

impl BlockingStream {
    /// Another handle to the same connection.
    pub fn try_clone(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }
}

impl Read for BlockingStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for BlockingStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

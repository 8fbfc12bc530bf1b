//! A loopback port that can be closed and opened again, and what its connections share.

use std::{io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    sync::watch,
    task::JoinSet,
};
use tokio_rustls::TlsAcceptor;

use crate::{
    HOST,
    certificate::Certificate,
    clock::Clock,
    fault::{Protocol, Traffic},
    imap, smtp,
    state::World,
    wire::Wire,
};

/// How long to wait when the system has no socket or port to give.
const RETRY: Duration = Duration::from_millis(50);

/// Everything that connections and the simulator's handle have in common.
pub struct Shared {
    pub world: Mutex<World>,
    pub traffic: Mutex<Traffic>,
    pub certificate: Mutex<Certificate>,
    pub clock: Clock,
    pub implicit_tls: bool,
    pub disconnect: watch::Sender<()>,
}

impl Shared {
    /// Accepts TLS with the current certificate.
    pub fn acceptor(&self) -> TlsAcceptor {
        self.certificate.lock().acceptor.clone()
    }

    /// Drops every connection without a BYE, and makes a change that none of them can see.
    pub fn disconnect(&self, change: impl FnOnce(&mut World)) {
        let mut world = self.world.lock();
        world.epoch += 1;
        self.disconnect.send_replace(());
        world
            .accounts
            .iter_mut()
            .flat_map(|account| &mut account.views)
            .for_each(|tables| tables.unwatch_all());
        change(&mut world);
    }
}

/// One of the two ports. Dropping it ends its connections.
pub struct Port {
    pub number: u16,
    protocol: Protocol,
    listening: JoinSet<()>,
    /// Bound but not listening while the port is closed, so that nobody else is given its number.
    reserved: Option<TcpSocket>,
}

impl Port {
    /// Listens on a free port.
    pub fn open(protocol: Protocol, shared: &Arc<Shared>) -> io::Result<Self> {
        let socket = bind(0)?;
        let mut port = Self {
            number: socket.local_addr()?.port(),
            protocol,
            listening: JoinSet::new(),
            reserved: Some(socket),
        };
        port.listen(shared)?;
        Ok(port)
    }

    /// Refuses connections from now on.
    pub async fn close(&mut self) {
        if !self.listening.is_empty() {
            self.listening.shutdown().await;
            self.reserved = bind(self.number).ok();
        }
    }

    /// Listens again, as soon as the port can be had.
    pub async fn reopen(&mut self, shared: &Arc<Shared>) {
        while self.listening.is_empty() && self.listen(shared).is_err() {
            tokio::time::sleep(RETRY).await;
        }
    }

    fn listen(&mut self, shared: &Arc<Shared>) -> io::Result<()> {
        let listener = self.reserved.take().map_or_else(|| bind(self.number), Ok)?.listen(1024)?;
        self.listening.spawn(accept(listener, self.protocol, shared.clone()));
        Ok(())
    }
}

fn bind(port: u16) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    // On Windows this option would let another program take over the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind((HOST, port).into())?;
    Ok(socket)
}

async fn accept(listener: TcpListener, protocol: Protocol, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(RETRY).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        let mut disconnect = shared.disconnect.subscribe();
        let serving = serve(stream, protocol, shared.clone());
        connections.spawn(async move {
            tokio::select! {
                biased;
                _ = disconnect.changed() => {}
                _ = serving => {}
            }
        });
    }
}

async fn serve(stream: TcpStream, protocol: Protocol, shared: Arc<Shared>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut wire = Wire::new(stream);
    if shared.implicit_tls {
        wire.start_tls(shared.acceptor()).await?;
    }
    match protocol {
        Protocol::Imap => imap::serve(wire, shared).await,
        Protocol::Smtp => smtp::serve(wire, shared).await,
    }
}

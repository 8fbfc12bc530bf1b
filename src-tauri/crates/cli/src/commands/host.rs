//! `serve` and `ui`, which run until they are signalled.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;
use model::owner::{self, Overview, Request};
use model::{Error, Result};
use serde_json::json;
use server::{Host, HostOptions, Surface, demo, engine, review};

use crate::options::{self, Options};
use crate::owner::Owner;
use crate::terminal;

#[derive(Args)]
pub struct Serve {
    /// Also serve MCP over HTTP, at a loopback address [default: 127.0.0.1:8765]
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "127.0.0.1:8765")]
    http: Option<SocketAddr>,
    /// Also serve agents at this socket, which the members of this user's group can reach
    #[arg(long, value_name = "PATH")]
    agent_socket: Option<PathBuf>,
    /// Use a simulated mailbox, in a data folder of its own
    #[arg(long)]
    demo: bool,
}

impl Serve {
    pub async fn run(self, options: &Options) -> Result<()> {
        let stop = stop_signal()?;
        tokio::pin!(stop);
        let home = if self.demo && options.home.is_none() {
            demo::default_home()?
        } else {
            options.home()?
        };
        let engine =
            engine::Options { home: home.clone(), extractor: options::program()?, demo: None };
        let settings = HostOptions { engine, http: self.http, agent_socket: self.agent_socket };
        let (host, _simulator) = tokio::select! {
            started = demo::start_if(self.demo, settings) => started?,
            () = &mut stop => return Ok(()),
        };
        let url = host.http_address().map(|address| format!("http://{address}/mcp"));
        let announced = options.print(&json!({"home": home.to_string_lossy(), "url": url}), |_| {
            let http = url.as_ref().map(|url| format!(", and MCP at {url}")).unwrap_or_default();
            terminal::inert(&format!("Serving {}{http}", home.display()))
        });
        if announced.is_ok() {
            warn_of_trouble(&host).await;
            stop.await;
        }
        host.shutdown().await;
        announced
    }
}

/// The host runs on, and picks up by itself once the trouble is mended.
async fn warn_of_trouble(host: &Host) {
    let call = owner::Call { request: Request::Overview, proof: None };
    let answer = host.engine().owner(call, Surface::Terminal).await;
    let overview = answer
        .and_then(|answer| serde_json::from_value::<Overview>(answer).map_err(Error::internal));
    if let Err(trouble) = overview.and_then(super::accounts::usable) {
        terminal::note(&trouble.message);
    }
}

#[derive(Args)]
pub struct Ui {
    /// The loopback address to serve at
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8766")]
    listen: SocketAddr,
}

impl Ui {
    pub async fn run(self, options: &Options) -> Result<()> {
        let owner = Owner::open(options).await?;
        // Only somebody who may see the waiting requests gets the page's token.
        let admitted = owner.tell(Request::Approvals).await;
        let connection = owner.into_connection();
        if admitted.is_err() {
            connection.close().await;
            return admitted;
        }
        let stop = stop_signal()?;
        let page = review::serve(connection, self.listen).await?;
        let announced = options.print(&json!({"url": page.url}), |_| page.url.clone());
        if announced.is_ok() {
            terminal::note("Open this address in your browser. Ctrl-C stops serving it.");
            stop.await;
        }
        page.close().await;
        announced
    }
}

/// Starts to listen for Ctrl-C and the system's request to stop. The future ends at the first of them.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let listen = || {
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
        };
        #[cfg(windows)]
        let signals = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
        io::Result::Ok(signals)
    };
    let (mut interrupt, mut terminate) = listen().map_err(Error::internal)?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

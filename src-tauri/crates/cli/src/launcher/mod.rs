//! `drawbridge mcp`: what an MCP client starts. It passes lines between the client and the host.
//!
//! Clients seldom restart a server, so the launcher outlives the host. It answers the handshake itself,
//! and repeats it to each host that it meets. It never repeats a request: the first may have been carried out.
//!
//! One runs for every client, so it stays small: two threads, no runtime, and no parsing past an answer's envelope.
//! This thread reads the client; the one in [`link`] finds the host and reads it.

mod link;
mod message;
mod session;

use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use server::standby::{self, ErrorData};
use server::wire::{self, MAX_REQUEST};

use link::{Address, Link};
use message::Message;
use serde_json::Value;

/// A line up to this length is still read, so that its refusal can name the request.
const MAX_LINE: usize = 8 * MAX_REQUEST;
/// The capacity that a line buffer keeps between messages.
const IDLE_BUFFER: usize = 64 << 10;

/// Serves `client` on standard input and output, until the input ends.
///
/// The host is at `socket` if that is given, and otherwise in `home` or the usual data folder.
pub fn run(home: Option<PathBuf>, client: &str, socket: Option<PathBuf>) -> ExitCode {
    let address = match (socket, home) {
        (Some(path), _) => Ok(Address::Shared(path)),
        (None, Some(home)) => Ok(Address::Home(home)),
        (None, None) => platform::home::default().map(Address::Usual),
    };
    let served = address
        .map_err(io::Error::other)
        .and_then(|address| read_client(&Link::open(address, client)?));
    match served {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn read_client(link: &Link) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    loop {
        line.clear();
        line.shrink_to(IDLE_BUFFER);
        let length = input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)?;
        if line.ends_with(b"\n") {
            // PowerShell starts what it pipes with a byte order mark.
            take(link, line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line));
        } else if length == MAX_LINE {
            input.skip_until(b'\n')?;
            message::reply(&Value::Null, Err(too_large()));
        } else {
            return Ok(());
        }
    }
}

/// Acts on one line from the client.
fn take(link: &Link, line: &[u8]) {
    let message = match Message::parse(line) {
        Ok(message) => message,
        Err(_) if line.trim_ascii().is_empty() => return,
        Err(error) => return message::reply(&Value::Null, Err(error)),
    };
    let check = || if line.len() > MAX_REQUEST { Err(too_large()) } else { standby::check(line) };
    match (&message.id, message.method.as_deref()) {
        (Some(id), Some(_)) if let Err(error) = check() => message::reply(id, Err(error)),
        (Some(id), Some("initialize")) => {
            let result = standby::initialize(message.params());
            let accepted = result.is_ok();
            message::reply(id, result);
            if accepted {
                link.initialize(message.params());
            }
        }
        (Some(id), Some("server/discover")) => {
            message::reply(id, standby::discover(message.params()))
        }
        (Some(id), Some("ping")) => message::reply(id, standby::ping()),
        (Some(id), Some("subscriptions/listen")) => match standby::subscription(message.params()) {
            Ok(granted) => link.subscribe(id, &granted, line),
            Err(error) => message::reply(id, Err(error)),
        },
        (Some(id), Some(method)) => link.request(id, method, line),
        (None, Some("notifications/cancelled")) => {
            link.cancel(message.cancelled_id().as_ref(), line)
        }
        // The host asks nothing of clients, and heeds no other notification.
        _ => {}
    }
}

fn too_large() -> ErrorData {
    ErrorData::invalid_request(wire::too_large().message, None)
}

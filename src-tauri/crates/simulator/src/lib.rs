//! A stand-in for Proton Mail Bridge, for the demo and the tests.
//!
//! It is as treacherous as the real one, because it keeps the same three layers of state:
//! Proton's server, Bridge's mailboxes, and each connection's snapshot. Start with [`Simulator`].

mod api;
mod certificate;
mod clock;
mod fault;
mod imap;
mod mail;
mod port;
mod smtp;
mod state;
mod wire;

use std::net::Ipv4Addr;

pub use api::{Login, Options, ServerMessage, Simulator};
pub use fault::{Action, Fault, Protocol, When};
pub use state::Sent;

/// The organisation in the certificate's subject, which alone tells the simulator from a real Bridge.
pub const ORGANISATION: &str = "Drawbridge simulator";

const HOST: Ipv4Addr = Ipv4Addr::LOCALHOST;

//! The simulator through its sockets: against the recordings of a real Bridge, and beyond them.
#![cfg(test)]

mod client;
mod effects;
mod faults;
mod lifecycle;
mod loading;
mod transcripts;

use std::path::PathBuf;

use drawbridge_simulator::{Options, Simulator};

fn recordings() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../tests/recordings")
}

/// A simulator that polls only when told to.
async fn start() -> Simulator {
    Simulator::start(Options { poll: None, ..Options::default() }).await.unwrap()
}

fn mail(subject: &str) -> Vec<u8> {
    format!(
        "From: owner@example.com\r\nTo: carol@other.test\r\nSubject: {subject}\r\n\
         Date: Mon, 01 Jan 2024 10:00:00 +0000\r\n\r\nHello.\r\n"
    )
    .into_bytes()
}

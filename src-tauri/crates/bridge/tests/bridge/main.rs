//! The client against the simulator, and against scripts for what other servers say.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod certificates;
mod connecting;
mod fixture;
mod probing;
mod reading;
mod script;
mod scripted_imap;
mod scripted_smtp;
mod sending;
mod writing;

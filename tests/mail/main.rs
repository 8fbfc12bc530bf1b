//! The engine through its two doors, tool calls and the owner API, against the simulator.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod support;

mod automation;
mod catalogue;
mod changes;
mod control;
mod reading;
mod spine;
mod transfer;

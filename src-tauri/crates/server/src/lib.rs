//! Serves the engine: MCP for agents, and the owner API.
//!
//! ```text
//! launcher, `drawbridge call` ─ agent socket ─┐
//! MCP client ─ HTTP and bearer token ─────────┼─ Host ─ Engine
//! commands, review page ─ owner socket ───────┘
//! ```
//!
//! Only the owner socket leads to [`Engine::owner`]: what the other two accept has no word for it.

mod connection;
pub mod demo;
pub mod doctor;
mod doors;
mod host;
mod http;
pub mod log;
mod mcp;
mod runtime;
pub mod wire;
mod workload;

pub use clients;
pub use connection::Connection;
pub use engine::{self, Engine, Event, Surface};
pub use host::{Host, HostOptions};
pub use http::review;
pub use mcp::standby;
pub use runtime::runtime;

//! The address checks as pure functions, and the request against a loopback mock.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod addresses;
mod request;

//! The real host process, killed and disturbed. `cargo xtask stress` runs every case, and `cargo test` a sample.
#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod agent;
mod checks;
mod kills;
mod rig;
#[expect(dead_code, reason = "tests/mail uses the rest")]
#[path = "../mail/support.rs"]
mod support;
mod troubles;

/// Whether every case is asked for, and not only a sample.
fn is_full_run() -> bool {
    std::env::var_os("DRAWBRIDGE_STRESS").is_some()
}

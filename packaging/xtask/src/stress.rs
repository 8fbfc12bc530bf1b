//! Every case of `tests/stress`, of which `cargo test` runs only a sample.

use crate::Result;
use crate::packages::{self, BUILD, SERVERS};
use crate::shell::{self, cargo};

/// Runs all, or only the kills of one kind or case.
pub fn run(only: Option<&String>) -> Result {
    packages::ensure(&[BUILD, SERVERS])?;
    let mut tests = cargo("test --locked -p drawbridge --test stress -- --nocapture");
    tests.env("DRAWBRIDGE_STRESS", only.map_or("all", String::as_str));
    shell::run(tests.args(only.map(|_| "kills::a_killed_host")))
}

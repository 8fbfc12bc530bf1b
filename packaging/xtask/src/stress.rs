//! Every case of `tests/stress`, of which `cargo test` runs only a sample.

use crate::Result;
use crate::packages::{self, BUILD, SERVERS};
use crate::shell::{self, cargo, target};

/// Runs all, or only the kills of one kind or case.
///
/// The host is a release build, since a debug one takes several times as long to start.
pub fn run(only: Option<&String>) -> Result {
    packages::ensure(&[BUILD, SERVERS])?;
    shell::run(&mut cargo("build --locked --release -p drawbridge"))?;
    // Cargo sets this variable itself, so only a runner can change it.
    let host =
        format!("CARGO_BIN_EXE_drawbridge={}", target()?.join("release/drawbridge").display());
    let mut tests = cargo("test --locked -p drawbridge --test stress --config");
    tests.arg(format!("target.'cfg(unix)'.runner = ['env', {host:?}]"));
    tests
        .args(["--", "--nocapture", "--include-ignored"])
        .args(only.map(|_| "kills::a_killed_host"));
    shell::run(tests.env("DRAWBRIDGE_STRESS", only.map_or("all", String::as_str)))
}

//! The demo: a host on the simulator, and an agent that asks to reply.

use std::env;

use crate::packages::{self, APP, BUILD, NODE};
use crate::shell::{self, cargo, npm, target, with_programs};
use crate::{Result, setup};

/// Sets up, builds, and runs the demo until it is interrupted.
pub fn run() -> Result {
    let windowed = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()));
    let (needs, programs, mode) = if windowed {
        (APP, "-p drawbridge -p drawbridge-app", "window")
    } else {
        (&[][..], "-p drawbridge", "terminal")
    };
    packages::ensure(&[NODE, BUILD, needs])?;
    setup::node_packages("tests")?;
    shell::run(&mut cargo(&format!("build --locked {programs}")))?;
    shell::run(with_programs(
        npm("tests", "run --silent demo --").arg(mode).arg(target()?.join("demo")),
    )?)
}

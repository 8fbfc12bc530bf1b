//! The app's paint times and memory, in a release build.

use crate::packages::{self, APP, BUILD, DESKTOP, NODE};
use crate::shell::{self, cargo, npm, target};
use crate::{Result, setup};

/// Builds, measures and prints. It reads Xvfb's pixels and `/proc`, so it runs on Linux only.
pub fn run() -> Result {
    packages::ensure(&[NODE, BUILD, APP, DESKTOP])?;
    setup::node_packages("tests")?;
    shell::run(&mut cargo("build --locked --release -p drawbridge -p drawbridge-app"))?;
    shell::run(
        npm("tests", "run --silent measure")
            .env("DRAWBRIDGE", target()?.join("release/drawbridge")),
    )
}

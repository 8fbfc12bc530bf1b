//! The app's paint times, memory and pages' speed, in a release build.

use crate::packages::{self, APP, BUILD, DESKTOP, NODE, PYTHON};
use crate::shell::{self, cargo, command, npm, target};
use crate::{Result, setup};

/// Builds, measures and prints. It reads Xvfb's pixels and `/proc`, so it runs on Linux only.
pub fn run() -> Result {
    packages::ensure(&[NODE, BUILD, APP, DESKTOP, PYTHON])?;
    setup::node_packages("tests")?;
    shell::run(&mut cargo("build --locked --release -p drawbridge -p drawbridge-app"))?;
    let program = target()?.join("release/drawbridge");
    shell::run(npm("tests", "run --silent measure").env("DRAWBRIDGE", &program))?;
    for count in [1000, 100_000] {
        let corpus = target()?.join(format!("corpus-{count}"));
        if !corpus.exists() {
            let line = format!("tests/bench/corpus.py --seed=41 --count={count}");
            shell::run(command("python3", &line).arg(&corpus))?;
        }
        shell::run(npm("tests", "run --silent speed").arg(corpus).env("DRAWBRIDGE", &program))?;
    }
    Ok(())
}

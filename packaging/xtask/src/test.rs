//! Every check and test. All of them run, so that one run shows all that is wrong.

use std::path::Path;

use crate::packages::{self, APP, BUILD, DESKTOP, NODE, PYTHON, SERVERS};
use crate::shell::{self, cargo, command, npm, target, with_programs};
use crate::{Result, generate, setup};

/// Sets up, checks and tests.
pub fn run() -> Result {
    packages::ensure(&[NODE, BUILD, APP, PYTHON, SERVERS, DESKTOP])?;
    setup::node_packages("tests")?;
    setup::node_packages("ui")?;
    let python = setup::python()?;

    let mut results = lint(&python)?;
    // With all targets, the programs and the Rust tests share one build of every dependency.
    match shell::run(&mut cargo("build --locked --workspace --all-targets --exclude xtask")) {
        Ok(()) => results.extend(test(&python)?),
        failed => results.push(failed),
    }

    let failures: Vec<_> =
        results.into_iter().filter_map(|result| Some(result.err()?.to_string())).collect();
    if failures.is_empty() {
        eprintln!("Every check and test passed.");
        return Ok(());
    }
    Err(format!("\n{}", failures.join("\n")).into())
}

fn lint(python: &Path) -> Result<Vec<Result>> {
    Ok(vec![
        shell::run(&mut cargo("fmt --all --check")),
        shell::run(&mut npm("ui", "run lint")),
        shell::run(&mut npm("ui", "run check")),
        generate::check(),
        shell::run(&mut command(python, "-m ruff check --no-cache .")),
        shell::run(&mut command(python, "-m ruff format --no-cache --check .")),
        shell::run(
            command(python, "-m mypy --strict tests/bench --cache-dir").arg(target()?.join("mypy")),
        ),
        shell::run(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings")),
    ])
}

fn test(python: &Path) -> Result<Vec<Result>> {
    let mut results = vec![
        shell::run(&mut cargo("test --locked --workspace --no-fail-fast")),
        shell::run(with_programs(&mut npm("tests", "run mcp"))?),
        shell::run(with_programs(&mut command(python, "-m unittest discover -s tests/mcp"))?),
    ];
    if cfg!(target_os = "linux") {
        results.push(shell::run(with_programs(&mut command(
            python,
            "-m unittest discover -s tests/cli",
        ))?));
        results.push(shell::run(with_programs(&mut npm("tests", "run desktop"))?));
    } else {
        eprintln!("The tests of the command line and of the app's windows run on Linux only.");
    }
    Ok(results)
}

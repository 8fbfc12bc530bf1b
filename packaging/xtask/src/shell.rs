//! Running other programs, from the top of the repository.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

/// A program with arguments that are given as one line. Add any that may hold a space with `arg`.
pub fn command(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace());
    command
}

/// Cargo, as if it were run by hand.
pub fn cargo(arguments: &str) -> Command {
    let mut command = command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments);
    // `cargo run` describes this package in the environment. Build scripts watch those variables,
    // so passing them on would rebuild half the workspace each time.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command
}

/// npm, in `ui` or `tests`.
///
/// Its scripts run on the Node that is among the packages of `tests`, as a system's own is often too old.
pub fn npm(folder: &str, arguments: &str) -> Command {
    let mut command = command(if cfg!(windows) { "npm.cmd" } else { "npm" }, arguments);
    let ours = std::path::absolute("tests/node_modules/.bin");
    let path = env::var_os("PATH").unwrap_or_default();
    if let Ok(path) = env::join_paths(ours.into_iter().chain(env::split_paths(&path))) {
        command.env("PATH", path);
    }
    command.current_dir(folder);
    command
}

/// Names the command, runs it, and fails if it does.
pub fn run(command: &mut Command) -> Result {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> =
        [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    let status = command
        .status()
        .map_err(|error| format!("`{line}` did not start ({error}); is it installed?"))?;
    if status.success() { Ok(()) } else { Err(format!("`{line}` failed ({status}).").into()) }
}

/// What the command prints, if it runs and succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Cargo's target folder, wherever it has been put.
pub fn target() -> Result<PathBuf> {
    let this = env::current_exe()?;
    Ok(this.ancestors().nth(2).ok_or("Run this as `cargo xtask`.")?.to_owned())
}

/// The debug build of one of our programs.
pub fn built(program: &str) -> Result<PathBuf> {
    Ok(target()?.join("debug").join(program).with_extension(env::consts::EXE_EXTENSION))
}

/// Tells a Node or Python script where our programs are.
pub fn with_programs(command: &mut Command) -> Result<&mut Command> {
    Ok(command
        .env("DRAWBRIDGE", built("drawbridge")?)
        .env("DRAWBRIDGE_APP", built("drawbridge-app")?))
}

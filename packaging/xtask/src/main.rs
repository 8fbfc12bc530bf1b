//! Sets up, tests and demonstrates Drawbridge.

mod cross;
mod demo;
mod generate;
mod measure;
mod package;
mod packages;
mod setup;
mod shell;
mod stress;
mod test;

use std::path::Path;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "Usage: cargo xtask TASK

  demo          Run Drawbridge on a simulated mailbox, and watch an agent ask to reply
  test          Run every check and test
  stress        Kill and disturb the host in every case of tests/stress [KIND or 'KIND: MOMENT']
  generate      Remake the UI's types, ui/dist and docs/tools.md
  screenshots   Remake the pictures in docs/images
  measure       Measure the release app's paint times and memory
  cross         Run Clippy for Windows and macOS, from Linux
  package       Build this system's installers and the MCP bundle [--debug] [--appimage]
  test-package  As root: install the .deb, try it as a new user, and remove both

Each task first installs what it needs.";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result {
    std::env::set_current_dir(
        Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").ok_or(USAGE)?).join("../.."),
    )?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.join(" ").as_str() {
        "demo" => demo::run(),
        "test" => test::run(),
        "generate" => generate::all(),
        "screenshots" => generate::screenshots(),
        "measure" => measure::run(),
        "cross" => cross::run(),
        "test-package" => package::test(),
        line if line.split(' ').next() == Some("package") => package::run(&arguments[1..]),
        line if line.split(' ').next() == Some("stress") => stress::run(arguments.get(1)),
        "help" | "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(USAGE.into()),
    }
}

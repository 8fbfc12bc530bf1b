//! Starting the app through Launch Services.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::os::run_quietly;

pub const INSTALLED: &str = "/Applications/Drawbridge.app/Contents/MacOS/drawbridge-app";

pub fn start(app: &Path, arguments: &[&OsStr]) -> io::Result<()> {
    let app = app.canonicalize()?;
    let bundle = bundle_of(&app).ok_or(io::ErrorKind::Unsupported)?;
    // Without -n, a copy that serves another data folder would open its window instead.
    run_quietly(
        Command::new("/usr/bin/open").args(["-g", "-n"]).arg(bundle).arg("--args").args(arguments),
    )
}

/// The running program, if it is in an app bundle.
pub fn movable() -> Option<PathBuf> {
    std::env::current_exe().ok().filter(|program| bundle_of(program).is_some())
}

/// The program is at `NAME.app/Contents/MacOS/PROGRAM`.
fn bundle_of(program: &Path) -> Option<&Path> {
    program.ancestors().nth(3).filter(|folder| folder.extension().is_some_and(|end| end == "app"))
}

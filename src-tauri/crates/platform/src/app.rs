//! The tray app, as other programs meet it: starting it, and a path to its launcher that lasts.

use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use model::{Error, Result};

use crate::os::app as os;

const APP: &str = "drawbridge-app";
const LAUNCHER: &str = "drawbridge";

/// Has the system start the app for a data folder, with no window. It does not wait for the app.
///
/// The app is never this process's child: MCP clients end a launcher's whole tree, group or job.
pub fn start(home: &Path) -> io::Result<()> {
    // An MCP bundle's launcher has no app beside it.
    let places = [beside_this_program(APP)?, os::INSTALLED.into()];
    let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not installed");
    let app = places.iter().find(|place| place.is_file()).ok_or_else(missing)?;
    os::start(app, &[OsStr::new("--background"), OsStr::new("--home"), home.as_os_str()])
}

/// The launcher for the running app to name in clients' files.
///
/// An app bundle can be moved, and an AppImage is mounted at another path each time. So these keep
/// a copy of the launcher in the data folder, beside a link to where the app is now.
pub fn launcher(home: &Path) -> Result<PathBuf> {
    let launcher = beside_this_program(LAUNCHER).map_err(Error::internal)?;
    #[cfg(unix)]
    if let Some(app) = os::movable() {
        let folder = home.join("bin");
        return settle(&launcher, &app, &folder)
            .map_err(|cause| crate::home::unwritable(&folder, &cause));
    }
    #[cfg(windows)]
    let _ = home;
    Ok(launcher)
}

/// Renaming leaves the launchers that are running their old file.
#[cfg(unix)]
fn settle(launcher: &Path, app: &Path, folder: &Path) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let fresh = tempfile::tempdir_in(folder)?;
    std::fs::copy(launcher, fresh.path().join(LAUNCHER))?;
    std::os::unix::fs::symlink(app, fresh.path().join(APP))?;
    for name in [LAUNCHER, APP] {
        std::fs::rename(fresh.path().join(name), folder.join(name))?;
    }
    Ok(folder.join(LAUNCHER))
}

fn beside_this_program(name: &str) -> io::Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(name).with_extension(EXE_EXTENSION))
}

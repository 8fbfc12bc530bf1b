//! Starting the app through the user's systemd, which knows the desktop's display and bus.

use std::env;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::os::{own_uid, run_quietly};

pub const INSTALLED: &str = "/usr/bin/drawbridge-app";

pub fn start(app: &Path, arguments: &[&OsStr]) -> io::Result<()> {
    // Many MCP clients leave this variable out, and without it systemd cannot be found.
    let runtime =
        env::var_os("XDG_RUNTIME_DIR").unwrap_or_else(|| format!("/run/user/{}", own_uid()).into());
    run_quietly(
        Command::new("systemd-run")
            .env("XDG_RUNTIME_DIR", runtime)
            // Stopping the rest of the unit would end the app's successor, as after leaving the demo.
            .args(["--user", "--collect", "--property=KillMode=process", "--"])
            .arg(app)
            .args(arguments),
    )
}

/// The AppImage that is running, if this is one. Other AppImages pass their variables on to what they start.
pub fn movable() -> Option<PathBuf> {
    let mounted = env::current_exe().ok()?.starts_with(env::var_os("APPDIR")?);
    env::var_os("APPIMAGE").filter(|_| mounted).map(PathBuf::from)
}

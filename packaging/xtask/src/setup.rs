//! Node and Python packages, installed again only when their lists change.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::shell::{command, npm, run, target};

const REQUIREMENTS: [&str; 2] = ["tests/requirements.txt", "packaging/xtask/requirements.txt"];

/// Installs the Node packages of `ui` or `tests`.
pub fn node_packages(folder: &str) -> Result {
    let lock = format!("{folder}/package-lock.json");
    when_changed(&[&lock], &Path::new(folder).join("node_modules"), || {
        run(&mut npm(folder, "ci --loglevel error"))
    })
}

/// Installs the Python packages in an environment of their own, and returns its interpreter.
pub fn python() -> Result<PathBuf> {
    let folder = target()?.join("venv");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    when_changed(&REQUIREMENTS, &folder, || {
        run(command("python3", "-m venv").arg(&folder))?;
        run(command(&python, "-m pip install --quiet")
            .args(REQUIREMENTS.iter().flat_map(|list| ["-r", list])))
    })?;
    Ok(python)
}

/// Runs `install` unless `folder` was last filled from these very lists.
fn when_changed(lists: &[&str], folder: &Path, install: impl FnOnce() -> Result) -> Result {
    let wanted: String = lists.iter().map(fs::read_to_string).collect::<std::io::Result<_>>()?;
    let record = folder.join(".installed");
    if fs::read_to_string(&record).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    install()?;
    Ok(fs::write(record, wanted)?)
}

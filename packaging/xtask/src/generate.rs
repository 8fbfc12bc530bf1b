//! The files that are committed although a program writes them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::packages::{self, APP, BUILD, DESKTOP, NODE, PICTURES, SERVERS};
use crate::shell::{cargo, npm, run, target, with_programs};
use crate::{Result, setup};

/// Remakes the UI's types, the tool reference and the built UI.
pub fn all() -> Result {
    packages::ensure(&[NODE, BUILD, APP])?;
    setup::node_packages("tests")?;
    setup::node_packages("ui")?;
    // The tests that check a generated file rewrite it when told to.
    let tests = "test --workspace --tests -- generated_types reference";
    run(cargo(tests).env("DRAWBRIDGE_UPDATE", "1"))?;
    run(&mut npm("ui", "run build"))
}

/// Fails if the built UI is out of date. Rust tests check the other generated files.
pub fn check() -> Result {
    let fresh = target()?.join("ui");
    run(npm("ui", "run build -- --emptyOutDir --outDir").arg(&fresh))?;
    if contents(&fresh)? == contents(Path::new("ui/dist"))? {
        return Ok(());
    }
    Err("ui/dist is out of date; run `cargo xtask generate`.".into())
}

/// Remakes the pictures in the docs, from the real app.
pub fn screenshots() -> Result {
    packages::ensure(&[NODE, BUILD, APP, SERVERS, DESKTOP, PICTURES])?;
    setup::node_packages("tests")?;
    run(&mut cargo("build -p drawbridge -p drawbridge-app"))?;
    run(with_programs(&mut npm("tests", "run screenshots"))?)
}

fn contents(folder: &Path) -> Result<BTreeMap<std::ffi::OsString, Vec<u8>>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry.and_then(|file| Ok((file.file_name(), fs::read(file.path())?)))?))
        .collect()
}

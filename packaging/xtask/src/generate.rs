//! The files that are committed although a program writes them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use model::{approval, owner};
use ts_rs::{Config, TS, TypeVisitor};

use crate::packages::{self, APP, BUILD, DESKTOP, NODE, PICTURES};
use crate::shell::{cargo, npm, run, target, with_programs};
use crate::{Result, setup};

const TYPES: &str = "ui/src/api/model.ts";

/// Remakes the UI's types, the built UI and the tool reference.
pub fn all() -> Result {
    fs::write(TYPES, types())?;
    packages::ensure(&[NODE, BUILD])?;
    setup::node_packages("tests")?;
    setup::node_packages("ui")?;
    run(&mut npm("ui", "run build"))?;
    run(cargo("test -p drawbridge --test mail reference").env("DRAWBRIDGE_UPDATE", "1"))
}

/// Fails if the UI's types or the built UI are out of date. A Rust test checks the tool reference.
pub fn check() -> Result {
    let stale =
        |path: &str| Err(format!("{path} is out of date; run `cargo xtask generate`.").into());
    if fs::read_to_string(TYPES)? != types() {
        return stale(TYPES);
    }
    let fresh = target()?.join("ui");
    run(npm("ui", "run build -- --emptyOutDir --outDir").arg(&fresh))?;
    if contents(&fresh)? == contents(Path::new("ui/dist"))? { Ok(()) } else { stale("ui/dist") }
}

/// Remakes the pictures in the docs, from the real app.
pub fn screenshots() -> Result {
    packages::ensure(&[NODE, BUILD, APP, DESKTOP, PICTURES])?;
    setup::node_packages("tests")?;
    run(&mut cargo("build -p drawbridge -p drawbridge-app"))?;
    run(with_programs(&mut npm("tests", "run screenshots"))?)
}

fn contents(folder: &Path) -> Result<BTreeMap<std::ffi::OsString, Vec<u8>>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry.and_then(|file| Ok((file.file_name(), fs::read(file.path())?)))?))
        .collect()
}

/// The owner API's requests and answers, and all that they contain, as one TypeScript module.
fn types() -> String {
    let mut module =
        Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    module.visit::<owner::Call>();
    module.visit::<owner::Overview>();
    module.visit::<owner::Ending>();
    module.visit::<owner::Client>();
    module.visit::<owner::PolicyView>();
    module.visit::<owner::Activity>();
    module.visit::<approval::Approval>();
    let declarations: String = module.by_name.into_values().collect();
    let lines = declarations.lines().map(|line| format!("{}\n", line.trim_end()));
    lines.fold(
        "// Generated from the `model` crate by `cargo xtask generate`. Do not edit.\n".to_owned(),
        |all, line| all + &line,
    )
}

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type of our own has a path; the rest are built into TypeScript.
        if T::output_path().is_none() {
            return;
        }
        let declaration =
            format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

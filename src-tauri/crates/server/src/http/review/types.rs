//! Keeps the pages' TypeScript types equal to the Rust ones. `cargo xtask generate` rewrites them.

use std::collections::BTreeMap;
use std::{env, fs};

use model::{approval, owner};
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/api/model.ts");

#[test]
fn generated_types_are_current() {
    let fresh = types();
    if env::var_os("DRAWBRIDGE_UPDATE").is_some() {
        fs::write(FILE, &fresh).unwrap();
    }
    let is_current = fs::read_to_string(FILE).unwrap() == fresh;
    assert!(is_current, "ui/src/api/model.ts is out of date; run `cargo xtask generate`.");
}

/// The requests and answers, and all that they contain, as one module.
fn types() -> String {
    let mut module =
        Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    module.visit::<owner::Call>();
    module.visit::<owner::Overview>();
    module.visit::<owner::Ending>();
    module.visit::<owner::Client>();
    module.visit::<owner::PolicyView>();
    module.visit::<owner::PolicyOutline>();
    module.visit::<owner::Activity>();
    module.visit::<owner::Inspection>();
    module.visit::<owner::Usage>();
    module.visit::<owner::Automation>();
    module.visit::<approval::Approval>();
    module.visit::<super::Chore>();
    module.visit::<clients::Found>();
    module.visit::<clients::Change>();
    module.visit::<clients::Snippet>();
    module.visit::<crate::doctor::Check>();
    let declarations: String = module.by_name.into_values().collect();
    let header = "// Generated from the Rust types by `cargo xtask generate`. Do not edit.\n";
    declarations.lines().fold(header.to_owned(), |all, line| all + line.trim_end() + "\n")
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

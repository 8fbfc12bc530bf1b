//! Clippy for Windows and macOS, from Linux. It checks the Rust alone: no C is compiled and nothing is linked.

use std::path::{self, Path};

use crate::Result;
use crate::packages::{self, BUILD};
use crate::shell::{self, cargo, command, output, target};

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

/// Checks the whole workspace, with its tests, for both systems.
pub fn run() -> Result {
    packages::ensure(&[BUILD])?;
    // It compiles the icon and the manifest of the app for Windows.
    output(&mut command("llvm-rc", "/?"))
        .ok_or("Install llvm-rc (on Debian: llvm), then run this again.")?;
    let folder = target()?.join("cross");
    let stand_in = path::absolute("packaging/xtask/no-compiler.sh")?;
    let mut clippy = cargo("clippy --locked --workspace --all-targets --keep-going");
    // SQLCipher's build insists on being told where OpenSSL is, and passes that to the compiler alone.
    clippy.envs(["OPENSSL_LIB_DIR", "OPENSSL_INCLUDE_DIR"].map(|name| (name, &folder)));
    clippy.env("CARGO_TARGET_DIR", &folder);
    for name in TARGETS {
        add_standard_library(name)?;
        clippy.args(["--target", name]);
        clippy.envs(["CC", "AR"].map(|tool| (format!("{tool}_{name}"), &stand_in)));
    }
    shell::run(clippy.args(["--", "-D", "warnings"]))
}

/// Installs a target with rustup, unless the toolchain has it.
fn add_standard_library(name: &str) -> Result {
    let folder = output(command("rustc", "--print target-libdir --target").arg(name));
    if folder.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    shell::run(command("rustup", "target add").arg(name))
}

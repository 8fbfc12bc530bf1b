//! The installers for the system that this runs on, and the MCP bundle.

use std::env::{self, consts};
use std::fs;
use std::path::{self, Path, PathBuf};

use crate::packages::{self, APP, BUILD, DESKTOP, NODE, SERVERS};
use crate::shell::{self, cargo, command, npm, output, target};
use crate::{Result, setup};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What `bundle.conf.json` packs beside the app. That file names this folder too.
const STAGE: &str = "target/package";

/// Tauri's bundles for this system, and the system's name in an MCP bundle.
const SYSTEM: (&str, &str) = match consts::OS.as_bytes() {
    b"macos" => ("app,dmg", "darwin"),
    b"windows" => ("nsis", "win32"),
    _ => ("deb,rpm", "linux"),
};

/// Files for Linux, and their places under `/usr`.
const LINUX_FILES: [(&str, &str); 6] = [
    ("icons/icon.svg", "share/icons/hicolor/scalable/apps/drawbridge.svg"),
    ("packaging/linux/app.drawbridge.policy", "share/polkit-1/actions/app.drawbridge.policy"),
    (
        "packaging/linux/app.drawbridge.desktop.metainfo.xml",
        "share/metainfo/app.drawbridge.desktop.metainfo.xml",
    ),
    ("packaging/linux/drawbridge.service", "lib/systemd/system/drawbridge.service"),
    ("packaging/linux/drawbridge-user.service", "lib/systemd/user/drawbridge.service"),
    // In sysusers.d it would add a user to every desktop, though few run the service.
    ("packaging/linux/drawbridge.sysusers", "share/drawbridge/drawbridge.sysusers"),
];

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "share/bash-completion/completions/drawbridge"),
    ("fish", "share/fish/vendor_completions.d/drawbridge.fish"),
    // Fedora's zsh looks in one of these folders, and Debian's in the other.
    ("zsh", "share/zsh/site-functions/_drawbridge"),
    ("zsh", "share/zsh/vendor-completions/_drawbridge"),
];

/// Builds and packs.
pub fn run(flags: &[String]) -> Result {
    if let Some(flag) = flags.iter().find(|flag| !["--debug", "--appimage"].contains(&&***flag)) {
        return Err(format!("{flag} is not an option; use --debug or --appimage.").into());
    }
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let bundles = build(has("--debug"), has("--appimage"))?;
    eprintln!("The packages are in {}.", bundles.display());
    Ok(())
}

/// Installs a debug .deb, whose windows can be driven, and tries it as a new user. It needs root.
pub fn test() -> Result {
    packages::ensure(&[SERVERS, DESKTOP])?;
    let bundles = build(true, false)?;
    setup::node_packages("tests")?;
    shell::run(
        npm("tests", "exec -- node --test package/deb.test.mjs")
            .env("DRAWBRIDGE_BUNDLES", bundles)
            .env("DRAWBRIDGE", "/usr/bin/drawbridge"),
    )
}

/// Gives the folder of the packages.
fn build(debug: bool, appimage: bool) -> Result<PathBuf> {
    packages::ensure(&[NODE, BUILD, APP])?;
    setup::node_packages("packaging")?;
    setup::node_packages("ui")?;
    let programs = "build --locked -p drawbridge -p drawbridge-app";
    shell::run(cargo(programs).args((!debug).then_some("--release")))?;

    let built = target()?.join(if debug { "debug" } else { "release" });
    let bundles = built.join("bundle");
    let stage = path::absolute(STAGE)?;
    for stale in [&bundles, &stage].into_iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    let host = output(&mut command("rustc", "--print host-tuple")).ok_or("rustc did not run.")?;
    let launcher = stage.join(format!("drawbridge-{host}{}", consts::EXE_SUFFIX));
    copy(built.join("drawbridge").with_extension(consts::EXE_EXTENSION), &launcher)?;
    shell::run(command("node", "packaging/licences.mjs").arg(&host).arg(licences(&stage)))?;
    if cfg!(target_os = "linux") {
        stage_linux(&launcher, &stage.join("usr"))?;
    }
    bundle(&stage, debug, appimage)?;

    // The host knows a launcher by its hash, so the MCP bundle takes the one that was signed.
    let in_app = bundles.join("macos/Drawbridge.app/Contents/MacOS/drawbridge");
    let signed = if cfg!(target_os = "macos") { in_app } else { launcher };
    let name = format!("Drawbridge_{VERSION}_{}_{}.mcpb", consts::OS, consts::ARCH);
    mcp_bundle(&signed, &stage, &bundles.join("mcpb").join(name))?;
    Ok(bundles)
}

fn licences(stage: &Path) -> PathBuf {
    stage.join("THIRD-PARTY.txt")
}

fn stage_linux(launcher: &Path, usr: &Path) -> Result {
    for (file, place) in LINUX_FILES {
        copy(file, &usr.join(place))?;
    }
    for (name, place) in COMPLETIONS {
        let script = fs::File::create(with_folder(&usr.join(place))?)?;
        shell::run(command(launcher, "completions").arg(name).stdout(script))?;
    }
    let pages = usr.join("share/man/man1");
    shell::run(command(launcher, "man").arg(&pages))?;
    shell::run(command("gzip", "-9 --no-name --recursive").arg(pages))
}

/// Runs Tauri's bundler, which signs and notarises if the environment has what that takes.
fn bundle(stage: &Path, debug: bool, appimage: bool) -> Result {
    let mut tauri = npm("src-tauri", "exec --prefix ../packaging --no -- tauri bundle --ci");
    tauri.args(["--no-binary-patching", "--config", "bundle.conf.json"]);
    if let Ok(thumbprint) = env::var("WINDOWS_CERTIFICATE_THUMBPRINT") {
        let signing = stage.join("signing.json");
        let settings = format!(r#"{{"certificateThumbprint":{thumbprint:?}}}"#);
        fs::write(&signing, format!(r#"{{"bundle":{{"windows":{settings}}}}}"#))?;
        tauri.arg("--config").arg(signing);
    }
    // A secret that GitHub lacks arrives empty, and Tauri would try to sign with it.
    for (name, _) in env::vars_os().filter(|(_, value)| value.is_empty()) {
        tauri.env_remove(name);
    }
    tauri.args(debug.then_some("--debug")).args(["--bundles", SYSTEM.0]);
    shell::run(tauri.args(appimage.then_some("appimage")))
}

/// Packs the launcher for Claude Desktop. Packing validates the manifest.
fn mcp_bundle(launcher: &Path, stage: &Path, file: &Path) -> Result {
    let folder = stage.join("mcpb");
    let name = format!("drawbridge{}", consts::EXE_SUFFIX);
    copy(launcher, &folder.join("server").join(&name))?;
    for file in ["icons/icon.png".into(), "LICENSE".into(), "NOTICE".into(), licences(stage)] {
        copy(&file, &folder.join(file.file_name().unwrap_or_default()))?;
    }
    let manifest = fs::read_to_string("packaging/mcpb/manifest.json")?
        .replace("@VERSION@", VERSION)
        .replace("@LAUNCHER@", &name)
        .replace("@PLATFORM@", SYSTEM.1);
    fs::write(folder.join("manifest.json"), manifest)?;
    shell::run(npm("packaging", "exec --no -- mcpb pack").arg(folder).arg(with_folder(file)?))
}

fn copy(from: impl AsRef<Path>, to: &Path) -> Result {
    let from = from.as_ref();
    fs::copy(from, with_folder(to)?).map_err(|error| format!("{}: {error}", from.display()))?;
    Ok(())
}

/// Makes the folder that a file is to be in.
fn with_folder(file: &Path) -> Result<&Path> {
    file.parent().map(fs::create_dir_all).transpose()?;
    Ok(file)
}

//! System packages: installed on Debian and Ubuntu, and named everywhere else.

use std::env;
use std::process::Command;

use crate::Result;
use crate::shell::{command, output, run};

/// One thing that has to be on the machine.
pub struct Need {
    /// What it is called outside Debian.
    name: &'static str,
    /// Its packages on Debian and Ubuntu.
    debian: &'static str,
    probe: Probe,
}

/// How to tell that a need is met, however it was installed.
enum Probe {
    /// Each of these programs is on the `PATH`.
    Programs(&'static str),
    /// This command succeeds.
    Succeeds(&'static str, &'static [&'static str]),
    /// Fontconfig knows this family.
    Font(&'static str),
}

const fn programs(name: &'static str, debian: &'static str, programs: &'static str) -> Need {
    Need { name, debian, probe: Probe::Programs(programs) }
}

const fn libraries(
    name: &'static str,
    debian: &'static str,
    modules: &'static [&'static str],
) -> Need {
    Need { name, debian, probe: Probe::Succeeds("pkg-config", modules) }
}

const fn font(family: &'static str, debian: &'static str) -> Need {
    Need { name: family, debian, probe: Probe::Font(family) }
}

/// The needs that arise on Linux alone.
const fn on_linux(needs: &'static [Need]) -> &'static [Need] {
    if cfg!(target_os = "linux") { needs } else { &[] }
}

/// To run the MCP clients and build the UI.
pub const NODE: &[Need] = &[programs("Node.js with npm", "nodejs npm", "node npm")];

/// To build the `drawbridge` program.
pub const BUILD: &[Need] = on_linux(&[
    programs(
        "a C compiler, make and pkg-config",
        "build-essential pkg-config",
        "cc make pkg-config",
    ),
    libraries("OpenSSL's development files", "libssl-dev", &["libcrypto"]),
]);

/// To build and run the tray app.
pub const APP: &[Need] = on_linux(&[
    libraries("WebKitGTK 4.1's development files", "libwebkit2gtk-4.1-dev", &["webkit2gtk-4.1"]),
    libraries("D-Bus's development files", "libdbus-1-dev", &["dbus-1"]),
    libraries(
        "Ayatana AppIndicator 3",
        "libayatana-appindicator3-dev",
        &["ayatana-appindicator3-0.1"],
    ),
]);

/// To run the Python client and the Python linters.
pub const PYTHON: &[Need] = &[Need {
    name: "Python 3.11 or later, with venv",
    debian: "python3 python3-venv",
    probe: Probe::Succeeds(
        "python3",
        &["-c", "import ensurepip, sys; assert sys.version_info >= (3, 11)"],
    ),
}];

/// The real servers that tests talk to.
pub const SERVERS: &[Need] = on_linux(&[
    programs("Dovecot's IMAP server", "dovecot-imapd", "dovecot"),
    programs("GNOME Keyring", "gnome-keyring", "gnome-keyring-daemon"),
    programs("libfaketime", "faketime", "faketime"),
    programs("secret-tool and D-Bus", "libsecret-tools dbus", "secret-tool dbus-daemon dbus-send"),
    programs("the openssl program", "openssl", "openssl"),
    programs("polkit", "polkitd", "pkttyagent"),
    programs("util-linux", "util-linux mount", "setsid setpriv unshare mount"),
]);

/// A desktop without a screen, for the tests of the app.
pub const DESKTOP: &[Need] = on_linux(&[
    programs("Xvfb", "xvfb", "Xvfb"),
    programs("D-Bus", "dbus", "dbus-daemon dbus-send dbus-monitor"),
    programs("WebKitGTK's WebDriver", "webkit2gtk-driver", "WebKitWebDriver"),
    programs("Openbox", "openbox", "openbox"),
    programs("xdotool and xev", "xdotool x11-utils", "xdotool xev"),
    programs("dunst", "dunst", "dunst dunstctl"),
    programs("Chromium", "chromium", "chromium"),
    // The tests check that text fits, which depends on the system's fonts.
    font("Noto Sans", "fontconfig fonts-noto-core"),
    font("Noto Sans Mono", "fontconfig fonts-noto-mono"),
]);

/// To make the same pictures on every machine.
pub const PICTURES: &[Need] = on_linux(&[
    programs("ImageMagick", "imagemagick", "convert"),
    font("Inter", "fontconfig fonts-inter"),
]);

/// Installs what is missing, or says what to install.
pub fn ensure(groups: &[&[Need]]) -> Result {
    let missing =
        || groups.iter().copied().flatten().filter(|need| !need.probe.passes()).collect::<Vec<_>>();
    let mut needs = missing();
    if !needs.is_empty() && is_installed("apt-get") {
        let packages: Vec<_> = needs.iter().map(|need| need.debian).collect();
        install(&packages.join(" "))?;
        needs = missing();
    }
    if needs.is_empty() {
        return Ok(());
    }
    let lines: Vec<_> = needs
        .iter()
        .map(|need| format!("  - {} (on Debian: {})", need.name, need.debian))
        .collect();
    Err(format!("Install these, then run this again:\n{}", lines.join("\n")).into())
}

fn install(packages: &str) -> Result {
    // One unreachable source makes this fail, although the others were read and may be enough.
    if let Err(error) = run(&mut apt("update")) {
        eprintln!("{error}");
    }
    run(&mut apt(&format!("install --yes --no-install-recommends {packages}"))).map_err(|error| {
        format!("{error} As root, run `apt-get install {packages}`, then run this again.").into()
    })
}

fn apt(arguments: &str) -> Command {
    let is_root = output(&mut command("id", "-u")).is_some_and(|id| id == "0");
    command(
        if is_root { "env" } else { "sudo" },
        &format!("DEBIAN_FRONTEND=noninteractive apt-get -qq {arguments}"),
    )
}

impl Probe {
    fn passes(&self) -> bool {
        match self {
            Self::Programs(programs) => programs.split(' ').all(is_installed),
            Self::Succeeds(program, arguments) => {
                output(Command::new(program).args(*arguments)).is_some()
            }
            Self::Font(family) => output(command("fc-list", "--quiet").arg(family)).is_some(),
        }
    }
}

fn is_installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    // Debian keeps servers in /usr/sbin, which is only on root's path.
    let mut folders = env::split_paths(&path).chain(["/usr/sbin".into()]);
    folders.any(|folder| {
        ["", ".exe", ".cmd"].iter().any(|end| folder.join(format!("{program}{end}")).is_file())
    })
}

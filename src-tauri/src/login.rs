//! Starting when the owner logs in.

use std::path::Path;

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use model::{Code, Error, Result};

/// Turns starting at login on or off if `wanted` says so, and tells whether it is on.
pub fn start_at_login(home: &Path, wanted: Option<bool>) -> Result<bool> {
    let change = || {
        let entry = entry(home)?;
        match wanted {
            Some(true) => entry.enable()?,
            Some(false) => entry.disable()?,
            None => {}
        }
        entry.is_enabled()
    };
    change().map_err(|cause| {
        let message = format!(
            "Starting at login cannot be set ({cause}); add Drawbridge to your system's login items instead."
        );
        Error::new(Code::Storage, message)
    })
}

fn entry(home: &Path) -> auto_launch::Result<AutoLaunch> {
    // An AppImage is mounted at another path each time, and names its own file so.
    let program =
        std::env::var_os("APPIMAGE").map_or_else(std::env::current_exe, |file| Ok(file.into()))?;
    AutoLaunchBuilder::new()
        .set_app_name("Drawbridge")
        .set_app_path(&quoted(&program))
        .set_args(&["--background", "--home", &quoted(home)])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
}

/// The library writes its words as they are: into a property list, a command line or a desktop entry.
fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(target_os = "macos") {
        text.replace('&', "&amp;").replace('<', "&lt;")
    } else if cfg!(windows) {
        format!("\"{}\"", text.trim_end_matches('\\'))
    } else {
        // A desktop entry is unescaped twice: as a string, and then as a command line.
        let escape = |letter| match letter {
            '"' | '`' | '$' => format!(r"\\{letter}"),
            '\\' => r"\\\\".to_owned(),
            '\n' => r"\n".to_owned(),
            '%' => "%%".to_owned(),
            _ => letter.to_string(),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    }
}

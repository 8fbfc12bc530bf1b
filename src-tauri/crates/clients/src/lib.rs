//! Finds MCP clients, and edits their configuration files. Every call blocks on small files.
//!
//! These files belong to other programs and hold their secrets. So an edit touches one entry, is read
//! back before it is saved, and replaces the file in one step. No error quotes a file's text.

mod app;
mod config;
mod entry;
mod format;

use std::path::{Path, PathBuf};

use model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

pub use self::app::App;
use self::config::Config;
pub use self::entry::Launcher;

/// The server's name in every client. Gemini's policy parser would split one with an underscore.
const SERVER: &str = "drawbridge";

/// One MCP client, as it is on this machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Found {
    /// Which one.
    pub id: App,
    /// Its name for people.
    pub name: String,
    /// The configuration file that it reads, or would read.
    pub file: PathBuf,
    /// Whether it has left its files on this machine.
    pub present: bool,
    /// How it starts Drawbridge, if it does.
    pub entry: Option<Launcher>,
    /// Why its file cannot be read.
    pub problem: Option<Error>,
}

/// An entry to copy by hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Snippet {
    /// Where it belongs.
    pub file: Option<PathBuf>,
    /// In that file's format.
    pub text: String,
    /// The same as JSON.
    #[ts(type = "unknown")]
    pub value: Value,
}

/// What an edit did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Change {
    /// The configuration file.
    pub file: PathBuf,
    /// False if it was right already.
    pub changed: bool,
    /// A copy of the file as it was, if there was one.
    pub backup: Option<PathBuf>,
}

/// Every client that Drawbridge knows, whether or not it is on this machine.
pub fn detect() -> Result<Vec<Found>> {
    let find = |app: App| {
        let place = app.place()?;
        let entry = Config::read(app, &place.file).map(|config| config.launcher());
        Ok(Found {
            id: app,
            name: app.name().to_owned(),
            file: place.file,
            present: place.present,
            problem: entry.as_ref().err().cloned(),
            entry: entry.ok().flatten(),
        })
    };
    App::KNOWN.into_iter().map(find).collect()
}

/// The entry with which `app` starts the launcher.
pub fn snippet(app: App, launcher: &Launcher) -> Result<Snippet> {
    Ok(Snippet {
        file: app.place().ok().map(|place| place.file),
        text: edited(app, "", Some(launcher))?.trim().to_owned(),
        value: json!({ app.section(): { SERVER: launcher.entry(app)? } }),
    })
}

/// The text of a configuration of `app`, with Drawbridge's entry for this launcher or with none.
pub fn edited(app: App, text: &str, launcher: Option<&Launcher>) -> Result<String> {
    Config::parse(app, Path::new("The configuration"), text.to_owned())?.starting(launcher)
}

/// Adds or updates Drawbridge's entry in the user's own configuration of `app`.
pub fn install(app: App, launcher: &Launcher) -> Result<Change> {
    let config = Config::read(app, &app.place()?.file)?;
    config.save(&config.starting(Some(launcher))?)
}

/// Takes Drawbridge's entry out. A file that has not changed since [`install`] is again what it was, byte for byte.
pub fn uninstall(app: App) -> Result<Change> {
    let config = Config::read(app, &app.place()?.file)?;
    match config.before_install() {
        Some(text) => config.save(&text),
        None => config.save(&config.starting(None)?),
    }
}

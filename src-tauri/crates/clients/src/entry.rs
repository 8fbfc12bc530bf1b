//! The launcher's command line, and the shape that each client wants it in.

use std::path::{Path, PathBuf};

use model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::{App, SERVER};

/// One server's settings in a client's file.
pub(crate) type Entry = Map<String, Value>;

/// How a client starts `drawbridge mcp`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Launcher {
    /// The `drawbridge` program, as an absolute path: clients have little on their `PATH`.
    pub program: PathBuf,
    /// The client's name, which selects its policy.
    pub client: String,
    /// The data folder, unless it is the usual one.
    pub home: Option<PathBuf>,
    /// The agent socket of a host that runs as another user.
    pub socket: Option<PathBuf>,
}

impl Launcher {
    /// The client of a launcher that names none.
    pub const DEFAULT_CLIENT: &str = "default";

    pub(crate) fn entry(&self, app: App) -> Result<Entry> {
        let command = unicode(&self.program)?;
        let mut args = vec!["mcp", "--client", &self.client];
        for (flag, path) in [("--home", &self.home), ("--socket", &self.socket)] {
            if let Some(path) = path {
                args.extend([flag, unicode(path)?]);
            }
        }
        let entry = match app {
            App::Vscode => json!({"type": "stdio", "command": command, "args": args}),
            App::Goose => {
                json!({"name": SERVER, "type": "stdio", "enabled": true, "cmd": command, "args": args})
            }
            App::Opencode => json!({"type": "local", "command": ([vec![command], args].concat())}),
            _ => json!({"command": command, "args": args}),
        };
        serde_json::from_value(entry).map_err(Error::internal)
    }

    /// Reads any client's entry, if it starts a program.
    pub(crate) fn of(entry: &Entry) -> Option<Self> {
        let values = ["cmd", "command", "args"].into_iter().filter_map(|key| entry.get(key));
        let words: Vec<&str> = values
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
            .filter_map(Value::as_str)
            .collect();
        let flag = |name: &str| {
            let apart = words.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
            apart.or_else(|| {
                words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
            })
        };
        Some(Self {
            program: words.first()?.into(),
            client: flag("--client").unwrap_or(Self::DEFAULT_CLIENT).to_owned(),
            home: flag("--home").map(PathBuf::from),
            socket: flag("--socket").map(PathBuf::from),
        })
    }
}

fn unicode(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        let path = path.display();
        Error::invalid(format!(
            "{path} is not Unicode, so no configuration can name it; rename it."
        ))
    })
}

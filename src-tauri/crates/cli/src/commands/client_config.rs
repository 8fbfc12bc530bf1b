//! `clients config`, `install`, `uninstall` and `detect`: the files of MCP clients. None needs a host.

use std::path::PathBuf;

use clap::Args;
use model::Result;
use server::clients::{self, App, Change, Found, Launcher};

use crate::options::{self, DEFAULT_CLIENT, Options, one_of};
use crate::terminal::{self, inert, table};

#[derive(Args)]
pub struct Config {
    /// The program that the entry is for
    #[arg(value_parser = one_of::<App>())]
    app: App,
    /// The client's name, which selects its policy
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
    client: String,
    /// The agent socket of a host that runs as another user
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
}

impl Config {
    /// The entry that most clients take, for the client that `init` pairs.
    pub fn standard() -> Self {
        Self { app: App::Generic, client: DEFAULT_CLIENT.to_owned(), socket: None }
    }

    pub fn print(&self, options: &Options) -> Result<()> {
        let snippet = clients::snippet(self.app, &self.launcher(options)?)?;
        options.print(&snippet.value, |_| {
            terminal::note(&match &snippet.file {
                Some(file) => format!("Add this to {}:", file.display()),
                None => "Run `drawbridge clients install APP`, or add this to your MCP client's configuration:".to_owned(),
            });
            terminal::lines(&snippet.text)
        })
    }

    pub fn install(&self, options: &Options) -> Result<()> {
        let change = clients::install(self.app, &self.launcher(options)?)?;
        options.print(&change, |_| describe(self.app, &change, "is now in", "was already in"))
    }

    fn launcher(&self, options: &Options) -> Result<Launcher> {
        let absolute = |path: &Option<PathBuf>| path.as_deref().map(options::absolute).transpose();
        Ok(Launcher {
            program: options::program()?,
            client: self.client.clone(),
            home: absolute(&options.home)?,
            socket: absolute(&self.socket)?,
        })
    }
}

pub fn uninstall(app: App, options: &Options) -> Result<()> {
    let change = clients::uninstall(app)?;
    options.print(&change, |_| describe(app, &change, "is no longer in", "was not in"))
}

fn describe(app: App, change: &Change, changed: &str, unchanged: &str) -> String {
    let file = change.file.display();
    if !change.changed {
        return inert(&format!("Drawbridge {unchanged} {file}."));
    }
    let backup =
        change.backup.as_ref().map(|backup| format!("\nThe earlier file is {}.", backup.display()));
    let restart = format!("Restart {} for this to take effect.", app.name());
    terminal::lines(&format!(
        "Drawbridge {changed} {file}. {restart}{}",
        backup.unwrap_or_default()
    ))
}

pub fn detect(options: &Options) -> Result<()> {
    let row = |found: &Found| {
        let state = match (&found.problem, &found.entry) {
            (Some(_), _) => "unreadable".to_owned(),
            (None, Some(launcher)) => format!("connected as {}", launcher.client),
            (None, None) if found.present => "not connected".to_owned(),
            (None, None) => "not found".to_owned(),
        };
        [found.id.id().to_owned(), state, found.file.display().to_string()]
    };
    options.print(&clients::detect()?, |all| table(["APP", "STATE", "FILE"], all.iter().map(row)))
}

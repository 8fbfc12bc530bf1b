//! `clients config`: the entry that each MCP client needs, in its own format.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use model::{Error, Result};
use serde_json::{Value, json};

use crate::options::{self, DEFAULT_CLIENT, Options};
use crate::terminal;

/// The server's name in the client. Gemini's policy parser would split one with an underscore.
const SERVER: &str = "drawbridge";

#[derive(Args)]
pub struct Config {
    /// The program that the entry is for
    app: App,
    /// The client's name, which selects its policy
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
    client: String,
    /// The agent socket of a host that runs as another user
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum App {
    Generic,
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Windsurf,
    Zed,
    #[value(alias = "lmstudio")]
    LmStudio,
    Goose,
    Hermes,
    Opencode,
}

impl Config {
    /// The entry that most clients take, for the client that `init` pairs.
    pub fn standard() -> Self {
        Self { app: App::Generic, client: DEFAULT_CLIENT.to_owned(), socket: None }
    }

    pub fn print(&self, options: &Options) -> Result<()> {
        let (section, entry) = self.app.entry(text(&options::program()?)?, self.arguments(options)?);
        options.print(&json!({section: {SERVER: entry}}), |whole| {
            terminal::note(&format!("Add this to {}:", self.app.file()));
            // A JSON string or list of strings is also one in TOML and in YAML.
            let fields = entry.as_object().into_iter().flatten();
            match self.app {
                App::Codex => fields
                    .fold(format!("[{section}.{SERVER}]"), |toml, (key, value)| format!("{toml}\n{key} = {value}")),
                App::Goose | App::Hermes => fields
                    .fold(format!("{section}:\n  {SERVER}:"), |yaml, (key, value)| format!("{yaml}\n    {key}: {value}")),
                _ => terminal::indented(whole),
            }
        })
    }

    fn arguments(&self, options: &Options) -> Result<Vec<String>> {
        let mut arguments = vec!["mcp".to_owned(), "--client".to_owned(), self.client.clone()];
        for (flag, path) in [("--home", &options.home), ("--socket", &self.socket)] {
            if let Some(path) = path {
                arguments.extend([flag.to_owned(), text(&options::absolute(path)?)?]);
            }
        }
        Ok(arguments)
    }
}

fn text(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| {
        Error::invalid(format!("{} is not Unicode, so no configuration can name it; rename it.", path.display()))
    })
}

impl App {
    /// The key under which the client lists its servers, and our entry in that list.
    fn entry(self, command: String, args: Vec<String>) -> (&'static str, Value) {
        let standard = json!({"command": command, "args": args});
        match self {
            Self::Vscode => ("servers", json!({"type": "stdio", "command": command, "args": args})),
            Self::Codex | Self::Hermes => ("mcp_servers", standard),
            Self::Zed => ("context_servers", standard),
            Self::Goose => {
                ("extensions", json!({"name": SERVER, "type": "stdio", "enabled": true, "cmd": command, "args": args}))
            }
            Self::Opencode => ("mcp", json!({"type": "local", "command": ([vec![command], args].concat())})),
            _ => ("mcpServers", standard),
        }
    }

    fn file(self) -> &'static str {
        let on_windows = |windows, elsewhere| if cfg!(windows) { windows } else { elsewhere };
        match self {
            Self::Generic => "your MCP client's configuration",
            Self::ClaudeDesktop => "claude_desktop_config.json (Settings, Developer, Edit Config)",
            Self::ClaudeCode => "~/.claude.json, or a project's .mcp.json",
            Self::Cursor => "~/.cursor/mcp.json",
            Self::Vscode => "mcp.json in your VS Code profile, or a project's .vscode/mcp.json",
            Self::Codex => "~/.codex/config.toml",
            Self::Gemini => "~/.gemini/settings.json",
            Self::Windsurf => on_windows(
                r"%APPDATA%\devin\mcp_config.json (in older versions ~\.codeium\windsurf\mcp_config.json)",
                "~/.config/devin/mcp_config.json (in older versions ~/.codeium/windsurf/mcp_config.json)",
            ),
            Self::Zed => on_windows(r"%APPDATA%\Zed\settings.json", "~/.config/zed/settings.json"),
            Self::LmStudio => "~/.lmstudio/mcp.json",
            Self::Goose => on_windows(r"%APPDATA%\Block\goose\config\config.yaml", "~/.config/goose/config.yaml"),
            Self::Hermes => on_windows(r"%LOCALAPPDATA%\hermes\config.yaml", "~/.hermes/config.yaml"),
            Self::Opencode => "~/.config/opencode/opencode.json",
        }
    }
}

//! The clients that are known, and where each keeps its servers.

use std::path::{Path, PathBuf};
use std::{env, fs};

use model::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::format::Format;

/// An MCP client program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the variants are the products' names")]
pub enum App {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    Vscode,
    Codex,
    Gemini,
    Windsurf,
    Zed,
    LmStudio,
    Goose,
    Hermes,
    Opencode,
    /// Any other. It has an entry to copy, but no file.
    Generic,
}

/// A client's configuration file.
pub(crate) struct Place {
    pub file: PathBuf,
    /// Whether the file, or the client's own folder, exists.
    pub present: bool,
}

impl App {
    pub(crate) const KNOWN: [Self; 12] = [
        Self::ClaudeDesktop,
        Self::ClaudeCode,
        Self::Cursor,
        Self::Vscode,
        Self::Codex,
        Self::Gemini,
        Self::Windsurf,
        Self::Zed,
        Self::LmStudio,
        Self::Goose,
        Self::Hermes,
        Self::Opencode,
    ];

    /// Its word on the command line and in JSON.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::ClaudeDesktop => ("claude-desktop", "Claude Desktop"),
            Self::ClaudeCode => ("claude-code", "Claude Code"),
            Self::Cursor => ("cursor", "Cursor"),
            Self::Vscode => ("vscode", "VS Code"),
            Self::Codex => ("codex", "Codex CLI"),
            Self::Gemini => ("gemini", "Gemini CLI"),
            Self::Windsurf => ("windsurf", "Windsurf"),
            Self::Zed => ("zed", "Zed"),
            Self::LmStudio => ("lm-studio", "LM Studio"),
            Self::Goose => ("goose", "Goose"),
            Self::Hermes => ("hermes", "Hermes"),
            Self::Opencode => ("opencode", "OpenCode"),
            Self::Generic => ("generic", "your MCP client"),
        }
    }

    pub(crate) fn format(self) -> Format {
        match self {
            Self::Codex => Format::Toml,
            Self::Goose | Self::Hermes => Format::Yaml,
            _ => Format::Json,
        }
    }

    /// The top-level key under which it lists its servers.
    pub(crate) fn section(self) -> &'static str {
        match self {
            Self::Vscode => "servers",
            Self::Codex | Self::Hermes => "mcp_servers",
            Self::Zed => "context_servers",
            Self::Goose => "extensions",
            Self::Opencode => "mcp",
            _ => "mcpServers",
        }
    }

    /// Of the files that it may read: the first that exists, or whose folder does, or else the first.
    pub(crate) fn place(self) -> Result<Place> {
        let folders = Folders::of_user().ok_or_else(|| {
            Error::new(Code::Storage, "This user has no home folder; set HOME and try again.")
        })?;
        let files = self.files(&folders);
        let has_folder = |file: &&PathBuf| match file.parent() {
            Some(folder) if folder == folders.home => folder.join(".claude").is_dir(),
            folder => folder.is_some_and(Path::is_dir),
        };
        let used =
            files.iter().find(|file| file.exists()).or_else(|| files.iter().find(has_folder));
        let file = used.or(files.first()).ok_or_else(|| {
            Error::invalid(
                "That client's file is not known; copy the entry from `drawbridge clients config generic`.",
            )
        })?;
        Ok(Place { file: file.clone(), present: used.is_some() })
    }

    fn files(self, Folders { home, config, local, xdg }: &Folders) -> Vec<PathBuf> {
        let pick = |windows, elsewhere| if cfg!(windows) { windows } else { elsewhere };
        let moved = |name, usual| variable(name).unwrap_or(usual);
        match self {
            Self::ClaudeDesktop => packaged_claude(local)
                .chain([config.join("Claude")])
                .map(|folder| folder.join("claude_desktop_config.json"))
                .collect(),
            Self::ClaudeCode => vec![moved("CLAUDE_CONFIG_DIR", home.clone()).join(".claude.json")],
            Self::Cursor => vec![home.join(".cursor/mcp.json")],
            Self::Vscode => vec![config.join("Code/User/mcp.json")],
            Self::Codex => vec![moved("CODEX_HOME", home.join(".codex")).join("config.toml")],
            Self::Gemini => vec![home.join(".gemini/settings.json")],
            Self::Windsurf => vec![
                pick(config, xdg).join("devin/mcp_config.json"),
                home.join(".codeium/windsurf/mcp_config.json"),
            ],
            Self::Zed => vec![pick(config, xdg).join("zed/settings.json")],
            Self::LmStudio => vec![home.join(".lmstudio/mcp.json")],
            Self::Goose if cfg!(windows) => vec![config.join("Block/goose/config/config.yaml")],
            Self::Goose => vec![xdg.join("goose/config.yaml")],
            Self::Hermes => {
                let usual = if cfg!(windows) { local.join("hermes") } else { home.join(".hermes") };
                vec![moved("HERMES_HOME", usual).join("config.yaml")]
            }
            Self::Opencode => {
                vec![xdg.join("opencode/opencode.json"), xdg.join("opencode/opencode.jsonc")]
            }
            Self::Generic => Vec::new(),
        }
    }
}

struct Folders {
    home: PathBuf,
    /// Where the system wants settings: `~/.config`, `Application Support` or `%APPDATA%`.
    config: PathBuf,
    /// `%LOCALAPPDATA%` on Windows.
    local: PathBuf,
    /// `~/.config`, which command-line programs use on macOS too.
    xdg: PathBuf,
}

impl Folders {
    fn of_user() -> Option<Self> {
        let home = dirs::home_dir()?;
        Some(Self {
            config: dirs::config_dir()?,
            local: dirs::data_local_dir()?,
            xdg: variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
            home,
        })
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Claude Desktop from an MSIX package reads a private copy of `%APPDATA%`.
fn packaged_claude(local: &Path) -> impl Iterator<Item = PathBuf> {
    let packages = fs::read_dir(local.join("Packages")).into_iter().flatten().flatten();
    packages
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"))
        .map(|package| package.path().join("LocalCache/Roaming/Claude"))
}

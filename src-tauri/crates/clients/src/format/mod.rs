//! The three formats of configuration files, each edited without disturbing comments or layout.

mod json;
mod toml;
mod yaml;

use serde_json::Value;

use crate::entry::Entry;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    /// With comments and trailing commas, which editors allow.
    Json,
    Toml,
    Yaml,
}

impl Format {
    /// What the text means. The error names a line, since the parsers' own words may quote a secret.
    pub fn parse(self, text: &str) -> Result<Value, String> {
        let (name, parsed) = match self {
            Self::Json => ("JSON", json::parse(text)),
            Self::Toml => ("TOML", toml::parse(text)),
            Self::Yaml => ("YAML", yaml::parse(text)),
        };
        parsed.map_err(|line| match line {
            Some(line) => format!("it is not valid {name} at line {line}"),
            None => format!("it is not one valid {name} document"),
        })
    }

    /// The text with our entry under `section`, or with none. The caller checks the result.
    pub fn set(self, text: &str, section: &str, entry: Option<&Entry>) -> Option<String> {
        match self {
            Self::Json => json::set(text, section, entry),
            Self::Toml => toml::set(text, section, entry),
            Self::Yaml => Some(yaml::set(text, section, entry)),
        }
    }
}

/// The line of a fault, where the parser knows it.
type Line = Option<usize>;

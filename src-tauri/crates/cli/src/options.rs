//! The flags that every command takes, and the kinds of value that several do.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::{Span, SpanRelativeTo};
use model::{Error, Result, SecretRef};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;

use crate::terminal;

/// The client that `init` pairs.
pub const DEFAULT_CLIENT: &str = server::clients::Launcher::DEFAULT_CLIENT;

/// The flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// The data folder, in place of the usual one
    #[arg(long, global = true, value_name = "DIR", display_order = 900)]
    pub home: Option<PathBuf>,
    /// Your passphrase, as env:VAR or file:PATH; otherwise proof is asked for where it is needed
    #[arg(long, global = true, value_name = "REF", value_parser = Reference, display_order = 901)]
    pub passphrase_ref: Option<SecretRef>,
    /// Print JSON
    #[arg(long, global = true, display_order = 902)]
    pub json: bool,
}

impl Options {
    /// The data folder, as an absolute path.
    pub fn home(&self) -> Result<PathBuf> {
        self.home.as_deref().map_or_else(platform::home::default, absolute)
    }

    /// Prints `data` as JSON, or else the text that is made for people.
    pub fn print<T: Serialize>(&self, data: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        if self.json { terminal::print_json(data) } else { terminal::print(&text(data)) }
    }

    /// Says that a change was made. With `--json`, the exit status alone says so.
    pub fn confirm(&self, sentence: &str) -> Result<()> {
        if self.json { Ok(()) } else { terminal::print(&terminal::inert(sentence)) }
    }
}

/// A path that holds from any working folder.
pub fn absolute(path: &std::path::Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| unreadable(path, &cause))
}

/// The error for a file that was named on the command line.
pub fn unreadable(path: &std::path::Path, cause: &std::io::Error) -> Error {
    Error::invalid(format!("{} cannot be read ({cause}); check the path.", path.display()))
}

/// The path of this program.
pub fn program() -> Result<PathBuf> {
    std::env::current_exe().map_err(Error::internal)
}

/// Parses a [`SecretRef`]. Unlike clap's own parsers it never quotes the value, which may be the secret itself.
#[derive(Clone)]
pub struct Reference;

impl TypedValueParser for Reference {
    type Value = SecretRef;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<SecretRef, clap::Error> {
        let parsed = value.to_str().unwrap_or_default().parse();
        parsed.map_err(|error| {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{error}\n"))
        })
    }
}

/// Parses a length of time such as `7d` or `90m` into seconds.
pub fn seconds(text: &str) -> Result<i64> {
    let duration = text
        .trim()
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let seconds = duration.ok().map(|duration| duration.as_secs()).filter(|seconds| *seconds >= 0);
    seconds.ok_or_else(|| Error::invalid("write a length of time as 90m, 12h, 7d or 4w"))
}

/// Parses one of an enum's words, which are the same here as in JSON, and lists them in the help.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>()
-> impl TypedValueParser<Value = T> {
    let Words(words) = from_word::<T>("").err().unwrap_or_default();
    PossibleValuesParser::new(words).try_map(|word| from_word(&word))
}

fn from_word<T: DeserializeOwned>(word: &str) -> Result<T, Words> {
    T::deserialize(StrDeserializer::new(word))
}

/// The words that serde expected, which it gives away only in an error.
#[derive(Debug, Default)]
struct Words(&'static [&'static str]);

impl serde::de::Error for Words {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::default()
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}

impl fmt::Display for Words {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "use one of {}", self.0.join(", "))
    }
}

impl std::error::Error for Words {}

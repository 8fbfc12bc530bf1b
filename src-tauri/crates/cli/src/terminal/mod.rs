//! Everything that is written to, or read from, the person at the terminal.
//!
//! Data goes to standard output; notes, errors and questions go to standard error.

pub mod approval;
mod inert;
pub mod prompt;
mod table;

use std::io::{self, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use model::{Code, Error, Result};
use serde::Serialize;

pub use self::inert::inert;
pub use self::table::table;

/// Prints text in which whatever came from elsewhere has been made [`inert`].
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        // A reader such as `head` has seen enough.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(
            Code::Storage,
            format!("The output cannot be written ({cause}); check where it goes."),
        )),
        _ => Ok(()),
    }
}

/// Prints one line of JSON.
pub fn print_json(data: &impl Serialize) -> Result<()> {
    print_json_text(&serde_json::to_string(data).map_err(Error::internal)?)
}

/// Prints what is compact JSON already.
pub fn print_json_text(json: &str) -> Result<()> {
    print(&inert::json(json))
}

/// Tells the person something that is not the command's data.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", lines(text));
}

/// Our own lines, each made [`inert`].
pub fn lines(text: &str) -> String {
    text.split('\n').map(inert).collect::<Vec<_>>().join("\n")
}

/// A Unix time on the local clock.
pub fn time(seconds: i64) -> String {
    let local =
        |time: Timestamp| time.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string();
    Timestamp::from_second(seconds).map(local).unwrap_or_default()
}

/// The word that JSON has for an enum's value.
pub fn word(value: &impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|word| word.as_str().map(str::to_owned))
        .unwrap_or_default()
}

/// JSON with indentation, for people.
pub fn indented(value: &serde_json::Value) -> String {
    format!("{value:#}").lines().map(inert::json).collect::<Vec<_>>().join("\n")
}

//! Questions for the person at the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::str::FromStr;

use model::{Error, Result, Secret};

use super::{inert, note, word};

/// Whether somebody is there to see a question and answer it.
pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks until the answer parses. An empty answer stands for the default, where there is one.
pub fn value<T: FromStr + Display + Clone>(question: &str, default: Option<&T>) -> Result<T> {
    let hint = default.map(|default| format!(" [{default}]")).unwrap_or_default();
    loop {
        let answer = line(&format!("{question}{hint}: "))?;
        let parsed = if answer.is_empty() { default.cloned() } else { answer.parse().ok() };
        match parsed {
            Some(value) => return Ok(value),
            None => note("That will not do here; try again."),
        }
    }
}

/// Asks for one of several things, by its number or its word.
pub fn choice<T: serde::Serialize + Copy>(
    question: &str,
    choices: &[(T, &str)],
    default: T,
) -> Result<T> {
    note(&format!("\n{question}"));
    for (number, (choice, meaning)) in (1..).zip(choices) {
        note(&format!("  {number}. {:<11} {meaning}", word(choice)));
    }
    loop {
        let answer = value("Your choice", Some(&word(&default)))?.to_lowercase();
        let is_meant =
            |number: u32, choice: &T| answer == number.to_string() || answer == word(choice);
        match (1..).zip(choices).find(|(number, (choice, _))| is_meant(*number, choice)) {
            Some((_, (choice, _))) => return Ok(*choice),
            None => note("Type one of the numbers or words above."),
        }
    }
}

/// Asks a question to which only a typed yes is yes.
pub fn yes(question: &str) -> Result<bool> {
    Ok(matches!(line(&format!("{question} [y/N]: "))?.to_lowercase().as_str(), "y" | "yes"))
}

/// Asks for a secret without showing it, until one is typed.
pub fn secret(question: &str) -> Result<Secret> {
    loop {
        if let Some(secret) = optional_secret(question)? {
            return Ok(secret);
        }
    }
}

/// Asks for a secret without showing it.
pub fn optional_secret(question: &str) -> Result<Option<Secret>> {
    let typed =
        Secret::new(rpassword::prompt_password(format!("{question}: ")).map_err(|_| unanswered())?);
    Ok(platform::secrets::tidy(typed.expose()))
}

fn line(question: &str) -> Result<String> {
    let _ = write!(io::stderr(), "{}", inert(question));
    let answer = io::stdin().lines().next().and_then(io::Result::ok).ok_or_else(unanswered)?;
    Ok(answer.trim().to_owned())
}

fn unanswered() -> Error {
    Error::invalid("The question was not answered; run the command again when you are ready.")
}

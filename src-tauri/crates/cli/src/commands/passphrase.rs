//! `passphrase`.

use model::owner::Request;
use model::{Error, Result, Secret};

use crate::options::Options;
use crate::terminal::{note, prompt};

const SHORTEST: usize = 8;

pub async fn run(options: &Options) -> Result<()> {
    let typed = if prompt::is_possible() { choose(false)? } else { None };
    let passphrase = typed
        .ok_or_else(|| Error::invalid("A new passphrase is typed; run this in a terminal."))?;
    super::change(options, Request::SetPassphrase { passphrase }, "The passphrase is set.").await
}

/// Asks for a passphrase twice. It may be left out where the system can prove presence.
pub fn choose(optional: bool) -> Result<Option<Secret>> {
    note(
        "\nA passphrase proves that it is you, and not an agent, who approves a request or widens policy.",
    );
    loop {
        let first = if optional {
            prompt::optional_secret("New passphrase (or none, to use only this system's prompt)")?
        } else {
            Some(prompt::secret("New passphrase")?)
        };
        match first {
            Some(first) if first.expose().chars().count() < SHORTEST => {
                note(&format!("Use at least {SHORTEST} characters."))
            }
            Some(first) if prompt::secret("The same again")?.expose() != first.expose() => {
                note("The two differ.")
            }
            settled => return Ok(settled),
        }
    }
}

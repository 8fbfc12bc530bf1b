//! Proof that the owner is there: Touch ID, Windows Hello or polkit. Both calls block.

use model::{Code, Error, Result};

use crate::os::presence as os;

/// Whether this system can ask the owner.
pub fn available() -> bool {
    os::available()
}

/// Raises the system's prompt, and waits for the owner. No answer is remembered.
///
/// `reason` starts with a verb and completes "Drawbridge is trying to …", as in "send a reply to 2
/// people". polkit shows only fixed texts, so there the verb picks one.
pub fn prove(reason: &str) -> Result<()> {
    let unavailable = || Err("this system offers none".to_owned());
    let outcome = if available() { os::prove(reason) } else { unavailable() };
    outcome.map_err(|cause| {
        Error::new(
            Code::ProofRequired,
            format!("There is no proof of presence ({cause}); try again, or use the passphrase."),
        )
    })
}

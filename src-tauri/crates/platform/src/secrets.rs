//! Reads and keeps secrets. Every call blocks, and the credential store may show a prompt.
//!
//! The store is opened anew each time, so one that starts late is found. Nothing falls back to a plain file.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use model::{Code, Error, Result, Secret, SecretRef};
use zeroize::Zeroizing;

use crate::os;

const SERVICE: &str = "drawbridge";
const MAX_BYTES: usize = 4096;
/// Short enough for a call to be answered before its client gives up.
const PATIENCE: Duration = Duration::from_secs(20);
/// A prompt that stays open holds off further ones for this long.
const PROMPT_PAUSE: Duration = Duration::from_secs(300);

/// The last read of the credential store that was given up on, and when.
static OVERDUE: Mutex<Option<(JoinHandle<()>, Instant)>> = Mutex::new(None);

/// The secret behind a reference.
pub fn read(reference: &SecretRef) -> Result<Secret> {
    match reference {
        SecretRef::Env(name) => from_variable(name),
        SecretRef::File(path) => from_file(path),
        SecretRef::Keyring(entry) => os::credential(SERVICE, entry)
            .and_then(|entry| entry.get_password())
            .map(Secret::new)
            .map_err(from_store),
    }
}

/// The same, but it gives up on a credential store whose prompt nobody answers.
pub fn read_promptly(reference: &SecretRef) -> Result<Secret> {
    if !matches!(reference, SecretRef::Keyring(_)) {
        return read(reference);
    }
    let silent = || {
        unavailable("The credential store does not answer; unlock it at its prompt, and try again.")
    };
    let overdue = || OVERDUE.lock().unwrap_or_else(PoisonError::into_inner);
    if overdue()
        .as_ref()
        .is_some_and(|(read, at)| !read.is_finished() && at.elapsed() < PROMPT_PAUSE)
    {
        return Err(silent());
    }
    let (reference, (sender, receiver)) = (reference.clone(), mpsc::channel());
    let reading = thread::Builder::new().spawn(move || drop(sender.send(read(&reference))));
    let reading = reading.map_err(Error::internal)?;
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| {
        *overdue() = Some((reading, Instant::now()));
        Err(silent())
    })
}

/// Puts a secret into the OS credential store, in place of any earlier one of that name.
pub fn store(entry: &str, secret: &Secret) -> Result<()> {
    os::credential(SERVICE, entry)
        .and_then(|entry| entry.set_password(secret.expose()))
        .map_err(from_store)
}

/// Takes a secret out of the OS credential store, if it is there.
pub fn forget(entry: &str) -> Result<()> {
    match os::credential(SERVICE, entry).and_then(|entry| entry.delete_credential()) {
        Ok(()) | Err(keyring_core::Error::NoEntry) => Ok(()),
        Err(cause) => Err(from_store(cause)),
    }
}

/// A secret without what editors and pasting put around it, or `None` if nothing is left.
pub fn tidy(text: &str) -> Option<Secret> {
    let text = text.trim_start_matches('\u{feff}').trim();
    (!text.is_empty()).then(|| Secret::new(text))
}

fn from_variable(name: &str) -> Result<Secret> {
    let text = Zeroizing::new(std::env::var(name).unwrap_or_default());
    tidy(&text).ok_or_else(|| {
        unavailable(format!(
            "The environment variable {name} is not set; set it where Drawbridge is started."
        ))
    })
}

fn from_file(path: &Path) -> Result<Secret> {
    let name = path.display();
    let unreadable =
        |cause: io::Error| unavailable(format!("{name} cannot be read ({cause}); check the file."));
    let file = File::open(path).map_err(unreadable)?;
    #[cfg(unix)]
    if !os::is_private(&file.metadata().map_err(unreadable)?) {
        return Err(unavailable(format!("{name} is open to other users; run chmod 600 on it.")));
    }
    // With room for all of it, the buffer never moves and leaves no copy behind.
    let mut text = Zeroizing::new(String::with_capacity(2 * MAX_BYTES));
    if file.take(MAX_BYTES as u64 + 1).read_to_string(&mut text).map_err(unreadable)? > MAX_BYTES {
        return Err(unavailable(format!(
            "{name} is over {MAX_BYTES} bytes; put only the secret in it."
        )));
    }
    tidy(&text).ok_or_else(|| unavailable(format!("{name} is empty; put the secret in it.")))
}

fn from_store(cause: keyring_core::Error) -> Error {
    unavailable(match cause {
        keyring_core::Error::NoEntry => {
            "The credential store no longer holds Drawbridge's secret; \
             restore it, or run `drawbridge init` again."
        }
        _ => os::NO_CREDENTIAL_STORE,
    })
}

fn unavailable(message: impl Display) -> Error {
    Error::new(Code::SecretUnavailable, message.to_string())
}

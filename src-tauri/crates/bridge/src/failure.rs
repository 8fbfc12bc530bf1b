//! The sentences for what goes wrong on a connection.

use model::{Code, Error};

/// Words in a refusal, and what they mean. A refusal with other words is still a refusal.
const REASONS: &[(&[&str], &str)] = &[
    (&["no such mailbox", "doesn't exist"], "the mailbox does not exist; list the mailboxes again"),
    (&["already exists", "status=409"], "a folder or label has that name already; choose another"),
    (&["size exceeds", "too large"], "the message is too large; make it smaller"),
    (&["required header"], "the message lacks a Date or From header; add it"),
    (&["not allowed"], "Proton does not allow that in this mailbox; choose another mailbox"),
    (&["status=429"], "Proton is limiting requests; try again in a few minutes"),
];

/// The line closed or failed.
pub fn dropped() -> Error {
    unreachable("The connection to Bridge was lost")
}

/// A deadline passed.
pub fn silent() -> Error {
    unreachable("Bridge stopped answering")
}

/// An answer made no sense, so nothing more on that line can be trusted.
pub fn garbled() -> Error {
    unreachable("Bridge sent an answer that Drawbridge cannot read")
}

fn unreachable(what: &str) -> Error {
    Error::new(
        Code::BridgeUnreachable,
        format!("{what}; check that Proton Mail Bridge is running and online, then try again."),
    )
}

/// Bridge answers a wrong password, an unknown user and a signed-out account alike.
pub fn login_refused() -> Error {
    Error::new(
        Code::LoginRefused,
        "Bridge refused the user name or password; check that the account is signed in to Bridge, \
         and run `drawbridge init` with the password that Bridge shows, which is not your Proton \
         password.",
    )
}

/// The server said no to `action`, with words that are only matched and never passed on.
pub fn refused(action: &str, words: &str) -> Error {
    let words = words.to_lowercase();
    let known = REASONS.iter().find(|(signs, _)| signs.iter().any(|sign| words.contains(sign)));
    let message = match known {
        Some((_, reason)) => format!("Bridge refused to {action}: {reason}."),
        None => format!("Bridge refused to {action}; try again later, or look in Bridge's log."),
    };
    Error::new(Code::BridgeRefused, message)
}

//! The links between the host and Bridge.

use bridge::Protocol;
use model::Endpoint;
use model::owner::{AccountState, Progress};

use super::{Check, Finding, Health, failed, ok, warning};

/// Both ports, and the login where its port works and its password is at hand.
pub(super) async fn examine(state: &AccountState, locked: bool) -> Vec<Check> {
    let AccountState { id, account, .. } = state;
    let imap = port(id, &account.imap, Protocol::Imap).await;
    let smtp = match &account.smtp {
        Some(endpoint) => port(id, endpoint, Protocol::Smtp).await,
        None => warning(format!(
            "It has none, so it cannot send; run `drawbridge init --account {id} --smtp-port N`."
        )),
    };
    let login = (imap.0 == Health::Ok && !locked)
        .then(|| Check::new(format!("account:{id}"), format!("Account {id}"), login(state)));
    let ports = [
        Check::new(format!("imap:{id}"), format!("IMAP of {id}"), imap),
        Check::new(format!("smtp:{id}"), format!("SMTP of {id}"), smtp),
    ];
    ports.into_iter().chain(login).collect()
}

async fn port(account: &str, pinned: &Endpoint, protocol: Protocol) -> Finding {
    let Endpoint { host, port, .. } = pinned;
    match bridge::detect(host, *port, protocol).await {
        Err(error) => failed(error.message),
        Ok(seen) if seen.pin != pinned.pin => failed(format!(
            "{host}:{port} has another certificate than the pinned one; \
             if Bridge has a new one, pin it with `drawbridge init --account {account}`."
        )),
        Ok(seen) if seen.security != pinned.security => failed(format!(
            "{host}:{port} has switched between STARTTLS and TLS; run `drawbridge init --account {account}`."
        )),
        Ok(_) => ok(format!("{host}:{port} answers with the pinned certificate.")),
    }
}

fn login(state: &AccountState) -> Finding {
    let Progress { messages, remaining, complete } = state.progress;
    let server = state.bridge_version.as_ref().map(|version| format!(" to Bridge {version}"));
    let server = server.unwrap_or_default();
    match &state.problem {
        Some(problem) => failed(&problem.message),
        None if state.paused => {
            warning(format!("It is paused; run `drawbridge resume {}`.", state.id))
        }
        // A look that has just ended is not yet marked complete.
        None if complete || (remaining == 0 && messages > 0) => {
            ok(format!("Signed in{server}, and up to date. Messages: {messages}."))
        }
        None => warning(format!(
            "It is still syncing (messages: {messages}, fetches to go: {remaining}); run `drawbridge sync --wait`."
        )),
    }
}

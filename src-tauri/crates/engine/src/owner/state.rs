//! What the owner can see without proof, since none of it is mail.

use std::env::consts::{ARCH, OS};

use model::owner::{AccountState, Client, Overview, ProofMethods};
use model::{Code, Error, Result};
use policy::Subject;
use serde_json::Value;
use tokio::task::block_in_place;

use crate::account::Standing;
use crate::home::Home;
use crate::object::{Object, json};
use crate::{stamp, view};

pub fn overview(home: &Home) -> Overview {
    let settings = home.settings();
    let account = |config: &model::Account| {
        let open = home.open_account(&config.name);
        AccountState {
            id: config.name.clone(),
            account: config.clone(),
            paused: settings.paused.contains(&config.name),
            problem: match open.as_ref().map(|account| account.standing()) {
                Some(Standing::Offline(error)) => Some(error),
                Some(_) => None,
                None => home.opening_fault(&config.name),
            },
            bridge_version: open
                .as_ref()
                .and_then(|account| account.mirror.catalog().bridge_version().map(str::to_owned)),
            progress: open.map(|account| account.progress()).unwrap_or_default(),
        }
    };
    Overview {
        configured: true,
        problem: home
            .in_force()
            .problem
            .clone()
            .or(home.audit.check().err())
            .or_else(|| missing_mailbox(home)),
        locked: settings.lock.is_some(),
        proof: ProofMethods {
            system: platform::presence::available(),
            passphrase: settings.verifier.is_some(),
            waived: settings.demo.is_some(),
        },
        waiting: home.gate.waiting(),
        delayed: home.gate.delayed(),
        finished: home.gate.last_long_job(),
        accounts: settings.accounts.iter().map(account).collect(),
    }
}

/// Agents are refused for this, and only the owner can mend it. The mailbox is hidden, so it is not named.
fn missing_mailbox(home: &Home) -> Option<Error> {
    let (settings, policy) = (home.settings(), home.in_force());
    let mut open = settings.accounts.iter().filter_map(|config| home.open_account(&config.name));
    let account = open.find(|account| {
        settings.clients.iter().filter(|(_, client)| !client.revoked).any(|(client, _)| {
            let subject = Subject { client, account: &account.config.name, tool: "" };
            view::misses_mailbox(account, &policy.rules.scope(&subject, stamp::now()))
        })
    })?;
    let message = format!(
        "Policy hides a mailbox that {} does not have, so agents get none of its mail; correct the name, which `drawbridge policy show` gives.",
        account.config.name
    );
    Some(Error::new(Code::Denied, message))
}

/// Looks at Bridge now. An account's fault is an error only for a caller that waits for all its mail.
pub async fn sync(home: &Home, wait: bool) -> Result<Overview> {
    for config in &home.settings().accounts {
        let account = home.account(&config.name).await?;
        if wait { account.sync_fully().await? } else { account.catch_up().await }
    }
    Ok(block_in_place(|| overview(home)))
}

pub fn clients(home: &Home) -> Vec<Client> {
    let client = |(name, client): (&String, &crate::home::Client)| Client {
        id: name.clone(),
        tools: client.tools.clone(),
        http_token: client.token.is_some(),
        revoked: client.revoked,
        last_call: home.gate.last_call(name),
    };
    home.settings().clients.iter().map(client).collect()
}

/// Versions, counts and error codes. No name, address, path or message is in it.
pub fn diagnostics(overview: &Overview, home: Option<&Home>) -> Value {
    let account = |state: &AccountState| {
        Object::new()
            .with("storage", json(state.account.storage))
            .with("imap", json(state.account.imap.security))
            .with("smtp", json(state.account.smtp.as_ref().map(|smtp| smtp.security)))
            .with("bridge_version", state.bridge_version.as_deref())
            .with("paused", state.paused)
            .with("problem", json(state.problem.as_ref().map(|error| error.code)))
            .with("progress", json(state.progress))
    };
    let report = Object::new()
        .with("version", env!("CARGO_PKG_VERSION"))
        .with("system", format!("{OS} {ARCH}"))
        .with("configured", overview.configured)
        .with("problem", json(overview.problem.as_ref().map(|error| error.code)))
        .with("locked", overview.locked)
        .with("proof", json(overview.proof))
        .with("waiting", overview.waiting)
        .with("preset", json(home.and_then(|home| home.in_force().rules.outline(0).preset)))
        .with("clients", home.map(|home| home.settings().clients.len()));
    report.with_list("accounts", overview.accounts.iter().map(account).collect()).into()
}

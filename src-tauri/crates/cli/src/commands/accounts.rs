//! `accounts`.

use clap::{Args, Subcommand};
use model::owner::{AccountState, Overview, Request};
use model::{Code, Depth, Error, Result};
use serde_json::{Value, json};

use super::{ask, change};
use crate::options::{Options, one_of};
use crate::owner::Owner;
use crate::terminal::{self, inert, table, word};

#[derive(Args)]
pub struct Accounts {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the accounts and how they are doing; this is the default
    List,
    /// Choose how much of an account's mail is kept on disk
    Storage {
        /// live keeps no mail content, metadata adds headers, index adds text
        #[arg(value_parser = one_of::<Depth>())]
        depth: Depth,
        /// The account, where there are several
        #[arg(long, value_name = "NAME")]
        account: Option<String>,
    },
    /// List or change an account's own addresses
    Addresses {
        /// Addresses to add
        #[arg(long, value_name = "ADDRESS,…", value_delimiter = ',')]
        add: Vec<String>,
        /// Addresses to remove
        #[arg(long, value_name = "ADDRESS,…", value_delimiter = ',')]
        remove: Vec<String>,
        /// The account, where there are several
        #[arg(long, value_name = "NAME")]
        account: Option<String>,
    },
    /// Forget an account and erase its mirror; the mail stays on the server
    Remove {
        /// The account
        account: String,
    },
}

impl Accounts {
    pub async fn run(self, options: &Options) -> Result<()> {
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                let overview = usable(Owner::with(options, Owner::overview).await?)?;
                options.print(&overview.accounts, |_| states(&overview))?;
                problems(&overview).for_each(|problem| terminal::note(&problem.message));
                Ok(())
            }
            Action::Storage { depth, account } => {
                let done = format!("Storage is now {}.", word(&depth));
                change(options, Request::SetStorage { account, storage: depth }, &done).await
            }
            Action::Addresses { add, remove, account } => {
                let addresses: Vec<String> =
                    ask(options, Request::Addresses { account, add, remove }).await?;
                let listed: Vec<Value> =
                    addresses.iter().map(|address| json!({"id": address})).collect();
                options.print(&listed, |_| {
                    addresses.iter().map(|one| inert(one)).collect::<Vec<_>>().join("\n")
                })
            }
            Action::Remove { account } => {
                let done = format!("Removed {account}.");
                change(options, Request::RemoveAccount { account }, &done).await
            }
        }
    }
}

/// The overview, or the reason why it has no accounts to show.
pub fn usable(overview: Overview) -> Result<Overview> {
    match &overview.problem {
        Some(problem) if overview.accounts.is_empty() => Err(problem.clone()),
        _ if overview.configured => Ok(overview),
        _ => Err(Error::new(
            Code::NotConfigured,
            "Drawbridge is not set up yet; run `drawbridge init`.",
        )),
    }
}

/// What is wrong with the data folder or with any account.
pub fn problems(overview: &Overview) -> impl Iterator<Item = Error> {
    let named = |state: &AccountState| {
        state
            .problem
            .as_ref()
            .map(|problem| Error::new(problem.code, format!("{}: {problem}", state.id)))
    };
    overview.problem.clone().into_iter().chain(overview.accounts.iter().filter_map(named))
}

/// The accounts as a table.
pub fn states(overview: &Overview) -> String {
    let row = |state: &AccountState| {
        let AccountState { id, account, progress, .. } = state;
        let condition = match &state.problem {
            _ if overview.locked => "locked".to_owned(),
            _ if state.paused => "paused".to_owned(),
            Some(problem) => word(&problem.code).replace('_', " "),
            None if progress.complete => "up to date".to_owned(),
            None => "syncing".to_owned(),
        };
        let sends = if account.smtp.is_some() { "yes" } else { "no" }.to_owned();
        [
            id.clone(),
            account.username.clone(),
            word(&account.storage),
            sends,
            progress.messages.to_string(),
            condition,
        ]
    };
    table(
        ["ACCOUNT", "USERNAME", "STORAGE", "SENDS", "MESSAGES", "STATE"],
        overview.accounts.iter().map(row),
    )
}

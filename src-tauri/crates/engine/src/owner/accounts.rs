//! The owner's changes to an account.

use model::owner::Ports;
use model::{Account, Depth, Result, Secret};
use store::journal::Operation;
use store::mirror::Mirror;
use tokio::task::block_in_place;

use super::setup;
use crate::account::{Learned, Origins};
use crate::gate;
use crate::home::{Home, layout};

pub fn named(home: &Home, name: Option<&str>) -> Result<Account> {
    home.settings().account(name, |_| true).cloned()
}

/// Stores an account's settings, and starts it again with them.
pub async fn replace(home: &Home, account: Account) -> Result<()> {
    let (name, secret) = (account.name.clone(), account.secret.clone());
    let old = home.configure(|settings| {
        match settings.accounts.iter_mut().find(|known| known.name == name) {
            Some(known) => Some(std::mem::replace(known, account)),
            None => {
                settings.accounts.push(account);
                None
            }
        }
    })?;
    home.gate.stop(|operation| operation.account == name);
    home.close_accounts(|open| open == name).await;
    if let Some(old) = old.filter(|old| old.secret != secret) {
        block_in_place(|| setup::forget(&old.secret));
    }
    home.open_accounts().await;
    Ok(())
}

pub async fn reconnect(
    home: &Home,
    name: &str,
    password: Option<Secret>,
    ports: Option<Ports>,
) -> Result<()> {
    let mut account = named(home, Some(name))?;
    let ports =
        ports.unwrap_or_else(|| Ports { imap: account.imap.clone(), smtp: account.smtp.clone() });
    let tried = password
        .clone()
        .map_or_else(|| block_in_place(|| platform::secrets::read(&account.secret)), Ok)?;
    let tested = setup::test_login(&account.username, &tried, &ports, home.settings().demo).await?;
    if password.is_some() {
        account.secret = block_in_place(|| setup::keep(&tested, "password"))?;
    }
    replace(home, Account { imap: ports.imap, smtp: ports.smtp, ..account }).await
}

/// Opening the mirror is what erases all that the new depth does not keep, so this fails while locked.
pub async fn set_storage(home: &Home, name: Option<&str>, storage: Depth) -> Result<()> {
    home.check_unlocked()?;
    let account = Account { storage, ..named(home, name)? };
    let name = account.name.clone();
    replace(home, account).await?;
    home.account(&name).await.map(drop)
}

pub async fn remove(home: &Home, name: &str) -> Result<()> {
    let account = named(home, Some(name))?;
    let name = &account.name;
    home.configure(|settings| {
        settings.accounts.retain(|known| known.name != *name);
        settings.addresses.remove(name);
        settings.paused.remove(name);
    })?;
    crate::automation::forget(home, None, Some(name))?;
    block_in_place(|| {
        gate::cancel(
            home,
            |operation| operation.account == *name,
            "The owner has removed the account.",
        )
    })?;
    home.close_accounts(|open| open == name).await;
    block_in_place(|| {
        setup::forget(&account.secret);
        Learned::default().save(&home.journal, name)?;
        Origins::default().save(&home.journal, name)?;
        Mirror::erase(&layout::mirror(&home.options.home, name))
    })
}

/// Changes the account's own addresses, and returns all of them.
pub fn addresses(
    home: &Home,
    name: Option<&str>,
    add: &[String],
    remove: &[String],
) -> Result<Vec<String>> {
    let account = named(home, name)?;
    let (added, removed) = (mail::compose::addresses(add)?, mail::compose::addresses(remove)?);
    if !(added.is_empty() && removed.is_empty()) {
        let edits = added
            .iter()
            .map(|address| (address.key(), true))
            .chain(removed.iter().map(|address| (address.key(), false)));
        home.configure(|settings| {
            settings.addresses.entry(account.name.clone()).or_default().extend(edits)
        })?;
    }
    let own = home.own_addresses(&account, &Learned::load(&home.journal, &account.name)?);
    Ok(own.into_iter().map(|address| address.email).collect())
}

/// Pausing also ends what waits or runs.
pub fn set_paused(home: &Home, name: Option<&str>, paused: bool) -> Result<()> {
    let names: Vec<String> = match name {
        Some(_) => vec![named(home, name)?.name],
        None => home.settings().accounts.iter().map(|account| account.name.clone()).collect(),
    };
    if !paused {
        return home.configure(|settings| settings.paused.retain(|name| !names.contains(name)));
    }
    let saved = home.restrict(|settings| settings.paused.extend(names.iter().cloned()));
    let is_paused = |operation: &Operation| names.contains(&operation.account);
    saved.and(gate::cancel(home, is_paused, "The owner has paused the account."))
}

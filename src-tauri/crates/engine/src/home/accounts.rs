//! Opening and closing the accounts.

use std::sync::Arc;

use model::{Address, Code, Error, Result};
use platform::secrets;
use store::Salt;
use store::mirror::Mirror;
use tokio::sync::MutexGuard;
use tokio::task::block_in_place;

use super::{Home, layout, locked};
use crate::account::{Account, Learned};

impl Home {
    /// The account with exactly this name, opened if it is not yet. A damaged mirror starts anew.
    pub async fn account(&self, name: &str) -> Result<Arc<Account>> {
        let sound = || self.open_account(name).filter(|account| account.mirror.check().is_ok());
        self.check_unlocked()?;
        if let Some(account) = sound() {
            return Ok(account);
        }
        let _turnover = self.turnover.lock().await;
        self.check_unlocked()?;
        if let Some(account) = sound() {
            return Ok(account);
        }
        let damaged = self.accounts.lock().remove(name);
        if let Some(account) = damaged {
            tracing::warn!("a damaged mirror is built again");
            account.close().await;
        }
        let account = self.start_account(name)?;
        self.accounts.lock().insert(name.to_owned(), Arc::clone(&account));
        Ok(account)
    }

    /// Opens an account for one job while locked, where nothing else can reach it. The caller closes
    /// it, and holds the guard until then.
    pub async fn borrow_account(&self, name: &str) -> Result<(MutexGuard<'_, ()>, Arc<Account>)> {
        let turnover = self.turnover.lock().await;
        if self.open_account(name).is_some() {
            return Err(Error::new(Code::Conflict, "Drawbridge is being locked or unlocked."));
        }
        Ok((turnover, self.start_account(name)?))
    }

    fn start_account(&self, name: &str) -> Result<Arc<Account>> {
        if self.is_closing() {
            return Err(super::stopping());
        }
        let config = self.settings().account(Some(name), |known| known == name)?.clone();
        let account = block_in_place(|| {
            let key = layout::stored_key(&self.key, secrets::read_promptly)?;
            // Under another key the mirror would pass for damaged, and every id would change.
            if key.fingerprint() != self.key_fingerprint {
                let message =
                    "The data's key has changed since Drawbridge started; put the old one back.";
                return Err(Error::new(Code::SecretUnavailable, message));
            }
            let path = layout::mirror(&self.options.home, name);
            let mirror_key = key.derive(&format!("mirror {name}"));
            let mirror = Mirror::open(&path, mirror_key, Salt::new(&key, name), config.storage)?;
            Account::start(config, mirror, Arc::clone(&self.journal), &self.options, &self.events)
        });
        self.opening_faults.lock().remove(name);
        account.inspect_err(|error| {
            drop(self.opening_faults.lock().insert(name.to_owned(), error.clone()))
        })
    }

    /// The account, if it is open.
    pub fn open_account(&self, name: &str) -> Option<Arc<Account>> {
        self.accounts.lock().get(name).cloned()
    }

    /// Why the account could not be opened.
    pub fn opening_fault(&self, name: &str) -> Option<Error> {
        self.opening_faults.lock().get(name).cloned()
    }

    /// Opens every account, so that sync starts. One that fails is tried again when it is used.
    pub async fn open_accounts(&self) {
        for config in &self.settings().accounts {
            drop(self.account(&config.name).await);
        }
    }

    /// Opens anew the accounts whose mirrors have proved damaged, without waiting for a call.
    pub(super) async fn mend_mirrors(&self) {
        let accounts = self.accounts.lock().clone();
        let damaged = accounts.into_iter().filter(|(_, account)| account.mirror.check().is_err());
        for name in damaged.map(|(name, _)| name) {
            drop(self.account(&name).await);
        }
    }

    /// Closes the chosen accounts. The next use opens one again, as its settings are then.
    pub async fn close_accounts(&self, is_chosen: impl Fn(&str) -> bool) {
        let _turnover = self.turnover.lock().await;
        let chosen: Vec<_> =
            self.accounts.lock().extract_if(.., |name, _| is_chosen(name)).collect();
        for (_, account) in chosen {
            account.close().await;
        }
    }

    /// An account's own addresses, its login first.
    pub fn own_addresses(&self, config: &model::Account, learned: &Learned) -> Vec<Address> {
        let settings = self.settings();
        let edits = settings.addresses.get(&config.name);
        let added =
            edits.into_iter().flatten().filter(|(_, is_own)| **is_own).map(|(email, _)| email);
        let emails = [&config.username].into_iter().chain(added).chain(learned.own.keys());
        let mut own: Vec<Address> = Vec::new();
        for email in emails.map(|email| email.to_lowercase()).filter(|email| email.contains('@')) {
            let is_struck = edits.and_then(|edits| edits.get(&email)) == Some(&false);
            if !is_struck && own.iter().all(|known| known.email != email) {
                own.push(Address {
                    name: learned.own.get(&email).cloned().unwrap_or_default(),
                    email,
                });
            }
        }
        own
    }

    pub fn check_unlocked(&self) -> Result<()> {
        self.settings().lock.map_or(Ok(()), |_| Err(locked()))
    }

    pub fn check_not_paused(&self, account: &str) -> Result<()> {
        if self.settings().paused.contains(account) {
            let message = "The owner has paused this account; try again once they resume it.";
            return Err(Error::new(Code::Paused, message));
        }
        Ok(())
    }
}

//! What the owner has set up, apart from policy. It is one record of the journal.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use model::owner::{Evidence, Grant};
use model::{Account, Code, Error, Fingerprint, Result, ToolSet};
use serde::{Deserialize, Serialize};
use store::journal::Journal;

use super::Home;
use crate::Event;

const RECORD: &str = "settings";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub accounts: Vec<Account>,
    /// For each account, the addresses that the owner added (true) or struck out (false).
    pub addresses: BTreeMap<String, BTreeMap<String, bool>>,
    pub paused: BTreeSet<String>,
    pub clients: BTreeMap<String, Client>,
    /// What recognises the passphrase.
    pub verifier: Option<String>,
    /// In the demo's folder, the only certificate that is accepted.
    pub demo: Option<Fingerprint>,
    /// The text of the policy that the owner last confirmed.
    pub policy: String,
    pub grants: Vec<Grant>,
    pub lock: Option<Lock>,
    /// The hash of each program that the owner trusts, by its path.
    pub programs: BTreeMap<String, String>,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub tools: Vec<ToolSet>,
    /// The hash of its bearer token.
    pub token: Option<String>,
    pub revoked: bool,
}

impl Default for Client {
    fn default() -> Self {
        Self { tools: vec![ToolSet::Mail], token: None, revoked: false }
    }
}

impl Client {
    /// A name is shown to the owner and written into policy, so it is kept plain.
    pub fn check_name(name: &str) -> Result<()> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_. ".contains(letter);
        if (1..=64).contains(&name.len()) && name.chars().all(is_plain) && name.trim() == name {
            return Ok(());
        }
        Err(Error::invalid(
            "A client's name has up to 64 letters, digits, dots and dashes; choose such a one.",
        ))
    }
}

/// Why it is locked, the weaker first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    /// Unlocking the screen lifts it.
    Screen,
    /// Only proof lifts it.
    Firm,
}

impl Settings {
    pub fn load(journal: &Journal) -> Result<Option<Self>> {
        journal.setting(RECORD)
    }

    pub fn save(&self, journal: &Journal) -> Result<()> {
        journal.write(|writer| writer.set(RECORD, self))
    }

    /// The account that `name` means among those that are `allowed`: by name or login, or the only one.
    pub fn account(&self, name: Option<&str>, allowed: impl Fn(&str) -> bool) -> Result<&Account> {
        let accounts: Vec<_> =
            self.accounts.iter().filter(|account| allowed(&account.name)).collect();
        let choice =
            || accounts.iter().map(|account| &*account.name).collect::<Vec<_>>().join(", ");
        match (name.map(str::trim), &accounts[..]) {
            (_, []) => Err(Error::new(
                Code::NotFound,
                "No account is available; ask the owner to add or allow one.",
            )),
            (None, [only]) => Ok(only),
            (None, _) => Err(Error::invalid(format!(
                "There are several accounts; set account to one of: {}.",
                choice()
            ))),
            (Some(name), _) => {
                let named = accounts.iter().find(|account| account.name.eq_ignore_ascii_case(name));
                let login =
                    || accounts.iter().find(|account| account.username.eq_ignore_ascii_case(name));
                named.or_else(login).copied().ok_or_else(|| {
                    Error::new(
                        Code::NotFound,
                        format!("There is no such account; use one of: {}.", choice()),
                    )
                })
            }
        }
    }
}

impl Home {
    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&self.settings.lock())
    }

    /// Changes the settings on disk, and then in memory.
    pub fn configure<T>(&self, change: impl FnOnce(&mut Settings) -> T) -> Result<T> {
        let mut current = self.settings.lock();
        let mut settings = Settings::clone(&current);
        let value = change(&mut settings);
        settings.save(&self.journal)?;
        *current = Arc::new(settings);
        self.announce(Event::Tools);
        self.announce(Event::Overview);
        Ok(value)
    }

    /// Changes the settings so that agents may do less. That holds at once, even if this fails to save it.
    pub fn restrict(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        {
            let mut current = self.settings.lock();
            let mut settings = Settings::clone(&current);
            change(&mut settings);
            *current = Arc::new(settings);
            self.is_unsaved.store(true, Ordering::Relaxed);
        }
        self.announce(Event::Tools);
        self.announce(Event::Overview);
        self.save_restrictions().map_err(unsaved)
    }

    pub(super) fn save_restrictions(&self) -> Result<()> {
        let current = self.settings.lock();
        if self.is_unsaved.load(Ordering::Relaxed) {
            current.save(&self.journal)?;
            self.is_unsaved.store(false, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// The failure to save a restriction that is in force all the same.
pub fn unsaved(error: Error) -> Error {
    Error::new(
        error.code,
        format!("That holds while Drawbridge runs, but is not saved yet. {error}"),
    )
}

//! What Sent tells about the owner, since Bridge does not list an account's addresses.

use std::collections::{BTreeMap, BTreeSet};

use model::{Head, Result};
use serde::{Deserialize, Serialize};
use store::journal::Journal;

use super::Account;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Learned {
    /// The addresses that mail was sent from, each with its display name.
    pub own: BTreeMap<String, String>,
    /// The domains that the owner has written to, which a look-alike would imitate.
    pub domains: BTreeSet<String>,
    #[serde(skip)]
    is_unsaved: bool,
}

impl Learned {
    pub fn load(journal: &Journal, account: &str) -> Result<Self> {
        Ok(journal.setting(&format!("learned {account}"))?.unwrap_or_default())
    }

    pub fn save(&self, journal: &Journal, account: &str) -> Result<()> {
        journal.write(|writer| writer.set(&format!("learned {account}"), self))
    }
}

impl Account {
    pub(super) fn learn_from_sent(&self, head: &Head) {
        let mut learned = self.learned.lock();
        let name = learned.own.get(&head.from.key());
        if head.from.email.contains('@')
            && name.is_none_or(|name| name.is_empty() && !head.from.name.is_empty())
        {
            learned.own.insert(head.from.key(), head.from.name.clone());
            learned.is_unsaved = true;
        }
        for recipient in head.to.iter().chain(&head.cc) {
            let is_owners = || {
                let ours = self.journal.sent_to(self.mirror.salt().hash(recipient.key()));
                ours.is_ok_and(|ours| ours.is_empty())
            };
            if !learned.domains.contains(&recipient.domain()) && is_owners() {
                learned.domains.insert(recipient.domain());
                learned.is_unsaved = true;
            }
        }
    }

    pub(super) fn save_learned(&self) -> Result<()> {
        let unsaved = {
            let mut learned = self.learned.lock();
            std::mem::take(&mut learned.is_unsaved).then(|| learned.clone())
        };
        unsaved.map_or(Ok(()), |learned| learned.save(&self.journal, &self.config.name))
    }
}

//! Where the mail in Trash and Spam came from.
//!
//! That is what keeps hidden mail hidden there, and Bridge cannot tell it to a mirror that is built again.
//! So the journal has a copy.

use std::collections::BTreeMap;

use model::{MessageId, Result, Role};
use serde::{Deserialize, Serialize};
use store::journal::Journal;
use tokio::task::block_in_place;

use super::Account;
use crate::stamp;

/// For each discarded message, the full name of its last other location.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Origins(BTreeMap<MessageId, String>);

impl Origins {
    pub fn load(journal: &Journal, account: &str) -> Result<Self> {
        Ok(journal.setting(&format!("origins {account}"))?.unwrap_or_default())
    }

    pub fn save(&self, journal: &Journal, account: &str) -> Result<()> {
        journal.write(|writer| writer.set(&format!("origins {account}"), self))
    }
}

impl Account {
    /// Ends a look at all mailboxes. No restricted caller sees a new message before this has given it its origin.
    pub(super) fn end_round(&self) -> Result<()> {
        let mut saved = self.origins.lock();
        self.edit(|edit| {
            saved.0.iter().for_each(|(id, name)| edit.recall_origin(*id, name));
            edit.end_round(stamp::now())
        })?;
        let current = self.current_origins();
        if current != *saved && !self.mirror.catalog().is_resyncing() {
            block_in_place(|| current.save(&self.journal, &self.config.name))?;
            *saved = current;
        }
        Ok(())
    }

    fn current_origins(&self) -> Origins {
        let catalog = self.mirror.catalog();
        let entries = catalog.entries().map(|(_, entry)| entry);
        let discarded = entries.filter(|entry| catalog.role(entry).is_none_or(Role::is_discarded));
        let named = discarded
            .filter_map(|entry| Some((entry.id(), catalog.mailbox(entry.origin?).name.clone())));
        Origins(named.collect())
    }
}

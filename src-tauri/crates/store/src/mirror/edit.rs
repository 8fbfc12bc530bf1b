//! One change to a mirror. The database commits first, and the catalog follows.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;

use model::{MessageId, Result, Role};
use rusqlite::{Params, Transaction};

use super::catalog::State;
use super::entry::Lag;
use super::{Catalog, DigestMark, Entry, Mailbox, MailboxId, Mirror, Place, Slot};
use crate::database::{Fault, Stored};

/// Bridge's poll takes up to 40 s. After this long, what it shows is the truth.
pub(super) const LONGEST_LAG: i64 = 180;

/// A change under way.
pub struct Edit<'a> {
    pub(super) mirror: &'a Mirror,
    /// As it was when the edit began.
    pub(super) catalog: &'a Catalog,
    pub(super) state: State,
    pub(super) entries: BTreeMap<Slot, Entry>,
    pub(super) thread_keys: HashMap<Slot, Vec<u64>>,
    pub(super) transaction: &'a Transaction<'a>,
}

impl Mirror {
    /// Makes a change. Nothing is written if nothing changed.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Edit<'_>) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        let transaction = writer.transaction().map_err(Fault::from)?;
        let catalog = self.catalog();
        let mut edit = Edit {
            mirror: self,
            catalog: &catalog,
            state: catalog.state.clone(),
            entries: BTreeMap::new(),
            thread_keys: HashMap::new(),
            transaction: &transaction,
        };
        let value = change(&mut edit)?;
        edit.write()?;
        let Edit { state, entries, thread_keys, .. } = edit;
        let is_unchanged = entries.is_empty() && state == catalog.state;
        drop(catalog);
        transaction.commit().map_err(Fault::from)?;
        // Most looks find nothing, and need not wait for the searches that are under way.
        if is_unchanged {
            return Ok(value);
        }

        let mut catalog = self.catalog.write();
        if let Some(changed) = thread_keys.keys().min().filter(|slot| **slot < catalog.next_slot())
        {
            self.frequent.lock().forget_from(*changed, catalog.next_slot());
        }
        let has_read_files = |(slot, entry): (&Slot, &Entry)| {
            catalog.entry(*slot).files_pending && !entry.files_pending
        };
        if !thread_keys.is_empty() || entries.iter().any(has_read_files) {
            catalog.edition += 1;
        }
        catalog.state = state;
        for (slot, entry) in entries {
            catalog.put(slot, entry, thread_keys.get(&slot).map(Vec::as_slice));
        }
        Ok(value)
    }
}

impl Edit<'_> {
    /// Sets a message's flags.
    pub fn set_flags(&mut self, slot: Slot, seen: Option<bool>, starred: Option<bool>) {
        let entry = self.entry_mut(slot);
        entry.seen = seen.unwrap_or(entry.seen);
        entry.starred = starred.unwrap_or(entry.starred);
    }

    /// Records that a mailbox shows a message.
    pub fn place(&mut self, slot: Slot, mailbox: MailboxId, uid: Option<u32>) {
        let is_home = |role: Role| role.is_location() && !role.is_discarded();
        let is_origin = is_home(self.mailbox_mut(mailbox).role);
        let entry = self.entry_mut(slot);
        entry.places.retain(|place| place.mailbox != mailbox);
        entry.places.push(Place { mailbox, uid: uid.and_then(NonZeroU32::new) });
        entry.origin = is_origin.then_some(mailbox).or(entry.origin);
    }

    /// Gives a message the origin that an earlier mirror knew, unless it has one.
    pub fn recall_origin(&mut self, id: MessageId, mailbox: &str) {
        if let Some(slot) =
            self.catalog.slot_of(id).filter(|slot| self.entry(*slot).origin.is_none())
            && let Some(origin) = self.catalog.mailbox_named(mailbox)
        {
            self.entry_mut(slot).origin = Some(origin);
        }
    }

    /// Records that a mailbox no longer shows a message.
    pub fn unplace(&mut self, slot: Slot, mailbox: MailboxId) {
        self.entry_mut(slot).places.retain(|place| place.mailbox != mailbox);
    }

    /// Hides a message that we deleted for good, while All Mail still shows it.
    pub fn destroyed(&mut self, slot: Slot, now: i64) {
        self.entry_mut(slot).lag = Lag::Destroyed((now + LONGEST_LAG) as u32);
    }

    /// Renames a mailbox and those under it. They keep their UIDs.
    pub fn rename(&mut self, from: &str, to: &str) {
        for mailbox in self.state.mailboxes.iter_mut().filter(|mailbox| mailbox.listed) {
            if let Some(rest) = mailbox
                .name
                .strip_prefix(from)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            {
                mailbox.name = format!("{to}{rest}");
            }
        }
    }

    /// Records where a client's digest ended.
    pub fn mark_digest(&mut self, client: &str, mark: DigestMark) {
        self.state.digests.insert(client.to_owned(), mark);
    }

    pub(super) fn entry(&self, slot: Slot) -> &Entry {
        self.entries.get(&slot).unwrap_or_else(|| self.catalog.entry(slot))
    }

    pub(super) fn entry_mut(&mut self, slot: Slot) -> &mut Entry {
        self.entries.entry(slot).or_insert_with(|| self.catalog.entry(slot).clone())
    }

    pub(super) fn mailbox_mut(&mut self, id: MailboxId) -> &mut Mailbox {
        &mut self.state.mailboxes[usize::from(id)]
    }

    /// Somebody else moved a message, so it may also be in a mailbox that this round has already passed.
    pub(super) fn unsettle(&mut self, slot: Slot) {
        self.state.awaited_round = self.state.round + 1;
        self.entry_mut(slot).settles_in = self.state.awaited_round;
    }

    pub(super) fn run(&self, sql: &str, parameters: impl Params) -> Stored<usize> {
        Ok(self.transaction.prepare_cached(sql)?.execute(parameters)?)
    }

    fn write(&self) -> Stored<()> {
        for (slot, entry) in &self.entries {
            let bytes = postcard::to_stdvec(entry)?;
            match self.thread_keys.get(slot) {
                _ if entry.is_vacant() => {
                    self.run("DELETE FROM messages WHERE slot = ?", [slot])?
                }
                Some(keys) => self.run(
                    "REPLACE INTO messages VALUES (?, ?, ?)",
                    (slot, bytes, postcard::to_stdvec(keys)?),
                )?,
                None => self.run("UPDATE messages SET entry = ? WHERE slot = ?", (bytes, slot))?,
            };
        }
        if self.state != self.catalog.state {
            self.run("REPLACE INTO state VALUES (1, ?)", [postcard::to_stdvec(&self.state)?])?;
        }
        Ok(())
    }
}

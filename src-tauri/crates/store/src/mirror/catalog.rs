//! Every message and mailbox of an account, in memory.

use std::collections::{BTreeMap, HashMap};

use model::{MessageId, Role};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::threads::Threads;
use crate::database::Stored;

/// A message's place in the catalog. Later arrivals have higher slots, and none is used twice.
pub type Slot = u32;

/// A mailbox's place in the catalog. It stays through a rename.
pub type MailboxId = u16;

/// One mailbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mailbox {
    /// Its full name.
    pub name: String,
    /// What it means.
    pub role: Role,
    /// The UIDVALIDITY that our UIDs belong to; 0 before it has been looked at.
    pub uid_validity: u32,
    /// Whether the server still lists it.
    pub listed: bool,
}

/// Where a client's last digest ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DigestMark {
    /// The first slot that it did not cover.
    pub slot: Slot,
    /// When it was made, in Unix seconds.
    pub time: i64,
}

/// All that is stored apart from the messages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub mailboxes: Vec<Mailbox>,
    pub bridge_version: Option<String>,
    pub slots: Slot,
    /// The round of sync under way, the last one that finished, and the highest that an entry waits for.
    pub round: u32,
    pub settled_round: u32,
    pub awaited_round: u32,
    pub has_been_complete: bool,
    /// While Bridge resyncs: when it began, and when a message last came back.
    pub resync: Option<(i64, i64)>,
    pub has_deleted_words: bool,
    pub digests: BTreeMap<String, DigestMark>,
}

/// The part of a mirror that every query scans.
#[derive(Default)]
pub struct Catalog {
    pub(super) state: State,
    entries: Vec<Entry>,
    by_id: HashMap<MessageId, Slot>,
    /// Only the entries whose id does not follow from their key, which is rare.
    by_key: HashMap<u64, Slot>,
    pub(super) threads: Threads,
    /// Grows with each edit that stores words, so that a lookup can tell whether it was overtaken.
    pub(super) edition: u64,
}

impl Catalog {
    pub(super) fn load(connection: &Connection) -> Stored<Self> {
        let stored = connection
            .query_row("SELECT value FROM state", [], |row| row.get::<_, Vec<u8>>(0))
            .optional()?;
        let state: State =
            stored.map(|bytes| postcard::from_bytes(&bytes)).transpose()?.unwrap_or_default();
        let mut catalog =
            Self { entries: vec![Entry::VACANT; state.slots as usize], state, ..Self::default() };
        let mut statement = connection.prepare("SELECT slot, entry, thread_keys FROM messages")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let entry = postcard::from_bytes(&row.get::<_, Vec<u8>>(1)?)?;
            let thread_keys: Vec<u64> = postcard::from_bytes(&row.get::<_, Vec<u8>>(2)?)?;
            catalog.put(row.get(0)?, entry, Some(&thread_keys));
        }
        Ok(catalog)
    }

    pub(super) fn put(&mut self, slot: Slot, mut entry: Entry, thread_keys: Option<&[u64]>) {
        if self.entries.len() <= slot as usize {
            self.entries.resize(slot as usize + 1, Entry::VACANT);
        }
        let old = &self.entries[slot as usize];
        entry.thread = thread_keys.map_or(old.thread, |keys| self.threads.join(keys));
        if self.by_id.get(&old.id()) == Some(&slot) {
            self.by_id.remove(&old.id());
        }
        self.by_key.remove(&old.key);
        if !entry.is_vacant() {
            self.by_id.insert(entry.id(), slot);
            if entry.id() != MessageId::from_bits(entry.key) {
                self.by_key.insert(entry.key, slot);
            }
        }
        self.entries[slot as usize] = entry;
    }

    pub(super) fn slot_of_key(&self, key: u64) -> Option<Slot> {
        let plain =
            self.slot_of(MessageId::from_bits(key)).filter(|slot| self.entry(*slot).key == key);
        plain.or_else(|| self.by_key.get(&key).copied())
    }

    /// The slot of the message with this id.
    pub fn slot_of(&self, id: MessageId) -> Option<Slot> {
        self.by_id.get(&id).copied()
    }

    /// The message in a slot. Once it has gone, that is one which does not exist.
    pub fn entry(&self, slot: Slot) -> &Entry {
        static VACANT: Entry = Entry::VACANT;
        self.entries.get(slot as usize).unwrap_or(&VACANT)
    }

    /// Every message that has a slot, whoever may see it.
    pub fn entries(&self) -> impl Iterator<Item = (Slot, &Entry)> {
        (0..).zip(&self.entries).filter(|(_, entry)| !entry.is_vacant())
    }

    /// The slot that the next message gets.
    pub fn next_slot(&self) -> Slot {
        self.state.slots
    }

    /// One mailbox.
    pub fn mailbox(&self, id: MailboxId) -> &Mailbox {
        &self.state.mailboxes[usize::from(id)]
    }

    /// The mailboxes that the server lists, whoever may see them.
    pub fn mailboxes(&self) -> impl Iterator<Item = (MailboxId, &Mailbox)> {
        (0..).zip(&self.state.mailboxes).filter(|(_, mailbox)| mailbox.listed)
    }

    /// The listed mailbox with exactly this name.
    pub fn mailbox_named(&self, name: &str) -> Option<MailboxId> {
        self.mailboxes().find(|(_, mailbox)| mailbox.name == name).map(|(id, _)| id)
    }

    /// The first listed mailbox with this role.
    pub fn mailbox_for(&self, role: Role) -> Option<MailboxId> {
        self.mailboxes().find(|(_, mailbox)| mailbox.role == role).map(|(id, _)| id)
    }

    /// Whether a mailbox shows a message. The views follow at once, where Bridge's own are late.
    pub fn holds(&self, mailbox: MailboxId, entry: &Entry) -> bool {
        match self.mailbox(mailbox).role {
            Role::All => true,
            Role::Starred => entry.starred,
            _ => entry.is_placed_in(mailbox),
        }
    }

    /// The locations that show a message. Bridge has several only while another client's copy settles.
    pub fn locations<'a>(
        &'a self,
        entry: &'a Entry,
    ) -> impl DoubleEndedIterator<Item = MailboxId> + 'a {
        entry
            .places
            .iter()
            .map(|place| place.mailbox)
            .filter(|id| self.mailbox(*id).role.is_location())
    }

    /// Where a message is, or is going.
    pub fn location(&self, entry: &Entry) -> Option<MailboxId> {
        self.locations(entry).next_back()
    }

    /// The role of a message's location.
    pub fn role(&self, entry: &Entry) -> Option<Role> {
        self.location(entry).map(|id| self.mailbox(id).role)
    }

    /// A message's labels.
    pub fn labels<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = MailboxId> + 'a {
        entry
            .places
            .iter()
            .map(|place| place.mailbox)
            .filter(|id| self.mailbox(*id).role == Role::Label)
    }

    /// The mailbox and UID through which a message is fetched and flagged: its location if it has one.
    pub fn handle(&self, entry: &Entry) -> Option<(MailboxId, u32)> {
        let others = entry.places.iter().map(|place| place.mailbox);
        self.locations(entry).rev().chain(others).find_map(|id| Some((id, entry.uid_in(id)?)))
    }

    /// The number that a message shares with the rest of its thread.
    pub fn thread(&self, entry: &Entry) -> u32 {
        self.threads.root(entry.thread)
    }

    /// The thread in which a message has or names the Message-ID with this hash.
    pub fn thread_of_key(&self, message_key: u64) -> Option<u32> {
        self.threads.find(message_key)
    }

    /// Bridge's version; none for another server.
    pub fn bridge_version(&self) -> Option<&str> {
        self.state.bridge_version.as_deref()
    }

    /// Whether sync has ever reached the end.
    pub fn has_been_complete(&self) -> bool {
        self.state.has_been_complete
    }

    /// Whether Bridge has renumbered the mail and not yet shown all of it again.
    pub fn is_resyncing(&self) -> bool {
        self.state.resync.is_some()
    }

    /// Whether another round of sync is needed before every message's places are known.
    pub fn is_unsettled(&self) -> bool {
        self.state.awaited_round > self.state.settled_round
    }

    /// Where a client's last digest ended.
    pub fn digest_mark(&self, client: &str) -> Option<DigestMark> {
        self.state.digests.get(client).copied()
    }
}

//! The third layer: one connection's picture of its selected mailbox.

use std::collections::HashSet;

use crate::{
    state::{BoxId, Entry, Flags, Key, Update},
    wire::Wire,
};

/// The selected mailbox, as of the end of the last command.
pub struct Snapshot {
    pub mailbox: BoxId,
    pub read_only: bool,
    /// Sorted by UID.
    pub entries: Vec<Entry>,
    held_back: Vec<Update>,
}

/// Whether a command may tell of removed messages.
#[derive(Clone, Copy, PartialEq)]
pub enum Removals {
    Report,
    HoldBack,
}

impl Snapshot {
    /// A fresh snapshot.
    pub fn new(mailbox: BoxId, read_only: bool, entries: Vec<Entry>) -> Self {
        Self { mailbox, read_only, entries, held_back: Vec::new() }
    }

    /// The keys of the messages at these positions.
    pub fn keys(&self, positions: &[usize]) -> Vec<Key> {
        positions.iter().map(|&position| self.entries[position].message.key).collect()
    }

    /// Where the message with this UID is.
    pub fn position(&self, uid: u32) -> Option<usize> {
        self.entries.binary_search_by_key(&uid, |entry| entry.uid).ok()
    }

    /// Whether it still shows messages that have left the mailbox.
    pub fn is_stale(&self) -> bool {
        !self.held_back.is_empty()
    }

    /// Applies changes, and tells the client of them.
    pub fn catch_up(&mut self, updates: Vec<Update>, removals: Removals, wire: &mut Wire) {
        let mut updates: Vec<_> = self.held_back.drain(..).chain(updates).collect();
        if removals == Removals::HoldBack {
            updates = self.hold_back(updates);
        }
        // Removed entries stay in place to the end, so that many removals cost one pass.
        let mut gone = Vec::new();
        let mut updates = updates.into_iter().peekable();
        while let Some(update) = updates.next() {
            match update {
                Update::Added(entry) => {
                    let position = self.entries.partition_point(|other| other.uid < entry.uid);
                    self.entries.insert(position, entry);
                    if !matches!(updates.peek(), Some(Update::Added(_))) {
                        self.announce_size(&gone, wire);
                    }
                }
                Update::Removed { uid, .. } => {
                    let Some(position) = self.position(uid) else { continue };
                    let rank = gone.partition_point(|&other| other < uid);
                    wire.send(format!("* {} EXPUNGE", position + 1 - rank));
                    gone.insert(rank, uid);
                }
                Update::Flags { uid, flags } => {
                    let Some(position) = self.position(uid) else { continue };
                    let entry = &mut self.entries[position];
                    let flags = flags.with(Flags::RECENT, entry.flags.has(Flags::RECENT));
                    if flags != entry.flags {
                        wire.send(format!(
                            "* {} FETCH ({flags})",
                            position + 1 - gone.partition_point(|&other| other < uid)
                        ));
                        entry.flags = flags;
                    }
                }
            }
        }
        if !gone.is_empty() {
            self.entries.retain(|entry| gone.binary_search(&entry.uid).is_err());
        }
    }

    /// Keeps back each removal, and all that follows from the same message coming back under a new UID.
    fn hold_back(&mut self, updates: Vec<Update>) -> Vec<Update> {
        let (mut keys, mut uids) = (HashSet::new(), HashSet::new());
        let (held_back, due) = updates.into_iter().partition(|update| match update {
            Update::Removed { key, .. } => {
                keys.insert(*key);
                true
            }
            Update::Added(entry) => keys.contains(&entry.message.key) && uids.insert(entry.uid),
            Update::Flags { uid, .. } => uids.contains(uid),
        });
        self.held_back = held_back;
        due
    }

    fn announce_size(&self, gone: &[u32], wire: &mut Wire) {
        wire.send(format!("* {} EXISTS", self.entries.len() - gone.len()));
        let is_recent = |entry: &&Entry| {
            entry.flags.has(Flags::RECENT) && gone.binary_search(&entry.uid).is_err()
        };
        let recent = self.entries.iter().filter(is_recent).count();
        if recent > 0 {
            wire.send(format!("* {recent} RECENT"));
        }
    }
}

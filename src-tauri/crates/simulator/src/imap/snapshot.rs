//! The third layer: one connection's picture of its selected mailbox.

use std::{
    collections::{HashMap, HashSet},
    iter::successors,
};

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
    /// How many of the entries are `\Recent`.
    pub recent: usize,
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
        let recent = entries.iter().filter(|entry| entry.flags.has(Flags::RECENT)).count();
        Self { mailbox, read_only, entries, recent, held_back: Vec::new() }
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
        let mut gone = Gone::default();
        let mut updates = updates.into_iter().peekable();
        while let Some(update) = updates.next() {
            match update {
                Update::Added(entry) => {
                    self.recent += usize::from(entry.flags.has(Flags::RECENT));
                    let position = self.entries.partition_point(|other| other.uid < entry.uid);
                    self.entries.insert(position, entry);
                    if !matches!(updates.peek(), Some(Update::Added(_))) {
                        wire.send(format!("* {} EXISTS", self.entries.len() - gone.uids.len()));
                        if self.recent > 0 {
                            wire.send(format!("* {} RECENT", self.recent));
                        }
                    }
                }
                Update::Removed { uid, .. } => {
                    let Some(position) = self.position(uid) else { continue };
                    self.recent -= usize::from(self.entries[position].flags.has(Flags::RECENT));
                    wire.send(format!("* {} EXPUNGE", position + 1 - gone.below(uid)));
                    gone.insert(uid);
                }
                Update::Flags { uid, flags } => {
                    let Some(position) = self.position(uid) else { continue };
                    let entry = &mut self.entries[position];
                    let flags = flags.with(Flags::RECENT, entry.flags.has(Flags::RECENT));
                    if flags != entry.flags {
                        wire.send(format!("* {} FETCH ({flags})", position + 1 - gone.below(uid)));
                        entry.flags = flags;
                    }
                }
            }
        }
        if !gone.uids.is_empty() {
            self.entries.retain(|entry| !gone.uids.contains(&entry.uid));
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
}

/// Removed UIDs, which can be counted quickly in whatever order they come.
#[derive(Default)]
struct Gone {
    uids: HashSet<u32>,
    /// A Fenwick tree over the UIDs, with only the nodes that are not zero.
    counts: HashMap<u32, usize>,
}

impl Gone {
    fn insert(&mut self, uid: u32) {
        self.uids.insert(uid);
        for node in successors(Some(uid), |node| node.checked_add(1 << node.trailing_zeros())) {
            *self.counts.entry(node).or_default() += 1;
        }
    }

    fn below(&self, uid: u32) -> usize {
        let nodes = successors(Some(uid - 1), |&node| (node > 0).then(|| node & (node - 1)));
        nodes.filter_map(|node| self.counts.get(&node)).sum()
    }
}

//! The UIDs that sync has yet to fetch, and the order in which it takes them.

use std::collections::{BTreeMap, BTreeSet};

use store::mirror::{Catalog, MailboxId};

/// The first batch makes the mirror usable; later ones grow, since opening a mailbox is costly.
const BATCHES: std::ops::RangeInclusive<usize> = 100..=1000;

#[derive(Default)]
pub struct Backlog {
    mailboxes: BTreeMap<MailboxId, Pile>,
    taken: usize,
}

/// Bridge numbers a first sync from the newest down, and later mail upwards. So the newest mail is at
/// one end or the other, and each end remembers how old its last batch was.
#[derive(Default)]
struct Pile {
    uid_validity: u32,
    uids: Vec<u32>,
    reached: [Option<i64>; 2],
    /// Those that Bridge refuses to hand over.
    unreadable: BTreeSet<u32>,
}

/// Some UIDs from one end of a mailbox.
pub struct Batch {
    pub mailbox: MailboxId,
    pub uids: Vec<u32>,
    end: usize,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.mailboxes.values().map(|pile| pile.uids.len()).sum()
    }

    /// Replaces what is to be fetched from a mailbox.
    pub fn set(&mut self, mailbox: MailboxId, uids: Vec<u32>) {
        let pile = self.mailboxes.entry(mailbox).or_default();
        if uids.is_empty() {
            pile.reached = [None; 2];
        }
        pile.uids = uids;
    }

    /// Forgets the mailboxes that have gone.
    pub fn keep(&mut self, watched: &[MailboxId]) {
        self.mailboxes.retain(|mailbox, _| watched.contains(mailbox));
    }

    /// What is likeliest to be the newest mail. Labels and All Mail only repeat it, so they come last.
    pub fn next(&self, catalog: &Catalog) -> Option<Batch> {
        let piles = self.mailboxes.iter().filter(|(_, pile)| !pile.uids.is_empty());
        let ends = piles.flat_map(|(mailbox, pile)| [1, 0].map(|end| (*mailbox, pile, end)));
        let (mailbox, pile, end) = ends.max_by_key(|(mailbox, pile, end)| {
            let role = catalog.mailbox(*mailbox).role;
            let newest =
                if role.is_location() { pile.reached[*end].unwrap_or(i64::MAX) } else { i64::MIN };
            (newest, std::cmp::Reverse(role))
        })?;
        let wanted = if pile.reached[end].is_some() { self.taken / 2 } else { 0 };
        let size = wanted.clamp(*BATCHES.start(), *BATCHES.end()).min(pile.uids.len());
        let start = end * (pile.uids.len() - size);
        Some(Batch { mailbox, uids: pile.uids[start..start + size].to_vec(), end })
    }

    /// Strikes off a batch, whose middle message arrived at the time `reached`.
    pub fn finish(&mut self, batch: &Batch, reached: i64) {
        let pile = self.mailboxes.entry(batch.mailbox).or_default();
        pile.uids.retain(|uid| batch.uids.binary_search(uid).is_err());
        pile.reached[batch.end] = Some(reached);
        self.taken += batch.uids.len();
    }

    /// Those of a mailbox's unknown UIDs that are worth asking for.
    pub fn readable(
        &mut self,
        mailbox: MailboxId,
        uid_validity: u32,
        mut unknown: Vec<u32>,
    ) -> Vec<u32> {
        let pile = self.mailboxes.entry(mailbox).or_default();
        let is_same_numbering =
            std::mem::replace(&mut pile.uid_validity, uid_validity) == uid_validity;
        pile.unreadable.retain(|uid| is_same_numbering && unknown.binary_search(uid).is_ok());
        unknown.retain(|uid| !pile.unreadable.contains(uid));
        unknown
    }

    pub fn give_up_on(&mut self, mailbox: MailboxId, uid: u32) {
        self.mailboxes.entry(mailbox).or_default().unreadable.insert(uid);
    }

    /// Has the next look ask again for what was refused.
    pub fn retry(&mut self) {
        self.mailboxes.values_mut().for_each(|pile| pile.unreadable.clear());
    }

    pub fn has_unreadable(&self) -> bool {
        self.mailboxes.values().any(|pile| !pile.unreadable.is_empty())
    }

    pub fn unreadable_in(&self, mailbox: MailboxId) -> Vec<u32> {
        self.mailboxes
            .get(&mailbox)
            .map_or_else(Vec::new, |pile| pile.unreadable.iter().copied().collect())
    }
}

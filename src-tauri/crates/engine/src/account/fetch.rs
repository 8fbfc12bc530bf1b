//! Fetching known messages, on connections that neither sync nor a write holds up.

use std::collections::BTreeMap;

use bridge::{Fetched, Imap, Part};
use model::{Code, Depth, Result};
use store::mirror::{Mailbox, MailboxId, Slot};
use tokio::task::block_in_place;

use super::Account;
use super::line::renumbered;

/// Whole messages are held in memory from their fetch until they have been dealt with.
const MOST_HELD_BYTES: u64 = 4 << 20;

impl Account {
    /// How many of the first messages fit in memory together; at least one. One that has gone takes no room.
    pub fn fitting(&self, slots: impl Iterator<Item = Option<Slot>>) -> usize {
        let (catalog, mut bytes) = (self.mirror.catalog(), 0);
        let fits = |slot: &Option<Slot>| {
            bytes += slot.map_or(0, |slot| u64::from(catalog.entry(slot).size));
            bytes <= MOST_HELD_BYTES
        };
        slots.take_while(fits).count().max(1)
    }

    /// Hands `each` those of the messages that can still be had, in any order.
    pub async fn fetch(
        &self,
        slots: &[Slot],
        part: Part,
        mut each: impl FnMut(Slot, Fetched) + Send,
    ) -> Result<()> {
        let mut missing = self.fetch_once(slots, part, &mut each).await?;
        // They have moved since the last look, or Bridge has renumbered them.
        if !missing.is_empty() {
            self.catch_up().await;
            missing = self.fetch_once(&missing, part, &mut each).await?;
        }
        let catalog = self.mirror.catalog();
        if catalog.is_resyncing() && missing.iter().any(|slot| catalog.entry(*slot).exists()) {
            return Err(renumbered());
        }
        Ok(())
    }

    /// The bytes of one message, if it can still be had.
    pub async fn fetch_raw(&self, slot: Slot) -> Result<Option<Vec<u8>>> {
        let mut raw = None;
        self.fetch(&[slot], Part::Whole, |_, message| raw = Some(message.bytes)).await?;
        Ok(raw)
    }

    /// Looks for each message only where the mirror has it, and returns those that were not there.
    pub(super) async fn fetch_once(
        &self,
        slots: &[Slot],
        part: Part,
        each: &mut (impl FnMut(Slot, Fetched) + Send),
    ) -> Result<Vec<Slot>> {
        let mut missing = Vec::new();
        let mut mailboxes: BTreeMap<MailboxId, BTreeMap<u32, Slot>> = BTreeMap::new();
        for &slot in slots {
            let catalog = self.mirror.catalog();
            if let Some((mailbox, uid)) = catalog.handle(catalog.entry(slot)) {
                mailboxes.entry(mailbox).or_default().insert(uid, slot);
            } else if let Some(bytes) = self.mirror.expected(slot)? {
                each(slot, Fetched { bytes, ..Fetched::default() });
            } else {
                missing.push(slot);
            }
        }
        if mailboxes.is_empty() {
            return Ok(missing);
        }
        let _turn = self.reader_turns.acquire().await.map_err(model::Error::internal)?;
        for (mailbox, mut wanted) in mailboxes {
            let mailbox = self.mirror.catalog().mailbox(mailbox).clone();
            let mut imap = self.revive(self.idle_reader(&mailbox)).await?;
            let was_open = has_open(&imap, &mailbox);
            if was_open || enter(&mut imap, &mailbox).await? {
                let uids: Vec<u32> = wanted.keys().copied().collect();
                let hand_over = |message: Fetched| {
                    if let Some(slot) = wanted.remove(&message.uid) {
                        each(slot, message);
                    }
                };
                fetch_leniently(&mut imap, &uids, part, hand_over).await?;
            }
            missing.extend(wanted.into_values());
            // The last one is the first to be turned to another mailbox.
            let mut readers = self.readers.lock();
            if was_open { readers.insert(0, imap) } else { readers.push(imap) }
        }
        Ok(missing)
    }

    /// The connection to use for a mailbox, or none for a new one. Bridge takes long to open a large
    /// mailbox, so where every read fetches, the whole pool is used to keep the busiest ones open.
    fn idle_reader(&self, mailbox: &Mailbox) -> Option<Imap> {
        let mut readers = self.readers.lock();
        if let Some(place) = readers.iter().position(|imap| has_open(imap, mailbox)) {
            return Some(readers.remove(place));
        }
        let has_room = readers.len() <= self.reader_turns.available_permits();
        if has_room && self.mirror.depth() < Depth::Index { None } else { readers.pop() }
    }
}

fn has_open(imap: &Imap, mailbox: &Mailbox) -> bool {
    imap.selected() == Some((&mailbox.name, mailbox.uid_validity))
}

/// Opens a mailbox for reading, and says whether the mirror's UIDs hold in it.
async fn enter(imap: &mut Imap, mailbox: &Mailbox) -> Result<bool> {
    match imap.examine(&mailbox.name).await {
        Err(error) if error.code == Code::NotFound => Ok(false),
        opened => Ok(opened?.uid_validity == mailbox.uid_validity),
    }
}

/// One message that Bridge cannot read fails a whole FETCH. Returns the UIDs of such messages.
pub async fn fetch_leniently(
    imap: &mut Imap,
    uids: &[u32],
    part: Part,
    mut each: impl FnMut(Fetched) + Send,
) -> Result<Vec<u32>> {
    // Callers decode what they get, and messages come faster than that, so nothing else would get a turn.
    let mut each = |message| block_in_place(|| each(message));
    let (mut arrived, mut refused) = (Vec::new(), Vec::new());
    let together = imap.fetch(uids, part, |message| {
        arrived.push(message.uid);
        each(message);
    });
    if is_refusal(together.await)? {
        for &uid in uids.iter().filter(|uid| !arrived.contains(uid)) {
            if is_refusal(imap.fetch(&[uid], part, &mut each).await)? {
                refused.push(uid);
            }
        }
    }
    Ok(refused)
}

fn is_refusal(outcome: Result<()>) -> Result<bool> {
    match outcome {
        Err(error) if error.code == Code::BridgeRefused => Ok(true),
        other => other.map(|()| false),
    }
}

//! Bringing the catalog in line with what the server lists.
//!
//! A round of sync looks at each mailbox in turn, so a message that moves meanwhile may be missed
//! in both places. Nothing is concluded from absence until a whole further round agrees.

use model::{Code, Error, Result, Role};

use super::entry::Lag;
use super::{Edit, Entry, Mailbox, MailboxId, Slot};

/// A resync that has shown nothing for this long, with nearly all mail back, is over.
const RESYNC_QUIET: i64 = 600;
const LONGEST_RESYNC: i64 = 86_400;

/// What one mailbox holds. The lists ascend.
pub struct Snapshot {
    /// Its UIDVALIDITY.
    pub uid_validity: u32,
    /// Every UID.
    pub uids: Vec<u32>,
    /// The unread ones.
    pub unseen: Vec<u32>,
    /// The starred ones.
    pub flagged: Vec<u32>,
}

impl Edit<'_> {
    /// Starts a round of sync.
    pub fn begin_round(&mut self, bridge_version: Option<&str>) {
        self.state.round = self.state.awaited_round;
        self.state.bridge_version = bridge_version.map(str::to_owned);
    }

    /// Takes the server's list of mailboxes.
    pub fn list(&mut self, listed: &[(String, Role)]) -> Result<()> {
        let gone = self
            .catalog
            .mailboxes()
            .filter(|(_, known)| listed.iter().all(|(name, _)| *name != known.name));
        for (id, _) in gone {
            self.mailbox_mut(id).listed = false;
            self.renumber(id, 0);
        }
        for (name, role) in listed {
            let known = &mut self.state.mailboxes;
            let place = known.iter().position(|mailbox| mailbox.listed && mailbox.name == *name);
            match place.or_else(|| known.iter().position(|mailbox| mailbox.name == *name)) {
                Some(place) => (known[place].role, known[place].listed) = (*role, true),
                None if known.len() >= usize::from(MailboxId::MAX) => {
                    return Err(Error::new(
                        Code::LimitExceeded,
                        "The account has had too many mailboxes; add it again.",
                    ));
                }
                None => known.push(Mailbox {
                    name: name.clone(),
                    role: *role,
                    uid_validity: 0,
                    listed: true,
                }),
            }
        }
        Ok(())
    }

    /// Takes what a mailbox holds now, and returns the UIDs that have yet to be identified.
    pub fn reconcile(&mut self, mailbox: MailboxId, snapshot: &Snapshot) -> Vec<u32> {
        if self.mailbox_mut(mailbox).uid_validity != snapshot.uid_validity {
            self.renumber(mailbox, snapshot.uid_validity);
            return snapshot.uids.clone();
        }
        let mut is_known = vec![false; snapshot.uids.len()];
        for (slot, entry) in self.catalog.entries() {
            let Some(uid) = entry.uid_in(mailbox) else { continue };
            let Ok(place) = snapshot.uids.binary_search(&uid) else {
                self.unplace(slot, mailbox);
                self.unsettle(slot);
                continue;
            };
            is_known[place] = true;
            let flags = (
                snapshot.unseen.binary_search(&uid).is_err(),
                snapshot.flagged.binary_search(&uid).is_ok(),
            );
            if flags != (entry.seen, entry.starred)
                && self.catalog.handle(entry) == Some((mailbox, uid))
            {
                self.set_flags(slot, Some(flags.0), Some(flags.1));
            }
        }
        snapshot
            .uids
            .iter()
            .zip(is_known)
            .filter(|(_, is_known)| !is_known)
            .map(|(uid, _)| *uid)
            .collect()
    }

    /// Ends a round in which every UID of every mailbox was identified.
    pub fn end_round(&mut self, now: i64) -> Result<()> {
        self.state.settled_round = self.state.round;
        self.state.has_been_complete = true;
        let waits_for_resync = self.waits_for_resync(now);
        let round = self.state.round;
        for (slot, entry) in self.catalog.entries().filter(|(_, entry)| entry.settles_in <= round) {
            match entry.lag {
                Lag::Expected(until) if now > i64::from(until) => self.forget(slot)?,
                Lag::Expected(_) => {}
                _ if entry.places.is_empty() || self.went_with_its_mailbox(entry) => {
                    self.forget(slot)?
                }
                Lag::Destroyed(until) if now > i64::from(until) => {
                    self.entry_mut(slot).lag = Lag::None
                }
                _ if entry.places.iter().all(|place| place.uid.is_some()) => {}
                // Bridge brings a message back in all its mailboxes at once.
                _ if !is_unconfirmed(entry) => {
                    self.entry_mut(slot).places.retain(|place| place.uid.is_some())
                }
                _ if !waits_for_resync => self.forget(slot)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Erases a message that is no longer on the server.
    pub(super) fn forget(&mut self, slot: Slot) -> Result<()> {
        self.erase_content(slot)?;
        self.run("DELETE FROM expected WHERE slot = ?", [slot])?;
        self.entries.insert(slot, Entry::VACANT);
        Ok(())
    }

    /// A half-synced Bridge gives no sign of it, so mail that has not come back is kept for a good while.
    fn waits_for_resync(&mut self, now: i64) -> bool {
        let is_missing = |entry| is_unconfirmed(entry) && !self.went_with_its_mailbox(entry);
        let missing = self.catalog.entries().filter(|(_, entry)| is_missing(entry)).count();
        let (began, progressed) = self.state.resync.unwrap_or((now, now));
        let is_nearly_done =
            missing * 10 <= self.catalog.entries().count() && now - progressed > RESYNC_QUIET;
        let waits = missing > 0
            && self.state.bridge_version.is_some()
            && !is_nearly_done
            && now - began < LONGEST_RESYNC;
        self.state.resync = waits.then_some((began, progressed));
        waits
    }

    /// It has left All Mail, and its other mailboxes have gone. A resync would leave it in All Mail.
    fn went_with_its_mailbox(&self, entry: &Entry) -> bool {
        entry.places.iter().all(|place| !self.catalog.mailbox(place.mailbox).listed)
            && self.catalog.mailbox_for(Role::All).is_some()
    }

    /// The mailbox's UIDs mean nothing any more. Its messages stay until it is known where they are.
    fn renumber(&mut self, mailbox: MailboxId, uid_validity: u32) {
        self.mailbox_mut(mailbox).uid_validity = uid_validity;
        for (slot, _) in self.catalog.entries().filter(|(_, entry)| entry.uid_in(mailbox).is_some())
        {
            self.entry_mut(slot)
                .places
                .iter_mut()
                .filter(|place| place.mailbox == mailbox)
                .for_each(|place| place.uid = None);
            self.unsettle(slot);
        }
    }
}

fn is_unconfirmed(entry: &Entry) -> bool {
    entry.exists() && !entry.is_expected() && entry.places.iter().all(|place| place.uid.is_none())
}

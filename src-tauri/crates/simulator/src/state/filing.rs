//! COPY, MOVE, EXPUNGE and STORE. The order of their steps is what loses mail.

use std::collections::HashSet;

use super::{Access, BoxId, Change, Flags, Key, NOT_ALLOWED, Refusal};

impl Access<'_> {
    /// Copies messages, and returns their new UIDs.
    pub fn copy(&mut self, keys: &[Key], target: BoxId) -> Result<Vec<u32>, Refusal> {
        self.withdraw(&self.held(keys, target), target)?;
        check_changeable(target)?;
        self.proton.label(keys, target)?;
        check_distinct(keys)?;
        self.tables.remove(keys, target);
        Ok(self.add(keys, target))
    }

    /// Moves the messages that are still in `source`, and returns their new UIDs.
    pub fn relocate(
        &mut self,
        keys: &[Key],
        source: BoxId,
        target: BoxId,
    ) -> Result<Vec<u32>, Refusal> {
        if source == target {
            return self.copy(keys, target);
        }
        self.withdraw(&self.held(keys, target), target)?;
        let moving = self.held(keys, source);
        if matches!((source, target), (BoxId::Inbox, BoxId::Sent) | (BoxId::Sent, BoxId::Inbox)) {
            return Err(NOT_ALLOWED.into());
        }
        check_changeable(source)?;
        check_changeable(target)?;
        self.proton.label(&moving, target)?;
        let leaves_source = source.is_label() || !target.is_label();
        if leaves_source {
            self.proton.unlabel(&moving, source)?;
        }
        check_distinct(&moving)?;
        self.tables.remove(keys, target);
        if leaves_source {
            self.tables.remove(&moving, source);
        }
        Ok(self.add(&moving, target))
    }

    /// Expunges those of the messages that are still in the mailbox.
    pub fn expunge(&mut self, keys: &[Key], mailbox: BoxId) -> Result<(), Refusal> {
        if mailbox != BoxId::Recovered {
            self.withdraw(&self.held(keys, mailbox), mailbox)?;
        }
        self.tables.remove(keys, mailbox);
        Ok(())
    }

    /// Changes flags. Only read, star and forwarded reach the server.
    pub fn store(&mut self, keys: &[Key], selected: BoxId, change: Change, flags: &Flags) {
        keys.iter().for_each(|&key| self.store_one(key, selected, change, flags));
    }

    fn store_one(&mut self, key: Key, selected: BoxId, change: Change, flags: &Flags) {
        let Some(before) = self.tables.flags(key) else { return };
        let before = before.clone().with(Flags::DELETED, self.tables.is_deleted(key, selected));
        let after = before.changed(change, flags);
        for bit in [Flags::SEEN, Flags::FLAGGED, Flags::FORWARDED] {
            if before.has(bit) != after.has(bit) {
                self.proton.change(key, |stored| stored.flags.set(bit, after.has(bit)));
            }
        }
        self.tables.set_flags(key, after, Some(selected), Some(self.session));
    }

    /// Unlabels on the server. What leaves Trash or Drafts, and is then nowhere, is destroyed.
    fn withdraw(&mut self, keys: &[Key], mailbox: BoxId) -> Result<(), Refusal> {
        if keys.is_empty() {
            return Ok(());
        }
        check_changeable(mailbox)?;
        self.proton.unlabel(keys, mailbox)?;
        if matches!(mailbox, BoxId::Trash | BoxId::Drafts) {
            for &key in keys {
                if self.proton.get(key).is_some_and(|stored| stored.mailboxes() == [BoxId::AllMail])
                {
                    self.proton.destroy(key);
                }
            }
        }
        Ok(())
    }

    fn held(&self, keys: &[Key], mailbox: BoxId) -> Vec<Key> {
        keys.iter().copied().filter(|&key| self.tables.uid(key, mailbox).is_some()).collect()
    }

    fn add(&mut self, keys: &[Key], target: BoxId) -> Vec<u32> {
        keys.iter().filter_map(|&key| self.tables.add(key, target, Some(self.session))).collect()
    }
}

/// Refuses the mailboxes that nothing can be added to or taken from.
pub(super) fn check_changeable(mailbox: BoxId) -> Result<(), Refusal> {
    match mailbox {
        BoxId::AllMail | BoxId::Scheduled | BoxId::Recovered => Err(NOT_ALLOWED.into()),
        _ => Ok(()),
    }
}

/// Bridge's database rejects a message named twice, but only after the server has acted.
fn check_distinct(keys: &[Key]) -> Result<(), Refusal> {
    if keys.iter().collect::<HashSet<_>>().len() < keys.len() {
        return Err("UNIQUE constraint failed: mailbox_message.message_remote_id".into());
    }
    Ok(())
}

//! The commands that file messages, each followed at once by its effect on the mirror.
//!
//! INVARIANT: a message goes to a location only just after that location was seen not to hold it.
//! Otherwise Bridge removes it from there first, and removal from Trash or Drafts is for good.

use std::collections::{BTreeMap, BTreeSet};

use bridge::{Flag, Transfer};
use model::{Code, Error, Result, Role};
use store::mirror::{MailboxId, Slot};

use super::filing::Change;
use crate::account::Line;

/// The messages of one command, by their UIDs.
type Group = BTreeMap<u32, Slot>;

pub struct Writes<'a, 'b> {
    line: &'a mut Line<'b>,
    /// The targets that have been learned since the last write, with the sizes of what was unreadable in them.
    checked: BTreeMap<MailboxId, Vec<u32>>,
}

impl<'a, 'b> Writes<'a, 'b> {
    pub fn new(line: &'a mut Line<'b>, checked: BTreeMap<MailboxId, Vec<u32>>) -> Self {
        Self { line, checked }
    }

    /// Moves come first, while the look at their targets is fresh. It stops at the first failure.
    pub async fn apply(mut self, changes: &[&Change]) -> Result<()> {
        let moves = self.group(changes, |change| change.filing.location.clone());
        for ((name, source), group) in moves {
            self.relocate(source, &name, group).await?;
        }
        let catalog = || self.line.account.mirror.catalog();
        let has_arrived = |change: &&&Change| {
            let catalog = catalog();
            let location =
                catalog.location(catalog.entry(change.slot)).map(|id| &catalog.mailbox(id).name);
            change.filing.location.as_ref().is_none_or(|wished| location == Some(wished))
        };
        let changes: Vec<&Change> = changes.iter().filter(has_arrived).copied().collect();

        let labels: BTreeSet<&String> =
            changes.iter().flat_map(|change| change.filing.labels.keys()).collect();
        for name in labels {
            for ((on, source), group) in
                self.group(&changes, |change| change.filing.labels.get(name).copied())
            {
                if on {
                    self.label(source, name, group).await?
                } else {
                    self.unlabel(name, group).await?
                }
            }
        }
        for ((on, source), group) in self.group(&changes, |change| change.filing.seen) {
            self.flag(source, Flag::Seen, on, group).await?;
        }
        for ((on, source), group) in self.group(&changes, |change| change.filing.starred) {
            self.flag(source, Flag::Flagged, on, group).await?;
        }
        Ok(())
    }

    /// The changes that `wish` gives something for, by that and by the mailbox through which they are reached.
    fn group<T: Ord>(
        &self,
        changes: &[&Change],
        wish: impl Fn(&Change) -> Option<T>,
    ) -> BTreeMap<(T, MailboxId), Group> {
        let catalog = self.line.account.mirror.catalog();
        let mut groups: BTreeMap<_, Group> = BTreeMap::new();
        for change in changes {
            if let Some((wish, (mailbox, uid))) =
                wish(change).zip(catalog.handle(catalog.entry(change.slot)))
            {
                groups.entry((wish, mailbox)).or_default().insert(uid, change.slot);
            }
        }
        groups
    }

    async fn relocate(&mut self, source: MailboxId, name: &str, mut group: Group) -> Result<()> {
        let (mirror, target) = (&self.line.account.mirror, self.named(name)?);
        let unreadable = match std::mem::take(&mut self.checked).remove(&target) {
            Some(unreadable) => unreadable,
            None => self.line.learn(target).await?,
        };
        let is_from_location = {
            let catalog = mirror.catalog();
            group.retain(|_, slot| {
                let entry = catalog.entry(*slot);
                !catalog.holds(target, entry) && !unreadable.contains(&entry.size)
            });
            catalog.mailbox(source).role.is_location()
        };
        let uids = self.open(source, &group).await?;
        // Mail that is in no folder is copied, which on Bridge files it. A move would take its label away.
        let imap = &mut self.line.imap;
        let transfer = if is_from_location {
            imap.move_to(&uids, name).await
        } else {
            imap.copy_to(&uids, name).await
        }?;
        self.record(&group, is_from_location.then_some(source), target, &transfer).await
    }

    async fn label(&mut self, source: MailboxId, name: &str, group: Group) -> Result<()> {
        let label = self.named(name)?;
        let uids = self.open(source, &group).await?;
        let transfer = self.line.imap.copy_to(&uids, name).await?;
        self.record(&group, None, label, &transfer).await
    }

    /// An expunge in a label takes the label away, and nothing else.
    async fn unlabel(&mut self, name: &str, group: Group) -> Result<()> {
        let label = self.named(name)?;
        let group: Group = {
            let catalog = self.line.account.mirror.catalog();
            if catalog.mailbox(label).role != Role::Label {
                return Err(Error::internal("only a label can be taken away"));
            }
            group
                .into_values()
                .filter_map(|slot| Some((catalog.entry(slot).uid_in(label)?, slot)))
                .collect()
        };
        let uids = self.open(label, &group).await?;
        self.line.imap.expunge(&uids).await?;
        self.line.account.edit(|edit| {
            group.values().for_each(|slot| edit.unplace(*slot, label));
            Ok(())
        })
    }

    async fn flag(&mut self, source: MailboxId, flag: Flag, on: bool, group: Group) -> Result<()> {
        let uids = self.open(source, &group).await?;
        self.line.imap.store(&uids, flag, on).await?;
        let (seen, starred) = if flag == Flag::Seen { (Some(on), None) } else { (None, Some(on)) };
        self.line.account.edit(|edit| {
            group.values().for_each(|slot| edit.set_flags(*slot, seen, starred));
            Ok(())
        })
    }

    /// Takes the new UIDs from the answer, or else looks for them.
    async fn record(
        &mut self,
        group: &Group,
        left: Option<MailboxId>,
        target: MailboxId,
        transfer: &Transfer,
    ) -> Result<()> {
        let account = self.line.account;
        let is_same_numbering =
            transfer.uid_validity == Some(account.mirror.catalog().mailbox(target).uid_validity);
        let pairs = if is_same_numbering { &transfer.pairs[..] } else { &[] };
        account.edit(|edit| {
            for (slot, uid) in pairs.iter().filter_map(|(from, to)| Some((*group.get(from)?, *to)))
            {
                left.into_iter().for_each(|source| edit.unplace(slot, source));
                edit.place(slot, target, Some(uid));
            }
            Ok(())
        })?;
        if pairs.len() < group.len() {
            self.line.learn(target).await?;
            if let Some(source) = left {
                self.line.look(source).await?;
            }
        }
        Ok(())
    }

    async fn open(&mut self, mailbox: MailboxId, group: &Group) -> Result<Vec<u32>> {
        self.line.open(mailbox).await?;
        Ok(group.keys().copied().collect())
    }

    fn named(&self, name: &str) -> Result<MailboxId> {
        let found = self.line.account.mirror.catalog().mailbox_named(name);
        found.ok_or_else(|| {
            Error::new(Code::NotFound, "The mailbox no longer exists; list the mailboxes again.")
        })
    }
}

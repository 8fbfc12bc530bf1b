//! The account's one writing connection, and how it looks at a mailbox.

use std::sync::Arc;

use bridge::{Imap, Part, Search};
use model::{Code, Error, Result, Role};
use store::mirror::{MailboxId, Snapshot};
use tokio::sync::{MappedMutexGuard, MutexGuard};

use super::Account;

/// The most unknown messages that a change waits for, in a mailbox that it has to know completely.
const MOST_TO_IDENTIFY: usize = 2000;

/// Sole use of the writing connection.
pub struct Line<'a> {
    pub account: &'a Arc<Account>,
    pub imap: MappedMutexGuard<'a, Imap>,
}

impl Account {
    /// Waits for the line, and connects anew if it has died.
    pub async fn line(self: &Arc<Self>) -> Result<Line<'_>> {
        let mut slot = self.writer.lock().await;
        let imap = self.revive(slot.take()).await?;
        Ok(Line { account: self, imap: MutexGuard::map(slot, |slot| slot.insert(imap)) })
    }
}

impl Line<'_> {
    /// Connects anew if the last command was cut off.
    pub async fn mend(&mut self) -> Result<()> {
        if self.imap.is_broken() {
            *self.imap = self.account.connect().await?;
        }
        Ok(())
    }

    /// Takes the server's list of mailboxes.
    pub async fn list(&mut self) -> Result<()> {
        let listed = self.imap.list().await?;
        let listed: Vec<_> =
            listed.into_iter().map(|mailbox| (mailbox.name, mailbox.role)).collect();
        self.account.edit(|edit| edit.list(&listed))
    }

    /// The mailboxes that sync looks at, All Mail last. Starred follows from a flag, and another
    /// server's All Mail only repeats the rest.
    pub fn watched(&self) -> Vec<MailboxId> {
        let catalog = self.account.mirror.catalog();
        let is_bridge = self.imap.bridge_version().is_some();
        let mut watched: Vec<_> = catalog
            .mailboxes()
            .filter(|(_, mailbox)| {
                mailbox.role != Role::Starred && (is_bridge || mailbox.role != Role::All)
            })
            .map(|(id, mailbox)| (mailbox.role, id))
            .collect();
        watched.sort_unstable();
        watched.into_iter().map(|(_, id)| id).collect()
    }

    /// Brings the known messages of a mailbox up to date, and leaves the others to sync.
    pub async fn look(&mut self, mailbox: MailboxId) -> Result<()> {
        let unknown = self.survey(mailbox).await?;
        self.account.defer(mailbox, unknown);
        Ok(())
    }

    /// Learns exactly what a mailbox holds. Returns the sizes of any messages that Bridge will not hand over.
    pub async fn learn(&mut self, mailbox: MailboxId) -> Result<Vec<u32>> {
        let unknown = self.survey(mailbox).await?;
        if unknown.len() > MOST_TO_IDENTIFY {
            self.account.defer(mailbox, unknown);
            let message = "Drawbridge is still reading that mailbox; try again when accounts_health shows it synced.";
            return Err(Error::new(Code::Syncing, message));
        }
        self.take_in(mailbox, &unknown).await?;
        self.account.defer(mailbox, Vec::new());
        let (unreadable, mut sizes) =
            (self.account.backlog.lock().unreadable_in(mailbox), Vec::new());
        self.imap.fetch(&unreadable, Part::Facts, |message| sizes.push(message.size)).await?;
        Ok(sizes)
    }

    /// Opens a mailbox for a command on UIDs from the mirror.
    pub async fn open(&mut self, mailbox: MailboxId) -> Result<()> {
        if self.enter(mailbox).await? == self.account.mirror.catalog().mailbox(mailbox).uid_validity
        {
            return Ok(());
        }
        self.account.hurry();
        Err(renumbered())
    }

    /// Reconciles the mirror with a mailbox, and returns the UIDs that it does not know.
    async fn survey(&mut self, mailbox: MailboxId) -> Result<Vec<u32>> {
        let was_open = self.is_open(mailbox);
        let uid_validity = self.enter(mailbox).await?;
        let imap = &mut self.imap;
        if was_open {
            imap.noop().await?;
        }
        let uids = imap.uids(Search::All).await?;
        let mut snapshot = Snapshot { uid_validity, uids, unseen: Vec::new(), flagged: Vec::new() };
        if !snapshot.uids.is_empty() {
            snapshot.unseen = imap.uids(Search::Unseen).await?;
            snapshot.flagged = imap.uids(Search::Flagged).await?;
        }
        let unknown = self.account.edit(|edit| Ok(edit.reconcile(mailbox, &snapshot)))?;
        Ok(self.account.backlog.lock().readable(mailbox, uid_validity, unknown))
    }

    /// Selects a mailbox unless it is open, and returns its UIDVALIDITY.
    async fn enter(&mut self, mailbox: MailboxId) -> Result<u32> {
        if let Some((_, uid_validity)) = self.imap.selected().filter(|_| self.is_open(mailbox)) {
            return Ok(uid_validity);
        }
        let name = self.account.mirror.catalog().mailbox(mailbox).name.clone();
        Ok(self.imap.select(&name).await?.uid_validity)
    }

    fn is_open(&self, mailbox: MailboxId) -> bool {
        let catalog = self.account.mirror.catalog();
        self.imap.selected().is_some_and(|(name, _)| name == catalog.mailbox(mailbox).name)
    }
}

/// The UIDs that we hold belong to an earlier numbering.
pub fn renumbered() -> Error {
    Error::new(Code::Syncing, "Bridge is rebuilding its mailboxes; try again in a moment.")
}

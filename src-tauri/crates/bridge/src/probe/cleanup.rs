//! Removing everything that the probe made, whatever state it is in.

use model::{Code, Result, Role};

use super::cases::{ALL_MAIL, TRASH};
use super::lab::{Lab, Sighting};

/// A dropped line or a refusal gets another go.
const ATTEMPTS: usize = 3;

impl Lab<'_> {
    pub async fn clean_up(&mut self) -> Result<()> {
        self.transcript.add("#", b"cleaning up");
        let mut outcome = Ok(());
        for _ in 0..ATTEMPTS {
            outcome = self.sweep().await;
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    async fn sweep(&mut self) -> Result<()> {
        if self.imap.is_broken() {
            self.imap = self.connect().await?;
        }
        match self.settle().await {
            // What shows already can be removed even if Bridge takes no marker, or lags.
            Err(error) if !matches!(error.code, Code::BridgeRefused | Code::Syncing) => {
                return Err(error);
            }
            _ => {}
        }
        let mailboxes = self.imap.list().await?;
        // Trash destroys only what has no label and no star.
        for mailbox in mailboxes
            .iter()
            .filter(|mailbox| matches!(mailbox.role, Role::Label | Role::Starred | Role::Recovered))
        {
            self.expunge_own(&mailbox.name).await?;
        }
        for mailbox in mailboxes
            .iter()
            .filter(|mailbox| mailbox.role.is_location() && mailbox.role != Role::Trash)
        {
            let own = uids(&self.look_in(&mailbox.name).await?);
            self.imap.move_to(&own, TRASH).await?;
        }
        let trashed = self.look_in(TRASH).await?;
        let mut orphans = self.look_in(ALL_MAIL).await?;
        orphans.retain(|sighting| {
            trashed.iter().all(|other| other.message.bytes != sighting.message.bytes)
        });
        self.imap.copy_to(&uids(&orphans), TRASH).await?;
        self.expunge_own(TRASH).await?;

        // The list is sorted, so backwards a child comes before its parent.
        for mailbox in mailboxes.iter().rev() {
            if self.owns(&mailbox.name) {
                self.delete(&mailbox.name).await?;
            }
        }
        self.watch_all_mail(<[Sighting]>::is_empty).await
    }

    async fn expunge_own(&mut self, mailbox: &str) -> Result<()> {
        let own = uids(&self.look_in(mailbox).await?);
        self.imap.expunge(&own).await
    }
}

fn uids(sightings: &[Sighting]) -> Vec<u32> {
    sightings.iter().map(|sighting| sighting.message.uid).collect()
}

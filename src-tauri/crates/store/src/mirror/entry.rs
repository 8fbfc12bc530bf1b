//! What the catalog knows of one message: numbers and flags, and no content.

use model::{Depth, MessageId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::MailboxId;
use crate::Salt;

/// One message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub(super) id: u64,
    /// The hash of what identifies it on the server.
    pub(super) key: u64,
    /// Its Date, or else its arrival, in Unix seconds.
    pub date: i64,
    /// Its bytes on the server.
    pub size: u32,
    /// The hash of its sender's address.
    pub sender: u64,
    /// The hashes of the last one, two and three labels of its sender's domain.
    pub(super) domains: [u32; 3],
    /// The hash of its list's id, or 0.
    pub list: u64,
    /// The mailboxes that show it, in the order in which it was found in them.
    pub places: SmallVec<[Place; 2]>,
    /// Its last location other than Trash and Spam.
    pub origin: Option<MailboxId>,
    /// Which of INBOX, Sent and Drafts it belongs in, if it has been seen in one.
    pub kind: Option<Kind>,
    /// Whether it is read.
    pub seen: bool,
    /// Whether it is starred.
    pub starred: bool,
    /// Whether no person wrote it.
    pub automatic: bool,
    pub(super) to_self: bool,
    /// Known only once its body has been kept.
    pub(super) has_files: bool,
    /// Whether its files still have to be read for the index.
    pub files_pending: bool,
    /// How much of it is stored.
    pub kept: Depth,
    /// The round of sync that has to finish before all its places are known.
    pub(super) settles_in: u32,
    pub(super) lag: Lag,
    #[serde(skip)]
    pub(super) thread: u32,
}

/// A message's UID in one mailbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The mailbox.
    pub mailbox: MailboxId,
    /// None while Bridge has yet to show it there, or to show it again after a resync.
    pub uid: Option<std::num::NonZeroU32>,
}

/// Proton files a message that is moved to INBOX, Sent or Drafts in the one that fits its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// It came in.
    Received,
    /// It went out.
    Sent,
    /// It is a draft.
    Draft,
}

/// One of our own writes that Bridge shows late, and the Unix time until which we wait for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Lag {
    None,
    /// Sent, and not yet in Sent.
    Expected(u32),
    /// Deleted for good, and still in All Mail.
    Destroyed(u32),
}

impl Entry {
    /// What stands in a slot whose message has gone.
    pub(super) const VACANT: Self = Self {
        id: 0,
        key: 0,
        date: 0,
        size: 0,
        sender: 0,
        domains: [0; 3],
        list: 0,
        places: SmallVec::new_const(),
        origin: None,
        kind: None,
        seen: false,
        starred: false,
        automatic: false,
        to_self: false,
        has_files: false,
        files_pending: false,
        kept: Depth::Live,
        settles_in: 0,
        lag: Lag::None,
        thread: 0,
    };

    /// The id that agents use.
    pub fn id(&self) -> MessageId {
        MessageId::from_bits(self.id)
    }

    /// Whether it is on the server, as far as we know.
    pub fn exists(&self) -> bool {
        !self.places.is_empty() && !matches!(self.lag, Lag::Destroyed(_))
    }

    /// Whether it is mail that we sent, which Bridge does not show yet.
    pub fn is_expected(&self) -> bool {
        matches!(self.lag, Lag::Expected(_))
    }

    /// Its UID in a mailbox.
    pub fn uid_in(&self, mailbox: MailboxId) -> Option<u32> {
        Some(self.places.iter().find(|place| place.mailbox == mailbox)?.uid?.get())
    }

    pub(super) fn is_vacant(&self) -> bool {
        self.key == 0
    }

    pub(super) fn is_placed_in(&self, mailbox: MailboxId) -> bool {
        self.places.iter().any(|place| place.mailbox == mailbox)
    }
}

/// The hash of the last `labels` labels of `domain`.
pub(super) fn domain_key(salt: &Salt, domain: &str, labels: usize) -> u32 {
    let start = domain.rmatch_indices('.').nth(labels - 1).map_or(0, |(dot, _)| dot + 1);
    salt.hash(&domain[start..]) as u32
}

//! What a mailbox means in Proton's model.

use serde::{Deserialize, Serialize};

/// A message has at most one location, any number of labels, and shows in views by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Received mail that has not been filed.
    Inbox,
    /// Mail that was sent.
    Sent,
    /// Drafts. Bridge destroys what is removed from here.
    Drafts,
    /// The archive.
    Archive,
    /// Spam.
    Spam,
    /// Trash. Bridge destroys what is removed from here.
    Trash,
    /// Proton's own scheduled sends, which nothing can be moved into or out of.
    Scheduled,
    /// Bridge's local copies of mail that it failed to import.
    Recovered,
    /// A location that the owner made.
    Folder,
    /// A label.
    Label,
    /// The view of starred mail.
    Starred,
    /// The view of all mail.
    All,
}

impl Role {
    /// Whether being here is a message's one location.
    pub fn is_location(self) -> bool {
        !matches!(self, Self::Label | Self::Starred | Self::All)
    }

    /// Whether mail here has been thrown away, so that Proton may delete it by itself.
    pub fn is_discarded(self) -> bool {
        matches!(self, Self::Trash | Self::Spam)
    }
}

//! What policy judges: the effects of a plan, not the tool that made it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the owner sets to Allow, Ask or Deny.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// List, search and read.
    Read,
    /// Flags, moves, labels and Trash; creating and renaming mailboxes.
    Organize,
    /// Write, change and discard drafts.
    Draft,
    /// Send mail.
    Send,
    /// Delete mail for good.
    Delete,
    /// Delete a folder or label.
    DeleteMailbox,
    /// Bring files in as mail.
    Import,
    /// Write mail to files.
    Export,
    /// Set up something that runs later.
    Automate,
    /// Leave a mailing list.
    Unsubscribe,
    /// See a masked one-time code or sign-in link.
    Reveal,
}

/// An answer of policy, ordered from the most to the least permissive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It runs.
    Allow,
    /// It runs if the owner approves.
    Ask,
    /// It never runs.
    Deny,
}

/// A ready-made verdict for every action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Reads, and changes nothing.
    Reader,
    /// Organises and drafts, and asks before anything leaves or is lost.
    Assistant,
    /// Acts by itself, within the limits and guards.
    Autonomous,
    /// Each action is set by hand; one that is not is denied.
    Custom,
}

/// One consequence of running a plan. Mailboxes are full names; addresses are bare and in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Mail is shown to the agent.
    Read {
        /// The mailboxes that the call names, or that hold the messages it names.
        mailboxes: Vec<String>,
    },
    /// Masked codes or links are shown to the agent or leave the account.
    Reveal,
    /// Messages are flagged, labelled or moved.
    Organize {
        /// Every mailbox that they are in or go to.
        mailboxes: Vec<String>,
        /// How many messages.
        messages: usize,
        /// How many of them go to Trash or Spam, which Proton may empty by itself.
        discarded: usize,
    },
    /// A mailbox is created, or its subscription changes.
    AddMailbox(String),
    /// A mailbox and those under it get new names.
    RenameMailbox {
        /// Its name now.
        from: String,
        /// Its name afterwards.
        to: String,
    },
    /// A mailbox and those under it are deleted.
    DeleteMailbox(String),
    /// A draft is written, replaced or discarded.
    Draft {
        /// Whether this touches a draft that the client did not write.
        foreign: bool,
        /// Its Bcc, which the owner may overlook when sending it by hand.
        bcc: Vec<String>,
    },
    /// One message is sent.
    Send {
        /// Its whole envelope.
        recipients: Vec<String>,
    },
    /// Messages are deleted for good, or marked so that another client would do it.
    Delete {
        /// Every mailbox that they are in.
        mailboxes: Vec<String>,
        /// How many messages.
        messages: usize,
    },
    /// Mail is written to files.
    Export {
        /// Every mailbox that it is in.
        mailboxes: Vec<String>,
        /// Whether the owner has yet to say where.
        needs_folder: bool,
    },
    /// Files become mail in this mailbox.
    Import(String),
    /// Something is set up that outlasts the call.
    Automate,
    /// Events will be posted to an address of the agent's choosing.
    Webhook,
    /// One list is left.
    Unsubscribe {
        /// Who gets the mail, where the list is left by mail and not by one click.
        recipient: Option<String>,
    },
}

impl Effect {
    /// The action whose verdict applies.
    pub fn action(&self) -> Action {
        match self {
            Self::Read { .. } => Action::Read,
            Self::Reveal => Action::Reveal,
            Self::Organize { .. } | Self::AddMailbox(_) | Self::RenameMailbox { .. } => {
                Action::Organize
            }
            Self::DeleteMailbox(_) => Action::DeleteMailbox,
            Self::Draft { .. } => Action::Draft,
            Self::Send { .. } => Action::Send,
            Self::Delete { .. } => Action::Delete,
            Self::Export { .. } => Action::Export,
            Self::Import(_) => Action::Import,
            Self::Automate | Self::Webhook => Action::Automate,
            Self::Unsubscribe { .. } => Action::Unsubscribe,
        }
    }
}

//! The parts of a plan that take mail out to files, or bring files in as mail.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::MessageId;

/// Messages that are written to files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    /// The messages, in the order in which they are written.
    pub messages: Vec<MessageId>,
    /// What is written of them.
    pub form: Form,
    /// A folder that exists, with its links resolved. None until the owner has picked one.
    pub folder: Option<PathBuf>,
    /// Whether the owner picked the folder, so that policy need not list it.
    pub is_picked: bool,
    /// What is made inside the folder: the mbox file, or folders for the files, or nothing.
    pub inside: PathBuf,
}

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A file for each message.
    Eml,
    /// One file for all.
    Mbox,
    /// Their attachments, or only the one at this place.
    Attachments(Option<usize>),
}

/// Files that become mail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// The file or folder that was named, with its links resolved.
    pub path: PathBuf,
    /// The files.
    pub files: Vec<Source>,
    /// Whether they are mboxes, and not a message each.
    pub is_mbox: bool,
    /// How many messages they hold.
    pub messages: usize,
    /// The full name of the mailbox that gets them.
    pub mailbox: String,
}

/// A file as it was when the plan was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Where it is, with its links resolved.
    pub path: PathBuf,
    /// Its bytes.
    pub size: u64,
    /// When it was last written.
    pub modified: SystemTime,
}

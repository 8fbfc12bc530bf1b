//! The words that every other crate shares: ids, addresses, queries, plans and errors.
//!
//! Nothing here does I/O.

mod account;
mod address;
pub mod approval;
mod document;
mod effect;
mod error;
mod id;
mod letter;
mod mailbox;
pub mod order;
pub mod owner;
pub mod plan;
pub mod query;
mod secret;
mod tool;
pub mod transfer;
mod words;

pub use account::{Account, Depth, Endpoint, Fingerprint, Security};
pub use address::Address;
pub use document::{Attachment, Body, Dmarc, Document, Head, MailingList};
pub use effect::{Action, Effect, Preset, Verdict};
pub use error::{Code, Error, Result};
pub use id::MessageId;
pub use letter::{Appendix, File, Format, Letter};
pub use mailbox::Role;
pub use secret::{Secret, SecretRef};
pub use tool::{Caller, Hints, Peer, Status, Tool, ToolOutput, ToolSet};
pub use words::{Phrase, Words};

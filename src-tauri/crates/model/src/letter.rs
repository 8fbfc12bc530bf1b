//! Mail that is being written. Drafts, sends, replies and forwards are all built from a [`Letter`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Address;

/// Everything in an outgoing message but its files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    /// One of the account's addresses.
    pub from: Address,
    /// To.
    pub to: Vec<Address>,
    /// Cc.
    pub cc: Vec<Address>,
    /// Bcc. A send has these in its envelope only.
    pub bcc: Vec<Address>,
    /// The subject.
    pub subject: String,
    /// The new text.
    pub text: String,
    /// How `text` is written.
    pub format: Format,
    /// What follows the text and is kept as it is: a quoted or forwarded message, or a draft's body.
    pub appendix: Option<Appendix>,
    /// The Message-IDs of the thread, ending with the parent's.
    pub ancestors: Vec<String>,
    /// Whether the parent is answered. Bridge marks it forwarded when there is no In-Reply-To.
    pub is_reply: bool,
    /// Our own Message-ID, without angle brackets.
    pub message_id: String,
    /// Unix seconds.
    pub date: i64,
}

impl Letter {
    /// Everybody who gets it, which is its SMTP envelope.
    pub fn recipients(&self) -> impl Iterator<Item = &Address> {
        self.to.iter().chain(&self.cc).chain(&self.bcc)
    }
}

/// How an agent wrote a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Sent as it is.
    #[default]
    Text,
    /// Rendered to HTML.
    Markdown,
    /// Sent without scripts or remote content.
    Html,
}

/// Content that somebody else wrote, ready to follow a letter's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Appendix {
    /// Plain text.
    Text(String),
    /// HTML, which makes the whole letter HTML.
    Html(String),
}

/// A file's bytes, read out of a message or about to go into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its name.
    pub name: String,
    /// Its media type, with any parameters that matter, such as a calendar's `method`.
    pub media_type: String,
    /// Set for a picture that the HTML shows through `cid:`.
    pub content_id: Option<String>,
    /// Its content.
    pub bytes: Vec<u8>,
}

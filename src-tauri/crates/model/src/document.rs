//! A message as a person would see it.
//!
//! The mirror stores these in a positional format: a change here needs a new mirror version.

use serde::{Deserialize, Serialize};

use crate::Address;

/// One decoded message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// What its headers say.
    pub head: Head,
    /// What its parts say.
    pub body: Body,
}

/// The decoded headers, free of control and invisible characters. Message ids have no angle brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// The whole subject, on one line.
    pub subject: String,
    /// The author; empty where none is given.
    pub from: Address,
    /// To, with groups flattened.
    pub to: Vec<Address>,
    /// Cc, with groups flattened.
    pub cc: Vec<Address>,
    /// Bcc, which only drafts and sent copies have.
    pub bcc: Vec<Address>,
    /// Reply-To.
    pub reply_to: Vec<Address>,
    /// The bare addresses in X-Original-To and Delivered-To.
    pub delivered_to: Vec<String>,
    /// The Date header in Unix seconds, if it can be read and is after 1970.
    pub date: Option<i64>,
    /// The sender's Message-ID. Never one that Bridge made up.
    pub message_id: Option<String>,
    /// References and then In-Reply-To, oldest first, without repeats or Bridge's own ids.
    pub ancestors: Vec<String>,
    /// X-Pm-Internal-Id. To be believed only from Bridge, which overwrites a sender's copy.
    pub proton_id: Option<String>,
    /// Set for mail from a list or newsletter.
    pub list: Option<MailingList>,
    /// An auto-reply, bounce or other mail that no person wrote.
    pub automatic: bool,
    /// Proton's DMARC result.
    pub dmarc: Dmarc,
    /// Whether invisible characters that could carry text were taken out of a field.
    pub hidden_text: bool,
    /// Whether a one-time code or sign-in link was masked anywhere in the message.
    pub masked: bool,
}

/// The List-* headers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MailingList {
    /// The identifier in List-Id, or else the sender's address; in lower case.
    pub id: String,
    /// The URIs in List-Unsubscribe.
    pub unsubscribe: Vec<String>,
    /// Whether List-Unsubscribe-Post offers RFC 8058's one click.
    pub one_click: bool,
}

/// What Proton's servers said of the sender's domain. A warning only: a sender can forge the header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dmarc {
    /// No result.
    #[default]
    Absent,
    /// One result, a pass.
    Pass,
    /// One result, a failure.
    Fail,
    /// Several results. Bridge regroups headers, so Proton's cannot be told from a forged one.
    Unverified,
}

/// The visible text and the files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// All body parts in order, as compact text with `\n` line ends. Quoted lines start with `>`.
    /// A link of over 80 characters stands as `<link:N host>`, counted from 1.
    pub text: String,
    /// The targets of the `<link:N host>` references.
    pub links: Vec<String>,
    /// Every file, inline and unpacked ones too.
    pub attachments: Vec<Attachment>,
    /// Whether text that a person would not see was withheld.
    pub hidden_text: bool,
    /// Whether the message is malformed, so that something may be missing.
    pub damaged: bool,
}

/// One file of a message. It is addressed by its place in [`Body::attachments`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    /// The decoded name: one safe path component, never empty.
    pub name: String,
    /// The media type, in lower case.
    pub media_type: String,
    /// Decoded bytes.
    pub size: u64,
    /// Whether it is a picture shown inside the HTML.
    pub inline: bool,
}

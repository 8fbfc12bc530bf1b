//! A waiting request as the owner sees it, and the owner's answer.
//!
//! Text in here is exactly what the plan holds. Whatever shows it must keep it inert and make
//! control, direction and invisible characters visible.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, Address};

/// One request that waits for the owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Approval {
    /// The operation's id.
    pub id: String,
    /// The hash of the plan. An answer carries it back, so consent covers only what was shown.
    pub digest: String,
    /// The client that asks; empty where Drawbridge itself does.
    pub client: String,
    /// The program behind the client, as the OS reports it.
    pub program: Option<String>,
    /// The account; empty where the request is not about one.
    pub account: String,
    /// One line in our own words, with no mail text: "Send a reply to 2 people".
    pub summary: String,
    /// The approving button's text: "Send", "Delete 12 Messages".
    pub verb: String,
    /// Whether it cannot be undone.
    pub irreversible: bool,
    /// Why policy asks, in plain sentences.
    pub reasons: Vec<String>,
    /// Whether approving in the window needs proof of presence. From elsewhere it always does.
    pub needs_proof: bool,
    /// The action that can be allowed for a while along with the approval. Never `send`.
    pub grantable: Option<Action>,
    /// For an export, the folder that the owner may replace; empty where they have to pick one.
    pub folder: Option<String>,
    /// When it was asked, in Unix seconds.
    pub created: i64,
    /// When it lapses, in Unix seconds.
    pub expires: i64,
    /// Everything that will happen.
    pub details: Details,
}

/// What a plan will do, by kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Details {
    /// Mail to send or to save. Several have a tick box each.
    Mails {
        /// The mails, read back from their final bytes.
        mails: Vec<MailPreview>,
        /// Whether they are sent, so that the owner may keep them as drafts instead.
        sends: bool,
    },
    /// A change to existing mail or mailboxes, or anything else that is said in lines.
    Change {
        /// What happens, as a label and a value each.
        facts: Vec<Fact>,
        /// Every message that it touches.
        messages: Vec<MessageRow>,
    },
    /// Lists to leave, with a tick box each.
    Lists {
        /// The lists.
        lists: Vec<ListPreview>,
    },
}

/// One outgoing message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MailPreview {
    /// The sender.
    pub from: Address,
    /// To.
    pub to: Vec<Recipient>,
    /// Cc.
    pub cc: Vec<Recipient>,
    /// Bcc.
    pub bcc: Vec<Recipient>,
    /// The subject.
    pub subject: String,
    /// The whole body that is delivered, as text, with every link's target.
    pub body: String,
    /// Whether it is delivered as HTML.
    pub html: bool,
    /// The text that the owner may edit, without what is quoted or forwarded.
    pub editable: Option<String>,
    /// Its files.
    pub files: Vec<FilePreview>,
}

/// Somebody who gets the mail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Recipient {
    /// The address.
    pub address: Address,
    /// What deserves a second look.
    pub warnings: Vec<Warning>,
}

/// A reason to look twice at a recipient.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Warning {
    /// The owner has never written to this address.
    FirstTime,
    /// Its domain resembles a known one.
    LookAlike {
        /// The known domain.
        of: String,
    },
    /// It is the Reply-To of a message from somebody else.
    ReplyToDiffers {
        /// That message's sender.
        sender: String,
    },
    /// It appeared only inside mail that this agent read.
    OnlyInMail,
}

/// One file of an outgoing message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FilePreview {
    /// Its name.
    pub name: String,
    /// Its media type.
    pub media_type: String,
    /// Bytes.
    pub size: u64,
}

/// One line of a request. The label is ours; the value may come from an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Fact {
    /// "Move to".
    pub label: String,
    /// "Trash".
    pub value: String,
}

/// One existing message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MessageRow {
    /// Its sender.
    pub from: Address,
    /// Its subject.
    pub subject: String,
    /// Unix seconds.
    pub date: i64,
    /// Where it is now.
    pub mailbox: String,
}

/// One list to leave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ListPreview {
    /// Who sends it.
    pub sender: Address,
    /// Whether it is left by a web request, and not by mail.
    pub one_click: bool,
    /// The host that is contacted, or the address that is written to.
    pub target: String,
    /// The whole URL, or the mail's subject and text.
    pub request: String,
}

/// How the owner approves. Any change makes a new plan, and that is what runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Consent {
    /// [`Approval::digest`], as it was shown.
    pub digest: String,
    /// The places of the mails or lists whose tick box was cleared.
    pub skip: Vec<usize>,
    /// The owner's own wording.
    pub edits: Vec<Edit>,
    /// Save the mails as drafts, and send nothing.
    pub keep_as_draft: bool,
    /// Also allow [`Approval::grantable`] for this many minutes.
    pub grant_minutes: Option<u32>,
    /// The full path of the folder that an export goes to.
    pub folder: Option<String>,
}

/// The owner's wording for one mail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Edit {
    /// Its place in the request.
    pub mail: usize,
    /// Its subject.
    pub subject: String,
    /// What replaces [`MailPreview::editable`].
    pub text: String,
}

//! A request, resolved once. Policy, the window, the journal and the execution all read this.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::order::Order;
use crate::transfer::{Export, Import};
use crate::{Address, Effect, Error, Letter, MessageId};

/// Exactly what will happen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The account; empty for a [`Work::Confirm`].
    pub account: String,
    /// The tool that made it.
    pub tool: String,
    /// What is done.
    pub work: Work,
    /// The mail that went into it.
    pub sources: Sources,
    /// The messages that were asked for and left out, each with the reason.
    pub skipped: Vec<(MessageId, Error)>,
}

/// What planning read on the caller's behalf.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    /// Whether it searched or read at all.
    pub read: bool,
    /// The messages whose content it took.
    pub messages: BTreeSet<MessageId>,
    /// Their mailboxes.
    pub mailboxes: BTreeSet<String>,
    /// Whether masked codes or links come out.
    pub reveals: bool,
}

/// The kinds of thing that a plan does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Answers a reading tool with these arguments.
    Read(Map<String, Value>),
    /// Sends mail.
    Send(Vec<Outgoing>),
    /// Saves drafts.
    SaveDrafts(Vec<Outgoing>),
    /// Changes mailboxes, and where messages are filed.
    Organize(Reorganization),
    /// Deletes messages for good.
    Destroy(Vec<Target>),
    /// Sets or clears IMAP's `\Deleted`.
    MarkDeleted(Vec<Target>, bool),
    /// Leaves lists.
    Unsubscribe(Vec<Leave>),
    /// Writes mail to files.
    Export(Export),
    /// Brings files in as mail.
    Import(Import),
    /// Sets up something that runs later.
    Automate(Box<Order>),
    /// Something that only the owner decides, whatever policy says.
    Confirm(Confirmation),
}

/// One message, in its final bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    /// What the bytes were built from, and the envelope.
    pub letter: Letter,
    /// The bytes.
    #[serde(with = "bytes")]
    pub raw: Vec<u8>,
    /// The hash of the envelope and content. It leaves out the date and Message-ID, so a repeat has the same.
    pub content: String,
    /// The draft that this replaces or sends. It goes to Trash afterwards.
    pub draft: Option<Draft>,
    /// The message that it answers or forwards.
    pub parent: Option<MessageId>,
    /// For a reply: who wrote the parent, and where that asked for replies to go.
    pub answers: Option<(Address, Vec<Address>)>,
}

/// A stored draft as it was when the plan was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// The draft.
    pub target: Target,
    /// The hash of its content.
    pub content: String,
    /// Whether somebody other than this client wrote or changed it.
    pub foreign: bool,
}

/// A message, and where it was when the plan was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// The message.
    pub id: MessageId,
    /// Its location.
    pub location: Option<String>,
    /// Its labels.
    pub labels: Vec<String>,
}

/// Mailboxes are prepared, then messages are filed, then emptied mailboxes are deleted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reorganization {
    /// What is done first.
    pub prepare: Vec<MailboxChange>,
    /// What is done to each message.
    pub steps: Vec<Step>,
    /// The mailboxes that are deleted last, children before parents, and only if empty.
    pub delete: Vec<String>,
    /// Whether a message that has moved since is followed, as far as policy allows.
    pub follow: bool,
}

/// A change to a mailbox that loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MailboxChange {
    /// Creates it.
    Create(String),
    /// Renames the first to the second.
    Rename(String, String),
    /// Subscribes or unsubscribes.
    Subscribe(String, bool),
}

/// What is to become of one message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// The message.
    pub target: Target,
    /// The state that it is brought into.
    pub wish: Filing,
    /// The state that it must still be in. An undo leaves alone what has changed since.
    pub expect: Filing,
    /// Whether it goes to Trash or Spam.
    pub discards: bool,
    /// For a draft that leaves Drafts: whether somebody other than this client wrote it.
    pub foreign_draft: Option<bool>,
}

/// Some sides of how a message is filed. What is left out is not looked at, or not changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filing {
    /// Its location.
    pub location: Option<String>,
    /// Whether it is read.
    pub seen: Option<bool>,
    /// Whether it is starred.
    pub starred: Option<bool>,
    /// Whether it has each of these labels.
    pub labels: BTreeMap<String, bool>,
}

/// How one list is left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leave {
    /// The list's id.
    pub list: String,
    /// Who sends it.
    pub sender: Address,
    /// The request.
    pub by: Exit,
}

/// The two ways out of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// RFC 8058's POST, to this host and URL.
    OneClick(String, String),
    /// A mail.
    Mail(Box<Outgoing>),
}

/// What Drawbridge itself asks of the owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confirmation {
    /// Pair this client.
    Pair(String),
    /// Unlock.
    Unlock,
    /// Take this text as the policy, which widens it in these ways.
    Widen(String, Vec<String>),
    /// Trust these programs, each a path and a hash.
    Trust(BTreeMap<String, String>),
}

impl Plan {
    /// Everything that policy judges.
    pub fn effects(&self) -> Vec<Effect> {
        let mut effects = match &self.work {
            Work::Read(_) | Work::Confirm(_) => Vec::new(),
            Work::Send(mails) => mails.iter().flat_map(Outgoing::send_effects).collect(),
            Work::SaveDrafts(mails) => mails.iter().map(Outgoing::draft_effect).collect(),
            Work::Organize(reorganization) => reorganization.effects(),
            Work::Destroy(targets) | Work::MarkDeleted(targets, _) => {
                let mailboxes = distinct(targets.iter().flat_map(Target::mailboxes));
                vec![Effect::Delete { mailboxes, messages: targets.len() }]
            }
            Work::Unsubscribe(lists) => lists.iter().map(Leave::effect).collect(),
            Work::Export(export) => vec![Effect::Export {
                mailboxes: distinct(&self.sources.mailboxes),
                needs_folder: export.folder.is_none(),
            }],
            Work::Automate(order) => order.effects(),
            Work::Import(import) => vec![Effect::Import(import.mailbox.clone())],
        };
        if self.sources.read {
            effects.push(Effect::Read { mailboxes: distinct(&self.sources.mailboxes) });
        }
        effects.extend(self.sources.reveals.then_some(Effect::Reveal));
        effects
    }
}

impl Work {
    /// The mail that it sends or saves.
    pub fn mails(&self) -> Vec<&Outgoing> {
        match self {
            Self::Send(mails) | Self::SaveDrafts(mails) => mails.iter().collect(),
            Self::Automate(order) => order.mails().iter().collect(),
            Self::Unsubscribe(lists) => lists.iter().filter_map(Leave::mail).collect(),
            _ => Vec::new(),
        }
    }

    /// How many messages it changes, exports or imports.
    pub fn messages(&self) -> usize {
        match self {
            Self::Export(export) => export.messages.len(),
            Self::Import(import) => import.messages,
            _ => self.targets().len(),
        }
    }

    /// The existing messages that it changes.
    pub fn targets(&self) -> Vec<&Target> {
        match self {
            Self::Organize(reorganization) => {
                reorganization.steps.iter().map(|step| &step.target).collect()
            }
            Self::Automate(order) => order.targets(),
            Self::Destroy(targets) | Self::MarkDeleted(targets, _) => targets.iter().collect(),
            _ => self
                .mails()
                .into_iter()
                .filter_map(|mail| Some(&mail.draft.as_ref()?.target))
                .collect(),
        }
    }
}

impl Outgoing {
    /// Sending a draft also discards it.
    pub(crate) fn send_effects(&self) -> impl Iterator<Item = Effect> {
        let recipients = self.letter.recipients().map(Address::key).collect();
        let draft = self
            .draft
            .as_ref()
            .map(|draft| Effect::Draft { foreign: draft.foreign, bcc: Vec::new() });
        std::iter::once(Effect::Send { recipients }).chain(draft)
    }

    fn draft_effect(&self) -> Effect {
        let foreign = self.draft.as_ref().is_some_and(|draft| draft.foreign);
        Effect::Draft { foreign, bcc: self.letter.bcc.iter().map(Address::key).collect() }
    }
}

impl Target {
    pub(crate) fn mailboxes(&self) -> impl Iterator<Item = &String> {
        self.location.iter().chain(&self.labels)
    }
}

impl Reorganization {
    /// Its effects.
    pub fn effects(&self) -> Vec<Effect> {
        let prepared = self.prepare.iter().map(|change| match change.clone() {
            MailboxChange::Create(name) | MailboxChange::Subscribe(name, _) => {
                Effect::AddMailbox(name)
            }
            MailboxChange::Rename(from, to) => Effect::RenameMailbox { from, to },
        });
        let mut effects: Vec<Effect> =
            prepared.chain(self.delete.iter().cloned().map(Effect::DeleteMailbox)).collect();
        let foreign = self.steps.iter().filter_map(|step| step.foreign_draft).max();
        effects.extend(foreign.map(|foreign| Effect::Draft { foreign, bcc: Vec::new() }));

        // Discarding a draft is drafting, and needs no right to organise.
        let filed =
            || self.steps.iter().filter(|step| !(step.discards && step.foreign_draft.is_some()));
        if filed().next().is_some() || effects.is_empty() {
            let touched = filed().flat_map(|step| {
                step.target.mailboxes().chain(&step.wish.location).chain(step.wish.labels.keys())
            });
            let discarded = filed().filter(|step| step.discards).count();
            effects.push(Effect::Organize {
                mailboxes: distinct(touched),
                messages: filed().count(),
                discarded,
            });
        }
        effects
    }
}

impl Leave {
    fn mail(&self) -> Option<&Outgoing> {
        match &self.by {
            Exit::Mail(mail) => Some(mail),
            Exit::OneClick(..) => None,
        }
    }

    fn effect(&self) -> Effect {
        Effect::Unsubscribe {
            recipient: self.mail().and_then(|mail| mail.letter.to.first()).map(Address::key),
        }
    }
}

fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    names.into_iter().collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

/// Base64, since JSON would spell each byte as a number.
mod bytes {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

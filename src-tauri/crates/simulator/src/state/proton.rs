//! The first layer: what Proton's server holds for one account.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{Flags, Refusal};
use crate::mail::Mail;

/// A message's number within its account. Numbers are not reused.
pub type Key = usize;

/// A mailbox, whatever its name is now.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BoxId {
    Inbox,
    Sent,
    Drafts,
    Archive,
    Spam,
    Trash,
    Scheduled,
    Starred,
    AllMail,
    Recovered,
    FolderRoot,
    LabelRoot,
    Folder(u32),
    Label(u32),
}

const SYSTEM: [(BoxId, &str); 12] = [
    (BoxId::Inbox, "INBOX"),
    (BoxId::Sent, "Sent"),
    (BoxId::Drafts, "Drafts"),
    (BoxId::Archive, "Archive"),
    (BoxId::Spam, "Spam"),
    (BoxId::Trash, "Trash"),
    (BoxId::Scheduled, "Scheduled"),
    (BoxId::Starred, "Starred"),
    (BoxId::AllMail, "All Mail"),
    (BoxId::Recovered, "Recovered Messages"),
    (BoxId::FolderRoot, "Folders"),
    (BoxId::LabelRoot, "Labels"),
];

/// A message on the server.
pub struct Stored {
    pub mail: Arc<Mail>,
    /// The message's kind, as the mailbox that fits it: INBOX, Sent, Drafts or Scheduled.
    pub home: BoxId,
    /// Which of the account's addresses it belongs to.
    pub address: usize,
    pub location: Option<BoxId>,
    pub labels: Vec<BoxId>,
    pub flags: Flags,
}

/// Something that changed, and that Bridge hears of at its next poll.
pub enum Event {
    Mailbox(BoxId),
    Message(Key),
}

/// One account on the server.
pub struct Proton {
    pub names: BTreeMap<BoxId, String>,
    pub events: Vec<Event>,
    /// Whether the next call that labels messages fails.
    pub refuse_label: bool,
    messages: Vec<Option<Stored>>,
    keys: HashMap<String, Key>,
    mailboxes_made: u32,
}

impl BoxId {
    /// Whether this is one of the user's labels.
    pub fn is_label(self) -> bool {
        matches!(self, Self::Label(_))
    }

    /// Whether the user made this mailbox.
    pub fn is_custom(self) -> bool {
        matches!(self, Self::Folder(_) | Self::Label(_))
    }
}

impl Stored {
    /// A message that starts out in `mailbox`, and takes its kind from it.
    pub fn new(mail: Mail, mailbox: BoxId, address: usize) -> Self {
        let home = if matches!(mailbox, BoxId::Sent | BoxId::Drafts | BoxId::Scheduled) {
            mailbox
        } else {
            BoxId::Inbox
        };
        let flags = Flags::default()
            .with(Flags::DRAFT | Flags::SEEN, matches!(home, BoxId::Drafts | BoxId::Scheduled));
        let mut stored =
            Self { mail: Arc::new(mail), home, address, location: None, labels: Vec::new(), flags };
        stored.label(mailbox);
        stored
    }

    /// Every mailbox that shows the message.
    pub fn mailboxes(&self) -> Vec<BoxId> {
        let starred = self.flags.has(Flags::FLAGGED).then_some(BoxId::Starred);
        self.location
            .into_iter()
            .chain(self.labels.iter().copied())
            .chain(starred)
            .chain([BoxId::AllMail])
            .collect()
    }

    /// Adds a label or the star, or replaces the location.
    pub fn label(&mut self, mailbox: BoxId) {
        match mailbox {
            BoxId::Inbox | BoxId::Sent | BoxId::Drafts | BoxId::Scheduled => {
                self.location = Some(self.home)
            }
            BoxId::Archive | BoxId::Spam | BoxId::Trash | BoxId::Folder(_) => {
                self.location = Some(mailbox)
            }
            BoxId::Starred => self.flags.set(Flags::FLAGGED, true),
            BoxId::Label(_) if !self.labels.contains(&mailbox) => self.labels.push(mailbox),
            _ => {}
        }
    }

    /// Takes away a label, the star or the location.
    pub fn unlabel(&mut self, mailbox: BoxId) {
        self.location.take_if(|location| *location == mailbox);
        self.labels.retain(|label| *label != mailbox);
        if mailbox == BoxId::Starred {
            self.flags.set(Flags::FLAGGED, false);
        }
    }
}

impl Proton {
    /// An account with the system mailboxes and no mail.
    pub fn new() -> Self {
        Self {
            names: SYSTEM.iter().map(|(id, name)| (*id, (*name).to_owned())).collect(),
            events: Vec::new(),
            refuse_label: false,
            messages: Vec::new(),
            keys: HashMap::new(),
            mailboxes_made: 0,
        }
    }

    /// The message with this key, unless it was destroyed.
    pub fn get(&self, key: Key) -> Option<&Stored> {
        self.messages.get(key)?.as_ref()
    }

    /// The key of the message with this Proton ID.
    pub fn key(&self, id: &str) -> Option<Key> {
        self.keys.get(id).copied()
    }

    /// All messages, in the order in which they came.
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = (Key, &Stored)> {
        self.messages.iter().enumerate().filter_map(|(key, stored)| Some((key, stored.as_ref()?)))
    }

    /// A key that no message on the server has.
    pub fn spare_key(&mut self) -> Key {
        self.messages.push(None);
        self.messages.len() - 1
    }

    /// Adds a message without an event, as if it had always been there.
    pub fn preload(&mut self, stored: Stored) -> Key {
        let key = self.spare_key();
        self.keys.insert(stored.mail.id.clone(), key);
        self.messages[key] = Some(stored);
        key
    }

    /// Adds a message.
    pub fn add(&mut self, stored: Stored) -> Key {
        let key = self.preload(stored);
        self.events.push(Event::Message(key));
        key
    }

    /// Changes a message, if it exists. There is an event even if nothing differs.
    pub fn change(&mut self, key: Key, change: impl FnOnce(&mut Stored)) {
        if let Some(Some(stored)) = self.messages.get_mut(key) {
            change(stored);
            self.events.push(Event::Message(key));
        }
    }

    /// Deletes a message for good.
    pub fn destroy(&mut self, key: Key) {
        if let Some(stored) = self.messages.get_mut(key).and_then(Option::take) {
            self.keys.remove(&stored.mail.id);
            self.events.push(Event::Message(key));
        }
    }

    /// The API call that labels messages. It passes over those that are gone.
    pub fn label(&mut self, keys: &[Key], mailbox: BoxId) -> Result<(), Refusal> {
        let holds_mail = !matches!(mailbox, BoxId::FolderRoot | BoxId::LabelRoot)
            && self.names.contains_key(&mailbox);
        if std::mem::take(&mut self.refuse_label) || !holds_mail {
            return Err(format!(
                "labeling messages: {}",
                api_error(422, "PUT", "mail/v4/messages/label")
            ));
        }
        keys.iter().for_each(|&key| self.change(key, |stored| stored.label(mailbox)));
        Ok(())
    }

    /// The API call that unlabels messages. It fails if one of them is gone.
    pub fn unlabel(&mut self, keys: &[Key], mailbox: BoxId) -> Result<(), Refusal> {
        if keys.iter().any(|&key| self.get(key).is_none()) {
            return Err(format!(
                "unlabeling messages: {}",
                api_error(500, "PUT", "mail/v4/messages/unlabel")
            ));
        }
        keys.iter().for_each(|&key| self.change(key, |stored| stored.unlabel(mailbox)));
        Ok(())
    }

    /// The mailbox with this IMAP name.
    pub fn find(&self, name: &str) -> Option<BoxId> {
        self.names.iter().find(|(_, known)| *known == name).map(|(id, _)| *id)
    }

    /// Refuses a name that a system mailbox, or another folder or label, already has.
    pub fn check_unused(&self, name: &str, except: Option<BoxId>) -> Result<(), Refusal> {
        let own_name = |name: &str| match name {
            "INBOX" => "Inbox".to_owned(),
            _ => name.split_once('/').map_or(name, |(_, rest)| rest).to_owned(),
        };
        if self
            .names
            .iter()
            .any(|(id, known)| Some(*id) != except && own_name(known) == own_name(name))
        {
            return Err(api_error(409, "POST", "core/v4/labels"));
        }
        Ok(())
    }

    /// Makes `Labels/…` a label, and anything else a folder.
    pub fn create_mailbox(&mut self, name: &str) -> BoxId {
        self.mailboxes_made += 1;
        let id = if name.starts_with("Labels/") { BoxId::Label } else { BoxId::Folder }(
            self.mailboxes_made,
        );
        self.names.insert(id, name.to_owned());
        self.events.push(Event::Mailbox(id));
        id
    }

    /// Renames a folder or label, and returns it and the subfolders that went along.
    pub fn rename_mailbox(&mut self, id: BoxId, name: &str) -> Vec<BoxId> {
        let length = self.names.get(&id).map_or(0, String::len);
        let family = self.family(id);
        for member in &family {
            self.names.entry(*member).and_modify(|old| old.replace_range(..length, name));
            self.events.push(Event::Mailbox(*member));
        }
        family
    }

    /// Deletes a label, or a folder and its subfolders. Their mail stays, without them.
    pub fn delete_mailbox(&mut self, id: BoxId) {
        for member in self.family(id) {
            self.names.remove(&member);
            self.messages.iter_mut().flatten().for_each(|stored| stored.unlabel(member));
            self.events.push(Event::Mailbox(member));
        }
    }

    fn family(&self, id: BoxId) -> Vec<BoxId> {
        let Some(name) = self.names.get(&id) else { return Vec::new() };
        let prefix = format!("{name}/");
        let is_member =
            |other: BoxId, name: &str| other == id || (!id.is_label() && name.starts_with(&prefix));
        self.names
            .iter()
            .filter(|(other, name)| is_member(**other, name))
            .map(|(other, _)| *other)
            .collect()
    }
}

/// An API error as Bridge passes it on, URL and all.
pub fn api_error(status: u16, method: &str, path: &str) -> Refusal {
    format!(
        "{status} {method} https://api.proton.invalid/{path}: request failed (Code=0, Status={status})"
    )
}

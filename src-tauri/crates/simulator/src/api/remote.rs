//! Proton's server as other apps and other people act on it. Bridge learns of it at its next poll.

use std::sync::Arc;

use super::Simulator;
use crate::{
    clock,
    mail::{Address, Content, Mail, Part},
    state::{Account, Flags, Stored, draft_header},
};

/// A message as Proton's server has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerMessage {
    /// Proton's ID, which clients see as `X-Pm-Internal-Id`.
    pub id: String,
    /// The decoded subject.
    pub subject: String,
    /// The Message-ID, in its angle brackets.
    pub message_id: String,
    /// Its mailbox, such as `INBOX` or `Folders/Work`. An orphan has none.
    pub location: Option<String>,
    /// Its labels, such as `Labels/Red`, sorted.
    pub labels: Vec<String>,
    /// Whether it has the star.
    pub starred: bool,
    /// Whether it has been read.
    pub seen: bool,
    /// Whether it has been replied to.
    pub answered: bool,
}

impl Simulator {
    /// The truth: all that the server holds for the account, in the order in which it came.
    pub fn server_messages(&self) -> Vec<ServerMessage> {
        describe(&self.account())
    }

    /// Like [`Self::server_messages`], for the account that has this address.
    pub fn server_messages_of(&self, address: &str) -> Vec<ServerMessage> {
        let owns = |account: &&Account| account.addresses.iter().any(|own| own == address);
        self.world().accounts.iter().find(owns).map(describe).unwrap_or_default()
    }

    /// Mail arrives, unread and timed by its Date field, and is rebuilt. Returns its ID.
    pub fn deliver(&self, mailbox: &str, raw: &[u8]) -> String {
        self.deliver_at(
            mailbox,
            raw,
            Part::parse(raw).header.time().unwrap_or_else(clock::unix_time),
        )
    }

    /// Like [`Self::deliver`], received at this many seconds after 1970.
    pub fn deliver_at(&self, mailbox: &str, raw: &[u8], time: i64) -> String {
        let message = Part::parse(raw);
        let mail = Mail::received(message.header.clone(), &Content::of(&message), time);
        let id = mail.id.clone();
        let account = &mut *self.account();
        let stored =
            Stored::new(mail, account.ensure_mailbox(mailbox), account.addressee(&message.header));
        account.proton.add(stored);
        id
    }

    /// Files a message, making the mailbox if need be. Like its siblings, it says whether the message exists.
    pub fn remote_move(&self, id: &str, mailbox: &str) -> bool {
        let mailbox = self.account().ensure_mailbox(mailbox);
        self.change(id, |stored| stored.label(mailbox))
    }

    /// Adds or removes a label, named with or without `Labels/`, making it if need be.
    pub fn remote_label(&self, id: &str, label: &str, on: bool) -> bool {
        let label = self.account().ensure_mailbox(&label_name(label));
        self.change(id, |stored| if on { stored.label(label) } else { stored.unlabel(label) })
    }

    /// Stars or unstars a message.
    pub fn remote_star(&self, id: &str, on: bool) -> bool {
        self.change(id, |stored| stored.flags.set(Flags::FLAGGED, on))
    }

    /// Marks a message read or unread.
    pub fn remote_seen(&self, id: &str, on: bool) -> bool {
        self.change(id, |stored| stored.flags.set(Flags::SEEN, on))
    }

    /// Deletes a message for good.
    pub fn remote_delete(&self, id: &str) -> bool {
        let proton = &mut self.account().proton;
        proton.key(id).map(|key| proton.destroy(key)).is_some()
    }

    /// Replaces a draft's content. It keeps its ID and gets new UIDs.
    pub fn remote_edit_draft(&self, id: &str, raw: &[u8]) -> bool {
        let addresses = self.account().addresses.clone();
        let message = Part::parse(raw);
        self.change(id, |stored| {
            let (email, time) = (&addresses[stored.address], clock::unix_time());
            let header = draft_header(
                &message.header,
                Address { name: email.clone(), email: email.clone() },
                time,
            );
            stored.mail =
                Arc::new(Mail::rebuilt_as(id.to_owned(), header, &Content::of(&message), time));
        })
    }

    /// Makes `Folders/…` with its parents, or `Labels/…`.
    pub fn remote_create_mailbox(&self, name: &str) {
        self.account().ensure_mailbox(name);
    }

    /// Deletes a label, or a folder with its subfolders, and says whether there was one. Their mail stays.
    pub fn remote_delete_mailbox(&self, name: &str) -> bool {
        let proton = &mut self.account().proton;
        proton.find(name).filter(|id| id.is_custom()).map(|id| proton.delete_mailbox(id)).is_some()
    }

    fn change(&self, id: &str, change: impl FnOnce(&mut Stored)) -> bool {
        let proton = &mut self.account().proton;
        proton.key(id).map(|key| proton.change(key, change)).is_some()
    }
}

pub(super) fn label_name(label: &str) -> String {
    format!("Labels/{}", label.strip_prefix("Labels/").unwrap_or(label))
}

fn describe(account: &Account) -> Vec<ServerMessage> {
    let name = |mailbox| account.proton.names.get(mailbox).cloned();
    let messages = account.proton.messages().map(|(_, stored)| {
        let mut labels: Vec<_> = stored.labels.iter().filter_map(name).collect();
        labels.sort();
        ServerMessage {
            id: stored.mail.id.clone(),
            subject: stored.mail.subject.clone(),
            message_id: stored.mail.message_id(),
            location: stored.location.as_ref().and_then(name),
            labels,
            starred: stored.flags.has(Flags::FLAGGED),
            seen: stored.flags.has(Flags::SEEN),
            answered: stored.flags.has(Flags::ANSWERED),
        }
    });
    messages.collect()
}

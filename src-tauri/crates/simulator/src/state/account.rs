//! An account: the server's state, Bridge's tables, and the polls and syncs between them.

use std::{cmp::Reverse, time::Duration};

use super::{BoxId, Key, Proton, Stored, Tables, proton::Event, recorder::Recorder};
use crate::mail::Header;

/// One Proton account that Bridge serves.
pub struct Account {
    /// Never empty. The first is the primary address.
    pub addresses: Vec<String>,
    pub proton: Proton,
    /// One set of tables, or in split mode one for each address.
    pub views: Vec<Tables>,
    pub recorder: Recorder,
    pub split: bool,
    pub signed_in: bool,
    /// Until when a slow API call holds up all IMAP connections.
    pub busy_until: Duration,
}

impl Account {
    /// An empty account in combined address mode.
    pub fn new(addresses: Vec<String>) -> Self {
        let mut account = Self {
            addresses,
            proton: Proton::new(),
            views: Vec::new(),
            recorder: Recorder::default(),
            split: false,
            signed_in: true,
            busy_until: Duration::ZERO,
        };
        account.begin_sync(0.0);
        account
    }

    /// Which set of tables shows the mail of an address.
    pub fn view_of(&self, address: usize) -> usize {
        if self.split { address } else { 0 }
    }

    /// Applies what has happened on the server since the last poll.
    pub fn poll(&mut self) {
        for event in std::mem::take(&mut self.proton.events) {
            match event {
                Event::Mailbox(id) => self.mirror_mailbox(id),
                Event::Message(key) => self.mirror_message(key),
            }
        }
    }

    /// Throws the tables away, and fills new ones with the newest `fraction` of the mail.
    pub fn begin_sync(&mut self, fraction: f64) {
        self.views = (0..if self.split { self.addresses.len() } else { 1 })
            .map(|_| Tables::default())
            .collect();
        self.proton.events.clear();
        let mailboxes: Vec<_> = self.proton.names.keys().copied().collect();
        mailboxes.into_iter().for_each(|id| self.mirror_mailbox(id));
        let keys: Vec<_> = self.proton.messages().map(|(key, _)| key).collect();
        let count = (keys.len() as f64 * fraction).round() as usize;
        self.sync(keys, count);
    }

    /// Brings in the mail that the tables lack.
    pub fn finish_sync(&mut self) {
        let lacking =
            |key, stored: &Stored| self.views[self.view_of(stored.address)].flags(key).is_none();
        let keys = self
            .proton
            .messages()
            .filter(|(key, stored)| lacking(*key, stored))
            .map(|(key, _)| key)
            .collect();
        self.sync(keys, usize::MAX);
    }

    /// Puts mail on the server and in the tables at once, numbered as a sync numbers it.
    pub fn preload(&mut self, messages: Vec<Stored>) {
        let keys = messages.into_iter().map(|stored| self.proton.preload(stored)).collect();
        self.sync(keys, usize::MAX);
    }

    /// The mailbox of this name on the server, made with its parents if need be.
    /// A name that Bridge could not show, such as `Work`, is taken to be a folder's.
    pub fn ensure_mailbox(&mut self, name: &str) -> BoxId {
        let name = super::canonical(name.trim_matches('/'));
        if let Some(id) = self.proton.find(name) {
            return id;
        }
        match name.rsplit_once('/') {
            _ if name.is_empty() => return BoxId::Inbox,
            Some(_) if name.starts_with("Labels/") => {}
            Some((parent, _)) if name.starts_with("Folders/") => drop(self.ensure_mailbox(parent)),
            _ => return self.ensure_mailbox(&format!("Folders/{name}")),
        }
        self.proton.create_mailbox(name)
    }

    /// Like [`Self::ensure_mailbox`], and Bridge has it at once.
    pub fn preload_mailbox(&mut self, name: &str) -> BoxId {
        let known = self.proton.events.len();
        let id = self.ensure_mailbox(name);
        for event in self.proton.events.split_off(known) {
            if let Event::Mailbox(made) = event {
                self.mirror_mailbox(made);
            }
        }
        self.mirror_mailbox(id);
        id
    }

    /// Which of the account's addresses a message is to, or else from; the primary one if none.
    pub fn addressee(&self, header: &Header) -> usize {
        let mut named = ["To", "Cc", "From"].into_iter().flat_map(|field| header.addresses(field));
        named
            .find_map(|address| own_address(&self.addresses, &address.email))
            .map_or(0, |(index, _)| index)
    }

    fn sync(&mut self, mut keys: Vec<Key>, count: usize) {
        keys.sort_by_key(|&key| {
            Reverse((self.proton.get(key).map(|stored| stored.mail.time), key))
        });
        keys.into_iter().take(count).for_each(|key| self.mirror_message(key));
    }

    fn mirror_mailbox(&mut self, id: BoxId) {
        self.views.iter_mut().for_each(|tables| tables.mirror_mailbox(id, &self.proton));
    }

    fn mirror_message(&mut self, key: Key) {
        let stored = self.proton.get(key);
        let view = stored.map(|stored| self.view_of(stored.address));
        for (index, tables) in self.views.iter_mut().enumerate() {
            let stored = stored.filter(|_| view == Some(index));
            // The event for a new mailbox can lie behind an earlier event for this message.
            for mailbox in stored.map(Stored::mailboxes).unwrap_or_default() {
                if !tables.mailboxes.contains_key(&mailbox) {
                    tables.mirror_mailbox(mailbox, &self.proton);
                }
            }
            tables.mirror_message(key, stored);
        }
    }
}

/// Finds `email` among `addresses` in any case and with any `+tag`, and spells it as the account does.
pub fn own_address(addresses: &[String], email: &str) -> Option<(usize, String)> {
    let (local, domain) = email.rsplit_once('@')?;
    let (user, tag) = local.split_at(local.find('+').unwrap_or(local.len()));
    let index =
        addresses.iter().position(|own| own.eq_ignore_ascii_case(&format!("{user}@{domain}")))?;
    Some((index, addresses[index].replacen('@', &format!("{tag}@"), 1)))
}

//! The second layer: Bridge's own mailboxes, with their UIDs and flags.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering},
    },
};

use tokio::sync::Notify;

use super::{BoxId, Flags, Key, Proton, Refusal, Stored};
use crate::{clock, mail::Mail};

/// The first of February 2023, from which Bridge counts UIDVALIDITY in seconds.
const VALIDITY_EPOCH: i64 = 1_675_209_600;

/// Counts down, since Bridge's values can, and a client must compare them only for equality.
static NEXT_VALIDITY: LazyLock<AtomicU32> = LazyLock::new(|| {
    AtomicU32::new(u32::try_from(clock::unix_time() - VALIDITY_EPOCH).unwrap_or(u32::MAX))
});

/// An IMAP connection's number.
pub type SessionId = u64;

/// Bridge's copy of a message. It stays readable while a snapshot holds it.
pub struct Cached {
    pub key: Key,
    pub gluon_id: String,
    pub mail: Arc<Mail>,
}

/// A message as a connection sees it.
pub struct Entry {
    pub uid: u32,
    pub flags: Flags,
    pub message: Arc<Cached>,
}

/// A change to a mailbox, on its way to a connection's snapshot.
pub enum Update {
    Added(Entry),
    Removed { uid: u32, key: Key },
    Flags { uid: u32, flags: Flags },
}

/// One mailbox.
pub struct Table {
    pub name: String,
    pub validity: u32,
    pub next_uid: u32,
    pub subscribed: bool,
    rows: BTreeMap<u32, Row>,
}

struct Row {
    key: Key,
    deleted: bool,
    recent: bool,
}

struct Local {
    message: Arc<Cached>,
    flags: Flags,
    uids: Vec<(BoxId, u32)>,
}

struct Watcher {
    mailbox: BoxId,
    read_only: bool,
    updates: Vec<Update>,
    wake: Arc<Notify>,
}

/// What one login sees: the whole account, or in split mode one of its addresses.
#[derive(Default)]
pub struct Tables {
    pub mailboxes: BTreeMap<BoxId, Table>,
    /// Names that were deleted over IMAP and are still subscribed.
    pub lingering: Vec<String>,
    messages: Vec<Option<Local>>,
    watchers: BTreeMap<SessionId, Watcher>,
}

impl Cached {
    /// The message, or only its header.
    pub fn read(&self, with_body: bool) -> Result<Vec<u8>, Refusal> {
        let mut bytes = self.first_line().into_bytes();
        self.mail
            .read(with_body, &mut bytes)
            .map_err(|error| format!("failed to read message: {error}"))?;
        Ok(bytes)
    }

    /// The exact length of the message.
    pub fn size(&self) -> usize {
        self.first_line().len() + self.mail.size
    }

    fn first_line(&self) -> String {
        format!("X-Pm-Gluon-Id: {}\r\n", self.gluon_id)
    }
}

impl Table {
    /// How many messages it holds.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// How many of them no connection has claimed as `\Recent`.
    pub fn recent(&self) -> usize {
        self.rows.values().filter(|row| row.recent).count()
    }
}

impl Watcher {
    fn tell(&mut self, update: Update) {
        if self.updates.is_empty() {
            self.wake.notify_one();
        }
        self.updates.push(update);
    }
}

impl Tables {
    /// The mailbox with this name.
    pub fn find(&self, name: &str) -> Option<BoxId> {
        self.mailboxes.iter().find(|(_, table)| table.name == name).map(|(id, _)| *id)
    }

    /// A message's UID in a mailbox, if it is there.
    pub fn uid(&self, key: Key, mailbox: BoxId) -> Option<u32> {
        self.local(key)?.uids.iter().find(|(id, _)| *id == mailbox).map(|(_, uid)| *uid)
    }

    /// The messages of a mailbox, by UID.
    pub fn keys(&self, mailbox: BoxId) -> Vec<Key> {
        self.mailboxes
            .get(&mailbox)
            .iter()
            .flat_map(|table| table.rows.values())
            .map(|row| row.key)
            .collect()
    }

    /// The flags that a message has in all mailboxes, if Bridge has it.
    pub fn flags(&self, key: Key) -> Option<&Flags> {
        self.local(key).map(|local| &local.flags)
    }

    /// The message with this `X-Pm-Gluon-Id`.
    pub fn by_gluon_id(&self, id: &str) -> Option<Key> {
        self.messages
            .iter()
            .flatten()
            .find(|local| local.message.gluon_id == id)
            .map(|local| local.message.key)
    }

    /// Creates, renames or deletes a mailbox to match the server.
    pub fn mirror_mailbox(&mut self, id: BoxId, proton: &Proton) {
        let Some(name) = proton.names.get(&id) else {
            let keys = self.keys(id);
            self.remove(&keys, id);
            self.mailboxes.remove(&id);
            self.watchers.values().for_each(|watcher| watcher.wake.notify_one());
            return;
        };
        self.lingering.retain(|lingering| lingering != name);
        let new = || Table {
            name: String::new(),
            validity: NEXT_VALIDITY.fetch_sub(1, Ordering::Relaxed),
            next_uid: 1,
            subscribed: true,
            rows: BTreeMap::new(),
        };
        self.mailboxes.entry(id).or_insert_with(new).name.clone_from(name);
    }

    /// Overwrites a message's mailboxes and flags with the server's, as an event does.
    pub fn mirror_message(&mut self, key: Key, stored: Option<&Stored>) {
        let Some(stored) = stored else { return self.forget(key) };
        if self.local(key).is_some_and(|local| !Arc::ptr_eq(&local.message.mail, &stored.mail)) {
            self.forget(key);
        }
        self.cache(key, &stored.mail, &stored.flags);
        let wanted = stored.mailboxes();
        for mailbox in self.holders(key).into_iter().filter(|mailbox| !wanted.contains(mailbox)) {
            self.remove(&[key], mailbox);
        }
        self.set_flags(key, stored.flags.clone(), None, None);
        for mailbox in wanted {
            if self.uid(key, mailbox).is_none() {
                self.add(key, mailbox, None);
            }
        }
    }

    /// Keeps a message that Bridge does not have yet, in no mailbox so far.
    pub fn cache(&mut self, key: Key, mail: &Arc<Mail>, flags: &Flags) {
        if self.messages.len() <= key {
            self.messages.resize_with(key + 1, || None);
        }
        self.messages[key].get_or_insert_with(|| Local {
            message: Arc::new(Cached { key, gluon_id: new_uuid(), mail: mail.clone() }),
            flags: flags.clone(),
            uids: Vec::new(),
        });
    }

    /// Gives a message a new UID in a mailbox. One connection at most sees it as `\Recent`.
    pub fn add(&mut self, key: Key, mailbox: BoxId, origin: Option<SessionId>) -> Option<u32> {
        let local = self.messages.get_mut(key)?.as_mut()?;
        let table = self.mailboxes.get_mut(&mailbox)?;
        let uid = table.next_uid;
        table.next_uid += 1;
        local.uids.push((mailbox, uid));
        let mut watchers: Vec<_> =
            self.watchers.iter_mut().filter(|(_, watcher)| watcher.mailbox == mailbox).collect();
        watchers.sort_by_key(|(session, _)| Some(**session) != origin);
        let recent = watchers.first().is_none_or(|(_, watcher)| watcher.read_only);
        table.rows.insert(uid, Row { key, deleted: false, recent });
        for (rank, (_, watcher)) in watchers.into_iter().enumerate() {
            let flags = local.flags.clone().with(Flags::RECENT, rank == 0);
            watcher.tell(Update::Added(Entry { uid, flags, message: local.message.clone() }));
        }
        Some(uid)
    }

    /// Takes those of the messages out of a mailbox that are in it.
    pub fn remove(&mut self, keys: &[Key], mailbox: BoxId) {
        for &key in keys {
            let Some(uid) = self.uid(key, mailbox) else { continue };
            if let (Some(local), Some(table)) =
                (&mut self.messages[key], self.mailboxes.get_mut(&mailbox))
            {
                local.uids.retain(|(id, _)| *id != mailbox);
                table.rows.remove(&uid);
            }
            for watcher in self.watchers.values_mut().filter(|watcher| watcher.mailbox == mailbox) {
                watcher.tell(Update::Removed { uid, key });
            }
        }
    }

    /// Whether a message is marked `\Deleted` in a mailbox.
    pub fn is_deleted(&self, key: Key, mailbox: BoxId) -> bool {
        let row =
            self.uid(key, mailbox).and_then(|uid| self.mailboxes.get(&mailbox)?.rows.get(&uid));
        row.is_some_and(|row| row.deleted)
    }

    /// Sets a message's flags and tells every connection but `origin`.
    /// `\Deleted` belongs to a single mailbox, so it counts only in `selected`.
    pub fn set_flags(
        &mut self,
        key: Key,
        flags: Flags,
        selected: Option<BoxId>,
        origin: Option<SessionId>,
    ) {
        let Some(Some(local)) = self.messages.get_mut(key) else { return };
        let deleted = flags.has(Flags::DELETED);
        let before = std::mem::replace(&mut local.flags, flags.with(Flags::DELETED, false));
        for &(mailbox, uid) in &local.uids {
            let Some(row) =
                self.mailboxes.get_mut(&mailbox).and_then(|table| table.rows.get_mut(&uid))
            else {
                continue;
            };
            let mark_changes = selected == Some(mailbox) && row.deleted != deleted;
            row.deleted ^= mark_changes;
            if mark_changes || before != local.flags {
                for (session, watcher) in &mut self.watchers {
                    if watcher.mailbox == mailbox && Some(*session) != origin {
                        watcher.tell(Update::Flags {
                            uid,
                            flags: local.flags.clone().with(Flags::DELETED, row.deleted),
                        });
                    }
                }
            }
        }
    }

    /// Takes a snapshot of a mailbox for a connection, and queues later changes for it.
    pub fn watch(
        &mut self,
        session: SessionId,
        mailbox: BoxId,
        read_only: bool,
        wake: Arc<Notify>,
    ) -> Vec<Entry> {
        self.watchers.insert(session, Watcher { mailbox, read_only, updates: Vec::new(), wake });
        let rows = self.mailboxes.get_mut(&mailbox).into_iter().flat_map(|table| &mut table.rows);
        let entries = rows.filter_map(|(&uid, row)| {
            let local = self.messages[row.key].as_ref()?;
            let flags = local
                .flags
                .clone()
                .with(Flags::DELETED, row.deleted)
                .with(Flags::RECENT, row.recent);
            row.recent &= read_only;
            Some(Entry { uid, flags, message: local.message.clone() })
        });
        entries.collect()
    }

    /// Stops queueing changes for a connection.
    pub fn unwatch(&mut self, session: SessionId) {
        self.watchers.remove(&session);
    }

    /// Stops queueing changes for anyone.
    pub fn unwatch_all(&mut self) {
        self.watchers.clear();
    }

    /// Hands over the changes queued for a connection.
    pub fn updates(&mut self, session: SessionId) -> Vec<Update> {
        self.watchers
            .get_mut(&session)
            .map(|watcher| std::mem::take(&mut watcher.updates))
            .unwrap_or_default()
    }

    fn local(&self, key: Key) -> Option<&Local> {
        self.messages.get(key)?.as_ref()
    }

    fn holders(&self, key: Key) -> Vec<BoxId> {
        self.local(key).iter().flat_map(|local| &local.uids).map(|(mailbox, _)| *mailbox).collect()
    }

    fn forget(&mut self, key: Key) {
        for mailbox in self.holders(key) {
            self.remove(&[key], mailbox);
        }
        if let Some(local) = self.messages.get_mut(key) {
            *local = None;
        }
    }
}

fn new_uuid() -> String {
    let digits = format!("{:032x}", fastrand::u128(..));
    format!(
        "{}-{}-4{}-a{}-{}",
        &digits[..8],
        &digits[8..12],
        &digits[13..16],
        &digits[17..20],
        &digits[20..]
    )
}

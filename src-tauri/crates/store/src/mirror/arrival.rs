//! Taking in a message that a mailbox shows, whether or not it is new to us.

use model::{Address, Attachment, Body, Depth, Head, MessageId, Result, Role};
use rusqlite::OptionalExtension;

use super::content::Content;
use super::edit::LONGEST_LAG;
use super::entry::{Lag, domain_key};
use super::{Edit, Entry, Kind, MailboxId, Mirror, Slot};
use crate::database::Fault;

/// What the server says of a message, besides its bytes.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// Its UID.
    pub uid: u32,
    /// When it arrived, in Unix seconds.
    pub received: i64,
    /// Its bytes.
    pub size: u32,
    /// Whether it is read.
    pub seen: bool,
    /// Whether it is starred.
    pub starred: bool,
}

/// A fetched message, made ready to store. This is the costly half, and it needs no lock.
pub struct Arrival {
    uid: u32,
    entry: Entry,
    /// The key of the stand-in that it has if we sent it.
    expected_key: u64,
    message_key: u64,
    thread_keys: Vec<u64>,
    recipient_keys: Vec<u64>,
    content: Content,
}

impl Mirror {
    /// Prepares a message. `identity` is what tells it from every other on the server.
    pub fn arrival(
        &self,
        identity: &[u8],
        envelope: Envelope,
        head: &Head,
        body: Option<&Body>,
        may_hold_text: impl Fn(&Attachment) -> bool,
    ) -> Result<Arrival> {
        let salt = &self.salt;
        let recipients = || head.to.iter().chain(&head.cc).chain(&head.bcc).map(Address::key);
        let (sender, domain) = (head.from.key(), head.from.domain());
        let kept = self.depth.min(if body.is_some() { Depth::Index } else { Depth::Metadata });
        let files = body.filter(|_| kept == Depth::Index).map_or(&[][..], |body| &body.attachments);
        let key = salt.hash(identity);
        let message_id = head.message_id.as_deref().unwrap_or_default();
        // A date in the future would keep a message at the top of every listing.
        let is_possible =
            |date: &i64| envelope.received == 0 || *date <= envelope.received + 86_400;
        let entry = Entry {
            id: key,
            key,
            date: head.date.filter(is_possible).unwrap_or(envelope.received),
            size: envelope.size,
            sender: salt.hash(&sender),
            domains: [1, 2, 3].map(|labels| domain_key(salt, &domain, labels)),
            list: head.list.as_ref().map_or(0, |list| salt.hash(&list.id)),
            seen: envelope.seen,
            starred: envelope.starred,
            automatic: head.automatic,
            to_self: recipients().all(|recipient| recipient == sender),
            has_files: files.iter().any(|file| !file.inline),
            files_pending: files.iter().any(may_hold_text),
            kept,
            ..Entry::VACANT
        };
        Ok(Arrival {
            uid: envelope.uid,
            entry,
            expected_key: salt.hash(format!("expected {message_id}")),
            message_key: salt.hash(message_id),
            thread_keys: head
                .message_id
                .iter()
                .chain(&head.ancestors)
                .map(|id| salt.hash(id))
                .collect(),
            recipient_keys: recipients().map(|recipient| salt.hash(recipient)).collect(),
            content: Content::new(head, body, kept)?,
        })
    }
}

impl Edit<'_> {
    /// Records that `mailbox` shows this message.
    pub fn arrive(&mut self, mailbox: MailboxId, mut arrival: Arrival, now: i64) -> Result<()> {
        let role = self.mailbox_mut(mailbox).role;
        let slot = self.identify(mailbox, &mut arrival);
        let known = self.entry(slot);
        // A draft that another app edits keeps its identity.
        let is_edited = role == Role::Drafts || known.size != arrival.entry.size;
        let has_moved = role.is_location() || known.places.iter().all(|place| place.uid.is_none());
        if known.is_vacant() || is_edited || known.kept < arrival.entry.kept {
            self.describe(slot, &arrival)?;
        }
        if has_moved {
            self.unsettle(slot);
            self.set_flags(slot, Some(arrival.entry.seen), Some(arrival.entry.starred));
        }
        self.place(slot, mailbox, Some(arrival.uid));
        self.state.resync = self.state.resync.map(|(began, _)| (began, now));

        let entry = self.entry_mut(slot);
        // What we deleted shows again, so it was not deleted after all. All Mail is merely late.
        entry.lag = if role == Role::All { entry.lag } else { Lag::None };
        match role {
            Role::Inbox => entry.kind = Some(Kind::Received),
            Role::Drafts => entry.kind = Some(Kind::Draft),
            Role::Sent => self.arrive_in_sent(slot, &arrival)?,
            _ => {}
        }
        Ok(())
    }

    /// Stores more of a message that is already known.
    pub fn deepen(&mut self, slot: Slot, arrival: &Arrival) -> Result<()> {
        if self.entry(slot).is_vacant() { Ok(()) } else { self.describe(slot, arrival) }
    }

    /// Shows mail that we just sent, under the id that it keeps once Bridge has filed it.
    pub fn expect(
        &mut self,
        sent: MailboxId,
        mut arrival: Arrival,
        raw: &[u8],
        now: i64,
    ) -> Result<Option<MessageId>> {
        // A quick poll may have brought the real one in already.
        let sql = "SELECT slot FROM recipients WHERE recipient_key = ? AND message_key = ?";
        let keys =
            (arrival.recipient_keys.first().map(|key| *key as i64), arrival.message_key as i64);
        let filed = self.transaction.query_row(sql, keys, |row| row.get(0)).optional();
        if let Some(slot) = filed.map_err(Fault::from)? {
            return Ok(Some(self.entry(slot)).filter(|entry| entry.exists()).map(Entry::id));
        }
        arrival.entry.key = arrival.expected_key;
        let slot = self.slot_for(arrival.expected_key);
        self.describe(slot, &arrival)?;
        self.run("REPLACE INTO expected VALUES (?, ?)", (slot, raw))?;
        self.place(slot, sent, None);
        let entry = self.entry_mut(slot);
        (entry.lag, entry.kind, entry.files_pending) =
            (Lag::Expected((now + LONGEST_LAG) as u32), Some(Kind::Sent), false);
        Ok(Some(entry.id()))
    }

    /// Another server has no ids, so equal bytes at another UID of one mailbox are a second message.
    fn identify(&mut self, mailbox: MailboxId, arrival: &mut Arrival) -> Slot {
        loop {
            let slot = self.slot_for(arrival.entry.key);
            let is_twin = self.entry(slot).uid_in(mailbox).is_some_and(|uid| uid != arrival.uid);
            if self.state.bridge_version.is_some() || !is_twin {
                return slot;
            }
            arrival.entry.key = self.mirror.salt.hash(arrival.entry.key.to_le_bytes());
        }
    }

    /// The slot that has this key, or else a new one.
    fn slot_for(&mut self, key: u64) -> Slot {
        let added =
            || self.entries.range(self.catalog.next_slot()..).find(|(_, entry)| entry.key == key);
        self.catalog.slot_of_key(key).or_else(|| added().map(|(slot, _)| *slot)).unwrap_or_else(
            || {
                self.state.slots += 1;
                self.state.slots - 1
            },
        )
    }

    /// Takes over what the bytes say, and keeps what is known of how the message is filed.
    fn describe(&mut self, slot: Slot, arrival: &Arrival) -> Result<()> {
        let known = self.entry(slot).clone();
        let mut entry = arrival.entry.clone();
        if known.is_vacant() {
            entry.id = entry.key;
            while self.catalog.slot_of(entry.id()).is_some() {
                entry.id = self.mirror.salt.hash(entry.id.to_le_bytes());
            }
        } else {
            let Entry { id, key, places, origin, kind, seen, starred, settles_in, lag, .. } = known;
            entry =
                Entry { id, key, places, origin, kind, seen, starred, settles_in, lag, ..entry };
            self.erase_content(slot)?;
        }
        self.store_content(slot, &arrival.content)?;
        self.entries.insert(slot, entry);
        self.thread_keys.insert(slot, arrival.thread_keys.clone());
        Ok(())
    }

    fn arrive_in_sent(&mut self, slot: Slot, arrival: &Arrival) -> Result<()> {
        self.entry_mut(slot).kind = Some(Kind::Sent);
        for recipient in &arrival.recipient_keys {
            self.run(
                "REPLACE INTO recipients VALUES (?, ?, ?)",
                (*recipient as i64, slot, arrival.message_key as i64),
            )?;
        }
        if let Some(stand_in) = self
            .catalog
            .slot_of_key(arrival.expected_key)
            .filter(|slot| self.entry(*slot).is_expected())
        {
            self.entry_mut(slot).id = self.entry(stand_in).id;
            self.forget(stand_in)?;
        }
        Ok(())
    }
}

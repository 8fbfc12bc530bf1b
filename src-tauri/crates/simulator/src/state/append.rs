//! APPEND: an import, a draft, or a COPY in disguise.

use std::{sync::Arc, time::Duration};

use super::{
    Access, BoxId, Flags, Key, NOT_ALLOWED, Refusal, Stored,
    account::own_address,
    filing::check_changeable,
    recorder::{Record, digest},
};
use crate::{
    clock,
    mail::{Address, Content, Header, Mail, Part, encode},
};

const MAX_IMPORT: usize = 30 << 20;

impl Access<'_> {
    /// Appends a message, and returns its UID. A refused one is kept in Recovered Messages.
    pub fn append(
        &mut self,
        mailbox: BoxId,
        flags: &Flags,
        raw: &[u8],
        now: Duration,
    ) -> Result<u32, Refusal> {
        if raw.len() > MAX_IMPORT {
            return Err("failed to prepare message for import: message exceeds maximum import size of 30MB: \
                        message size exceeds limits"
                .into());
        }
        let message = Part::parse(raw);
        self.place(mailbox, flags, &message, now)
            .map_err(|refusal| self.recover(&message, raw, refusal))
    }

    fn place(
        &mut self,
        mailbox: BoxId,
        flags: &Flags,
        message: &Part,
        now: Duration,
    ) -> Result<u32, Refusal> {
        check_changeable(mailbox)?;
        if matches!(mailbox, BoxId::FolderRoot | BoxId::LabelRoot)
            || !self.proton.names.contains_key(&mailbox)
        {
            return Err(NOT_ALLOWED.into());
        }
        let fetched =
            message.header.get("X-Pm-Gluon-Id").and_then(|id| self.tables.by_gluon_id(&id));
        let known = match (mailbox, self.recent_send(message, now)) {
            (BoxId::Drafts, Some(_)) => {
                return Err("append to drafts returned an existing remote ID".into());
            }
            (BoxId::Drafts, None) => None,
            (_, sent) => fetched.or(sent),
        };
        let key = known.unwrap_or_else(|| {
            let stored = if mailbox == BoxId::Drafts {
                self.draft(message)
            } else {
                self.import(mailbox, flags, message)
            };
            self.proton.add(stored)
        });
        if let Some(stored) = self.proton.get(key) {
            self.tables.cache(key, &stored.mail, &stored.flags);
        }
        let uid = match known {
            Some(_) => self.copy(&[key], mailbox)?.pop(),
            None => self.tables.add(key, mailbox, Some(self.session)),
        };
        uid.ok_or_else(|| NOT_ALLOWED.into())
    }

    fn recent_send(&self, message: &Part, now: Duration) -> Option<Key> {
        let named =
            ["To", "Cc", "Bcc"].into_iter().flat_map(|field| message.header.addresses(field));
        let recipients: Vec<_> = named.map(|address| address.email).collect();
        match self.recorder.find(digest(message, &recipients), now)? {
            Record::Sent(key) => self.proton.get(key).map(|_| key),
            Record::Stuck => None,
        }
    }

    fn import(&self, mailbox: BoxId, flags: &Flags, message: &Part) -> Stored {
        let time = message.header.time().unwrap_or_else(clock::unix_time);
        let mail = Mail::rebuilt(message.header.clone(), &Content::of(message), time);
        let mut stored = Stored::new(mail, mailbox, self.address);
        if mailbox != BoxId::Inbox && message.header.get("Received").is_none() {
            stored.home = BoxId::Sent;
        }
        for bit in [Flags::SEEN, Flags::ANSWERED, Flags::FLAGGED] {
            if flags.has(bit) {
                stored.flags.set(bit, true);
            }
        }
        stored
    }

    fn draft(&self, message: &Part) -> Stored {
        let claimed = message
            .header
            .addresses("From")
            .first()
            .and_then(|from| own_address(self.addresses, &from.email));
        let address = claimed.map_or(self.address, |(index, _)| index);
        let email = &self.addresses[address];
        let time = clock::unix_time();
        let header = draft_header(
            &message.header,
            Address { name: email.clone(), email: email.clone() },
            time,
        );
        Stored::new(Mail::rebuilt(header, &Content::of(message), time), BoxId::Drafts, address)
    }

    fn recover(&mut self, message: &Part, raw: &[u8], refusal: Refusal) -> Refusal {
        let content = digest(message, &[]);
        let is_kept = |&(known, key): &(u64, Key)| {
            known == content && self.tables.uid(key, BoxId::Recovered).is_some()
        };
        if self.recorder.recovered.iter().any(is_kept) {
            return format!("{refusal}: known recovered message, possible duplication");
        }
        let key = self.proton.spare_key();
        self.tables.cache(
            key,
            &Arc::new(Mail::unchanged(raw, clock::unix_time())),
            &Flags::default(),
        );
        self.tables.add(key, BoxId::Recovered, Some(self.session));
        self.recorder.recovered.push((content, key));
        refusal
    }
}

/// The header that Proton writes for a draft. Threading, Reply-To, Date and custom fields are lost.
pub fn draft_header(given: &Header, from: Address, time: i64) -> Header<'static> {
    let recipients = ["To", "Cc", "Bcc"].map(|field| given.addresses(field));
    composed_header(given, from, &recipients, None, time)
}

/// The header that Proton writes for mail of its own user, to To, Cc and Bcc.
pub(super) fn composed_header(
    given: &Header,
    from: Address,
    [to, cc, bcc]: &[Vec<Address>; 3],
    parent: Option<&str>,
    time: i64,
) -> Header<'static> {
    // Each field goes on top of the one before.
    let mut header = Header::default();
    header.put("Date", &encode::date(time));
    if let Some(parent) = parent {
        header.put("References", parent);
        header.put("In-Reply-To", parent);
    }
    for (name, addresses) in [("Bcc", bcc), ("Cc", cc), ("To", to), ("From", &vec![from])] {
        header.set_addresses(name, addresses);
    }
    header.put("Subject", &encode::words(&given.subject()));
    if let Some(id) = given.get("Message-Id") {
        header.put("Message-Id", &id);
    }
    header
}

//! Fetching messages that the mirror does not know, and storing them.

use std::sync::Arc;

use bridge::{Fetched, Part};
use mail::extract::Kind;
use model::{Attachment, Body, Depth, Error, Head, Result, Role};
use store::mirror::{Arrival, Envelope, MailboxId};
use tokio::task::{JoinHandle, spawn_blocking};

use super::fetch::fetch_leniently;
use super::{Account, Line};
use crate::stamp;

/// One of these is stored while the next is fetched.
const STRIDE: usize = 250;

/// A message as it may be stored, searched and shown: decoded, with codes and sign-in links masked.
pub fn decode(bytes: &[u8], part: Part) -> (Head, Option<Body>) {
    if part == Part::Whole {
        let mut document = mail::parse(bytes);
        mail::mask::document(&mut document);
        return (document.head, Some(document.body));
    }
    let mut head = mail::parse_head(bytes);
    mail::mask::head(&mut head);
    (head, None)
}

impl Line<'_> {
    /// Fetches and stores these messages of a mailbox. Returns when the middle one arrived.
    pub(super) async fn take_in(&mut self, mailbox: MailboxId, uids: &[u32]) -> Result<i64> {
        let account = self.account;
        let role = account.mirror.catalog().mailbox(mailbox).role;
        // What a label or All Mail shows has nearly always been stored from its location.
        let part = if role.is_location() { account.part() } else { Part::Header };
        let (mut storing, mut times) = (None, Vec::new());
        self.open(mailbox).await?;
        for stride in uids.chunks(STRIDE) {
            let mut arrivals = Vec::with_capacity(stride.len());
            let fetched = fetch_leniently(&mut self.imap, stride, part, |message| {
                let (head, body) = decode(&message.bytes, part);
                if role == Role::Sent {
                    account.learn_from_sent(&head);
                }
                times.push(message.received);
                arrivals.push(account.arrival(&message, &head, body.as_ref()));
            })
            .await;
            finish(storing.take()).await?;
            fetched?.into_iter().for_each(|uid| account.backlog.lock().give_up_on(mailbox, uid));
            let account = Arc::clone(account);
            storing = Some(spawn_blocking(move || {
                account.save_learned()?;
                let now = stamp::now();
                account.edit(|edit| {
                    arrivals.into_iter().try_for_each(|arrival| edit.arrive(mailbox, arrival?, now))
                })
            }));
        }
        finish(storing).await?;
        times.sort_unstable();
        Ok(times.get(times.len() / 2).copied().unwrap_or_default())
    }
}

async fn finish(storing: Option<JoinHandle<Result<()>>>) -> Result<()> {
    match storing {
        Some(task) => task.await.map_err(Error::internal)?,
        None => Ok(()),
    }
}

impl Account {
    /// How much of a message the mirror's depth needs.
    pub(super) fn part(&self) -> Part {
        if self.mirror.depth() == Depth::Index { Part::Whole } else { Part::Header }
    }

    /// Makes a fetched message ready to store.
    pub fn arrival(&self, message: &Fetched, head: &Head, body: Option<&Body>) -> Result<Arrival> {
        let Fetched { uid, received, size, seen, flagged, .. } = *message;
        let identity = match &head.proton_id {
            Some(id) if self.is_bridge() => id.clone().into_bytes(),
            // Without Proton's id, this is what stays the same when a message is moved.
            _ => [header_block(&message.bytes), &size.to_le_bytes(), &received.to_le_bytes()]
                .concat(),
        };
        let may_hold_text =
            |file: &Attachment| mail::extract::kind(&file.name, &file.media_type) == Kind::Text;
        self.mirror.arrival(
            &identity,
            Envelope { uid, received, size, seen, starred: flagged },
            head,
            body,
            may_hold_text,
        )
    }
}

fn header_block(bytes: &[u8]) -> &[u8] {
    let lines = bytes
        .split_inclusive(|byte| *byte == b'\n')
        .take_while(|line| !line.trim_ascii().is_empty());
    &bytes[..lines.map(<[u8]>::len).sum()]
}

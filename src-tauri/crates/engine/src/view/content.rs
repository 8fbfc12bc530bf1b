//! The one place where mail's text leaves an account. What comes out is masked, or marks the call as revealing.

use std::collections::HashMap;

use bridge::Part;
use mail::extract::Extracted;
use mail::mask::FileMask;
use model::approval::MessageRow;
use model::{Body, Code, Depth, Document, Error, File, Head, MessageId, Result};
use store::mirror::Slot;
use tokio::task::block_in_place;

use super::View;
use crate::account::{Standing, decode};
use crate::extractor::Extractor;

/// The files of the message that a call last read one of, since it usually goes on to the next.
pub(super) struct Opened {
    slot: Slot,
    mask: FileMask,
    files: Vec<File>,
}

impl View<'_> {
    /// The headers of these messages, without those that have gone.
    pub async fn heads(&mut self, slots: &[Slot]) -> Result<Vec<(Slot, Head)>> {
        let documents = self.read(slots, Part::Header).await?;
        Ok(documents.into_iter().map(|(slot, document)| (slot, document.head)).collect())
    }

    /// These messages, without those that have gone. Where policy withholds bodies, their text is empty.
    pub async fn documents(&mut self, slots: &[Slot]) -> Result<Vec<(Slot, Document)>> {
        let mut documents = self.read(slots, Part::Whole).await?;
        documents.iter_mut().for_each(|(_, document)| self.release(&mut document.body));
        Ok(documents)
    }

    /// One message, with its codes and sign-in links if `reveal` is set.
    pub async fn document(&mut self, slot: Slot, reveal: bool) -> Result<Document> {
        self.check_size(slot)?;
        let id = self.id(slot);
        let (_, document) = self.documents(&[slot]).await?.pop().ok_or_else(|| self.missing(id))?;
        if !(reveal && document.head.masked) {
            return Ok(document);
        }
        self.sources.reveals = true;
        let mut document = self.decoded(slot, mail::parse).await?;
        self.release(&mut document.body);
        Ok(document)
    }

    /// Every header field, one a line.
    pub async fn header_lines(&mut self, slot: Slot, reveal: bool) -> Result<String> {
        let fields = mail::headers(self.source(slot, reveal).await?.as_bytes());
        Ok(fields.iter().map(|(name, value)| format!("{name}: {value}\n")).collect())
    }

    /// The raw source.
    pub async fn source_text(&mut self, slot: Slot, reveal: bool) -> Result<String> {
        self.check_released(true, true)?;
        Ok(mail::clean(&self.source(slot, reveal).await?).0)
    }

    /// The exact bytes of a message, for mail that will carry them on. That reveals any code in them.
    pub async fn original(&mut self, slot: Slot) -> Result<Vec<u8>> {
        let raw = self.raw(slot).await?;
        self.sources.reveals |= self.holds_secret(slot, &raw).await?;
        Ok(raw)
    }

    /// The event that a message invites to, as an answer's file and who gets that.
    pub async fn invitation_answer(
        &mut self,
        slot: Slot,
        from: &model::Address,
        answer: mail::compose::Answer,
    ) -> Result<(File, Option<model::Address>)> {
        let raw = self.raw(slot).await?;
        let file = mail::compose::answer_invitation(&raw, from, answer, self.now)?;
        Ok((file, mail::invitation(&raw).map(|invitation| invitation.organizer)))
    }

    /// What is inside one file of a message, counted from 0.
    pub async fn extracted(
        &mut self,
        slot: Slot,
        place: usize,
        reveal: bool,
        extractor: &mut Extractor<'_>,
    ) -> Result<Extracted> {
        self.check_released(false, true)?;
        self.take(&[slot]);
        let indexed = self.account.mirror.file_texts(slot)?.into_iter().nth(place).flatten();
        let extracted = match indexed.filter(|_| !reveal) {
            Some(text) => Extracted::Text(text),
            None => self.extract(slot, place, reveal, extractor).await?,
        };
        if let Extracted::Text(text) = &extracted {
            self.home.gate.note_addresses(&self.caller.client, text);
        }
        Ok(extracted)
    }

    /// Fails where policy withholds what is needed.
    pub fn check_released(&self, bodies: bool, attachments: bool) -> Result<()> {
        let withheld = match (bodies && !self.sight.bodies, attachments && !self.sight.attachments)
        {
            (false, false) => return Ok(()),
            (true, _) => "the text of messages",
            (_, true) => "the contents of attachments",
        };
        Err(Error::new(
            Code::Denied,
            format!(
                "The owner's policy withholds {withheld}; work from the headers, or ask the owner."
            ),
        ))
    }

    /// These messages as the owner's pages list them. Nothing of this goes to an agent.
    pub async fn rows_for_owner(
        &self,
        ids: impl IntoIterator<Item = MessageId>,
    ) -> Result<Vec<MessageRow>> {
        let mut slots: Vec<Slot> = ids.into_iter().filter_map(|id| self.slot_of(id).ok()).collect();
        slots.sort_by_cached_key(|slot| std::cmp::Reverse(self.catalog().entry(*slot).date));
        let row = |(slot, Document { head, .. })| MessageRow {
            from: head.from,
            subject: head.subject,
            date: self.catalog().entry(slot).date,
            mailbox: self.target(slot).location.unwrap_or_default(),
        };
        Ok(self.load(&slots, Part::Header).await?.into_iter().map(row).collect())
    }

    async fn extract(
        &mut self,
        slot: Slot,
        place: usize,
        reveal: bool,
        extractor: &mut Extractor<'_>,
    ) -> Result<Extracted> {
        let open = |raw: &[u8]| Opened { slot, mask: FileMask::of(raw), files: mail::files(raw) };
        let opened = match self.opened.take().filter(|opened| opened.slot == slot) {
            Some(opened) => opened,
            None => self.decoded(slot, open).await?,
        };
        let opened = self.opened.insert(opened);
        let text = match opened.files.get(place) {
            Some(file) => match extractor.extract(file).await? {
                Extracted::Text(text) => text,
                other => return Ok(other),
            },
            None => return Ok(Extracted::Unreadable),
        };
        let mut masked = text.clone();
        block_in_place(|| opened.mask.hide(&mut masked));
        self.sources.reveals |= reveal && masked != text;
        Ok(Extracted::Text(if reveal { text } else { masked }))
    }

    async fn source(&mut self, slot: Slot, reveal: bool) -> Result<String> {
        let raw = self.raw(slot).await?;
        let holds_secret = self.holds_secret(slot, &raw).await?;
        if holds_secret && !reveal {
            return Ok(block_in_place(|| mail::mask::source(&raw)));
        }
        self.sources.reveals |= holds_secret;
        Ok(String::from_utf8_lossy(&raw).into_owned())
    }

    async fn holds_secret(&self, slot: Slot, raw: &[u8]) -> Result<bool> {
        let mut extractor = Extractor::new(&self.account.extractor);
        Ok(!self.account.holding_secrets(&[(slot, raw)], &mut extractor).await?.is_empty())
    }

    /// Works on a message's bytes where that holds up no other call, since they may be many.
    async fn decoded<T>(&mut self, slot: Slot, decode: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let raw = self.raw(slot).await?;
        Ok(block_in_place(|| decode(&raw)))
    }

    async fn raw(&mut self, slot: Slot) -> Result<Vec<u8>> {
        self.check_size(slot)?;
        self.take(&[slot]);
        let id = self.id(slot);
        self.account.fetch_raw(slot).await?.ok_or_else(|| self.missing(id))
    }

    /// Refuses a message that is too large before it is fetched. The refusal tells of it, so it counts as taken.
    fn check_size(&mut self, slot: Slot) -> Result<()> {
        let size = self.catalog().entry(slot).size;
        if size > bridge::Fetched::MAX_BYTES {
            self.take(&[slot]);
            return Err(bridge::Fetched::too_large());
        }
        Ok(())
    }

    /// Why a message could not be had. One that Bridge refuses must not seem to be deleted.
    fn missing(&self, id: MessageId) -> Error {
        let message = "Bridge does not hand over this message; try later, or ask the owner to open it in Proton Mail.";
        match (self.slot_of(id), self.account.standing()) {
            (Err(error), _) | (_, Standing::Offline(error)) => error,
            _ => Error::new(Code::BridgeRefused, message),
        }
    }

    /// Has the answer say so if it lacks messages that exist.
    pub(super) fn note_unreadable(&mut self, is_lacking: bool) {
        let note = "Bridge did not hand over some messages, so they may be missing here.";
        self.notes.set("unreadable", is_lacking.then_some(note));
    }

    /// Fetches what the mirror lacks. An index that is offline does without, and answers from the rest.
    pub(super) async fn fetch(
        &self,
        slots: &[Slot],
        part: Part,
        each: impl FnMut(Slot, bridge::Fetched) + Send,
    ) -> Result<()> {
        let is_offline = || matches!(self.account.standing(), Standing::Offline(_));
        if self.account.mirror.depth() == Depth::Index && is_offline() {
            return Ok(());
        }
        self.account.fetch(slots, part, each).await
    }

    async fn read(&mut self, slots: &[Slot], part: Part) -> Result<Vec<(Slot, Document)>> {
        self.take(slots);
        let documents = self.load(slots, part).await?;
        for (_, document) in &documents {
            self.home.gate.note_addresses(&self.caller.client, &document.head.subject);
        }
        let existing = slots.iter().filter(|slot| self.slot_of(self.id(**slot)).is_ok()).count();
        self.is_overtaken |= existing < slots.len();
        self.note_unreadable(documents.len() < existing);
        Ok(documents)
    }

    fn release(&self, body: &mut Body) {
        if !self.sight.bodies {
            (body.text, body.links) = Default::default();
        }
        self.home.gate.note_addresses(&self.caller.client, &body.text);
    }

    /// From the mirror where it has them, and otherwise from Bridge.
    async fn load(&self, slots: &[Slot], part: Part) -> Result<Vec<(Slot, Document)>> {
        let mirror = &self.account.mirror;
        let bodies = if part == Part::Whole {
            mirror.bodies(slots)?
        } else {
            vec![Some(Body::default()); slots.len()]
        };
        let stored = mirror
            .heads(slots)?
            .into_iter()
            .zip(bodies)
            .map(|(head, body)| Some(Document { head: head?, body: body? }));
        let stored: Vec<_> = slots.iter().copied().zip(stored).collect();
        let missing: Vec<Slot> = stored
            .iter()
            .filter(|(_, document)| document.is_none())
            .map(|(slot, _)| *slot)
            .collect();
        let mut fetched = HashMap::new();
        if !missing.is_empty() {
            let keep = |slot, message: bridge::Fetched| {
                let (head, body) = decode(&message.bytes, part);
                fetched.insert(slot, Document { head, body: body.unwrap_or_default() });
            };
            self.fetch(&missing, part, keep).await?;
        }
        // A message may have been hidden while it was fetched.
        let catalog = self.catalog();
        let visible = stored
            .into_iter()
            .filter(|(slot, _)| self.nameable.sees(&catalog, catalog.entry(*slot)));
        Ok(visible
            .filter_map(|(slot, document)| {
                Some((slot, document.or_else(|| fetched.remove(&slot))?))
            })
            .collect())
    }
}

//! Indexing in the background: text that a deeper mirror lacks, and the text inside attachments.

use std::cmp::Reverse;
use std::collections::HashSet;

use bridge::Part;
use model::Result;
use store::mirror::{Entry, Slot};
use tokio::task::block_in_place;

use super::{Account, decode};
use crate::extractor::Extractor;

const MOST_MESSAGES: usize = 500;

impl Account {
    /// Stores more of the newest messages that are kept less deeply than the mirror is. Says whether there were any.
    pub(super) async fn deepen(&self, passed_over: &mut HashSet<Slot>) -> Result<bool> {
        let slots = self.newest(passed_over, |entry| entry.kept < self.mirror.depth());
        let (part, mut arrivals) = (self.part(), Vec::new());
        let mut prepare = |slot, message: bridge::Fetched| {
            let (head, body) = decode(&message.bytes, part);
            arrivals.push((slot, self.arrival(&message, &head, body.as_ref())));
        };
        passed_over.extend(self.fetch_once(&slots, part, &mut prepare).await?);
        if !arrivals.is_empty() {
            self.edit(|edit| {
                arrivals.into_iter().try_for_each(|(slot, arrival)| edit.deepen(slot, &arrival?))
            })?;
        }
        Ok(!slots.is_empty())
    }

    /// Indexes the files of the newest messages that wait for that. Says whether there were any.
    pub(super) async fn index_files(&self, passed_over: &mut HashSet<Slot>) -> Result<bool> {
        let mut extractor = Extractor::new(&self.extractor);
        let (mut done, mut has_worked) = (Vec::new(), false);
        let mut waiting = self.newest(passed_over, |entry| entry.files_pending);
        // New mail and a look that is due come before the rest.
        while !(waiting.is_empty() || has_worked && self.is_called_away()) {
            has_worked = true;
            let slots: Vec<Slot> =
                waiting.drain(..self.fitting(waiting.iter().copied().map(Some))).collect();
            let mut messages = Vec::new();
            let mut keep = |slot, message: bridge::Fetched| messages.push((slot, message.bytes));
            passed_over.extend(self.fetch_once(&slots, Part::Whole, &mut keep).await?);
            for (slot, raw) in messages {
                match texts(raw, &mut extractor).await {
                    Ok(texts) => done.push((slot, texts)),
                    // The child cannot be started, which is no reason to stop syncing.
                    Err(_) => _ = passed_over.insert(slot),
                }
                if self.is_called_away() {
                    break;
                }
            }
            self.edit(|edit| {
                done.drain(..).try_for_each(|(slot, texts)| edit.store_file_texts(slot, &texts))
            })?;
        }
        Ok(has_worked)
    }

    fn newest(&self, passed_over: &HashSet<Slot>, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Slot> {
        let catalog = self.mirror.catalog();
        let wanted = catalog.entries().filter(|(slot, entry)| {
            is_wanted(entry)
                && entry.exists()
                && !entry.is_expected()
                && !passed_over.contains(slot)
        });
        let mut wanted: Vec<_> = wanted.map(|(slot, entry)| (Reverse(entry.date), slot)).collect();
        wanted.sort_unstable();
        wanted.truncate(MOST_MESSAGES);
        // Neighbours then share a mailbox, which is costly to open.
        wanted.sort_by_key(|(_, slot)| catalog.location(catalog.entry(*slot)));
        wanted.into_iter().map(|(_, slot)| slot).collect()
    }

    fn is_called_away(&self) -> bool {
        let wanted = self.wanted.lock();
        wanted.sweep || wanted.inbox
    }
}

/// The masked text of each file that has any.
async fn texts(raw: Vec<u8>, extractor: &mut Extractor<'_>) -> Result<Vec<Option<String>>> {
    // In this order, the mask's own decoding is gone before the files take their room.
    let (mask, files) = block_in_place(|| (mail::mask::FileMask::of(&raw), mail::files(&raw)));
    drop(raw);
    let mut texts = Vec::new();
    for file in &files {
        texts.push(extractor.masked_text(file, &mask).await?);
    }
    Ok(texts)
}

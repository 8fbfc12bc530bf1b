//! Ready answers for the most common words and the latest phrases, since the index takes long to list
//! most of a large mirror.

use std::collections::{HashMap, HashSet, VecDeque};

use fixedbitset::FixedBitSet;
use model::{Phrase, Result, Words};

use super::content::matching;
use super::{Mirror, Slot};

/// Below this many messages, any word is quick.
const LARGE: Slot = if cfg!(test) { 10 } else { 20_000 };
const SAMPLE: Slot = 200;
/// A word is common if it is in this many messages of the sample.
const COMMON: usize = SAMPLE as usize / 8;
const MOST_WORDS: usize = 200;
const MOST_PHRASES: usize = 32;
/// An answer that leaves more slots than this to the index saves too little.
const MOST_UNCOVERED: Slot = LARGE / 4;

/// It is in memory only.
#[derive(Default)]
pub(super) struct Frequent {
    /// For a query of the index: the first slot that the answer does not cover, and the slots that have it.
    pub answers: HashMap<String, (Slot, FixedBitSet)>,
    /// The words that have yet to be looked up, the most common last. None before the sample is taken.
    waiting: Option<Vec<String>>,
    /// The answers that were kept because somebody asked, oldest first.
    latest: VecDeque<String>,
}

impl Frequent {
    /// Forgets what it knows from a slot on, since that message's words have changed. It is usually a new draft.
    pub fn forget_from(&mut self, changed: Slot, slots: Slot) {
        if slots - changed > MOST_UNCOVERED {
            *self = Self::default();
        }
        for (from, hits) in self.answers.values_mut() {
            *from = changed.min(*from);
            hits.remove_range(hits.len().min(changed as usize)..);
        }
    }

    /// Keeps an answer for the next page, or for the change that follows a dry run.
    pub fn keep(&mut self, query: String, slots: Slot, hits: FixedBitSet) {
        if self.answers.insert(query.clone(), (slots, hits)).is_none() {
            self.latest.push_back(query);
        }
        if self.latest.len() > MOST_PHRASES
            && let Some(oldest) = self.latest.pop_front()
        {
            self.answers.remove(&oldest);
        }
    }
}

/// Whether the index has to go through the positions of several words, however few messages match.
pub(super) fn is_costly(phrase: &Phrase) -> bool {
    phrase.prefix || phrase.words.as_str().contains(' ')
}

impl Mirror {
    /// Looks one more common word up ahead of need, and says whether there was one.
    pub fn prepare_search(&self) -> Result<bool> {
        // While this is held, no edit can make the answer stale.
        let catalog = self.catalog();
        let slots = catalog.next_slot();
        if slots < LARGE {
            return Ok(false);
        }
        if self.frequent.lock().waiting.is_none() {
            let words = self.common_words(slots)?;
            self.frequent.lock().waiting = Some(words);
        }
        let Some(word) = self.frequent.lock().waiting.as_mut().and_then(Vec::pop) else {
            return Ok(false);
        };
        let quoted = format!("\"{word}\"");
        let hits = self.read(|connection| matching(connection, "words", &quoted, 0))?;
        self.frequent.lock().answers.insert(quoted, (slots, hits));
        Ok(true)
    }

    fn common_words(&self, slots: Slot) -> Result<Vec<String>> {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for place in 0..SAMPLE {
            let slot = (u64::from(place) * u64::from(slots) / u64::from(SAMPLE)) as Slot;
            let Some(body) = self.bodies(&[slot])?.pop().flatten() else { continue };
            for word in Words::of(&body.text).as_str().split_whitespace().collect::<HashSet<_>>() {
                *counts.entry(word.to_owned()).or_default() += 1;
            }
        }
        let mut common: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= COMMON).collect();
        common.sort_unstable_by_key(|(_, count)| *count);
        let rarest = common.len().saturating_sub(MOST_WORDS);
        Ok(common.into_iter().skip(rarest).map(|(word, _)| word).collect())
    }
}

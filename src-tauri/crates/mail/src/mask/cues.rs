//! Finds the telling words of a text in one pass, and says what stands near a place.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::words;

/// A set of meanings, one bit for each list in [`words`].
#[derive(Clone, Copy, Default)]
pub(super) struct Meaning(u16);

pub(super) const CODE: u16 = 1;
pub(super) const ONCE: u16 = 1 << 1;
pub(super) const SIGN_IN: u16 = 1 << 2;
pub(super) const VERIFY: u16 = 1 << 3;
pub(super) const CONFIRM: u16 = 1 << 4;
pub(super) const PASSWORD: u16 = 1 << 5;
pub(super) const RESET: u16 = 1 << 6;
pub(super) const ACCOUNT: u16 = 1 << 7;
pub(super) const LINK: u16 = 1 << 8;
pub(super) const WARNING: u16 = 1 << 9;
pub(super) const LABEL: u16 = 1 << 10;
pub(super) const ASIDE: u16 = 1 << 11;
pub(super) const PATH: u16 = 1 << 12;
pub(super) const ENTER: u16 = 1 << 13;

const LISTS: [(u16, &str); 14] = [
    (CODE, words::CODE),
    (ONCE, words::ONCE),
    (SIGN_IN, words::SIGN_IN),
    (VERIFY, words::VERIFY),
    (CONFIRM, words::CONFIRM),
    (PASSWORD, words::PASSWORD),
    (RESET, words::RESET),
    (ACCOUNT, words::ACCOUNT),
    (LINK, words::LINK),
    (WARNING, words::WARNING),
    (LABEL, words::LABEL),
    (ASIDE, words::ASIDE),
    (PATH, words::PATH),
    (ENTER, words::ENTER),
];

/// No rule applies to a message without one of these.
pub(super) const TRIGGERS: u16 = CODE | ONCE | SIGN_IN | VERIFY | CONFIRM | PASSWORD | PATH;

/// Bytes that a sentence is followed in each direction.
const MAX_SENTENCE: usize = 240;
/// Bytes from which a line may have been wrapped in mid-sentence.
const WRAPPED_LINE: usize = 55;

impl Meaning {
    /// Whether it has any of these.
    pub fn has(self, any: u16) -> bool {
        self.0 & any != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it speaks of replacing a password.
    pub fn is_reset(self) -> bool {
        self.has(PASSWORD) && self.has(RESET)
    }

    /// Whether it speaks of confirming an account, and not an order.
    pub fn confirms_account(self) -> bool {
        self.has(ACCOUNT) && self.has(CONFIRM) && !self.has(LABEL)
    }
}

struct Entry {
    meaning: u16,
    starts_word: bool,
    ends_word: bool,
}

static DICTIONARY: LazyLock<(AhoCorasick, Vec<Entry>)> = LazyLock::new(|| {
    let (mut patterns, mut entries) = (Vec::new(), Vec::new());
    for (meaning, list) in LISTS {
        for entry in list.split(", ") {
            let word = entry.trim_matches('*');
            for spelling in spellings(word) {
                patterns.push(spelling);
                entries.push(Entry {
                    meaning,
                    starts_word: entry.starts_with(is_spaced),
                    ends_word: entry.ends_with(is_spaced),
                });
            }
        }
    }
    let automaton = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(patterns)
        .expect("the word lists are far below the automaton's limits");
    (automaton, entries)
});

/// The automaton folds only ASCII, and listing the other cases saves a lower-case copy of each text.
fn spellings(word: &str) -> BTreeSet<String> {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    let turkish = if word.is_ascii() { word.to_owned() } else { word.replace('i', "İ") };
    [word.to_owned(), first.to_uppercase() + rest, word.to_uppercase(), turkish.to_uppercase()]
        .map(|spelling| spelling.to_ascii_lowercase())
        .into()
}

/// Whether it is a letter of a script that puts spaces around every word.
pub(super) fn is_spaced(char: char) -> bool {
    char.is_alphabetic() && matches!(char, ..'\u{590}' | '\u{1e00}'..'\u{2000}')
}

/// One telling word.
pub(super) struct Cue {
    pub at: Range<usize>,
    meaning: u16,
}

/// A text with its telling words, in order.
pub(super) struct Cues<'a> {
    pub text: &'a str,
    found: Vec<Cue>,
}

impl<'a> Cues<'a> {
    pub fn find(text: &'a str) -> Self {
        let (automaton, entries) = &*DICTIONARY;
        let mut found = Vec::new();
        for hit in automaton.find_overlapping_iter(text) {
            let entry = &entries[hit.pattern()];
            let is_inside = (entry.starts_word && text[..hit.start()].ends_with(is_spaced))
                || (entry.ends_word && text[hit.end()..].starts_with(is_spaced));
            if !is_inside {
                found.push(Cue { at: hit.range(), meaning: entry.meaning });
            }
        }
        found.sort_by_key(|cue| (cue.at.start, usize::MAX - cue.at.end, cue.meaning != LABEL));
        let mut label_end = 0;
        found.retain(|cue| {
            let is_free = cue.at.end > label_end;
            if is_free && cue.meaning == LABEL {
                label_end = cue.at.end;
            }
            is_free
        });
        Self { text, found }
    }

    /// Forgets the words inside these ordered ranges.
    pub fn skip(&mut self, ranges: &[Range<usize>]) {
        self.found.retain(|cue| !is_within(ranges, cue.at.start));
    }

    fn starting_in(&self, range: Range<usize>) -> &[Cue] {
        let index = |place| self.found.partition_point(|cue| cue.at.start < place);
        &self.found[index(range.start)..index(range.end.max(range.start))]
    }

    pub fn all(&self) -> Meaning {
        self.meaning(0..self.text.len())
    }

    pub fn meaning(&self, range: Range<usize>) -> Meaning {
        Meaning(self.starting_in(range).iter().fold(0, |all, cue| all | cue.meaning))
    }

    /// What is said within `bytes` of a place.
    pub fn around(&self, at: &Range<usize>, bytes: usize) -> Meaning {
        self.meaning(at.start.saturating_sub(bytes)..at.end + bytes)
    }

    /// The last word in the range with any of these meanings.
    pub fn last(&self, range: Range<usize>, any: u16) -> Option<&Cue> {
        let end = range.end;
        self.starting_in(range).iter().rfind(|cue| cue.meaning & any != 0 && cue.at.end <= end)
    }

    /// The sentence that holds a place.
    pub fn sentence(&self, at: &Range<usize>) -> Range<usize> {
        let first = self.text.ceil_char_boundary(at.start.saturating_sub(MAX_SENTENCE));
        let last = self.text.floor_char_boundary(at.end + MAX_SENTENCE);
        let start = (first..at.start).rfind(|&place| self.ends_sentence(place));
        let end = (at.end..last).find(|&place| self.ends_sentence(place));
        start.map_or(first, |place| self.text.ceil_char_boundary(place + 1))..end.unwrap_or(last)
    }

    /// Where the sentence starts that comes before a place and the `filler` that leads up to it.
    pub fn start_above(&self, place: usize, filler: impl Fn(char) -> bool) -> usize {
        let end = self.text[..place].trim_end_matches(filler).len();
        let inside = self.text.floor_char_boundary(end.saturating_sub(1));
        self.sentence(&(inside..inside)).start
    }

    fn ends_sentence(&self, place: usize) -> bool {
        let Some((before, rest)) = self.text.split_at_checked(place) else { return false };
        let mut chars = rest.chars();
        match chars.next() {
            Some('。' | '！' | '？') => true,
            Some('.' | '!' | '?') => {
                let is_short_form = ["no", "nr", "ref", "tel"].iter().any(|word| {
                    let start = before.len().saturating_sub(word.len());
                    before.as_bytes()[start..].eq_ignore_ascii_case(word.as_bytes())
                        && !before[..start].ends_with(is_spaced)
                });
                chars.next().is_none_or(char::is_whitespace) && !is_short_form
            }
            Some('\n') => {
                let is_long = before.bytes().rev().take(WRAPPED_LINE).filter(|&byte| byte != b'\n');
                let next = chars.find(|char| !matches!(char, '>' | ' '));
                !(is_long.count() == WRAPPED_LINE
                    && before.ends_with(is_spaced)
                    && next.is_some_and(|char| char.is_lowercase() || char.is_numeric()))
            }
            _ => false,
        }
    }
}

/// Whether one of these ordered ranges holds the place.
pub(super) fn is_within(ranges: &[Range<usize>], place: usize) -> bool {
    let index = ranges.partition_point(|range| range.end <= place);
    ranges.get(index).is_some_and(|range| range.contains(&place))
}

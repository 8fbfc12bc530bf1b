//! Collects the secrets of a message, and then takes them out wherever they stand.

use std::collections::HashSet;
use std::ops::Range;

use super::cues::{Cues, Meaning, TRIGGERS};
use super::shapes::{MAX_SYMBOLS, is_digit, is_separator, symbol};
use super::{CODE, LINK, codes, links};

/// The codes and links found so far.
#[derive(Clone, Default)]
pub(super) struct Secrets {
    /// In ASCII, without separators.
    codes: HashSet<String>,
    links: HashSet<String>,
}

impl Secrets {
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty() && self.links.is_empty()
    }

    /// Adds the secrets of a text whose references point into `table`.
    pub fn learn(&mut self, text: &str, table: &[String], topic: Meaning) {
        let mut cues = Cues::find(text);
        let is_telling = |target: &String| Cues::find(target).all().has(TRIGGERS);
        if !cues.all().with(topic).has(TRIGGERS) && !table.iter().any(is_telling) {
            return;
        }
        let links = links::find(text, table);
        let places: Vec<_> = links.iter().map(|link| link.at.clone()).collect();
        cues.skip(&places);
        for at in codes::find(&cues, &places, topic) {
            let code: String = text[at].chars().filter_map(symbol).collect();
            // In `G-123456` the digits alone are the code.
            let digits = code.trim_start_matches(char::is_alphabetic);
            if digits.len() >= 6 && digits.chars().all(is_digit) {
                self.codes.insert(digits.to_owned());
            }
            self.codes.insert(code);
        }
        self.links.extend(links::secret(&cues, &links, topic).into_iter().map(str::to_owned));
    }

    /// Whether a link is secret or carries a code.
    pub fn covers(&self, target: &str) -> bool {
        self.links.contains(target) || !self.codes_in(&links::path(target)).is_empty()
    }

    /// Puts placeholders in the place of the secrets.
    pub fn hide(&self, text: &mut String, table: &[String]) {
        let links = links::find(text, table).into_iter().filter(|link| self.covers(link.target));
        let places = links.map(|link| link.at).collect();
        replace(text, places, LINK);
        let places = self.codes_in(text);
        replace(text, places, CODE);
    }

    /// Where the codes stand, however they are grouped.
    fn codes_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut places: Vec<Range<usize>> = Vec::new();
        if self.codes.is_empty() {
            return places;
        }
        let mut previous = None;
        for (start, char) in text.char_indices() {
            let kind = kind(char);
            if kind.is_some() && kind != previous && places.last().is_none_or(|at| at.end <= start)
            {
                places.extend(self.code_length(&text[start..]).map(|length| start..start + length));
            }
            previous = kind;
        }
        places
    }

    /// The length of the longest code with which the text starts.
    fn code_length(&self, text: &str) -> Option<usize> {
        let (mut code, mut gap, mut length) = (String::new(), 0, None);
        for (at, char) in text.char_indices() {
            match symbol(char) {
                Some(symbol) if code.len() < MAX_SYMBOLS => {
                    code.push(symbol);
                    gap = 0;
                    let end = at + char.len_utf8();
                    let goes_on = text[end..].chars().next().and_then(kind) == kind(char);
                    if !goes_on && self.codes.contains(&code) {
                        length = Some(end);
                    }
                }
                None if gap < 3 && is_separator(char) => gap += 1,
                _ => break,
            }
        }
        length
    }
}

/// Whether a symbol is a digit. A code starts and ends where this changes.
fn kind(char: char) -> Option<bool> {
    symbol(char).map(|symbol| symbol.is_ascii_digit())
}

fn replace(text: &mut String, places: Vec<Range<usize>>, placeholder: &str) {
    if places.is_empty() {
        return;
    }
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for at in places {
        masked.extend([&text[copied..at.start], placeholder]);
        copied = at.end;
    }
    *text = masked + &text[copied..];
}

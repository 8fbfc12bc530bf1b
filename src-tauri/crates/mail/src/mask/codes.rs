//! Decides from the words around it whether a possible code is a one-time code.

use std::ops::Range;

use super::cues::{
    ACCOUNT, CODE, CONFIRM, Cues, ENTER, LABEL, Meaning, ONCE, PASSWORD, SIGN_IN, VERIFY, WARNING,
    is_within,
};
use super::shapes::{self, Shape, ends_with_any};
use super::words::INTRODUCERS;

/// Bytes on each side in which words bear on a code.
pub(super) const REACH: usize = 500;
/// Bytes between a label and its number.
const LABEL_GAP: usize = 24;
/// Bytes between two codes of a list.
const LIST_GAP: usize = 8;
/// Bytes before a code in which a label shows that the talk is of a booking or a meeting.
const TRADE_REACH: usize = 60;
/// What may be drawn around a code.
const DECORATION: &str = "*_`\"'“”„«»「」『』【】[]()<>|#-";

/// The one-time codes outside the links. `topic` is what the subject says.
pub(super) fn find(cues: &Cues, links: &[Range<usize>], topic: Meaning) -> Vec<Range<usize>> {
    let mut codes: Vec<Range<usize>> = Vec::new();
    let mut previous_end = 0;
    for (at, shape) in shapes::find(cues.text) {
        // A telling word in capitals is no code.
        let is_word = shape == Shape::Letters && cues.last(at.clone(), u16::MAX).is_some();
        if is_word || is_within(links, at.start) {
            continue;
        }
        let continues_list = codes.last().is_some_and(|last| {
            last.len() == at.len()
                && at.start - last.end <= LIST_GAP
                && !cues.text[last.end..at.start].contains(char::is_alphabetic)
        });
        let near = cues.around(&at, REACH).with(topic);
        let sentence = cues.sentence(&at);
        let candidate =
            Candidate { cues, at: at.clone(), shape, sentence, near, topic, previous_end };
        if shape != Shape::Letters {
            previous_end = at.end;
        }
        if continues_list && shape != Shape::Letters || candidate.is_code() {
            codes.push(at);
        }
    }
    codes
}

struct Candidate<'a> {
    cues: &'a Cues<'a>,
    at: Range<usize>,
    shape: Shape,
    sentence: Range<usize>,
    near: Meaning,
    topic: Meaning,
    /// Where the candidate before this one ended. Words before that were about that one.
    previous_end: usize,
}

impl Candidate<'_> {
    fn is_code(&self) -> bool {
        if self.before(self.sentence.start).is_empty() && self.after().is_empty() {
            self.is_code_alone()
        } else {
            self.is_code_in_sentence()
        }
    }

    /// The text from `start` up to the candidate.
    fn before(&self, start: usize) -> &str {
        self.cues.text[start..self.at.start].trim_matches(is_decoration)
    }

    /// The rest of the sentence.
    fn after(&self) -> &str {
        self.cues.text[self.at.end..self.sentence.end].trim_matches(is_decoration)
    }

    fn is_code_alone(&self) -> bool {
        let above = self.cues.start_above(self.at.start, is_decoration);
        if self.is_labelled(above) {
            return false;
        }
        let said = self.cues.meaning(above..self.at.start);
        let is_announced = names_code(said);
        let start = self.at.start.saturating_sub(REACH).max(self.previous_end);
        let said = match self.cues.last(start..above, CODE) {
            Some(name) if !is_announced => self.cues.meaning(self.cues.sentence(&name.at)),
            _ => said,
        };
        if !self.is_sure(said) {
            return names_code(said) && self.is_likely(said) || self.is_asked_for(said);
        }
        match self.shape {
            Shape::Digits(6..=8) => true,
            Shape::Digits(_) | Shape::Mixed => names_code(self.near),
            Shape::Letters if self.has_groups() => names_code(said),
            Shape::Year | Shape::Letters => is_announced,
        }
    }

    fn has_groups(&self) -> bool {
        self.cues.text[self.at.clone()].contains('-')
    }

    fn is_code_in_sentence(&self) -> bool {
        if self.is_labelled(self.sentence.start) {
            return false;
        }
        let said = self.cues.meaning(self.sentence.clone());
        let is_introduced = ends_with_any(self.before(self.sentence.start), INTRODUCERS);
        if !names_code(said) {
            let is_about_code = names_code(self.near) && self.is_sure(said);
            return match self.shape {
                Shape::Digits(6) => {
                    is_proof(said) && !said.has(LABEL) || is_about_code || self.is_asked_for(said)
                }
                Shape::Digits(4..=8) => is_about_code && (is_proof(said) || said.has(WARNING)),
                _ => false,
            };
        }
        let name = self.cues.last(self.sentence.start..self.at.start, CODE | PASSWORD);
        let name = name.filter(|name| name.at.start >= self.previous_end);
        let follows = name.is_some_and(|name| is_introduced || self.before(name.at.end).len() <= 3);
        let is_named_later = self.cues.meaning(self.at.end..self.sentence.end).has(CODE | PASSWORD);
        let is_named = name.is_some() || is_named_later;
        let leads = is_named_later
            && (self.before(self.sentence.start).is_empty()
                || self.cues.meaning(self.at.end..self.at.end + 32).has(CODE));
        if !self.is_sure(said) {
            return (follows || leads) && self.is_likely(said) || self.is_asked_for(said);
        }
        match self.shape {
            Shape::Digits(6) => true,
            Shape::Digits(4..=8) => is_proof(said) && is_named || follows || leads || is_introduced,
            Shape::Digits(_) | Shape::Mixed => follows || leads,
            Shape::Year => follows || leads && self.before(self.sentence.start).is_empty(),
            Shape::Letters => {
                follows && (is_introduced || self.after().is_empty()) || leads && self.has_groups()
            }
        }
    }

    /// Whether the words from `start` call it something else, as in "order 123456".
    fn is_labelled(&self, start: usize) -> bool {
        let start = start.max(self.previous_end);
        let Some(label) = self.cues.last(start..self.at.start, LABEL) else { return false };
        let gap = self.before(label.at.end);
        let between = self.cues.meaning(label.at.end..self.at.start);
        if gap.len() > LABEL_GAP || names_code(between) || between.has(ENTER) {
            return false;
        }
        // In "the code for your order is 123456" the label names something else.
        let earlier = self.cues.meaning(start..label.at.start);
        !(names_code(earlier) && ends_with_any(self.before(start), INTRODUCERS))
    }

    /// Whether the talk is of proving who one is. In an offer or a booking it must be so close by.
    fn is_sure(&self, said: Meaning) -> bool {
        let is_trade = said.with(self.topic).has(LABEL);
        let is_confirmation = said.has(CONFIRM) && said.has(CODE) && !self.near.has(LABEL);
        is_proof(said)
            || is_proof(self.topic)
            || !is_trade && is_confirmation && self.near.has(ACCOUNT | SIGN_IN | WARNING | ENTER)
            || !is_trade && is_proof(self.near) && self.near.has(WARNING)
    }

    /// Whether the reader is told to type in six digits, whatever they are called.
    fn is_asked_for(&self, said: Meaning) -> bool {
        self.shape == Shape::Digits(6)
            && said.has(ENTER)
            && (is_proof(said)
                || !said.has(LABEL) && self.near.has(CODE | CONFIRM | SIGN_IN | WARNING))
    }

    /// Whether a code of no stated purpose is better masked.
    fn is_likely(&self, said: Meaning) -> bool {
        let just_before =
            self.cues.meaning(self.at.start.saturating_sub(TRADE_REACH)..self.at.start);
        let is_trade = said.with(self.topic).with(just_before).has(LABEL);
        let is_warned = self.near.has(WARNING);
        match self.shape {
            Shape::Digits(6) => !is_trade || is_warned,
            Shape::Digits(4..=8) => !is_trade || is_warned && said.has(CONFIRM),
            Shape::Mixed => !is_trade && (is_warned || said.has(ACCOUNT)) && !self.near.has(LABEL),
            _ => false,
        }
    }
}

fn names_code(said: Meaning) -> bool {
    said.has(CODE) || said.has(PASSWORD) && said.has(ONCE | VERIFY | CONFIRM)
}

fn is_proof(said: Meaning) -> bool {
    said.has(ONCE | SIGN_IN | VERIFY) || said.is_reset() || said.confirms_account()
}

fn is_decoration(char: char) -> bool {
    char.is_whitespace() || DECORATION.contains(char)
}

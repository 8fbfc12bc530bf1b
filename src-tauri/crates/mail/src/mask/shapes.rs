//! Finds what looks like a code, and leaves out what looks like an amount, a date or a phone number.

use std::ops::Range;

use super::cues::is_spaced;
use super::words::{SIGNS, UNITS};

/// Letters and digits in the longest code.
pub(super) const MAX_SYMBOLS: usize = 24;

/// What a possible code is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// So many digits.
    Digits(usize),
    /// Four digits that may be a year.
    Year,
    /// Letters and digits.
    Mixed,
    /// Capitals, or words joined by hyphens.
    Letters,
}

/// A digit of any common script or a Latin letter, in ASCII.
pub(super) fn symbol(char: char) -> Option<char> {
    let zero = match char {
        ..='\x7f' => return char.is_ascii_alphanumeric().then_some(char),
        '０'..='９' => '０',
        '٠'..='٩' => '٠',
        '۰'..='۹' => '۰',
        '०'..='९' => '०',
        _ => return None,
    };
    char::from_digit(u32::from(char) - u32::from(zero), 10)
}

pub(super) fn is_digit(char: char) -> bool {
    symbol(char).is_some_and(|char| char.is_ascii_digit())
}

fn is_hyphen(char: char) -> bool {
    matches!(char, '-' | '\u{2010}'..='\u{2013}')
}

/// Whether it can stand between the groups of one code. Table cells are written with `|`.
pub(super) fn is_separator(char: char) -> bool {
    char.is_whitespace() || is_hyphen(char) || char == '|'
}

/// Each possible code, in order.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Range<usize>, Shape)> {
    let mut place = 0;
    std::iter::from_fn(move || {
        loop {
            let start = place + text[place..].find(|char| symbol(char).is_some())?;
            place = groups_end(text, start);
            if let Some(shape) = shape(&text[start..place])
                && !is_part_of_more(&text[..start], &text[place..])
            {
                return Some((start..place, shape));
            }
        }
    })
}

/// Where the groups end that belong together, as in `AB-12`, `123 456` and `1 | 2 | 3 | 4`.
fn groups_end(text: &str, mut start: usize) -> usize {
    let group = |start: usize| {
        let rest = &text[start..];
        &rest[..rest.find(|char| symbol(char).is_none()).unwrap_or(rest.len())]
    };
    let is_short_number = |group: &str| group.chars().count() <= 4 && group.chars().all(is_digit);
    let is_block = |group: &str| {
        group.len() <= 4 && group.contains(is_digit) && !group.contains(char::is_lowercase)
    };
    loop {
        let this = group(start);
        let end = start + this.len();
        let gap_length: usize = text[end..]
            .chars()
            .take(3)
            .take_while(|&char| is_separator(char))
            .map(char::len_utf8)
            .sum();
        let (gap, next) = (&text[end..end + gap_length], group(end + gap_length));
        let is_single = |group: &str| group.len() == 1 && !group.contains(char::is_lowercase);
        let is_joined = gap.chars().count() == 1 && gap.starts_with(is_hyphen)
            || is_single(this) && is_single(next)
            || !gap.contains('\n')
                && (is_short_number(this) && is_short_number(next)
                    || is_block(this) && is_block(next) && this.len() == next.len());
        if next.is_empty() || !is_joined {
            return end;
        }
        start = end + gap_length;
    }
}

fn shape(code: &str) -> Option<Shape> {
    let count = code.chars().filter_map(symbol).count();
    if !(4..=MAX_SYMBOLS).contains(&count) {
        return None;
    }
    let digits = code.chars().filter(|&char| is_digit(char)).count();
    let groups = || code.split(is_separator).filter(|group| !group.is_empty());
    if digits == count {
        let mut sizes = groups().map(|group| group.chars().count());
        let first = sizes.next()?;
        let is_even = sizes.all(|size| size == first);
        let is_year = code.len() == 4 && (code.starts_with("19") || code.starts_with("20"));
        let shape = if is_year { Shape::Year } else { Shape::Digits(count) };
        return (is_even && count <= 10).then_some(shape);
    }
    let has_lower_case = code.contains(char::is_lowercase);
    if digits == 0 {
        let is_phrase = groups().count() >= 3 && !code.contains(char::is_uppercase);
        return (is_phrase || !has_lower_case && count >= 5).then_some(Shape::Letters);
    }
    // Such as `6-digit`, `10min` and `21st`.
    let tail = code.trim_start_matches(is_digit);
    let is_measure =
        (1..=2).contains(&(code.len() - tail.len())) && has_lower_case && !tail.contains(is_digit);
    (!is_measure).then_some(Shape::Mixed)
}

/// Whether it belongs to a word, an address, a decimal, a date, an amount or a phone number.
fn is_part_of_more(before: &str, after: &str) -> bool {
    let is_joined = |side: &mut dyn Iterator<Item = char>| match side.next() {
        Some('@' | '_' | '/') => side.next().and_then(symbol).is_some(),
        Some('.') => side.next().and_then(symbol).is_some_and(|next| !next.is_uppercase()),
        Some(',' | ':') => side.next().is_some_and(is_digit),
        Some(char) => is_spaced(char),
        None => false,
    };
    let (left, right) = (before.trim_end_matches(is_blank), after.trim_start_matches(is_blank));
    is_joined(&mut before.chars().rev())
        || is_joined(&mut after.chars())
        || left.strip_suffix(')').is_some_and(|left| left.ends_with(is_digit))
        || before.ends_with('#')
        || ends_with_any(left, SIGNS)
        || UNITS.split(' ').any(|unit| {
            right.split_at_checked(unit.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(unit) && !rest.starts_with(is_spaced)
            })
        })
}

fn is_blank(char: char) -> bool {
    char.is_whitespace() && char != '\n'
}

/// Whether the text ends in one of these words.
pub(super) fn ends_with_any(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| {
        let split = text.len().checked_sub(word.len()).and_then(|at| text.split_at_checked(at));
        split.is_some_and(|(rest, end)| {
            end.eq_ignore_ascii_case(word)
                && !(word.starts_with(is_spaced) && rest.ends_with(is_spaced))
        })
    })
}

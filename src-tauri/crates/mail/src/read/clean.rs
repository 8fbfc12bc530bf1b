//! Takes out the characters that a person cannot see.

use std::borrow::Cow;

/// Padding and line-break hints come in ones and twos. A run this long can spell something.
const CARRYING_RUN: usize = 4;

/// The only emoji that need tag characters: the flags of England, Scotland and Wales.
const FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Strips control, direction, tag and other invisible characters, and makes every line end `\n`.
///
/// Joiners and variation selectors stay where a script or an emoji needs them. The flag says
/// whether anything went that could hide or disguise text.
pub fn clean(text: &str) -> (String, bool) {
    let mut hidden = false;
    (visible(text, &mut hidden).into_owned(), hidden)
}

/// The cleaned text on one line, with single spaces.
pub(super) fn line(text: &str, hidden: &mut bool) -> String {
    let text = visible(text, hidden);
    let words = text.trim().split_ascii_whitespace();
    let mut line = String::with_capacity(text.len());
    line.extend(words.flat_map(|word| [" ", word]).skip(1));
    line
}

/// [`clean`], without a copy where there is nothing to do.
pub(super) fn visible<'a>(text: &'a str, hidden: &mut bool) -> Cow<'a, str> {
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return Cow::Borrowed(text);
    }
    let mut kept = String::new();
    let (mut copied, mut run) = (0, 0);
    let mut chars = text.char_indices();
    while let Some((at, char)) = chars.next() {
        if char == '\u{1f3f4}' && FLAGS.iter().any(|flag| text[at..].starts_with(flag)) {
            chars.nth(5);
        }
        if !is_invisible(char) || (run == 0 && is_needed(char, &text[..at], chars.as_str())) {
            run = 0;
            continue;
        }
        kept.push_str(&text[copied..at]);
        copied = at + char.len_utf8();
        match char {
            '\r' if chars.as_str().starts_with(['\r', '\n']) => {}
            '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => kept.push('\n'),
            _ => {
                run += 1;
                *hidden |= run >= CARRYING_RUN || disguises(char);
            }
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(kept + &text[copied..]) }
}

/// Controls, line separators and Unicode's default-ignorable code points.
fn is_invisible(char: char) -> bool {
    match char {
        ' '..='~' | '\n' | '\t' => false,
        '\0'..='\u{9f}'
        | '\u{ad}'
        | '\u{34f}'
        | '\u{61c}'
        | '\u{115f}'
        | '\u{1160}'
        | '\u{17b4}'
        | '\u{17b5}' => true,
        '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' => true,
        '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{feff}'
        | '\u{ffa0}'
        | '\u{fff0}'..='\u{fffb}' => true,
        '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}' => true,
        _ => false,
    }
}

/// Whether even one of these can spell a letter, or make text read differently from how it looks.
fn disguises(char: char) -> bool {
    matches!(char, '\u{8}' | '\u{1b}' | '\u{202d}' | '\u{202e}' | '\u{e0000}'..='\u{e0fff}')
}

fn is_needed(char: char, before: &str, after: &str) -> bool {
    let Some(previous) = before.chars().next_back() else { return false };
    let next = after.chars().next();
    let is_emoji = |char| matches!(char, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
    let joins = |char| {
        matches!(char, '\u{600}'..='\u{109f}' | '\u{1780}'..='\u{18af}') && !is_invisible(char)
    };
    match char {
        '\u{200d}' if is_emoji(previous) || previous == '\u{fe0f}' => next.is_some_and(is_emoji),
        '\u{200c}' | '\u{200d}' => joins(previous),
        '\u{fe0e}' | '\u{fe0f}' if previous.is_ascii() => next == Some('\u{20e3}'),
        '\u{fe0e}' | '\u{fe0f}' => {
            is_emoji(previous) || !(previous.is_alphabetic() || is_invisible(previous))
        }
        '\u{180b}'..='\u{180f}' => matches!(previous, '\u{1820}'..='\u{18af}'),
        // Japanese names choose among a few forms of an ideograph.
        '\u{e0100}'..='\u{e010f}' => {
            matches!(previous, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
        }
        _ => false,
    }
}

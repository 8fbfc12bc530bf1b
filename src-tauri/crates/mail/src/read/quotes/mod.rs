//! Folds quoted history away. Where that could lose something, the text stays whole.

mod markers;

use std::ops::Range;

pub use self::markers::is_forward;
use self::markers::{introduction, is_quoted, unquoted};
use super::body::LABELS;

/// Lines of the longest text that is folded.
const MAX_LINES: usize = 50_000;
/// Quoted messages of one text that are looked for in earlier ones.
const MAX_QUOTED_MESSAGES: usize = 200;
/// A quote of fewer bytes can occur in another message by chance, so it must be how that one starts.
const MIN_DISTINCTIVE: usize = 20;

/// A text, perhaps without its quoted history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folded {
    /// What is left.
    pub text: String,
    /// Whether anything was taken out.
    pub folded: bool,
}

/// Drops the quoted history that ends a message.
///
/// Inline answers, the quotes before them, text after a quote and forwarded mail all stay.
/// Call it only where [`is_forward`] is false of the subject.
pub fn fold_quotes(text: &str) -> Folded {
    fold(text, |lines| {
        let history = history(lines)?;
        let own = &lines[..history.lines.start];
        let is_forward = own.iter().any(|line| markers::starts_forward(line))
            || lines[history.lines.clone()]
                .iter()
                .take(3)
                .any(|line| markers::starts_forward(line));
        let may_hold_news =
            history.is_unmarked && own.iter().any(|line| markers::points_below(line));
        (history.is_introduced && !is_forward && !may_hold_news).then(|| vec![history.lines])
    })
}

/// Drops each quoted message in the history whose whole text is in one of the `earlier` texts.
pub fn without_repeats(text: &str, earlier: &[&str]) -> Folded {
    fold(text, |lines| {
        let history = history(lines)?.lines;
        let earlier: Vec<String> = earlier.iter().map(|text| fingerprint(text.lines())).collect();
        let is_repeat = |quote: &str| match quote.len() {
            0 => false,
            1..MIN_DISTINCTIVE => earlier.iter().any(|text| text.starts_with(quote)),
            _ => earlier.iter().any(|text| text.contains(quote)),
        };
        let repeats = quoted_messages(lines, history).into_iter().take(MAX_QUOTED_MESSAGES);
        let repeats = repeats
            .filter(|(_, body)| is_repeat(&fingerprint(lines[body.clone()].iter().copied())));
        Some(repeats.map(|(start, body)| start..body.end).collect())
    })
}

/// Takes out the ranges of lines that `choose` picks from the sender's own text.
fn fold(text: &str, choose: impl FnOnce(&[&str]) -> Option<Vec<Range<usize>>>) -> Folded {
    let whole = || Folded { text: text.to_owned(), folded: false };
    let lines: Vec<&str> = text.lines().take(MAX_LINES + 1).collect();
    let own =
        lines.iter().take_while(|line| !LABELS.iter().any(|label| line.starts_with(label))).count();
    let ranges =
        if lines.len() > MAX_LINES { None } else { choose(&lines[..own]) }.unwrap_or_default();
    if ranges
        .first()
        .is_none_or(|first| lines[..first.start].iter().all(|line| line.trim().is_empty()))
    {
        return whole();
    }
    let mut pieces = Vec::new();
    let mut start = 0;
    for range in ranges.into_iter().chain(std::iter::once(lines.len()..lines.len())) {
        pieces.push(
            lines[start..range.start].join("\n").trim_end().trim_start_matches('\n').to_owned(),
        );
        start = range.end;
    }
    pieces.retain(|piece| !piece.is_empty());
    Folded { text: pieces.join("\n\n"), folded: true }
}

/// The quoted mail that ends a text.
struct History {
    lines: Range<usize>,
    /// Whether a line says who wrote it. Without one, it may be a quotation from anywhere.
    is_introduced: bool,
    /// Whether it lacks `>` marks, so that answers inside it look like the rest.
    is_unmarked: bool,
}

fn history(lines: &[&str]) -> Option<History> {
    let has_text = |line: &&str| !line.trim().is_empty();
    let unmarked = (0..lines.len()).filter(|&at| !is_quoted(lines[at])).find(|&at| {
        introduction(&lines[at..]).is_some_and(|length| {
            let is_header_block = length > 2 || lines[at].starts_with('-');
            is_header_block
                && lines[at + length..]
                    .iter()
                    .copied()
                    .find(has_text)
                    .is_some_and(|line| !is_quoted(line))
        })
    });
    if let Some(start) = unmarked {
        return Some(History { lines: start..lines.len(), is_introduced: true, is_unmarked: true });
    }
    let end = lines.iter().rposition(|line| is_quoted(line))? + 1;
    // Anything but a signature after the quote answers it.
    if lines[end..].iter().copied().find(has_text).is_some_and(|line| line.trim_end() != "--") {
        return None;
    }
    let after_own = lines[..end]
        .iter()
        .rposition(|line| has_text(line) && !is_quoted(line))
        .map_or(0, |at| at + 1);
    let quote = after_own + lines[after_own..].iter().position(has_text)?;
    let before = (0..after_own).find(|&at| introduction(&lines[at..]) == Some(after_own - at));
    // Apple Mail puts the attribution inside the quote.
    let is_introduced = before.is_some() || introduction(&lines[quote..]).is_some();
    Some(History { lines: before.unwrap_or(quote)..end, is_introduced, is_unmarked: false })
}

/// For each message in the history, the line that introduces it and the lines of its text.
fn quoted_messages(lines: &[&str], history: Range<usize>) -> Vec<(usize, Range<usize>)> {
    let mut messages: Vec<(usize, Range<usize>)> = Vec::new();
    let mut at = history.start;
    while at < history.end {
        let length = introduction(&lines[at..history.end]);
        if length.is_some() || messages.is_empty() {
            if let Some((_, body)) = messages.last_mut() {
                body.end = at;
            }
            messages.push((at, at + length.unwrap_or(0)..history.end));
        }
        at += length.unwrap_or(1);
    }
    messages
}

/// Text without what quoting changes: marks, wrapping and the numbers of link references.
fn fingerprint<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let words = lines.flat_map(|line| unquoted(line).split_whitespace());
    words.map(|word| word.split_once("<link:").map_or(word, |(before, _)| before)).collect()
}

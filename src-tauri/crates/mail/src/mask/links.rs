//! Finds links, and decides which of them sign somebody in or reset a password.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr2_iter;
use percent_encoding::percent_decode_str;

use super::cues::{
    ACCOUNT, ASIDE, CONFIRM, Cues, LABEL, LINK, Meaning, ONCE, PATH, RESET, SIGN_IN, VERIFY,
    WARNING,
};

/// Bytes before a link in which words bear on it.
const REACH: usize = 400;
/// Characters in the shortest token of letters and digits.
const MIN_TOKEN: usize = 8;
/// Characters from which any word is a token.
const LONG_TOKEN: usize = 20;
/// Names of parameters whose value is a token, however it looks.
const TOKEN_NAMES: [&str; 6] = ["token=", "code=", "key=", "otp=", "secret=", "ticket="];

/// A link in a text.
pub(super) struct Link<'a> {
    /// Where it stands, with its angle brackets.
    pub at: Range<usize>,
    pub target: &'a str,
}

/// Each web address, app link and `<link:N host>` reference into `table`, in order.
pub(super) fn find<'a>(text: &'a str, table: &'a [String]) -> Vec<Link<'a>> {
    let mut links: Vec<Link> = Vec::new();
    for mark in memchr2_iter(b':', b'/', text.as_bytes()) {
        let done = links.last().map_or(0, |link| link.at.end);
        if mark >= done {
            links.extend(reference(text, mark, table).or_else(|| address(text, done, mark)));
        }
    }
    links
}

fn reference<'a>(text: &str, colon: usize, table: &'a [String]) -> Option<Link<'a>> {
    let start = text[..=colon].strip_suffix("<link:")?.len();
    let rest = &text[colon + 1..text.floor_char_boundary(colon + 100)];
    let number: usize = rest.split_once(' ')?.0.parse().ok()?;
    Some(Link {
        at: start..colon + rest.find('>')? + 2,
        target: table.get(number.checked_sub(1)?)?,
    })
}

/// The address whose scheme ends at `mark`, or whose host does if it has no scheme.
fn address(text: &str, done: usize, mark: usize) -> Option<Link<'_>> {
    let before = text[done..mark].trim_end_matches(|char: char| char.is_ascii_alphabetic());
    let has_ending = before.ends_with('.') && mark - done - before.len() >= 2;
    let before = match &text.as_bytes()[mark..] {
        [b':', b'/', b'/', ..] => before,
        [b'/', ..] if has_ending => before
            .trim_end_matches(|char: char| char.is_ascii_alphanumeric() || ".-".contains(char)),
        _ => return None,
    };
    let start = done + before.len();
    let mut end = word_end(text, mark);
    // Plain text may break a long link over several lines.
    while end - start >= 60
        && let Some(next) = text[end..].strip_prefix('\n')
        && let next = next.trim_start_matches(['>', ' '])
        && let line = &next[..word_end(next, 0)]
        && next[line.len()..].chars().next().is_none_or(|char| "\n>".contains(char))
        && !line.contains("://")
        && has_token(line)
    {
        end = text.len() - next.len() + line.len();
    }
    let is_bracketed = before.ends_with('<') && text[end..].starts_with('>');
    let mut target = &text[start..end];
    if !is_bracketed {
        target = target.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', ')', ']']);
    }
    let brackets = usize::from(is_bracketed);
    Some(Link { at: start - brackets..start + target.len() + brackets, target })
}

fn word_end(text: &str, start: usize) -> usize {
    let ends = |char: char| {
        char.is_whitespace()
            || matches!(char, '<' | '>' | '"' | '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff65}')
    };
    text[start..].find(ends).map_or(text.len(), |length| start + length)
}

/// What follows the host, without its percent escapes. An app's link has no host.
pub(super) fn path(target: &str) -> Cow<'_, str> {
    let path = match target.split_once("://").unwrap_or(("http", target)) {
        ("http" | "https", rest) => rest.find(['/', '?', '#']).map_or("", |at| &rest[at..]),
        _ => target,
    };
    percent_decode_str(path).decode_utf8_lossy()
}

fn names_token(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    TOKEN_NAMES.iter().any(|name| path.contains(name))
}

/// Whether part of it looks random. A link without such a part opens nothing by itself.
fn has_token(path: &str) -> bool {
    let is_random = |word: &str| {
        let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
        // A word with a year or a count at its end is a name.
        let stem = word.trim_end_matches(|char: char| char.is_ascii_digit());
        let has_digits =
            stem.contains(|char: char| char.is_ascii_digit()) || word.len() - stem.len() > 4;
        word.len() >= MIN_TOKEN && (has_digits || capitals >= 3) || word.len() >= LONG_TOKEN
    };
    let pieces = path.split(['?', '&']).filter(|piece| !piece.starts_with("utm_"));
    pieces.flat_map(|piece| piece.split(|char: char| !char.is_ascii_alphanumeric())).any(is_random)
        || names_token(path)
}

/// Whether it ends in what could be a token, such as `a7k2q`.
fn has_short_token(path: &str) -> bool {
    let last = path.rsplit(['/', '=']).next().unwrap_or_default();
    last.len() >= 5
        && last.contains(|char: char| char.is_ascii_digit())
        && last.contains(|char: char| char.is_ascii_alphabetic())
        && last.chars().all(|char| char.is_ascii_alphanumeric() || char == '-')
}

/// The targets of the secret links. `topic` is what the subject says.
pub(super) fn secret<'a>(cues: &Cues, links: &[Link<'a>], topic: Meaning) -> Vec<&'a str> {
    let mut secret = Vec::new();
    let (mut previous_end, mut follows_secret) = (0, false);
    for link in links {
        // The text of a link may be one address and its target another.
        let is_twin = follows_secret && matches!(&cues.text[previous_end..link.at.start], "" | " ");
        follows_secret = is_twin || is_secret(cues, link, previous_end, topic);
        if follows_secret {
            secret.push(link.target);
        }
        previous_end = link.at.end;
    }
    secret
}

fn is_secret(cues: &Cues, link: &Link, previous_end: usize, topic: Meaning) -> bool {
    let path = path(link.target);
    let is_sure_token = has_token(&path);
    if cues.text[..link.at.start].ends_with("[image: ") || !is_sure_token && !has_short_token(&path)
    {
        return false;
    }
    let since = |start: usize| cues.meaning(start.max(previous_end)..link.at.start);
    let sentence = cues.sentence(&link.at);
    let label = since(sentence.start);
    let intro = since(cues.start_above(sentence.start, char::is_whitespace));
    let lead = since(link.at.start.saturating_sub(REACH));
    let near = cues.around(&link.at, REACH);
    let address = Cues::find(&path).all();
    let is_expected = offers_entry(topic) || topic.has(SIGN_IN | VERIFY) && near.has(WARNING);
    if !is_sure_token {
        return offers_entry(intro) && !label.has(ASIDE) || is_expected && address.has(PATH);
    }
    let is_hinted =
        lead.with(topic).has(SIGN_IN | VERIFY | RESET) || offers_entry(lead.with(topic));
    let ends_in_token = !path.contains('?')
        && path.rsplit('/').next().is_some_and(|last| last.len() >= LONG_TOKEN && has_token(last));
    let by_address = address.has(PATH)
        && (address.has(RESET | ONCE | VERIFY) || is_hinted || ends_in_token)
        || address.has(PATH | CONFIRM) && names_token(&path) && !address.has(LABEL);
    if by_address && !address.has(ASIDE) || offers_entry(label) {
        return true;
    }
    // The rest is inference, which a link's own words outweigh.
    let is_other = label.has(ASIDE | LABEL) || address.has(ASIDE) && !address.has(PATH);
    let is_warned = |said| offers_entry(said) && near.has(WARNING);
    !is_other
        && (is_expected
            || offers_entry(intro)
            || lead.is_reset()
            || is_warned(lead)
            || lead.has(SIGN_IN | VERIFY) && lead.has(WARNING)
            || label.has(SIGN_IN | VERIFY) && (topic.has(SIGN_IN | VERIFY) || is_warned(near)))
}

/// Whether the words offer a way into an account.
fn offers_entry(said: Meaning) -> bool {
    said.is_reset()
        || said.confirms_account()
        || said.has(LINK) && said.has(SIGN_IN | ONCE | VERIFY | RESET)
        || said.has(ACCOUNT) && said.has(VERIFY | RESET)
}

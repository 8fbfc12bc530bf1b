//! Replaces long links with short references.

use std::collections::HashMap;
use std::ops::Range;

use memchr::memchr_iter;

/// The longest link, in characters, that stays in the text.
const MAX_LINK: usize = 80;
/// Bytes of a host that a reference shows. The end is kept, since it names the owner.
const MAX_HOST: usize = 64;
/// The longest URI scheme that is recognised.
const MAX_SCHEME: usize = 16;

/// The text with `<link:N host>` for each long link, and their targets.
pub(super) fn shorten(text: String) -> (String, Vec<String>) {
    let mut short = String::new();
    let mut targets = Vec::new();
    let mut numbers = HashMap::new();
    let (mut copied, mut scanned) = (0, 0);
    for colon in memchr_iter(b':', text.as_bytes()) {
        if let Some(start) = colon.checked_sub("<link".len()).filter(|&start| start >= copied)
            && text.as_bytes()[start..colon].eq_ignore_ascii_case(b"<link")
        {
            // Only we may write a reference.
            short.extend([&text[copied..start], "&lt;"]);
            copied = start + 1;
            continue;
        }
        let Some(range) =
            colon.checked_sub(scanned).and_then(|colon| link_at(&text[scanned..], colon))
        else {
            continue;
        };
        let (start, end) = (scanned + range.start, scanned + range.end);
        let target = &text[start..end];
        if target.chars().nth(MAX_LINK).is_some() && start >= copied {
            let brackets =
                usize::from(text[copied..start].ends_with('<') && text[end..].starts_with('>'));
            let number = *numbers.entry(target).or_insert_with(|| {
                targets.push(target.to_owned());
                targets.len()
            });
            short.extend([
                &text[copied..start - brackets],
                &format!("<link:{number} {}>", host(target)),
            ]);
            copied = end + brackets;
        }
        scanned = end;
    }
    if copied == 0 {
        return (text, targets);
    }
    short.push_str(&text[copied..]);
    (short, targets)
}

/// The link whose scheme ends at `colon`.
fn link_at(text: &str, colon: usize) -> Option<Range<usize>> {
    let letters = text.as_bytes()[..colon]
        .iter()
        .rev()
        .take(MAX_SCHEME)
        .take_while(|byte| byte.is_ascii_alphabetic());
    let start = colon - letters.count();
    let rest = &text[colon..];
    if start == colon
        || !(rest.starts_with("://") || text[start..colon].eq_ignore_ascii_case("mailto"))
    {
        return None;
    }
    let is_bracketed = text[..start].ends_with('<');
    // Chinese and Japanese prose goes on after a link with no space.
    let is_prose =
        |char| !is_bracketed && matches!(char, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff65}');
    let length = rest.find(|char: char| {
        matches!(char, '<' | '>' | '"') || char.is_whitespace() || is_prose(char)
    });
    let mut link = &rest[..length.unwrap_or(rest.len())];
    if !is_bracketed {
        let unopened = |open, close| if link.contains(open) { '.' } else { close };
        link = link.trim_end_matches([
            '.',
            ',',
            ';',
            ':',
            '!',
            '?',
            '\'',
            unopened('(', ')'),
            unopened('[', ']'),
        ]);
    }
    Some(start..colon + link.len())
}

/// Where a link leads. A user name before `@` is not it.
fn host(link: &str) -> &str {
    let rest = link.split_once(':').map_or(link, |(_, rest)| rest).trim_start_matches('/');
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    &host[host.ceil_char_boundary(host.len().saturating_sub(MAX_HOST))..]
}

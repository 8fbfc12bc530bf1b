//! How strings, mailbox names and UID sets are written in commands.

use base64::Engine;
use base64::alphabet::IMAP_MUTF7;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

/// Leaves room for the rest of a command within Dovecot's 64 KiB line.
const LONGEST_SET: usize = 60_000;
const UTF7: GeneralPurpose = GeneralPurpose::new(&IMAP_MUTF7, NO_PAD);

/// A quoted string. It cannot hold a line break, so a command with one is never sent.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The text that the inside of a quoted string stands for.
pub fn unescape(inside: &str) -> String {
    let mut characters = inside.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        plain => Some(plain),
    })
    .collect()
}

/// A mailbox name, quoted and in modified UTF-7 (RFC 3501, section 5.1.3).
pub fn mailbox(name: &str) -> String {
    let is_direct = |character: &char| matches!(character, ' '..='~');
    let characters: Vec<char> = name.chars().collect();
    let runs = characters.chunk_by(|left, right| is_direct(left) == is_direct(right));
    let encoded = runs.map(|run| {
        let text = String::from_iter(run);
        if run.iter().all(is_direct) {
            return text.replace('&', "&-");
        }
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", UTF7.encode(utf16))
    });
    quoted(&encoded.collect::<String>())
}

/// The name that modified UTF-7 stands for, if it is well formed.
pub fn decode_mailbox(encoded: &str) -> Option<String> {
    let mut pieces = encoded.split('&');
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        let (shifted, direct) = piece.split_once('-')?;
        let bytes = UTF7.decode(shifted).ok()?;
        let (pairs, []) = bytes.as_chunks() else { return None };
        let units: Vec<u16> = pairs.iter().copied().map(u16::from_be_bytes).collect();
        let text = String::from_utf16(&units).ok()?;
        name.extend([if shifted.is_empty() { "&" } else { &text }, direct]);
    }
    Some(name)
}

/// Bridge mispairs COPYUID for an unsorted set, and refuses a repeat after acting on it.
pub fn ascending(uids: &[u32]) -> Vec<u32> {
    let mut uids: Vec<u32> = uids.iter().copied().filter(|&uid| uid != 0).collect();
    uids.sort_unstable();
    uids.dedup();
    uids
}

/// Ascending sets of ranges, each short enough for one command. No UIDs give no set.
pub fn uid_sets(uids: &[u32]) -> Vec<String> {
    let mut sets: Vec<String> = Vec::new();
    for run in ascending(uids).chunk_by(|left, right| left + 1 == *right) {
        let range = match run {
            [first, .., last] => format!("{first}:{last}"),
            single => single.iter().map(u32::to_string).collect(),
        };
        match sets.last_mut().filter(|set| set.len() + range.len() < LONGEST_SET) {
            Some(set) => set.extend([",", &range]),
            None => sets.push(range),
        }
    }
    sets
}

//! How strings, mailbox names and UID sets are written in commands.

use encodify::utf7;

/// Leaves room for the rest of a command within Dovecot's 64 KiB line.
const LONGEST_SET: usize = 60_000;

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
    quoted(&utf7::IMAP.encode(name))
}

/// The name that modified UTF-7 stands for, if [`mailbox`] would write it that way again.
pub fn decode_mailbox(encoded: &str) -> Option<String> {
    utf7::IMAP.decode(encoded).ok()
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

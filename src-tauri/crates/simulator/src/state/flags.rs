//! Message flags.

use std::fmt;

/// A set of flags: the common ones as bits, and any keywords.
#[derive(Clone, Default, PartialEq)]
pub struct Flags {
    bits: u8,
    keywords: Vec<String>,
}

/// How STORE combines its flags with a message's.
#[derive(Clone, Copy)]
pub enum Change {
    Add,
    Remove,
    Replace,
}

const NAMES: [(u8, &str); 8] = [
    (Flags::SEEN, "\\Seen"),
    (Flags::FLAGGED, "\\Flagged"),
    (Flags::ANSWERED, "\\Answered"),
    (Flags::DRAFT, "\\Draft"),
    (Flags::DELETED, "\\Deleted"),
    (Flags::RECENT, "\\Recent"),
    (Flags::FORWARDED, "$Forwarded"),
    (Flags::FORWARDED, "Forwarded"),
];

impl Flags {
    pub const SEEN: u8 = 1;
    pub const FLAGGED: u8 = 1 << 1;
    pub const ANSWERED: u8 = 1 << 2;
    pub const DRAFT: u8 = 1 << 3;
    pub const DELETED: u8 = 1 << 4;
    pub const RECENT: u8 = 1 << 5;
    pub const FORWARDED: u8 = 1 << 6;

    /// The flags with these bits.
    pub fn of(bits: u8) -> Self {
        Self { bits, keywords: Vec::new() }
    }

    /// The flags with these names, in any case.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut flags = Self::default();
        for name in names {
            match NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)) {
                Some((bit, _)) => flags.bits |= bit,
                None if flags.has_keyword(name) => {}
                None => flags.keywords.push(name.to_owned()),
            }
        }
        flags
    }

    /// Whether this bit is set.
    pub fn has(&self, bit: u8) -> bool {
        self.bits & bit != 0
    }

    /// Whether all of `other` are set.
    pub fn includes(&self, other: &Self) -> bool {
        self.bits & other.bits == other.bits
            && other.keywords.iter().all(|keyword| self.has_keyword(keyword))
    }

    /// Sets or clears bits.
    pub fn set(&mut self, bits: u8, on: bool) {
        self.bits = if on { self.bits | bits } else { self.bits & !bits };
    }

    /// These flags with bits set or cleared.
    pub fn with(mut self, bits: u8, on: bool) -> Self {
        self.set(bits, on);
        self
    }

    /// These flags after a STORE, which cannot touch `\Recent`.
    pub fn changed(&self, change: Change, other: &Self) -> Self {
        let mut flags = self.clone();
        match change {
            Change::Add => {
                flags.set(other.bits, true);
                flags.keywords.extend(
                    other.keywords.iter().filter(|keyword| !self.has_keyword(keyword)).cloned(),
                );
            }
            Change::Remove => {
                flags.set(other.bits, false);
                flags.keywords.retain(|keyword| !other.has_keyword(keyword));
            }
            Change::Replace => flags = other.clone(),
        }
        flags.with(Self::RECENT, self.has(Self::RECENT))
    }

    fn has_keyword(&self, name: &str) -> bool {
        self.keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let common = NAMES.iter().filter(|(bit, _)| self.has(*bit)).map(|(_, name)| *name);
        let mut names: Vec<_> = common.chain(self.keywords.iter().map(String::as_str)).collect();
        names.sort_unstable();
        write!(formatter, "FLAGS ({})", names.join(" "))
    }
}

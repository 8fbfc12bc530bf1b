//! The entries of lists, and what each one covers.
//!
//! Entries of one noun form a tree: two either cover nothing in common, or one covers the other.
//! That is what makes comparing and intersecting two lists exact.

use std::path::{Component, Path};

use unicode_normalization::UnicodeNormalization;

/// The entry that covers everything.
pub(crate) const ALL: &str = "*";

/// What a list is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Noun {
    Account,
    Mailbox,
    /// An address, or a domain with its subdomains.
    Address,
    Folder,
}

/// One entry of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// As the owner wrote it.
    pub(crate) text: String,
    /// As it is compared. Empty, it covers everything.
    pub(crate) folded: String,
}

impl Pattern {
    pub(crate) fn all() -> Self {
        Self { text: ALL.to_owned(), folded: String::new() }
    }
}

impl Noun {
    /// Reads one entry. The error says what is wrong with it and how to write it.
    pub(crate) fn pattern(self, text: &str) -> Result<Pattern, String> {
        let text = text.trim();
        let bare = match self {
            Self::Address => ["*@", "@", "*."]
                .iter()
                .find_map(|prefix| text.strip_prefix(prefix))
                .unwrap_or(text),
            _ => text,
        };
        let folded = self.fold(bare);
        let path = Path::new(text);
        let fault = match self {
            _ if folded.is_empty() => "is empty. Give a name, or remove it",
            _ if text.contains(char::is_control) => {
                "has a control character. Put a Windows path in single quotes"
            }
            _ if folded.contains('*') => {
                "has a wildcard. Give a whole name; it covers whatever is under it"
            }
            Self::Address if !is_address(&folded) && !is_domain(&folded) => {
                "is neither an address nor a domain. Write it like ann@example.com or example.com"
            }
            Self::Folder
                if !path.is_absolute()
                    || path.components().any(|part| part == Component::ParentDir) =>
            {
                "is not an absolute path. Write it out in full, without ~ or .. in it"
            }
            _ => return Ok(Pattern { text: text.to_owned(), folded }),
        };
        Err(format!("{text:?} {fault}."))
    }

    /// The form in which names are compared. Case is ignored, so that a slip hides and does not leak.
    pub(crate) fn fold(self, name: &str) -> String {
        let name = name.trim();
        match self {
            Self::Account => as_seen(name),
            Self::Mailbox => as_seen(name.trim_matches('/')),
            Self::Address if name.is_ascii() => name.to_ascii_lowercase(),
            Self::Address => with_domain(&name.to_lowercase(), |domain| {
                idna::domain_to_ascii(domain).unwrap_or(domain.to_owned())
            }),
            Self::Folder => name.to_owned(),
        }
    }

    /// Whether `outer` covers all that `inner` does. Both are folded.
    pub(crate) fn covers(self, outer: &str, inner: &str) -> bool {
        if outer.is_empty() || outer == inner {
            return true;
        }
        match self {
            Self::Account => false,
            Self::Mailbox => inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/')),
            Self::Address => {
                is_domain(outer)
                    && (is_address(inner) || is_domain(inner))
                    && inner.strip_suffix(outer).is_some_and(|rest| rest.ends_with(['@', '.']))
            }
            Self::Folder => Path::new(inner).starts_with(outer),
        }
    }

    pub(crate) fn any_covers(self, list: &[Pattern], folded: &str) -> bool {
        list.iter().any(|pattern| self.covers(&pattern.folded, folded))
    }
}

/// One form for names that look the same. Pasting brings decomposed accents, no-break spaces and
/// direction marks, with which a rule would silently match nothing.
fn as_seen(name: &str) -> String {
    let is_mark = |letter: &char| {
        matches!(
            letter,
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}'
        )
    };
    let plain = |letter: char| if letter.is_whitespace() { ' ' } else { letter };
    let seen: String =
        name.to_lowercase().nfc().filter(|letter| !is_mark(letter)).map(plain).collect();
    // An empty name stands for any name.
    if seen.is_empty() { name.to_owned() } else { seen }
}

/// An address or a bare domain, with the domain rewritten.
pub(crate) fn with_domain(address: &str, rewrite: impl Fn(&str) -> String) -> String {
    match address.rsplit_once('@') {
        Some((local, domain)) => format!("{local}@{}", rewrite(domain)),
        None => rewrite(address),
    }
}

/// One plain address: not several in one string, and none that a relay would route elsewhere.
fn is_address(text: &str) -> bool {
    let special = |letter: char| letter.is_whitespace() || "@,;:<>()\"\\%!".contains(letter);
    text.rsplit_once('@')
        .is_some_and(|(local, host)| !local.is_empty() && !local.contains(special) && is_host(host))
}

fn is_domain(text: &str) -> bool {
    text.contains('.') && is_host(text)
}

fn is_host(text: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    text.split('.').all(|label| !label.is_empty() && label.bytes().all(plain))
}

//! A stored message cut into fields that keep their bytes, and the fields in which programs keep flags.

use memchr::{memchr, memmem};

use super::Flags;

/// What a mail program adds to the messages in its files. It is no part of the mail.
const BOOKKEEPING: [&str; 6] =
    ["status", "x-status", "x-mozilla-", "content-length", "x-uid", "x-keywords"];

/// The header as a server sees it, up to the first empty line, and the body.
pub struct Message<'a> {
    /// Each with its name, its continuation lines and its last line break.
    pub fields: Vec<&'a [u8]>,
    pub body: &'a [u8],
}

impl<'a> Message<'a> {
    pub fn split(raw: &'a [u8]) -> Self {
        let (mut fields, mut start, mut end) = (Vec::new(), 0, 0);
        for line in lines(raw) {
            if end > start && !matches!(line[0], b' ' | b'\t') {
                fields.push(&raw[start..end]);
                start = end;
            }
            end += line.len();
            if bare(line).is_empty() {
                return Self { fields, body: &raw[end..] };
            }
        }
        fields.extend((end > start).then(|| &raw[start..]));
        Self { fields, body: &[] }
    }

    /// The first field of this lower-case name.
    pub fn get(&self, wanted: &str) -> Option<String> {
        self.fields.iter().find(|field| name(field) == wanted).map(|field| value(field))
    }

    /// Thunderbird's flags, or else those of other mbox programs, or else Gmail's labels.
    pub fn flags(&self) -> Flags {
        if let Some(bits) = self.thunderbird_bits() {
            return Flags { seen: bits & 1 != 0, answered: bits & 2 != 0, starred: bits & 4 != 0 };
        }
        match (self.get("status"), self.get("x-gmail-labels")) {
            (None, Some(labels)) => {
                let has = |wanted| labels.split(',').any(|label| label.trim() == wanted);
                Flags { seen: !has("Unread"), answered: false, starred: has("Starred") }
            }
            (status, _) => {
                let letters =
                    status.unwrap_or_default() + &self.get("x-status").unwrap_or_default();
                let [seen, answered, starred] = ['R', 'A', 'F'].map(|flag| letters.contains(flag));
                Flags { seen, answered, starred }
            }
        }
    }

    /// Thunderbird leaves deleted mail in a file until it compacts that.
    pub fn is_deleted(&self) -> bool {
        self.thunderbird_bits().is_some_and(|bits| bits & 8 != 0)
    }

    /// Whether some part is raw bytes, in which a line break is data and must not be converted.
    pub fn is_binary(&self) -> bool {
        memmem::find(self.body, b"ncoding: binary").is_some()
            || self.get("content-transfer-encoding").is_some_and(|value| value == "binary")
    }

    fn thunderbird_bits(&self) -> Option<u16> {
        u16::from_str_radix(&self.get("x-mozilla-status")?, 16).ok()
    }
}

/// A field's name in lower case; empty for a line that is no field.
pub fn name(field: &[u8]) -> String {
    let name = field[..memchr(b':', field).unwrap_or(0)].trim_ascii_end();
    let name = if name.iter().all(u8::is_ascii_graphic) { name } else { &[] };
    String::from_utf8_lossy(name).to_ascii_lowercase()
}

/// A field's value, on one line.
pub fn value(field: &[u8]) -> String {
    let value = String::from_utf8_lossy(&field[memchr(b':', field).map_or(0, |colon| colon + 1)..]);
    value.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_bookkeeping(name: &str) -> bool {
    BOOKKEEPING.iter().any(|kept| name == *kept || kept.ends_with('-') && name.starts_with(kept))
}

/// Each line with its line break.
pub fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line;
        (line, rest) = rest.split_at(memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
        Some(line).filter(|line| !line.is_empty())
    })
}

/// A line without its line break.
pub fn bare(line: &[u8]) -> &[u8] {
    let mut line = line.strip_suffix(b"\n").unwrap_or(line);
    // Converting a file twice doubles its carriage returns.
    while let [start @ .., b'\r'] = line {
        line = start;
    }
    line
}

/// Whether a carriage return ends a line by itself, which servers do not agree on.
pub fn has_lone_return(text: &[u8]) -> bool {
    lines(text).any(|line| bare(line).contains(&b'\r'))
}

/// Without the byte-order mark and the empty lines that editors put first.
pub fn trimmed(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

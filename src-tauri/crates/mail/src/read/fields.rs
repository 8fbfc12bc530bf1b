//! Splits a header block into its fields.

use memchr::memchr;

/// Bytes of one header block that are read. Fields beyond them are left out.
const MAX_HEADER_BYTES: usize = 1 << 20;

/// The fields of a header block, with their values still folded and encoded.
#[derive(Default)]
pub(super) struct Fields<'a> {
    fields: Vec<(&'a str, &'a [u8])>,
    /// Whether a line was no field, or the block was too long.
    pub damaged: bool,
}

impl<'a> Fields<'a> {
    /// The header block and the body that follows it.
    pub fn split(raw: &'a [u8]) -> (Self, &'a [u8]) {
        let raw = raw.strip_prefix(b"\xef\xbb\xbf").unwrap_or(raw);
        let mut block = Self::default();
        let mut rest = raw;
        // Where stray lines began. They are the body, unless another field follows.
        let mut stray = None;
        while !rest.is_empty() {
            if let Some(body) = rest.strip_prefix(b"\r\n").or_else(|| rest.strip_prefix(b"\n")) {
                return (block, stray.unwrap_or(body));
            }
            let (line, after) = rest.split_at(folded_length(rest));
            let is_first = rest.len() == raw.len();
            match field(line) {
                Some(_) if raw.len() - after.len() > MAX_HEADER_BYTES => block.damaged = true,
                Some(field) => {
                    block.fields.push(field);
                    stray = None;
                }
                // An mbox file starts each message with such a line.
                None if is_first && line.starts_with(b"From ") => {}
                None => {
                    block.damaged = true;
                    stray.get_or_insert(rest);
                }
            }
            rest = after;
        }
        (block, stray.unwrap_or(rest))
    }

    /// Each name and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.fields.iter().copied()
    }

    /// The values of all fields of that name.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        self.iter()
            .filter(move |(found, _)| found.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    /// The value of the first field of that name, or nothing.
    pub fn get(&self, name: &str) -> &'a [u8] {
        self.all(name).next().unwrap_or_default()
    }
}

/// A value without its `(comments)` and `"quoted strings"`.
pub(super) fn without_asides(value: &[u8]) -> String {
    let mut kept = String::new();
    let (mut depth, mut quoted) = (0usize, false);
    let mut bytes = value.iter();
    while let Some(&byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' if depth == 0 => quoted = !quoted,
            b'(' if !quoted => depth += 1,
            b')' if depth > 0 => depth -= 1,
            _ if depth == 0 && !quoted => kept.push(char::from(byte.to_ascii_lowercase())),
            _ => {}
        }
    }
    kept
}

/// The length of the first line with its continuations.
fn folded_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length = memchr(b'\n', &bytes[length..]).map_or(bytes.len(), |end| length + end + 1);
        if !matches!(bytes.get(length), Some(b' ' | b'\t')) {
            return length;
        }
    }
}

fn field(line: &[u8]) -> Option<(&str, &[u8])> {
    let colon = memchr(b':', line)?;
    let name = str::from_utf8(line[..colon].trim_ascii_end()).ok()?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic()))
        .then(|| (name, line[colon + 1..].trim_ascii()))
}

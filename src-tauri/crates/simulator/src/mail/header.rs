//! A header block that keeps its fields' bytes and order.

use std::borrow::Cow;

use mail_parser::{DateTime, HeaderValue, parsers::MessageStream};

use super::encode;

/// The width at which Bridge folds the fields that it writes.
const FOLD_AT: usize = 76;

/// The fields of a message or a part, each with its line ends.
#[derive(Clone, Default)]
pub struct Header<'a> {
    fields: Vec<Cow<'a, [u8]>>,
}

/// A mailbox in an address field. The name is decoded, and empty if there is none.
#[derive(Clone)]
pub struct Address {
    pub name: String,
    pub email: String,
}

/// The value of Content-Type or Content-Disposition, with decoded parameters in sorted order.
pub struct Media {
    pub kind: String,
    pub subtype: String,
    pub parameters: Vec<(String, String)>,
}

impl<'a> Header<'a> {
    /// Reads the header at the start of `raw`, and says where the body begins.
    pub fn parse(raw: &'a [u8]) -> (Self, usize) {
        let mut fields = Vec::new();
        let (mut start, mut end, mut blank) = (0, 0, 0);
        for line in raw.split_inclusive(|&byte| byte == b'\n') {
            if without_line_end(line).is_empty() {
                blank = line.len();
                break;
            }
            if end > start && !matches!(line, [b' ' | b'\t', ..]) {
                fields.push(Cow::Borrowed(&raw[start..end]));
                start = end;
            }
            end += line.len();
        }
        if end > start {
            fields.push(Cow::Borrowed(&raw[start..end]));
        }
        // Indented, a broken first field would continue whichever field is put above it.
        if let Some(Cow::Borrowed(first)) = fields.first_mut() {
            *first = first.trim_ascii_start();
        }
        (Self { fields }, end + blank)
    }

    /// The unfolded, still encoded value of the first field of this name.
    pub fn raw(&self, name: &str) -> Option<Vec<u8>> {
        let value = self.fields.iter().find_map(|field| value_of(field, name))?;
        let lines = value
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty());
        Some(lines.collect::<Vec<_>>().join(&b' '))
    }

    /// Like [`Self::raw`], as text. An empty field counts as absent.
    pub fn get(&self, name: &str) -> Option<String> {
        self.raw(name)
            .filter(|value| !value.is_empty())
            .map(|value| String::from_utf8_lossy(&value).into_owned())
    }

    /// The decoded subject.
    pub fn subject(&self) -> String {
        let line = self.line("Subject");
        MessageStream::new(&line).parse_unstructured().into_text().unwrap_or_default().into_owned()
    }

    /// The mailboxes in an address field, with groups flattened.
    pub fn addresses(&self, name: &str) -> Vec<Address> {
        let line = self.line(name);
        let HeaderValue::Address(list) = MessageStream::new(&line).parse_address() else {
            return Vec::new();
        };
        let address = |entry: &mail_parser::Addr| {
            let email = entry.address()?.replace(char::is_control, "");
            Some(Address { name: entry.name().unwrap_or_default().to_owned(), email })
        };
        list.iter().filter_map(address).collect()
    }

    /// The Date field, if it can be read.
    pub fn date(&self) -> Option<DateTime> {
        MessageStream::new(&self.line("Date"))
            .parse_date()
            .into_datetime()
            .filter(DateTime::is_valid)
    }

    /// The Date field in seconds, unless it is unreadable or before 1970.
    pub fn time(&self) -> Option<i64> {
        self.date().map(|date| date.to_timestamp()).filter(|&time| time >= 0)
    }

    /// A field of the form `kind/subtype; name=value`.
    pub fn media(&self, name: &str) -> Option<Media> {
        let line = self.line(name);
        let value = MessageStream::new(&line).parse_content_type().into_content_type()?;
        let pairs = value.attributes().unwrap_or_default().iter();
        let mut parameters: Vec<_> =
            pairs.map(|pair| (pair.name.to_string(), pair.value.to_string())).collect();
        parameters.sort();
        let subtype = value.subtype().unwrap_or_default().to_owned();
        Some(Media { kind: value.ctype().to_owned(), subtype, parameters })
    }

    /// Replaces all fields of this name by one at the top, unless the value is already right.
    pub fn set(&mut self, name: &str, value: &str) {
        let copies = self.fields.iter().filter(|field| value_of(field, name).is_some()).count();
        if copies != 1 || self.raw(name).as_deref() != Some(value.as_bytes()) {
            self.put(name, value);
        }
    }

    /// Replaces all fields of this name by one at the top.
    pub fn put(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.fields.insert(0, fold(name, value).into_bytes().into());
    }

    /// Writes an address field as Bridge does. An empty list changes nothing.
    pub fn set_addresses(&mut self, name: &str, addresses: &[Address]) {
        if !addresses.is_empty() {
            self.set(name, &addresses.iter().map(encode::address).collect::<Vec<_>>().join(", "));
        }
    }

    /// Removes all fields of this name.
    pub fn remove(&mut self, name: &str) {
        self.fields.retain(|field| value_of(field, name).is_none());
    }

    /// Keeps the fields that are among `names`, or those that are not.
    pub fn keep(&mut self, names: &[String], among: bool) {
        self.fields
            .retain(|field| names.iter().any(|name| value_of(field, name).is_some()) == among);
    }

    /// The block with CRLF line ends and its closing blank line.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for line in
            self.fields.iter().flat_map(|field| field.split_inclusive(|&byte| byte == b'\n'))
        {
            bytes.extend_from_slice(without_line_end(line));
            bytes.extend_from_slice(b"\r\n");
        }
        bytes.extend_from_slice(b"\r\n");
        bytes
    }

    /// A value with the line end that the field parsers wait for.
    fn line(&self, name: &str) -> Vec<u8> {
        let mut line = self.raw(name).unwrap_or_default();
        line.push(b'\n');
        line
    }
}

impl Media {
    /// Whether this is `kind/subtype`.
    pub fn is(&self, kind: &str, subtype: &str) -> bool {
        self.kind == kind && self.subtype == subtype
    }

    /// The value of a parameter.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// `line` without its final LF or CRLF.
pub fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line))
}

fn value_of<'a>(field: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let (start, rest) = field.split_at_checked(name.len())?;
    rest.trim_ascii_start()
        .strip_prefix(b":")
        .filter(|_| start.eq_ignore_ascii_case(name.as_bytes()))
}

fn fold(name: &str, value: &str) -> String {
    let mut field = format!("{name}:");
    let mut line_start = 0;
    for (index, word) in value.split(' ').enumerate() {
        if index > 0 && !word.is_empty() && field.len() - line_start + 1 + word.len() > FOLD_AT {
            field.push_str("\r\n");
            line_start = field.len();
        }
        field.push(' ');
        field.push_str(word);
    }
    field + "\r\n"
}

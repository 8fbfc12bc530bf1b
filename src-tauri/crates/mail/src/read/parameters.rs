//! Values such as `attachment; filename*0*=UTF-8''a%20b`, by RFC 2045 and RFC 2231.

use percent_encoding::percent_decode;

use super::{charset, fields};

/// A Content-Type or Content-Disposition.
pub(super) struct Parameters {
    /// What precedes the parameters, in lower case.
    pub value: String,
    pairs: Vec<(String, Vec<u8>)>,
}

impl Parameters {
    pub fn parse(field: &[u8]) -> Self {
        let (value, mut rest) = split_before(field, |byte| byte == b';');
        let mut pairs = Vec::new();
        while !rest.is_empty() {
            let (name, after) = split_before(rest, |byte| matches!(byte, b'=' | b';'));
            rest = after.get(1..).unwrap_or_default();
            if after.starts_with(b"=") {
                let value;
                (value, rest) = parameter_value(rest.trim_ascii_start());
                pairs.push((fields::without_asides(name).trim().to_owned(), value));
            }
        }
        let value =
            fields::without_asides(value).split_whitespace().next().unwrap_or_default().to_owned();
        Self { value, pairs }
    }

    /// A parameter's bytes as they stand, or nothing.
    pub fn raw(&self, name: &str) -> &[u8] {
        self.pairs.iter().find(|(found, _)| found == name).map_or(&[], |(_, value)| value)
    }

    /// A parameter that is one word, without any comment after it.
    pub fn word(&self, name: &str) -> &[u8] {
        split_before(self.raw(name).trim_ascii(), |byte| byte.is_ascii_whitespace() || byte == b'(')
            .0
    }

    /// A parameter as text. Its continuations are joined before they are decoded.
    pub fn text(&self, name: &str) -> String {
        let mut sections: Vec<(u32, bool, &[u8])> = (self.pairs.iter())
            .filter_map(|(found, value)| {
                let suffix = found.strip_prefix(name)?.strip_prefix('*')?;
                let number = suffix.trim_end_matches('*').parse().unwrap_or(0);
                Some((number, found.ends_with('*'), value.as_slice()))
            })
            .collect();
        sections.sort_by_key(|section| section.0);
        sections.dedup_by_key(|section| section.0);
        let (mut label, mut bytes) = (None, Vec::new());
        for (index, (_, is_encoded, mut value)) in sections.into_iter().enumerate() {
            if index == 0
                && is_encoded
                && let [charset, _language, text] =
                    value.splitn(3, |&byte| byte == b'\'').collect::<Vec<_>>()[..]
            {
                (label, value) = (Some(charset), text);
            }
            if is_encoded { bytes.extend(percent_decode(value)) } else { bytes.extend(value) }
        }
        match label {
            _ if bytes.is_empty() => charset::header(self.raw(name)),
            Some(label) => charset::decode(label, &bytes).into_owned(),
            None => charset::header(&bytes),
        }
    }
}

fn split_before(bytes: &[u8], is_end: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().position(|&byte| is_end(byte)).unwrap_or(bytes.len()))
}

/// One value, unquoted and unfolded, and what follows it.
fn parameter_value(bytes: &[u8]) -> (Vec<u8>, &[u8]) {
    let Some(mut rest) = bytes.strip_prefix(b"\"") else {
        let (value, rest) = split_before(bytes, |byte| byte == b';');
        return (value.trim_ascii().to_vec(), rest);
    };
    let mut value = Vec::new();
    loop {
        rest = match rest {
            [] => return (value, rest),
            [b'"', rest @ ..] => return (value, rest),
            [b'\r' | b'\n', rest @ ..] => rest,
            // Any other backslash is kept, since senders leave those of Windows paths unescaped.
            [b'\\', byte @ (b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] => {
                value.push(*byte);
                rest
            }
        };
    }
}

//! One MIME part, borrowed from the message and decoded only on request.

use std::borrow::Cow;

use encodify::{base64, qp};
use memchr::memmem;

use super::fields::{self, Fields};
use super::parameters::Parameters;

/// A part's headers and its undecoded body.
pub(super) struct Part<'a> {
    pub fields: Fields<'a>,
    /// Its value is always a well-formed media type.
    pub content_type: Parameters,
    pub disposition: Parameters,
    body: &'a [u8],
}

impl<'a> Part<'a> {
    /// `default_type` applies where the part names none.
    pub fn parse(raw: &'a [u8], default_type: &str) -> Self {
        let (fields, body) = Fields::split(raw);
        let mut content_type = Parameters::parse(fields.get("Content-Type"));
        if !is_media_type(&content_type.value) {
            default_type.clone_into(&mut content_type.value);
        }
        Self {
            disposition: Parameters::parse(fields.get("Content-Disposition")),
            content_type,
            fields,
            body,
        }
    }

    pub fn media_type(&self) -> &str {
        &self.content_type.value
    }

    /// The file name as the sender wrote it, or nothing.
    pub fn name(&self) -> String {
        let name = self.disposition.text("filename");
        if name.is_empty() { self.content_type.text("name") } else { name }
    }

    /// The body without its transfer encoding.
    pub fn bytes(&self, damaged: &mut bool) -> Cow<'a, [u8]> {
        match fields::without_asides(self.fields.get("Content-Transfer-Encoding")).trim() {
            "base64" => Cow::Owned(base64::MIME.decode(self.body).unwrap_or_else(|_| {
                *damaged = true;
                // RFC 2045, section 6.8: characters outside the alphabet are ignored.
                let mut symbols = self.body.to_vec();
                symbols.retain(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
                base64::MIME.decode(symbols).unwrap_or_default()
            })),
            "quoted-printable" => qp::BODY.decode(self.body).unwrap_or(Cow::Borrowed(self.body)),
            _ => Cow::Borrowed(self.body),
        }
    }

    /// Up to `limit` parts of a multipart, and whether its closing boundary was reached.
    pub fn children(&self, limit: usize) -> (Vec<&'a [u8]>, bool) {
        let (boundary, body) = (self.content_type.raw("boundary").trim_ascii(), self.body);
        let delimiter = [b"\n--", boundary].concat();
        let at_start = body.starts_with(&delimiter[1..]).then_some((0, delimiter.len() - 1));
        let later = memmem::find_iter(body, &delimiter).map(|at| (at, at + delimiter.len()));
        let (mut children, mut start) = (Vec::new(), None);
        for (before, after) in at_start.into_iter().chain(later) {
            let is_last = body[after..].starts_with(b"--");
            let after = after + if is_last { 2 } else { 0 };
            let end =
                after + body[after..].iter().take_while(|byte| b" \t\r".contains(byte)).count();
            if body.get(end).is_some_and(|&byte| byte != b'\n') {
                continue;
            }
            if let Some(child) = start.and_then(|start| body.get(start..before)) {
                children.push(child.strip_suffix(b"\r").unwrap_or(child));
            }
            if is_last || children.len() >= limit {
                return (children, is_last);
            }
            start = Some(end + 1);
        }
        children.extend(start.and_then(|start| body.get(start..)));
        (children, false)
    }
}

/// Whether it is `type/subtype` within the rules of RFC 6838, section 4.2.
pub(super) fn is_media_type(text: &str) -> bool {
    let is_name = |name: &str| {
        (1..128).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$&-^_.+".contains(&byte))
    };
    text.split_once('/').is_some_and(|(kind, subtype)| is_name(kind) && is_name(subtype))
}

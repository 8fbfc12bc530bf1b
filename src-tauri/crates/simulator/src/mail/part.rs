//! The MIME tree of a message, as slices of its bytes.

use mail_parser::decoders::{
    base64::base64_decode, charsets::map::charset_decoder,
    quoted_printable::quoted_printable_decode,
};
use memchr::{memchr, memmem};

use super::header::{Header, Media, without_line_end};

/// Bridge follows MIME trees and search queries no deeper than this.
pub const MAX_DEPTH: usize = 64;

/// A message, or one of its parts.
#[derive(Clone)]
pub struct Part<'a> {
    pub header: Header<'a>,
    /// The header's bytes, with the blank line.
    pub head: &'a [u8],
    pub body: &'a [u8],
    depth: usize,
}

impl<'a> Part<'a> {
    /// Splits a message into header and body. Any bytes will do.
    pub fn parse(raw: &'a [u8]) -> Self {
        Self::at_depth(raw, 0)
    }

    fn at_depth(raw: &'a [u8], depth: usize) -> Self {
        let (header, length) = Header::parse(raw);
        let (head, body) = raw.split_at(length);
        Self { header, head, body, depth }
    }

    /// The content type, which is plain text unless the header says otherwise.
    pub fn media(&self) -> Media {
        let plain =
            || Media { kind: "text".into(), subtype: "plain".into(), parameters: Vec::new() };
        self.header
            .media("Content-Type")
            .filter(|media| !media.subtype.is_empty())
            .unwrap_or_else(plain)
    }

    /// The message inside a `message/rfc822` part.
    pub fn enclosed(&self) -> Option<Self> {
        (self.depth < MAX_DEPTH && self.media().is("message", "rfc822"))
            .then(|| Self::at_depth(self.body, self.depth + 1))
    }

    /// The parts of a multipart; none for anything else.
    pub fn children(&self) -> Vec<Self> {
        let media = self.media();
        match media.parameter("boundary") {
            Some(boundary) if media.kind == "multipart" && self.depth < MAX_DEPTH => {
                let parts = split(self.body, &format!("--{boundary}"));
                parts.into_iter().map(|raw| Self::at_depth(raw, self.depth + 1)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Every part without children, and whether it lies within a `multipart/alternative`.
    pub fn leaves(&self) -> Vec<(Self, bool)> {
        let children = self.children();
        if children.is_empty() {
            return vec![(self.clone(), false)];
        }
        let alternative = self.media().subtype == "alternative";
        children
            .iter()
            .flat_map(Self::leaves)
            .map(|(leaf, within)| (leaf, within || alternative))
            .collect()
    }

    /// The body without its transfer encoding.
    pub fn decoded(&self) -> Vec<u8> {
        let decoded = match self
            .header
            .get("Content-Transfer-Encoding")
            .unwrap_or_default()
            .to_lowercase()
            .as_str()
        {
            "base64" => base64_decode(self.body),
            "quoted-printable" => quoted_printable_decode(self.body),
            _ => None,
        };
        decoded.unwrap_or_else(|| self.body.to_vec())
    }

    /// The body as text.
    pub fn text(&self) -> String {
        match self
            .media()
            .parameter("charset")
            .and_then(|charset| charset_decoder(charset.as_bytes()))
        {
            Some(decode) => decode(&self.decoded()),
            None => String::from_utf8_lossy(&self.decoded()).into_owned(),
        }
    }
}

fn split<'a>(body: &'a [u8], delimiter: &str) -> Vec<&'a [u8]> {
    let mut parts = Vec::new();
    let mut start = None;
    for at in memmem::find_iter(body, delimiter).filter(|&at| at == 0 || body[at - 1] == b'\n') {
        let after = at + delimiter.len();
        let end = memchr(b'\n', &body[after..]).map_or(body.len(), |length| after + length + 1);
        let rest = body[after..end].trim_ascii();
        if rest.is_empty() || rest == b"--" {
            parts.extend(start.and_then(|start| body.get(start..at)).map(without_line_end));
            if rest == b"--" {
                return parts;
            }
            start = Some(end);
        }
    }
    parts.extend(start.map(|start| &body[start..]));
    parts
}

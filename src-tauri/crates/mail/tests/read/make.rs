//! Builds the messages that the tests read.

use base64::prelude::{BASE64_STANDARD, Engine};
use drawbridge_mail::parse;
use model::Body;

/// One part, or a whole message.
pub fn part(content_type: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    [b"Content-Type: ", content_type.as_bytes(), b"\r\n\r\n", content.as_ref()].concat()
}

pub fn encoded_part(content_type: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let header = format!("{content_type}\r\nContent-Transfer-Encoding: base64");
    part(&header, BASE64_STANDARD.encode(content))
}

pub fn multipart(subtype: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    // A multipart is longer than any within it, so their boundaries differ.
    let boundary = format!("b{}", parts.concat().len());
    let line = format!("\r\n--{boundary}\r\n");
    let mut content: Vec<u8> = parts.iter().flat_map(|it| [line.as_bytes(), it].concat()).collect();
    content.extend(format!("\r\n--{boundary}--\r\n").bytes());
    part(&format!("multipart/{subtype}; boundary={boundary}"), content)
}

pub fn html(page: &str) -> Body {
    parse(&part("text/html; charset=utf-8", page)).body
}

pub fn names(body: &Body) -> Vec<&str> {
    body.attachments.iter().map(|file| file.name.as_str()).collect()
}

//! The encodings that Bridge writes. SEARCH sees them, so they are exact.

use base64::prelude::*;
use jiff::Timestamp;

use super::header::Address;

/// The longest line of an encoded body.
const LINE: usize = 76;
/// What is left of an encoded word's 75 characters after `=?utf-8?q?` and `?=`.
const WORD: usize = 63;

/// A time in UTC, in a `strftime` format.
pub fn time(seconds: i64, format: &str) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().strftime(format).to_string()
}

/// A time as header fields have it.
pub fn date(seconds: i64) -> String {
    time(seconds, "%a, %d %b %Y %H:%M:%S +0000")
}

/// `text` as it is if it is printable ASCII, else all of it as Q-encoded words.
pub fn words(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut words = Vec::new();
    let mut word = String::new();
    for character in text.chars() {
        let encoded = match character {
            ' ' => "_".to_owned(),
            '!'..='~' if !"=?_".contains(character) => character.to_string(),
            _ => character.to_string().bytes().map(escape).collect(),
        };
        if word.len() + encoded.len() > WORD {
            words.push(std::mem::take(&mut word));
        }
        word.push_str(&encoded);
    }
    words.push(word);
    words.iter().map(|word| format!("=?utf-8?q?{word}?=")).collect::<Vec<_>>().join(" ")
}

/// One mailbox of an address field.
pub fn address(Address { name, email }: &Address) -> String {
    if name.is_empty() {
        format!("<{email}>")
    } else if is_plain(name) {
        format!("{} <{email}>", quoted(name))
    } else if name.contains(|character| "\"(),.:;<>@[\\]".contains(character)) {
        // Within a Q-encoded word these would still read as address syntax.
        format!("=?utf-8?b?{}?= <{email}>", BASE64_STANDARD.encode(name))
    } else {
        format!("{} <{email}>", words(name))
    }
}

/// A parameter value, such as a file name.
pub fn parameter(value: &str) -> String {
    let value = words(value);
    let is_token =
        value.bytes().all(|byte| byte.is_ascii_graphic() && !b"()<>@,;:\\\"/[]?=".contains(&byte));
    if is_token && !value.is_empty() { value } else { quoted(&value) }
}

/// A text body as quoted-printable with CRLF line ends.
pub fn quoted_printable(text: &str) -> Vec<u8> {
    let mut encoded = Vec::with_capacity(text.len());
    for (number, line) in text.split('\n').enumerate() {
        if number > 0 {
            encoded.extend_from_slice(b"\r\n");
        }
        let line = line.strip_suffix('\r').unwrap_or(line).as_bytes();
        let mut width = 0;
        for (index, &byte) in line.iter().enumerate() {
            let literal = match byte {
                b' ' | b'\t' => index + 1 < line.len(),
                _ => byte.is_ascii_graphic() && byte != b'=',
            };
            let length = if literal { 1 } else { 3 };
            if width + length >= LINE {
                encoded.extend_from_slice(b"=\r\n");
                width = 0;
            }
            width += length;
            if literal { encoded.push(byte) } else { encoded.extend(escape(byte).bytes()) }
        }
    }
    encoded
}

/// An attachment as lines of base64.
pub fn base64_lines(data: &[u8]) -> Vec<u8> {
    BASE64_STANDARD
        .encode(data)
        .as_bytes()
        .chunks(LINE)
        .collect::<Vec<_>>()
        .join(b"\r\n".as_slice())
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t'))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn escape(byte: u8) -> String {
    format!("={byte:02X}")
}

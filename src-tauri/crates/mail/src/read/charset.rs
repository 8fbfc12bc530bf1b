//! The one decoder from bytes to text, for headers and bodies alike.

use std::borrow::Cow;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1252};
use mail_parser::decoders::charsets::map::charset_decoder;
use memchr::memchr_iter;

/// Bytes beyond ASCII from which Chinese, Japanese or Korean text is not valid UTF-8 by chance.
const MIN_TELLING_BYTES: usize = 12;

/// Decodes as browsers do, so `iso-8859-1` means windows-1252 and `gb2312` means GBK.
pub(super) fn decode<'a>(label: &[u8], bytes: &'a [u8]) -> Cow<'a, str> {
    match encoding(label) {
        Some(encoding) if encoding == UTF_8 || is_mislabelled(encoding, bytes) => unlabelled(bytes),
        Some(encoding) => encoding.decode(bytes).0,
        // Mail has a few charsets that the web lacks, such as UTF-7.
        None => {
            charset_decoder(label).map_or_else(|| unlabelled(bytes), |decode| decode(bytes).into())
        }
    }
}

/// The web's labels, and Windows' code pages by their numbers.
fn encoding(label: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label).or_else(|| match label.last_chunk()? {
        b"932" => Some(SHIFT_JIS),
        b"936" => Some(GBK),
        b"949" => Some(EUC_KR),
        b"950" => Some(BIG5),
        _ => None,
    })
}

/// Legacy text is almost never valid UTF-8 by chance, so there the label is what is wrong.
fn is_mislabelled(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    let mut telling = bytes.iter().filter(|byte| !byte.is_ascii());
    str::from_utf8(bytes).is_ok()
        && (encoding.is_single_byte() || telling.nth(MIN_TELLING_BYTES - 1).is_some())
}

/// A header value that a sender wrote unencoded: in UTF-8, or else in the charset of the body.
pub(super) fn unencoded<'a>(body_label: &[u8], value: &'a [u8]) -> Cow<'a, str> {
    let is_legacy = str::from_utf8(value).is_err()
        && encoding(body_label).is_some_and(Encoding::is_ascii_compatible);
    if is_legacy { decode(body_label, value) } else { unlabelled(value) }
}

/// UTF-8, and windows-1252 for any bytes that are not. ISO-2022-JP is known by its escapes.
pub(super) fn unlabelled(bytes: &[u8]) -> Cow<'_, str> {
    if memchr_iter(0x1b, bytes).any(|at| bytes[at + 1..].starts_with(b"$B")) && bytes.is_ascii() {
        return ISO_2022_JP.decode_without_bom_handling(bytes).0;
    }
    if let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
        return text;
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text.into()
}

/// Unfolds a header value and decodes its RFC 2047 words, joining their bytes first.
pub(super) fn header(value: &[u8]) -> String {
    let value = unlabelled(value);
    encodify::rfc2047::decode_text(value.as_bytes(), |label, bytes, text| {
        text.push_str(&decode(label, bytes))
    })
    .into_owned()
}

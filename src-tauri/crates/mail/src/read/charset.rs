//! The one decoder from bytes to text, for headers and bodies alike.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use mail_parser::decoders::charsets::map::charset_decoder;

/// Decodes as browsers do, so `iso-8859-1` means windows-1252 and `gb2312` means GBK.
pub(super) fn decode<'a>(label: &[u8], bytes: &'a [u8]) -> Cow<'a, str> {
    match Encoding::for_label_no_replacement(label) {
        // Legacy text is almost never valid UTF-8 by chance, so there the label is what is wrong.
        Some(encoding)
            if encoding == UTF_8
                || (encoding.is_single_byte() && str::from_utf8(bytes).is_ok()) =>
        {
            unlabelled(bytes)
        }
        Some(encoding) => encoding.decode(bytes).0,
        // Mail has a few charsets that the web lacks, such as UTF-7.
        None => {
            charset_decoder(label).map_or_else(|| unlabelled(bytes), |decode| decode(bytes).into())
        }
    }
}

/// UTF-8, with any bytes that are not read as windows-1252.
pub(super) fn unlabelled(bytes: &[u8]) -> Cow<'_, str> {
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

//! Strings and mailbox names as Bridge writes and reads them.

use base64::prelude::*;

use crate::state::Refusal;

/// A quoted string as Go writes it: raw UTF-8, with escapes that IMAP does not have.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let mut string = String::from('"');
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let code = u32::from(character);
            match character {
                '"' | '\\' | '\t' | '\r' | '\n' => string.extend(character.escape_default()),
                ' '..='~' => string.push(character),
                '\0'..='\x7f' => string.push_str(&format!("\\x{code:02x}")),
                _ if is_printable(character) => string.push(character),
                '\0'..='\u{ffff}' => string.push_str(&format!("\\u{code:04x}")),
                _ => string.push_str(&format!("\\U{code:08x}")),
            }
        }
        string.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    string + "\""
}

/// A quoted string, or NIL if there is nothing to quote.
pub fn quoted_or_nil(bytes: Option<impl AsRef<[u8]>>) -> String {
    bytes.filter(|bytes| !bytes.as_ref().is_empty()).map_or_else(|| "NIL".into(), quoted)
}

/// Rust and Go agree on what is printable, once a letter comes first for accents to sit on.
fn is_printable(character: char) -> bool {
    format!("a{character}").escape_debug().count() == 2
}

/// A mailbox name in modified UTF-7.
pub fn encode_name(name: &str) -> String {
    let characters: Vec<_> = name.chars().collect();
    let is_direct = |character: &char| (' '..='~').contains(character);
    let runs = characters.chunk_by(|one, next| is_direct(one) == is_direct(next)).map(|run| {
        let text = String::from_iter(run);
        if run.iter().all(is_direct) {
            return text.replace('&', "&-");
        }
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", BASE64_STANDARD_NO_PAD.encode(bytes).replace('/', ","))
    });
    runs.collect()
}

/// Reads a mailbox name, which must be modified UTF-7 in its one right form.
pub fn decode_name(encoded: &str) -> Result<String, Refusal> {
    let decode = || {
        let mut pieces = encoded.split('&');
        let mut name = pieces.next()?.to_owned();
        for piece in pieces {
            let (shifted, direct) = piece.split_once('-')?;
            let bytes = BASE64_STANDARD_NO_PAD.decode(shifted.replace(',', "/")).ok()?;
            let units: Vec<_> =
                bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
            name +=
                &if shifted.is_empty() { "&".into() } else { String::from_utf16(&units).ok()? };
            name += direct;
        }
        Some(name)
    };
    decode().filter(|name| encode_name(name) == encoded).ok_or_else(|| "utf7: invalid UTF-7".into())
}

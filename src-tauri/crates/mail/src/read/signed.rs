//! The message inside a signature. The signature is not checked.

/// Levels of nested elements that are opened.
const MAX_DEPTH: usize = 16;

const OCTET_STRING: u8 = 0x04;
const OBJECT_ID: u8 = 0x06;
const CONSTRUCTED: u8 = 0x20;
const SIGNED_DATA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";

/// Clear-signed OpenPGP text (RFC 9580, section 7) without its armour, or `None` for any other text.
pub(super) fn cleartext(text: &str) -> Option<String> {
    let rest = text.trim_start().strip_prefix("-----BEGIN PGP SIGNED MESSAGE-----")?;
    let (signed, rest) = rest.split_once("\n-----BEGIN PGP SIGNATURE-----")?;
    let (_signature, after) = rest.split_once("\n-----END PGP SIGNATURE-----")?;
    let lines = signed.lines().skip_while(|line| line.is_empty() || line.starts_with("Hash: "));
    let lines = lines.flat_map(|line| [line.strip_prefix("- ").unwrap_or(line), "\n"]);
    Some(lines.chain([after]).collect())
}

/// The content of an opaque S/MIME signature (RFC 5652, section 5), or `None` for anything else,
/// such as an encrypted message.
pub(super) fn content(mut ber: &[u8]) -> Option<Vec<u8>> {
    let (mut is_signed, mut depth) = (false, 0);
    let mut content = Vec::new();
    // The content is the first run of octet strings, so the nesting need not be followed.
    while let Some((tag, length, rest)) = header(ber) {
        if tag != OCTET_STRING && !content.is_empty() {
            break;
        }
        ber = rest;
        if tag & CONSTRUCTED != 0 {
            depth += 1;
            continue;
        }
        let value;
        (value, ber) = rest.split_at_checked(length)?;
        is_signed |= tag == OBJECT_ID && value == SIGNED_DATA;
        if !is_signed || depth > MAX_DEPTH {
            return None;
        }
        if tag == OCTET_STRING {
            content.extend_from_slice(value);
        }
    }
    Some(content).filter(|content| !content.is_empty())
}

/// An element's tag and length, and what follows them.
fn header(ber: &[u8]) -> Option<(u8, usize, &[u8])> {
    let (&[tag, first], rest) = ber.split_first_chunk()?;
    if first < 0x80 {
        return Some((tag, first.into(), rest));
    }
    let (digits, rest) = rest.split_at_checked((first & 0x7f).into())?;
    let length = digits
        .iter()
        .try_fold(0usize, |length, &digit| length.checked_mul(256)?.checked_add(digit.into()))?;
    Some((tag, length, rest))
}

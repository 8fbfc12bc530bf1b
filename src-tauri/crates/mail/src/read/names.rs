//! The names and media types under which files are offered.

use super::clean;

/// Bytes of a file name, which leaves room for a suffix within the 255 that file systems allow.
const MAX_NAME_BYTES: usize = 200;

/// The media type that a file's name suggests.
pub fn media_type_for(name: &str) -> String {
    mime_guess::from_path(name).first_or_octet_stream().to_string()
}

/// A media type without its parameters.
pub(crate) fn essence(media_type: &str) -> &str {
    media_type.split(';').next().unwrap_or_default()
}

/// An attached message is named after its subject if need be, and always ends in `.eml`.
pub(super) fn message_name(name: String, raw: &[u8]) -> String {
    let name = if name.is_empty() {
        super::parse_head(raw).subject.replace(['/', '\\', ':'], " ")
    } else {
        name
    };
    if name.is_empty() || name.to_lowercase().ends_with(".eml") { name } else { name + ".eml" }
}

pub(super) fn default_name(media_type: &str) -> String {
    let extension = match media_type {
        "text/calendar" => return "invite.ics".to_owned(),
        "message/rfc822" | "message/global" => return "message.eml".to_owned(),
        "text/plain" | "text/rfc822-headers" | "message/global-headers" => "txt",
        "image/jpeg" => "jpg",
        "application/octet-stream" => "bin",
        _ => {
            mime_guess::get_mime_extensions_str(media_type).and_then(<[_]>::first).unwrap_or(&"bin")
        }
    };
    format!("attachment.{extension}")
}

/// The last component of a name, made harmless on every system.
pub fn safe_name(name: &str) -> Option<String> {
    let name = clean::line(name, &mut false);
    let name = name.rsplit(['/', '\\']).next()?.trim_matches(['.', ' ']);
    let mut name = name.replace(['<', '>', ':', '"', '|', '?', '*'], "_");
    if name.len() > MAX_NAME_BYTES {
        let extension = name.rfind('.').filter(|dot| name.len() - dot <= 16).unwrap_or(name.len());
        name.drain(name.floor_char_boundary(MAX_NAME_BYTES - (name.len() - extension))..extension);
        name.truncate(name.trim_end_matches(['.', ' ']).len());
    }
    // Windows opens a device for these, whatever the extension.
    let stem = name.split('.').next()?.trim_end().to_ascii_lowercase();
    if let b"con"
    | b"prn"
    | b"aux"
    | b"nul"
    | [b'c', b'o', b'm', b'0'..=b'9']
    | [b'l', b'p', b't', b'0'..=b'9'] = stem.as_bytes()
    {
        name.insert(0, '_');
    }
    Some(name).filter(|name| !name.is_empty())
}

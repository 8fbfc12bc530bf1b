//! What an agent gets of a file: its text, or a picture.
//!
//! The decoders work on a stranger's bytes, so call [`extract`] in a process capped in time and memory.

mod office;
mod picture;
mod sheets;
mod text;

use std::panic::catch_unwind;

use model::File;
use serde::{Deserialize, Serialize};

use crate::read::{MAX_TEXT_BYTES, essence};

/// What can be had from a file, as far as its name and type tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text.
    Text,
    /// A picture.
    Image,
    /// Nothing.
    Other,
}

/// What a file gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extracted {
    /// Its text, without invisible characters. Where that is too long, its last line says so.
    Text(String),
    /// It was read and holds no text, as with a scan.
    NoText,
    /// A picture of a type and size that MCP clients accept.
    Image {
        /// PNG, JPEG, GIF or WebP.
        media_type: String,
        /// The file's own bytes, unless it had to be shrunk.
        bytes: Vec<u8>,
    },
    /// Files of its type are not read.
    Unsupported,
    /// It is damaged, needs a password, or unpacks to more than the limit.
    Unreadable,
}

#[derive(Clone, Copy)]
enum Format {
    Pdf,
    Docx,
    Xlsx,
    Pptx,
    Plain,
    Html,
    Calendar,
    Mail,
    Picture,
}

impl Format {
    /// The name comes first, because senders label files carelessly: Windows calls a CSV file Excel's.
    fn of(name: &str, media_type: &str) -> Option<Self> {
        let labelled = essence(media_type).trim().to_ascii_lowercase();
        let named = mime_guess::from_path(name).iter_raw().find_map(Self::of_type);
        named.or_else(|| Self::of_type(&labelled))
    }

    fn of_type(media_type: &str) -> Option<Self> {
        let office = "application/vnd.openxmlformats-officedocument.";
        Some(match media_type.strip_prefix(office).unwrap_or(media_type) {
            "application/pdf" => Self::Pdf,
            "wordprocessingml.document" => Self::Docx,
            "spreadsheetml.sheet" => Self::Xlsx,
            "presentationml.presentation" => Self::Pptx,
            "text/html" | "application/xhtml+xml" => Self::Html,
            "text/calendar" | "application/ics" => Self::Calendar,
            "message/rfc822" | "message/global" => Self::Mail,
            "image/png" | "image/jpeg" | "image/gif" | "image/webp" => Self::Picture,
            "application/json" | "application/xml" => Self::Plain,
            other if other.starts_with("text/") => Self::Plain,
            _ => return None,
        })
    }
}

/// What [`extract`] would try to give, without reading the file.
pub fn kind(name: &str, media_type: &str) -> Kind {
    match Format::of(name, media_type) {
        Some(Format::Picture) => Kind::Image,
        Some(_) => Kind::Text,
        None => Kind::Other,
    }
}

/// Reads one file.
pub fn extract(file: &File) -> Extracted {
    let Some(format) = Format::of(&file.name, &file.media_type) else {
        return Extracted::Unsupported;
    };
    catch_unwind(|| read(format, file)).ok().flatten().unwrap_or(Extracted::Unreadable)
}

fn read(format: Format, file: &File) -> Option<Extracted> {
    let bytes = &file.bytes;
    let text = match format {
        Format::Picture => return picture::read(bytes).ok(),
        Format::Pdf => text::pdf(bytes)?,
        Format::Docx => office::document(bytes)?,
        Format::Xlsx => sheets::read(bytes)?,
        Format::Pptx => office::slides(bytes)?,
        Format::Plain => text::plain(file)?,
        Format::Html => text::html(file),
        Format::Calendar => crate::calendar_text(&text::plain(file)?),
        Format::Mail => text::mail(bytes),
    };
    Some(finished(&text))
}

fn finished(text: &str) -> Extracted {
    let (kept, rest) = text.split_at(text.floor_char_boundary(MAX_TEXT_BYTES));
    match crate::clean(kept).0.trim_end().trim_start_matches('\n') {
        "" if rest.is_empty() => Extracted::NoText,
        kept if rest.is_empty() => Extracted::Text(kept.to_owned()),
        kept => Extracted::Text(format!("{kept}\n[The rest of the file is too long to read.]")),
    }
}

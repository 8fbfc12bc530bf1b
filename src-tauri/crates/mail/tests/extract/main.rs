//! Reading files, through the public functions.
#![allow(clippy::unwrap_used, reason = "a test's helpers may fail by panicking")]

mod office;
mod pictures;
mod text;

use drawbridge_mail::extract::{Extracted, Kind, extract, kind};
use model::File;

fn read_as(name: &str, media_type: &str, bytes: &[u8]) -> Extracted {
    let (name, media_type) = (name.to_owned(), media_type.to_owned());
    extract(&File { name, media_type, content_id: None, bytes: bytes.to_vec() })
}

fn read(name: &str, bytes: &[u8]) -> Extracted {
    read_as(name, "application/octet-stream", bytes)
}

fn text(text: &str) -> Extracted {
    Extracted::Text(text.to_owned())
}

#[test]
fn either_the_name_or_the_type_tells_the_kind() {
    for (name, media_type, expected) in [
        ("Invoice.PDF", "application/octet-stream", Kind::Text),
        ("invoice", "Application/PDF; x=y", Kind::Text),
        ("list.csv", "application/vnd.ms-excel", Kind::Text),
        ("photo.jpg", "image/pjpeg", Kind::Image),
        ("photo.heic", "image/heic", Kind::Other),
        ("old.doc", "application/msword", Kind::Other),
        ("all.zip", "application/zip", Kind::Other),
    ] {
        assert_eq!(kind(name, media_type), expected, "{name}");
    }
    assert_eq!(read("all.zip", b"PK"), Extracted::Unsupported);
}

#[test]
fn a_file_that_is_not_what_it_claims_is_unreadable() {
    for name in ["a.pdf", "a.docx", "a.xlsx", "a.pptx", "a.png", "a.txt"] {
        assert_eq!(read(name, b"\x01\0\x02 something else"), Extracted::Unreadable, "{name}");
    }
}

//! Turns a message's bytes into what a person would see.
//!
//! Nothing here fails: a malformed message gives what can be read, and is marked as damaged.
//! Cost is linear in the size of the message, and each limit is a constant beside the code that it bounds.

mod addresses;
mod body;
mod calendar;
mod charset;
mod clean;
mod css;
mod date;
mod fields;
mod head;
mod html;
mod links;
mod names;
mod parameters;
mod part;
mod plain;
mod quotes;
mod report;
mod signed;
mod tnef;
mod walk;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use calendar::{Invitation, calendar_text};
pub use clean::clean;
pub use html::html_to_full_text;
use model::{Appendix, Body, Document, File, Head};
pub(crate) use names::essence;
pub use names::{media_type_for, safe_name};
pub use quotes::{Folded, fold_quotes, is_forward, without_repeats};

use self::fields::Fields;
use self::walk::{Item, walk};

/// Bytes of text that one message or one file gives.
pub(crate) const MAX_TEXT_BYTES: usize = 4_000_000;

/// Decodes a whole message.
pub fn parse(raw: &[u8]) -> Document {
    let body =
        contained(|| body::read(raw)).unwrap_or_else(|| Body { damaged: true, ..Body::default() });
    Document { head: parse_head(raw), body }
}

/// Decodes the headers of a whole message, or of a header block alone.
pub fn parse_head(raw: &[u8]) -> Head {
    contained(|| head::read(&Fields::split(raw).0)).unwrap_or_default()
}

/// Every header field in order, decoded and cleaned.
pub fn headers(raw: &[u8]) -> Vec<(String, String)> {
    let decode = |(name, value): (&str, &[u8])| {
        (name.to_owned(), clean::line(&charset::header(value), &mut false))
    };
    contained(|| Fields::split(raw).0.iter().map(decode).collect()).unwrap_or_default()
}

/// The files of a message, in the order of [`Body::attachments`].
pub fn files(raw: &[u8]) -> Vec<File> {
    let mut files = Vec::new();
    contained(|| {
        walk(raw, MAX_TEXT_BYTES, &mut |item| {
            if let Item::File(file) = item {
                files.push(file);
            }
            true
        })
    });
    files
}

/// All body parts in order, decoded and otherwise untouched: HTML if any of them is HTML.
pub fn original_body(raw: &[u8]) -> Appendix {
    contained(|| body::original(raw)).unwrap_or(Appendix::Text(String::new()))
}

/// The event that the message invites to, if it has one that can be answered.
pub fn invitation(raw: &[u8]) -> Option<Invitation> {
    let mut found = None;
    contained(|| {
        walk(raw, MAX_TEXT_BYTES, &mut |item| {
            if let (None, Item::Calendar(ics)) = (&found, item) {
                found = Invitation::read(ics);
            }
            true
        })
    });
    found
}

/// Keeps a panic in a decoder from reaching beyond one message.
fn contained<T>(read: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(read)).ok()
}

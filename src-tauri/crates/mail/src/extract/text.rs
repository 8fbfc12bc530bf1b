//! PDF, and the formats that the mail reader already knows.

use std::panic::{AssertUnwindSafe, catch_unwind};

use encoding_rs::Encoding;
use mime::Mime;
use model::{Appendix, File};
use pdf_extract::{Document, PlainTextOutput, output_doc_page};

use crate::compose::{introduction, with_links};
use crate::{original_body, parse};

/// The text of every page, with at most one blank line in a row. `None` if no page can be read.
pub(super) fn pdf(bytes: &[u8]) -> Option<String> {
    // Loading also opens a file that is encrypted with no password.
    let document = Document::load_mem(bytes).ok().filter(|document| !document.is_encrypted())?;
    let pages: Vec<_> =
        document.get_pages().into_keys().map(|number| page(&document, number)).collect();
    if pages.iter().all(Option::is_none) {
        return None;
    }
    let pages = (1..)
        .zip(pages)
        .map(|(number, text)| text.unwrap_or_else(|| format!("[Page {number} cannot be read.]")));
    let text = pages.collect::<Vec<_>>().join("\n\n");
    let mut lines: Vec<_> = text.lines().map(str::trim).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    Some(lines.join("\n"))
}

/// The decoder panics on fonts and operators that it does not know, which should cost only that page.
fn page(document: &Document, number: u32) -> Option<String> {
    let mut text = String::new();
    let read = || output_doc_page(document, &mut PlainTextOutput::new(&mut text), number);
    catch_unwind(AssertUnwindSafe(read)).ok()?.ok()?;
    Some(text)
}

/// `None` for binary data under the name of text.
pub(super) fn plain(file: &File) -> Option<String> {
    let (Appendix::Text(text) | Appendix::Html(text)) =
        original_body(&as_message(file, "text/plain"));
    (!text.trim_end_matches('\0').contains('\0')).then_some(text)
}

/// What a person would see of the page.
pub(super) fn html(file: &File) -> String {
    with_links(&parse(&as_message(file, "text/html")).body)
}

pub(super) fn mail(raw: &[u8]) -> String {
    let document = parse(raw);
    let mut text = introduction(&document.head);
    let names: Vec<_> = document.body.attachments.iter().map(|file| &*file.name).collect();
    if !names.is_empty() {
        text.extend(["\nFiles: ", &names.join(", ")]);
    }
    text + "\n\n" + &with_links(&document.body)
}

/// The file as the body of a message, so that it is decoded just as mail is.
fn as_message(file: &File, media_type: &str) -> Vec<u8> {
    let message = |charset: &str, body: &[u8]| {
        [format!("Content-Type: {media_type}; charset=\"{charset}\"\r\n\r\n").as_bytes(), body]
            .concat()
    };
    if let Some((encoding, _)) = Encoding::for_bom(&file.bytes) {
        return message("utf-8", encoding.decode(&file.bytes).0.as_bytes());
    }
    let labelled = file.media_type.parse::<Mime>().ok();
    let charset = labelled.as_ref().and_then(|labelled| labelled.get_param(mime::CHARSET));
    message(charset.map_or("", |charset| charset.as_str()), &file.bytes)
}

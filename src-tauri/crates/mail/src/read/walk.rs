//! Goes through the MIME tree and decides what is body and what is a file.
//!
//! Every reader of a message uses this one walk, so they agree on the files and their order.

use std::borrow::Cow;
use std::cmp::Reverse;

use memchr::{memmem, memrchr2};
use model::File;

use super::names::{default_name, essence, media_type_for, message_name, safe_name};
use super::part::{Part, is_media_type};
use super::{calendar, charset, head, plain, signed, tnef};

/// Levels of multipart that are opened. What lies deeper is offered as a file.
const MAX_DEPTH: usize = 32;
/// Parts of one message that are read.
const MAX_PARTS: usize = 2_000;
/// Bytes at the start of HTML in which it may name its own charset.
const META_BYTES: usize = 1024;

/// One thing that a message holds.
pub(super) enum Item<'a> {
    /// Body text, unwrapped if it was flowed.
    Plain(&'a str),
    /// The mark that the plain text before it was too long, and has lost its end.
    Cut,
    /// Body HTML.
    Html(&'a str),
    /// An iCalendar object.
    Calendar(&'a str),
    /// The fields of a delivery or read report.
    Report(&'a [u8]),
    /// An attached message, which also comes as a file.
    Message(&'a [u8]),
    /// The mark of a signature.
    Signed,
    /// A file.
    File(File),
}

/// Hands over each item in order, and says whether the message is damaged.
///
/// For body text, `visit` says whether it had anything to read. If not, the next alternative follows.
/// A part of plain text is cut after `longest` bytes. HTML never is, since its end may hide its start.
pub(super) fn walk(raw: &[u8], longest: usize, visit: &mut dyn FnMut(Item) -> bool) -> bool {
    let pictures = Vec::new();
    let mut walk =
        Walk { visit, longest, parts_left: MAX_PARTS, texts: 0, pictures, damaged: false };
    walk.part(&Part::parse(raw, "text/plain"), Place::default());
    walk.damaged
}

struct Walk<'v> {
    visit: &'v mut dyn FnMut(Item) -> bool,
    longest: usize,
    parts_left: usize,
    /// How many body parts had something to read.
    texts: usize,
    /// The sorted content ids that the latest HTML refers to.
    pictures: Vec<String>,
    damaged: bool,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// Whether this is one of several forms of the same text.
    is_alternative: bool,
    /// Whether a better alternative has given the text.
    is_superseded: bool,
}

impl Walk<'_> {
    fn part(&mut self, part: &Part, place: Place) {
        self.damaged |= part.fields.damaged;
        if !part.media_type().starts_with("multipart/") {
            return self.leaf(part, part.media_type(), place);
        }
        if place.depth >= MAX_DEPTH || self.parts_left == 0 {
            self.damaged = true;
            return self.leaf(part, "application/octet-stream", place);
        }
        let (children, is_closed) = part.children(self.parts_left);
        self.parts_left -= children.len();
        self.damaged |= !is_closed;
        if children.is_empty() && !is_closed {
            return self.leaf(part, "text/plain", place);
        }
        let default_type =
            if part.media_type() == "multipart/digest" { "message/rfc822" } else { "text/plain" };
        self.multipart(
            part,
            children.into_iter().map(|raw| Part::parse(raw, default_type)).collect(),
            place,
        );
    }

    fn multipart(&mut self, part: &Part, mut children: Vec<Part>, place: Place) {
        let is_alternative = part.media_type() == "multipart/alternative";
        if is_alternative {
            children.reverse();
            children.sort_by_key(|child| Reverse(richness(child)));
        } else if let Some(root) = head::ids(part.content_type.raw("start")).pop() {
            children.sort_by_key(|child| content_id(child).as_ref() != Some(&root));
        }
        let texts = self.texts;
        for child in &children {
            let is_superseded = place.is_superseded || (is_alternative && self.texts > texts);
            self.part(child, Place { depth: place.depth + 1, is_alternative, is_superseded });
        }
        if part.media_type() == "multipart/signed" {
            (self.visit)(Item::Signed);
        }
    }

    fn leaf(&mut self, part: &Part, media_type: &str, place: Place) {
        let mut name = part.name();
        let is_attached = part.disposition.value == "attachment";
        let is_file = is_attached || !name.is_empty();
        let is_text = matches!(media_type, "text/plain" | "text/html");
        // Some senders name the body itself. Such a part is both read and offered.
        if is_text && !place.is_superseded && !is_attached && (!is_file || self.texts == 0) {
            self.body(part);
        }
        let is_other_form = place.is_alternative
            && media_type.starts_with("text/")
            && media_type != "text/calendar";
        if !is_file && (is_text || is_other_form) {
            return;
        }
        let bytes = part.bytes(&mut self.damaged);
        let mut full_type = media_type.to_owned();
        match media_type {
            "text/calendar" | "application/ics" => {
                let ics = calendar::unfold(&bytes);
                (self.visit)(Item::Calendar(&charset::decode(
                    part.content_type.word("charset"),
                    &ics,
                )));
            }
            "message/rfc822" | "message/global" => {
                (self.visit)(Item::Message(&bytes));
                name = message_name(name, &bytes);
            }
            "text/rfc822-headers" | "message/global-headers" => {
                (self.visit)(Item::Message(&bytes));
            }
            _ if is_report(media_type) => {
                (self.visit)(Item::Report(&bytes));
                return;
            }
            "application/pkcs7-mime" | "application/x-pkcs7-mime" if place.depth == 0 => {
                if let Some(content) = signed::content(&bytes) {
                    drop(bytes);
                    self.part(&Part::parse(&content, "text/plain"), Place { depth: 1, ..place });
                    (self.visit)(Item::Signed);
                    return;
                }
            }
            _ if self.unpack(&bytes) => return,
            _ => {}
        }
        for parameter in ["charset", "method"] {
            let value = String::from_utf8_lossy(part.content_type.word(parameter));
            if !value.is_empty()
                && value.chars().all(|char| char.is_ascii_alphanumeric() || "-_".contains(char))
            {
                full_type.extend(["; ", parameter, "=", &value]);
            }
        }
        self.file(File {
            name,
            media_type: full_type,
            content_id: content_id(part),
            bytes: bytes.into_owned(),
        });
    }

    fn body(&mut self, part: &Part) {
        let is_html = part.media_type() == "text/html";
        let mut bytes = part.bytes(&mut self.damaged);
        let is_cut = !is_html && bytes.len() > self.longest;
        if is_cut {
            let end = memrchr2(b'\n', b' ', &bytes[..self.longest]).unwrap_or(self.longest);
            bytes = bytes[..end].to_vec().into();
        }
        let label = part.content_type.word("charset");
        let label = if is_html && label.is_empty() { meta_charset(&bytes) } else { label };
        let mut text = charset::decode(label, &bytes);
        // A copy makes the bytes needless, and a large body must not be held three times.
        if let Cow::Owned(copy) = text {
            drop(bytes);
            text = Cow::Owned(copy);
        }
        if is_html {
            return self.html(&text);
        }
        if part.content_type.word("format").eq_ignore_ascii_case(b"flowed") {
            text =
                plain::unwrap(&text, part.content_type.word("delsp").eq_ignore_ascii_case(b"yes"))
                    .into();
        }
        self.texts += usize::from((self.visit)(Item::Plain(&text)));
        if is_cut {
            (self.visit)(Item::Cut);
        }
    }

    fn html(&mut self, html: &str) {
        let ids = html
            .split("cid:")
            .skip(1)
            .filter_map(|rest| rest.split(['"', '\'', ')', '>', ' ']).next());
        let decode = |id| percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned();
        self.pictures = ids.take(MAX_PARTS).map(decode).collect();
        self.pictures.sort_unstable();
        self.texts += usize::from((self.visit)(Item::Html(html)));
    }

    /// Offers what a winmail.dat holds, and says whether that makes the container needless.
    fn unpack(&mut self, bytes: &[u8]) -> bool {
        let Some(container) = tnef::read(bytes, self.parts_left) else { return false };
        self.parts_left -= container.files.len();
        self.damaged |= container.damaged;
        let is_needless = !container.damaged && !container.files.is_empty();
        if self.texts == 0 && !container.html.is_empty() {
            self.html(&container.html);
        }
        if self.texts == 0 {
            self.texts += usize::from((self.visit)(Item::Plain(&container.text)));
        }
        container.files.into_iter().for_each(|file| self.file(file));
        is_needless
    }

    fn file(&mut self, mut file: File) {
        let media_type = essence(&file.media_type);
        file.name = safe_name(&file.name).unwrap_or_else(|| default_name(media_type));
        if !is_media_type(media_type) || media_type == "application/octet-stream" {
            file.media_type = media_type_for(&file.name);
        }
        file.content_id = file.content_id.filter(|id| self.pictures.binary_search(id).is_ok());
        (self.visit)(Item::File(file));
    }
}

/// The order in which alternatives are tried. HTML is what a person sees.
fn richness(part: &Part) -> u8 {
    match part.media_type() {
        "text/html" => 2,
        "text/plain" => 1,
        other if other.starts_with("multipart/") => 2,
        _ => 0,
    }
}

fn is_report(media_type: &str) -> bool {
    let subtype = media_type.strip_prefix("message/").unwrap_or_default();
    matches!(subtype.trim_start_matches("global-"), "delivery-status" | "disposition-notification")
}

fn content_id(part: &Part) -> Option<String> {
    head::ids(part.fields.get("Content-ID")).pop()
}

/// The charset in a `<meta>` element, or nothing.
fn meta_charset(html: &[u8]) -> &[u8] {
    let start = &html[..html.len().min(META_BYTES)];
    let after =
        memmem::find(start, b"charset=").map_or(&[][..], |at| &start[at + "charset=".len()..]);
    after.split(|byte| b"\"'; />".contains(byte)).find(|word| !word.is_empty()).unwrap_or_default()
}

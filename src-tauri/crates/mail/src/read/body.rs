//! Joins the parts of a message into one text.

use std::collections::HashSet;

use jiff::Timestamp;
use model::{Address, Appendix, Attachment, Body, File, Head};

use super::walk::{Item, walk};
use super::{MAX_TEXT_BYTES, calendar, essence, html, links, plain, report, signed};

/// Levels of attached mail whose text is read. Deeper ones are only offered as files.
const MAX_ATTACHED_DEPTH: usize = 3;

const ATTACHED: &str = "[Attached message]";
const SIGNED: &str = "[Signed message. The signature was not checked.]";
const CUT: &str =
    "[The rest of the message is too long to read; show: raw has it, with reveal if need be.]";

/// How the passages begin that tell of other parts than the sender's text.
pub(super) const LABELS: [&str; 5] = [ATTACHED, SIGNED, CUT, report::LABEL, calendar::LABEL];

pub(super) fn read(raw: &[u8]) -> Body {
    let mut body = Reader::read(raw, 0);
    (body.text, body.links) = links::shorten(body.text);
    body
}

#[derive(Default)]
struct Reader {
    body: Body,
    depth: usize,
    /// Facts follow the sender's own words, wherever their parts stand.
    facts: Vec<String>,
    is_report: bool,
    is_cut: bool,
}

impl Reader {
    fn read(raw: &[u8], depth: usize) -> Body {
        let mut reader = Self { depth, ..Self::default() };
        let damaged = walk(raw, MAX_TEXT_BYTES, &mut |item| reader.item(item));
        reader.body.damaged |= damaged;
        // An invitation often comes twice: as an alternative and as a file.
        let mut seen = HashSet::new();
        for fact in std::mem::take(&mut reader.facts).iter().filter(|&fact| seen.insert(fact)) {
            reader.plain(fact);
        }
        if reader.is_cut {
            reader.body.text.extend(["\n\n", CUT]);
        }
        reader.body
    }

    fn item(&mut self, item: Item) -> bool {
        match item {
            Item::Plain(text) => {
                let unsigned = signed::cleartext(text);
                self.facts.extend(unsigned.is_some().then(|| SIGNED.to_owned()));
                return self.plain(unsigned.as_deref().unwrap_or(text));
            }
            Item::Cut => self.is_cut = true,
            Item::Html(html) => {
                let page = html::read(html);
                self.body.hidden_text |= page.hidden_text;
                self.body.damaged |= page.is_cut && page.text.len() <= MAX_TEXT_BYTES;
                return self.append(page.text);
            }
            Item::Calendar(ics) => self.facts.push(calendar::facts(ics)),
            Item::Report(fields) => {
                self.is_report = true;
                self.facts.push(report::text(fields));
            }
            Item::Message(raw) => self.attached(raw),
            Item::Signed => self.facts.push(SIGNED.to_owned()),
            Item::File(file) => self.body.attachments.push(attachment(file)),
        }
        true
    }

    fn plain(&mut self, text: &str) -> bool {
        let text = plain::tidy(text, &mut self.body.hidden_text);
        self.append(text)
    }

    fn append(&mut self, text: String) -> bool {
        let has_text = !text.is_empty();
        let all = &mut self.body.text;
        if self.is_cut || !has_text {
            return has_text;
        } else if all.is_empty() {
            *all = text;
        } else {
            all.extend(["\n\n", &text]);
        }
        if all.len() > MAX_TEXT_BYTES {
            // Between words, since half of a code or link might not be known for one.
            let end = all.floor_char_boundary(MAX_TEXT_BYTES);
            all.truncate(all[..end].rfind(['\n', ' ']).unwrap_or(end));
            self.is_cut = true;
        }
        true
    }

    fn attached(&mut self, raw: &[u8]) {
        let head = super::parse_head(raw);
        let mut text = introduction(&head);
        self.body.hidden_text |= head.hidden_text;
        // A bounce returns the reader's own message, which its headers identify well enough.
        if !self.is_report && self.depth < MAX_ATTACHED_DEPTH {
            let inner = Self::read(raw, self.depth + 1);
            self.body.hidden_text |= inner.hidden_text;
            self.body.damaged |= inner.damaged;
            let names: Vec<_> = inner.attachments.into_iter().map(|file| file.name).collect();
            push_fact(&mut text, "Files", &names.join(", "));
            text.extend(["\n\n", &inner.text]);
        }
        self.facts.push(text);
    }
}

fn introduction(head: &Head) -> String {
    let date = head.date.and_then(|date| Timestamp::from_second(date).ok());
    let mut text = ATTACHED.to_owned();
    push_fact(&mut text, "From", &head.from.to_string());
    push_fact(
        &mut text,
        "To",
        &head.to.iter().map(Address::to_string).collect::<Vec<_>>().join(", "),
    );
    push_fact(&mut text, "Date", &date.map(|date| date.to_string()).unwrap_or_default());
    push_fact(&mut text, "Subject", &head.subject);
    text
}

/// Adds a line `name: value`, unless the value is empty.
pub(super) fn push_fact(text: &mut String, name: &str, value: &str) {
    if !value.is_empty() {
        text.extend(["\n", name, ": ", value]);
    }
}

fn attachment(file: File) -> Attachment {
    Attachment {
        media_type: essence(&file.media_type).to_owned(),
        size: file.bytes.len() as u64,
        inline: file.content_id.is_some(),
        name: file.name,
    }
}

pub(super) fn original(raw: &[u8]) -> Appendix {
    let mut parts = Vec::new();
    walk(raw, usize::MAX, &mut |item| {
        let (part, has_text) = match item {
            Item::Plain(text) => (Appendix::Text(text.to_owned()), !text.trim().is_empty()),
            Item::Html(html) => (Appendix::Html(html.to_owned()), !html::read(html).is_blank()),
            _ => return true,
        };
        parts.extend(has_text.then_some(part));
        has_text
    });
    let has_html = parts.iter().any(|part| matches!(part, Appendix::Html(_)));
    let parts = parts.into_iter().map(|part| match part {
        Appendix::Text(text) if has_html => {
            let text = quick_xml::escape::partial_escape(text);
            format!("<div style=\"white-space:pre-wrap\">{text}</div>")
        }
        Appendix::Text(text) | Appendix::Html(text) => text,
    });
    let joined = parts.collect::<Vec<_>>().join("\n");
    if has_html { Appendix::Html(joined) } else { Appendix::Text(joined) }
}

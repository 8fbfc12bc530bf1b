//! Letters that start from a stored message: a draft, a reply or a forward.

use jiff::Timestamp;
use model::{Address, Appendix, Body, Document, File, Head, Letter};

use super::address::{deliverable, distinct};
use super::body::{text_as_html, with_line_feeds};
use crate::{files, headers, original_body, parse_head};

/// What mail programs put before the subject of a reply, in lower case.
const REPLY_MARKS: [&str; 7] = ["re", "aw", "sv", "antw", "odp", "回复", "答复"];
const FORWARD_MARKS: [&str; 2] = ["fwd", "fw"];

/// A draft, or the bytes from [`build`](super::build), as a letter whose appendix is the whole body.
///
/// Bridge drops the threading headers of a draft, so the caller must remember a reply's ancestors.
pub fn reopen(raw: &[u8]) -> (Letter, Vec<File>) {
    let head = parse_head(raw);
    let is_reply = headers(raw)
        .iter()
        .any(|(name, value)| name.eq_ignore_ascii_case("In-Reply-To") && !value.is_empty());
    let letter = Letter {
        from: head.from,
        to: recipients(&head.to),
        cc: recipients(&head.cc),
        bcc: recipients(&head.bcc),
        subject: head.subject,
        appendix: Some(match original_body(raw) {
            Appendix::Text(text) => Appendix::Text(with_line_feeds(&text)),
            Appendix::Html(html) => Appendix::Html(with_line_feeds(&html)),
        }),
        ancestors: head.ancestors,
        is_reply,
        message_id: head.message_id.unwrap_or_default(),
        date: head.date.unwrap_or_default(),
        ..Letter::default()
    };
    (letter, files(raw))
}

/// A reply that still needs its text, Message-ID and date. `own[0]` is the default sender.
pub fn reply(parent: &Document, own: &[Address], all: bool) -> Letter {
    let head = &parent.head;
    let from = sender(head, own);
    let others = |list: &[Address]| -> Vec<Address> {
        recipients(list).into_iter().filter(|address| as_own(address, own).is_none()).collect()
    };
    let is_own_mail = as_own(&head.from, own).is_some();
    let mut to = others(&head.reply_to);
    if to.is_empty() {
        to = others(if is_own_mail { &head.to } else { std::slice::from_ref(&head.from) });
    }
    if to.is_empty() && is_own_mail {
        to.push(from.clone());
    }
    let copied = if all { [others(&head.to), others(&head.cc)].concat() } else { Vec::new() };
    let cc = distinct([to.clone(), copied].concat()).split_off(to.len());
    Letter {
        from,
        to,
        cc,
        subject: marked("Re", &REPLY_MARKS, &head.subject),
        appendix: Some(Appendix::Text(quotation(parent))),
        ancestors: thread(head),
        is_reply: true,
        ..Letter::default()
    }
}

/// A forward that still needs its recipients, text, Message-ID and date, and the original's files.
pub fn forward(raw: &[u8], own: &[Address]) -> (Letter, Vec<File>) {
    let head = parse_head(raw);
    let introduction = format!("---------- Forwarded message ----------\n{}", introduction(&head));
    let letter = Letter {
        from: sender(&head, own),
        subject: marked("Fwd", &FORWARD_MARKS, &head.subject),
        appendix: Some(match original_body(raw) {
            Appendix::Text(text) => Appendix::Text(format!("{introduction}\n\n{text}")),
            Appendix::Html(html) => {
                Appendix::Html(format!("{}<br>\n{html}", text_as_html(&introduction)))
            }
        }),
        ancestors: thread(&head),
        ..Letter::default()
    };
    (letter, files(raw))
}

/// Those who are named, once each. An address that cannot be sent to stays, for the builder to refuse.
fn recipients(list: &[Address]) -> Vec<Address> {
    let named = list.iter().filter(|address| !address.email.is_empty());
    let ascii = named.map(|Address { name, email }| Address {
        name: name.clone(),
        email: deliverable(email).unwrap_or_else(|| email.clone()),
    });
    distinct(ascii.collect())
}

/// The own address that the message came from or was written to.
fn sender(head: &Head, own: &[Address]) -> Address {
    let delivered: Vec<_> = head.delivered_to.iter().map(Address::bare).collect();
    let mut named =
        [&head.from].into_iter().chain(&head.to).chain(&head.cc).chain(&head.bcc).chain(&delivered);
    named.find_map(|address| as_own(address, own)).or(own.first().cloned()).unwrap_or_default()
}

/// The owner's form of an address, if it is theirs. A `+tag` stays, since Bridge sends with it.
fn as_own(address: &Address, own: &[Address]) -> Option<Address> {
    let find = |key: String| own.iter().find(|own| own.key() == key);
    find(address.key()).cloned().or_else(|| {
        let email = deliverable(&address.email)?;
        let untagged = format!("{}@{}", address.key().split_once('+')?.0, address.domain());
        Some(Address { name: find(untagged)?.name.clone(), email })
    })
}

/// The ids by which Bridge and other programs find the parent.
fn thread(head: &Head) -> Vec<String> {
    // Proton's id is exact, where a Message-ID may be missing or shared. But naming a draft's id
    // deletes the draft, so it is used only for mail that was delivered.
    let exact = head.proton_id.as_ref().filter(|_| !head.delivered_to.is_empty());
    let exact = exact.map(|id| format!("{id}@protonmail.internalid"));
    let parent: Vec<_> = exact.into_iter().chain(head.message_id.clone()).collect();
    // With no id of the parent's, Bridge would mark the last ancestor in its place.
    if parent.is_empty() { parent } else { [head.ancestors.clone(), parent].concat() }
}

/// The subject with one `mark` in place of any run of `known` ones, such as `AW: Re[2]:`.
fn marked(mark: &str, known: &[&str], mut subject: &str) -> String {
    while let Some((start, rest)) = subject.split_once([':', '：']) {
        let word =
            start.trim_end_matches(|char: char| char.is_ascii_digit() || " []".contains(char));
        if !known.contains(&&*word.to_lowercase()) {
            break;
        }
        subject = rest.trim_start();
    }
    format!("{mark}: {subject}").trim_end().to_owned()
}

fn quotation(Document { head, body }: &Document) -> String {
    let mut quoted = match date(head) {
        Some(date) => format!("On {date}, {} wrote:", head.from),
        None => format!("{} wrote:", head.from),
    };
    for line in with_links(body).lines() {
        quoted
            .extend([if line.is_empty() || line.starts_with('>') { "\n>" } else { "\n> " }, line]);
    }
    quoted
}

/// The text with each `<link:N host>` as its target.
pub(crate) fn with_links(body: &Body) -> String {
    let mut pieces = body.text.split("<link:");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let link = piece.split_once('>').and_then(|(reference, rest)| {
            let number: usize = reference.split(' ').next()?.parse().ok()?;
            Some(["<", body.links.get(number.checked_sub(1)?)?, ">", rest])
        });
        text.extend(link.unwrap_or(["<link:", piece, "", ""]));
    }
    text
}

/// The headers as mail programs show them above a message. Bcc is never among them.
pub(crate) fn introduction(head: &Head) -> String {
    let list =
        |list: &[Address]| list.iter().map(Address::to_string).collect::<Vec<_>>().join(", ");
    let fields = [
        ("From", head.from.to_string()),
        ("Date", date(head).unwrap_or_default()),
        ("Subject", head.subject.clone()),
        ("To", list(&head.to)),
        ("Cc", list(&head.cc)),
    ];
    let given = fields.iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("\n")
}

/// In UTC, which does not tell the recipient where the owner is.
fn date(head: &Head) -> Option<String> {
    let date = Timestamp::from_second(head.date?).ok()?;
    Some(date.strftime("%a, %-d %b %Y at %H:%M UTC").to_string())
}

//! How a message is shown: as a row of a listing, and with its headers in full.

use model::query::{Field, Query, Term};
use model::{Address, Attachment, Dmarc, Document, Head, Phrase, Result, Role};
use serde_json::Value;
use store::mirror::Slot;

use crate::object::{Object, clipped};
use crate::stamp;
use crate::view::View;

/// Caps on what a sender controls, far above what people write, so that one message cannot fill a result.
const LONGEST_SUBJECT: usize = 2000;
const LONGEST_ADDRESS: usize = 320;
const MOST_ADDRESSES_BYTES: usize = 2500;
const MOST_FILES_BYTES: usize = 5000;
const SNIPPET: usize = 160;

/// The rows of these messages.
pub async fn rows(view: &mut View<'_>, slots: &[Slot]) -> Result<Vec<Object>> {
    Ok(view
        .heads(slots)
        .await?
        .iter()
        .map(|(slot, head)| row(view, *slot, head).and(filing(view, *slot)))
        .collect())
}

/// Who wrote it and when, its subject, and its flags. For the owner's own mail, also who got it.
pub fn row(view: &View<'_>, slot: Slot, head: &Head) -> Object {
    let catalog = view.catalog();
    let entry = catalog.entry(slot);
    let is_outgoing = view.sight.is_own(entry) && catalog.role(entry) != Some(Role::Inbox);
    Object::new()
        .with("id", entry.id().to_string())
        .with("date", stamp::date(entry.date))
        .with("from", address(&head.from))
        .with("to", addresses(if is_outgoing { &head.to[..head.to.len().min(3)] } else { &[] }))
        .with("subject", clipped(&head.subject, LONGEST_SUBJECT))
        .with("unread", !entry.seen)
        .with("starred", entry.starred)
}

/// Its mailbox and labels.
pub fn filing(view: &View<'_>, slot: Slot) -> Object {
    let target = view.target(slot);
    let catalog = view.catalog();
    let is_named =
        catalog.location(catalog.entry(slot)).is_some_and(|mailbox| view.can_name(mailbox));
    Object::new()
        .with("mailbox", target.location.filter(|_| is_named))
        .with("labels", target.labels)
}

/// A row with some of its text, around the first of `phrases` that is in it, and the names of its files.
pub fn with_snippet(
    view: &View<'_>,
    slot: Slot,
    document: &Document,
    phrases: &[&Phrase],
) -> Result<Object> {
    let around = |text: &str| {
        phrases.iter().find_map(|phrase| phrase.find(text)).map(|at| snippet(text, at))
    };
    let mut found = around(&document.body.text);
    if found.is_none()
        && phrases.iter().any(|phrase| phrase.find(&document.head.subject).is_none())
        && view.sight.attachments
        && !document.body.attachments.is_empty()
    {
        found =
            view.account.mirror.file_texts(slot)?.iter().flatten().find_map(|text| around(text));
    }
    let files = document
        .body
        .attachments
        .iter()
        .filter(|file| !file.inline)
        .take(5)
        .map(|file| clipped(&file.name, 100));
    Ok(row(view, slot, &document.head)
        .with("snippet", found.unwrap_or_else(|| opening(document)))
        .with("files", files.collect::<Vec<_>>()))
}

/// How a message begins. A short reply is not filled up with what it quotes.
fn opening(Document { head, body }: &Document) -> String {
    if head.ancestors.is_empty() || mail::is_forward(&head.subject) {
        return snippet(&body.text, 0);
    }
    snippet(&mail::fold_quotes(&body.text).text, 0)
}

/// The phrases that a query looks for in a message's text.
pub fn phrases(query: &Query) -> Vec<&Phrase> {
    let phrase = |term| {
        if let &Term::Text(Field::Any | Field::Body, ref phrase) = term {
            Some(phrase)
        } else {
            None
        }
    };
    query.wanted_terms().into_iter().filter_map(phrase).collect()
}

/// Everything about a message but its text.
pub fn heading(view: &View<'_>, slot: Slot, Document { head, body }: &Document) -> Object {
    let id = view.id(slot);
    let file = |(place, file): (usize, &Attachment)| {
        let named = Object::new()
            .with("id", format!("{id}.{}", place + 1))
            .with("name", clipped(&file.name, 255));
        named
            .with("type", clipped(&file.media_type, 100))
            .with("size", file.size)
            .with("inline", file.inline)
            .into()
    };
    let reply_to = if head.reply_to.iter().map(Address::key).eq([head.from.key()]) {
        &[]
    } else {
        &head.reply_to[..]
    };
    let warnings = [
        (head.dmarc == Dmarc::Fail, "The sender failed DMARC and may be forged."),
        (head.dmarc == Dmarc::Unverified, "The sender could not be verified."),
        (head.hidden_text || body.hidden_text, "Hidden text was withheld."),
        (head.masked, "Codes or sign-in links are masked; reveal asks the owner."),
        (body.damaged, "The message is malformed, so parts may be missing."),
        (!view.sight.bodies, "The owner's policy withholds the body."),
    ];
    row(view, slot, head)
        .with("to", addresses(&head.to))
        .with("cc", addresses(&head.cc))
        .with("bcc", addresses(&head.bcc))
        .with("reply_to", addresses(reply_to))
        .and(filing(view, slot))
        .with(
            "attachments",
            capped(body.attachments.iter().enumerate().map(file), MOST_FILES_BYTES),
        )
        .with(
            "warnings",
            warnings
                .into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, warning)| warning)
                .collect::<Vec<_>>(),
        )
}

pub fn address(address: &Address) -> String {
    Address {
        name: clipped(&address.name, LONGEST_ADDRESS),
        email: clipped(&address.email, LONGEST_ADDRESS),
    }
    .to_string()
}

fn addresses(people: &[Address]) -> Vec<Value> {
    capped(people.iter().map(|person| address(person).into()), MOST_ADDRESSES_BYTES)
}

/// The first items, and then how many more there are.
fn capped(items: impl ExactSizeIterator<Item = Value>, room: usize) -> Vec<Value> {
    let (count, mut used) = (items.len(), 0);
    let fits = |item: &Value| {
        used += item.to_string().len() + 1;
        used <= room
    };
    let mut kept: Vec<Value> = items.take_while(fits).collect();
    let more = count - kept.len();
    kept.extend((more > 0).then(|| format!("and {more} more").into()));
    kept
}

/// One line of text, from shortly before `at`.
fn snippet(text: &str, at: usize) -> String {
    let mut start = text.floor_char_boundary(at.saturating_sub(SNIPPET / 4));
    if start > 0 {
        start += text[start..at].find([' ', '\n']).unwrap_or_default();
    }
    let end = text.floor_char_boundary(start + SNIPPET);
    let words: Vec<&str> = text[start..end].split_whitespace().collect();
    format!(
        "{}{}{}",
        if start > 0 { "…" } else { "" },
        words.join(" "),
        if end < text.len() { "…" } else { "" }
    )
}

//! Looks into every part of a message, and writes a source that gives nothing away.

use std::panic::catch_unwind;
use std::ptr;

use mail_parser::decoders::html::html_to_text;
use mail_parser::{MessageParser, PartType};
use memchr::memchr_iter;

use super::cues::Cues;
use super::secrets::Secrets;
use super::{hide_in, learn_from};
use crate::{clean, headers, html_to_full_text, parse};

/// Content-Type fields in a message that is looked into. They bound how deep attached mail can nest.
const MAX_PARTS: usize = 1_000;

/// Levels of mail attached under another type that are looked into.
const MAX_DEPTH: usize = 4;

/// Bytes of a part that are looked into at once, so that a huge one is never copied whole.
const WINDOW: usize = 1 << 20;
/// Bytes that one window shares with the next: more than any secret and the words that bear on it.
const OVERLAP: usize = 1 << 16;

/// The fields that a masked source keeps. Others may hold a secret in some encoding, and the body
/// hash of a DKIM signature would let a short code be found by trying them all.
const FIELDS: &str = "authentication-results auto-submitted bcc cc date delivered-to from \
    in-reply-to list-id message-id received references reply-to return-path sender subject to \
    x-original-to";

const NOTE: &str = "X-Drawbridge-Masked: decoded text only; other fields and parts are withheld";

/// Whether passing on these bytes would reveal a code or a link, in any text part, hidden or not,
/// or in attached mail. A message too tangled to look into counts as holding one.
pub fn holds_secret(raw: &[u8]) -> bool {
    secrets(raw).is_none_or(|secrets| !secrets.is_empty())
}

/// What stands for the source of a message that holds a secret: only its common header fields and
/// its visible text, decoded and masked.
pub fn source(raw: &[u8]) -> String {
    let Some(secrets) = secrets(raw) else { return format!("{NOTE}\n\n") };
    let mut source = String::new();
    for (name, mut value) in headers(raw) {
        if FIELDS.split(' ').any(|kept| kept.eq_ignore_ascii_case(&name)) {
            secrets.hide(&mut value, &[]);
            source.extend([&name, ": ", &value, "\n"]);
        }
    }
    let mut document = parse(raw);
    hide_in(&mut document, &secrets);
    source.extend([NOTE, "\n\n", &document.body.text, "\n"]);
    source
}

/// The secrets of all parts, if they can be looked into.
pub(super) fn secrets(raw: &[u8]) -> Option<Secrets> {
    let look = || {
        let mut secrets = Secrets::default();
        learn_from_all(raw, 0, &mut secrets).map(|()| secrets)
    };
    catch_unwind(look).ok()?
}

/// Also covers what [`parse`] leaves out: other alternatives, hidden HTML, text files and returned mail.
fn learn_from_all(raw: &[u8], depth: usize, secrets: &mut Secrets) -> Option<()> {
    let is_type = |&dash: &usize| {
        raw.get(dash..dash + 5).is_some_and(|name| name.eq_ignore_ascii_case(b"-type"))
    };
    if depth > MAX_DEPTH || memchr_iter(b'-', raw).filter(is_type).count() > MAX_PARTS {
        return None;
    }
    learn_from(&parse(raw), secrets);
    let outer = MessageParser::new().parse(raw);
    let mut messages = Vec::from_iter(&outer);
    while let Some(message) = messages.pop() {
        let subject = message.subject().unwrap_or_default();
        let topic = Cues::find(subject).all();
        // The outer subject has been judged already, together with its body.
        let inner_subject =
            outer.as_ref().filter(|&outer| !ptr::eq(outer, message)).map(|_| subject);
        secrets.learn(inner_subject.unwrap_or_default(), &[], topic);
        for part in &message.parts {
            let mut learn = |text: &str| secrets.learn(&clean(text).0, &[], topic);
            match &part.body {
                PartType::Multipart(_) => {}
                PartType::Message(inner) => messages.push(inner),
                PartType::Html(html) => {
                    for html in windows(html) {
                        learn(&html_to_full_text(html));
                        // Attributes in the full text may stand between a code and its words.
                        learn(&html_to_text(html));
                    }
                }
                // Mail and text are often attached with no proper type.
                _ => {
                    windows(part.text_contents().unwrap_or_default()).for_each(learn);
                    if is_mail(part.contents()) {
                        learn_from_all(part.contents(), depth + 1, secrets)?;
                    }
                }
            }
        }
    }
    Some(())
}

/// Overlapping pieces that cover a text.
fn windows(text: &str) -> impl Iterator<Item = &str> {
    // Half of a longer number could pass for a code.
    let edge = |at| {
        let at = text.ceil_char_boundary(at);
        let near = &text[at..text.ceil_char_boundary(at + OVERLAP / 2)];
        at + near.find([' ', '\n']).unwrap_or_default()
    };
    let starts = (0..text.len()).step_by(WINDOW);
    starts.map(move |at| &text[if at == 0 { 0 } else { edge(at) }..edge(at + WINDOW + OVERLAP)])
}

fn is_mail(bytes: &[u8]) -> bool {
    headers(bytes).iter().any(|(name, _)| name.to_ascii_lowercase().starts_with("content-t"))
}

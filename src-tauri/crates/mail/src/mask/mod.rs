//! Masks one-time codes, and links that reset a password or sign somebody in.
//!
//! This is a heuristic: it goes by the words around a code or a link. One pass finds those words,
//! and a text without any costs no more than that.

mod codes;
mod cues;
mod links;
mod raw;
mod secrets;
mod shapes;
mod words;

use model::{Document, Head};
pub use raw::{holds_secret, source};

use self::cues::{Cues, Meaning};
use self::secrets::Secrets;

/// What stands in the place of a code.
pub const CODE: &str = "[masked code]";
/// What stands in the place of a link.
pub const LINK: &str = "[masked link]";

/// Whether anything has been masked in a text.
pub fn is_in(text: &str) -> bool {
    text.contains(CODE) || text.contains(LINK)
}

/// Masks the subject, people's names, the text, the link table and the file names, and sets
/// [`Head::masked`]. What is found in one place is masked in all. Links keep their numbers.
pub fn document(document: &mut Document) {
    let mut secrets = Secrets::default();
    learn_from(document, &mut secrets);
    if !secrets.is_empty() {
        hide_in(document, &secrets);
    }
}

/// Masks what the subject alone shows to be secret, and sets [`Head::masked`]. Where it speaks of a
/// code, the unseen text is taken to say that this is a one-time code.
pub fn head(head: &mut Head) {
    let mut secrets = Secrets::default();
    learn_from_subject(&head.subject, "Use this one-time verification code.", &mut secrets);
    if !secrets.is_empty() {
        hide_in_head(head, &secrets);
    }
}

/// Masks the text of one message's files, which may repeat a secret without saying what it is.
#[derive(Default)]
pub struct FileMask(Secrets);

impl FileMask {
    /// The mask for the files of this message.
    pub fn of(raw: &[u8]) -> Self {
        Self(raw::secrets(raw).unwrap_or_default())
    }

    /// Masks the message's secrets and the text's own.
    pub fn hide(&self, text: &mut String) {
        let mut secrets = self.0.clone();
        secrets.learn(text, &[], Meaning::default());
        if !secrets.is_empty() {
            secrets.hide(text, &[]);
        }
    }
}

/// Adds the secrets of a message.
fn learn_from(Document { head, body }: &Document, secrets: &mut Secrets) {
    let topic = Cues::find(&head.subject).all();
    learn_from_subject(&head.subject, opening(&body.text), secrets);
    secrets.learn(&body.text, &body.links, topic);
    for file in &body.attachments {
        let stem = file.name.rsplit_once('.').map_or(&*file.name, |(stem, _)| stem);
        secrets.learn(&stem.replace('_', " "), &[], Meaning::default());
    }
}

/// What a code in the subject is for may be said only in the first lines.
fn learn_from_subject(subject: &str, opening: &str, secrets: &mut Secrets) {
    let opening = if Cues::find(subject).all().has(cues::CODE) { opening } else { "" };
    secrets.learn(&format!("{subject}\n\n{opening}"), &[], Meaning::default());
}

/// The whole lines with which a text starts.
fn opening(text: &str) -> &str {
    if text.len() <= codes::REACH {
        return text;
    }
    text[..text.floor_char_boundary(codes::REACH)].rsplit_once('\n').map_or("", |(lines, _)| lines)
}

fn hide_in(Document { head, body }: &mut Document, secrets: &Secrets) {
    hide_in_head(head, secrets);
    secrets.hide(&mut body.text, &body.links);
    for target in body.links.iter_mut().filter(|target| secrets.covers(target)) {
        LINK.clone_into(target);
    }
    for file in &mut body.attachments {
        secrets.hide(&mut file.name, &[]);
    }
}

fn hide_in_head(head: &mut Head, secrets: &Secrets) {
    let Head { subject, from, to, cc, bcc, reply_to, list, .. } = head;
    // The addresses of sender and recipients stay, since hiding and the guards go by them.
    let names = to.iter_mut().chain(cc).chain(bcc).chain([from]).map(|person| &mut person.name);
    let replies = reply_to.iter_mut().flat_map(|person| [&mut person.name, &mut person.email]);
    let list = list.as_mut().map(|list| &mut list.id);
    names.chain(replies).chain(list).chain([subject]).for_each(|field| secrets.hide(field, &[]));
    head.masked = true;
}

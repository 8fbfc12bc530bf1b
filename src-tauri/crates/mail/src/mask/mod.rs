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

/// Masks the subject, the sender's name, the text, the link table and the file names, and sets
/// [`Head::masked`]. What is found in one place is masked in all. Links keep their numbers.
pub fn document(document: &mut Document) {
    let mut secrets = Secrets::default();
    learn_from(document, &mut secrets);
    if !secrets.is_empty() {
        hide_in(document, &secrets);
    }
}

/// Masks what the subject alone shows to be secret, and sets [`Head::masked`].
pub fn head(head: &mut Head) {
    let mut secrets = Secrets::default();
    secrets.learn(&head.subject, &[], Meaning::default());
    if !secrets.is_empty() {
        hide_in_head(head, &secrets);
    }
}

/// Masks free text, and says whether it held anything to mask.
pub fn text(text: &mut String) -> bool {
    let mut secrets = Secrets::default();
    secrets.learn(text, &[], Meaning::default());
    if !secrets.is_empty() {
        secrets.hide(text, &[]);
    }
    !secrets.is_empty()
}

/// Adds the secrets of a message.
fn learn_from(Document { head, body }: &Document, secrets: &mut Secrets) {
    let topic = Cues::find(&head.subject).all();
    // What a code in the subject is for may be said only in the first lines.
    let opening = if topic.has(cues::CODE) { opening(&body.text) } else { "" };
    secrets.learn(&format!("{}\n\n{opening}", head.subject), &[], Meaning::default());
    secrets.learn(&body.text, &body.links, topic);
    for file in &body.attachments {
        let stem = file.name.rsplit_once('.').map_or(&*file.name, |(stem, _)| stem);
        secrets.learn(&stem.replace('_', " "), &[], Meaning::default());
    }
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
    secrets.hide(&mut head.subject, &[]);
    secrets.hide(&mut head.from.name, &[]);
    head.masked = true;
}

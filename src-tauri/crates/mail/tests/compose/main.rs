//! Writing mail, through the public functions.
#![allow(clippy::unwrap_used, reason = "a test's helpers may fail by panicking")]

mod addresses;
mod bodies;
mod bytes;
mod invitations;
mod stored;

use drawbridge_mail::compose::{self, Purpose};
use model::{Address, File, Letter};

fn people(list: &str) -> Vec<Address> {
    compose::addresses(&[list.to_owned()]).unwrap()
}

fn own() -> Vec<Address> {
    people("Robin Vale <robin@example.com>, Robin's Shop <shop@example.com>")
}

fn letter() -> Letter {
    Letter {
        from: own().remove(0),
        to: people("ann@example.org"),
        subject: "Plans".to_owned(),
        text: "Hello".to_owned(),
        message_id: "one@example.com".to_owned(),
        date: 1_800_000_000,
        ..Letter::default()
    }
}

fn file(name: &str, bytes: &[u8]) -> File {
    let media_type = compose::media_type_for(name);
    File { name: name.to_owned(), media_type, content_id: None, bytes: bytes.to_vec() }
}

fn send(letter: &Letter, files: &[File]) -> Vec<u8> {
    compose::build(letter, files, Purpose::Send).unwrap()
}

fn header(raw: &[u8], name: &str) -> Option<String> {
    let mut all = drawbridge_mail::headers(raw).into_iter();
    all.find(|(found, _)| found == name).map(|(_, value)| value)
}

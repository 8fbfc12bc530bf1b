//! Masking, from a message's bytes to what an agent gets.

mod codes;
mod links;
mod messages;
mod rates;
mod realistic;
mod sources;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use drawbridge_mail::{mask, parse};
use model::Document;

/// One part in base64, in which nothing shows to a plain search.
fn part(media_type: &str, content: &str) -> String {
    format!(
        "Content-Type: {media_type}; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\n{}\r\n",
        STANDARD.encode(content)
    )
}

fn multipart(subtype: &str, parts: &[String]) -> String {
    let parts: String = parts.iter().map(|part| format!("--{subtype}\r\n{part}")).collect();
    format!("Content-Type: multipart/{subtype}; boundary={subtype}\r\n\r\n{parts}--{subtype}--\r\n")
}

fn message(subject: &str, content: &str) -> String {
    format!("From: a@example.com\r\nSubject: =?utf-8?B?{}?=\r\n{content}", STANDARD.encode(subject))
}

fn masked(raw: &str) -> Document {
    let mut document = parse(raw.as_bytes());
    mask::document(&mut document);
    document
}

/// Everything in which an agent could read or search for a value.
fn readable(Document { head, body }: &Document) -> String {
    format!("{}\n{}\n{}", head.subject, body.text, body.links.join("\n"))
}

/// Each case is a subject, a line break and a text, with ⟦⟧ around exactly what must be masked.
fn check(placeholder: &str, cases: &[&str]) {
    let mut faults = Vec::new();
    for case in cases {
        let plain = case.replace(['⟦', '⟧'], "");
        let (subject, text) = plain.split_once('\n').unwrap_or((&plain, ""));
        let document = masked(&message(subject, &part("text/plain", text)));
        let kept: Vec<_> = case.split(['⟦', '⟧']).step_by(2).collect();
        let found = format!("{}\n{}", document.head.subject, document.body.text);
        if found.trim_end() != kept.join(placeholder) || document.head.masked != (kept.len() > 1) {
            faults.push(format!("{case:?}\n{found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

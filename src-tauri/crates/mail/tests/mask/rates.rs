//! The miss and false-alarm rates on a set that was written apart from the rules.
//!
//! Only totals are shown, so that the rules cannot be fitted to the set.

use serde::Deserialize;

use crate::*;

const SET: &str = include_str!("../../../../../tests/masking/messages.jsonl");

#[derive(Deserialize)]
struct Labelled {
    subject: String,
    from: String,
    text: Option<String>,
    html: Option<String>,
    secrets: Vec<String>,
    keep: Vec<String>,
}

impl Labelled {
    fn raw(&self) -> String {
        let forms = [("text/plain", &self.text), ("text/html", &self.html)];
        let parts: Vec<_> =
            forms.iter().filter_map(|(kind, form)| Some(part(kind, form.as_ref()?))).collect();
        message(&self.subject, &multipart("alternative", &parts)).replacen(
            "a@example.com",
            &self.from,
            1,
        )
    }
}

#[derive(Default)]
struct Rate {
    wrong: usize,
    all: usize,
}

impl Rate {
    fn count(&mut self, is_wrong: bool) {
        self.wrong += usize::from(is_wrong);
        self.all += 1;
    }

    fn percent(&self) -> f64 {
        100.0 * self.wrong as f64 / self.all as f64
    }
}

/// A secret has leaked however it is spaced.
fn has_secret(text: &str, secret: &str) -> bool {
    let bare = |text: &str| text.replace(|char: char| !char.is_alphanumeric(), "");
    bare(text).contains(&bare(secret))
}

#[test]
fn misses_and_false_alarms_stay_under_their_ceilings() {
    let [mut codes, mut links, mut values, mut plain, mut passed, mut held] =
        <[Rate; 6]>::default();
    let mut unseen = 0;
    for line in SET.lines() {
        let labelled: Labelled = serde_json::from_str(line).unwrap();
        let raw = labelled.raw();
        let document = masked(&raw);
        let (before, after) = (readable(&parse(raw.as_bytes())), readable(&document));
        for secret in &labelled.secrets {
            let is_in_link =
                before.split_whitespace().any(|word| word.contains("://") && word.contains(secret));
            let rate = if is_in_link { &mut links } else { &mut codes };
            if has_secret(&before, secret) {
                rate.count(has_secret(&after, secret))
            } else {
                unseen += 1
            }
        }
        for value in &labelled.keep {
            if before.contains(value) { values.count(!after.contains(value)) } else { unseen += 1 }
        }
        if labelled.secrets.is_empty() {
            plain.count(document.head.masked);
            held.count(mask::holds_secret(raw.as_bytes()));
        } else {
            passed.count(!mask::holds_secret(raw.as_bytes()));
        }
    }
    let rates = [
        ("codes missed", codes, 12.0),
        ("links missed", links, 13.0),
        ("values wrongly masked", values, 4.0),
        ("messages without a secret that were masked", plain, 14.0),
        ("messages with a secret that could be forwarded", passed, 12.0),
        ("messages without a secret that could not", held, 14.0),
    ];
    println!("labelled values that are not in the visible text: {unseen}");
    for (name, rate, _) in &rates {
        println!("{name}: {} of {} ({:.1}%)", rate.wrong, rate.all, rate.percent());
    }
    for (name, rate, ceiling) in rates {
        assert!(rate.percent() <= ceiling, "{name}: over {ceiling}%");
    }
}

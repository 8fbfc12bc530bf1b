//! What the header fields say about a message.

use std::collections::HashSet;

use model::{Address, Dmarc, Head, MailingList};

use super::fields::{Fields, without_asides};
use super::parameters::Parameters;
use super::{addresses, charset, clean, date};

/// The domains of the ids that Bridge makes up.
const BRIDGE_IDS: [&str; 2] = ["@protonmail.internalid", "@protonmail.conversationid"];

/// Local parts that no person writes from, without their punctuation.
const ROBOTS: [&str; 4] = ["mailerdaemon", "postmaster", "noreply", "donotreply"];

/// How auto-replies without a marking header begin their subjects.
const AUTOMATIC_SUBJECTS: [&str; 8] = [
    "auto:",
    "auto-reply:",
    "autoreply:",
    "automatic reply:",
    "automatische antwort:",
    "out of office:",
    "respuesta automática:",
    "réponse automatique",
];

pub(super) fn read(fields: &Fields) -> Head {
    let mut hidden = false;
    let content_type = Parameters::parse(fields.get("Content-Type"));
    let text = |value| charset::unencoded(content_type.word("charset"), value);
    let subject = charset::header(text(fields.get("Subject")).as_bytes());
    let subject = clean::line(&subject, &mut hidden);
    let authors = addresses::read(&text(fields.get("From")), &mut hidden);
    let from = authors.into_iter().next().unwrap_or_default();
    let mut mailboxes = |name| -> Vec<Address> {
        let all = fields.all(name).flat_map(|value| addresses::read(&text(value), &mut hidden));
        all.filter(|address| !address.email.is_empty()).collect()
    };
    let (to, cc, bcc, reply_to) =
        (mailboxes("To"), mailboxes("Cc"), mailboxes("Bcc"), mailboxes("Reply-To"));
    let delivered_to = ["X-Original-To", "Delivered-To"].into_iter().flat_map(mailboxes);
    let delivered_to = without_repeats(delivered_to.map(|address| address.email));
    let message_id = ids(fields.get("Message-ID")).into_iter().next();
    let ancestors = fields.all("References").chain(fields.all("In-Reply-To")).flat_map(ids);
    Head {
        date: date::read(fields.get("Date")),
        ancestors: without_repeats(ancestors.filter(|id| Some(id) != message_id.as_ref())),
        proton_id: Some(token(fields.get("X-Pm-Internal-Id"))).filter(|id| !id.is_empty()),
        list: mailing_list(fields, &from),
        automatic: is_automatic(fields, &from, &subject),
        dmarc: dmarc(fields),
        hidden_text: hidden,
        masked: false,
        subject,
        from,
        to,
        cc,
        bcc,
        reply_to,
        delivered_to,
        message_id,
    }
}

fn without_repeats(values: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(value.clone())).collect()
}

/// A cleaned value without white space, which only folding can have put there.
fn token(value: &[u8]) -> String {
    clean::visible(&charset::unlabelled(value), &mut false).split_whitespace().collect()
}

/// What stands in angle brackets.
fn bracketed(value: &[u8]) -> impl Iterator<Item = String> {
    let inside = |piece: &[u8]| Some(token(&piece[..piece.iter().position(|&byte| byte == b'>')?]));
    value.split(|&byte| byte == b'<').skip(1).filter_map(inside).filter(|text| !text.is_empty())
}

/// The ids in a field, without their angle brackets, which some senders leave out.
pub(super) fn ids(value: &[u8]) -> Vec<String> {
    let mut ids: Vec<String> = if value.contains(&b'<') {
        bracketed(value).collect()
    } else {
        let is_alone = !value.iter().any(u8::is_ascii_whitespace);
        value
            .split(u8::is_ascii_whitespace)
            .filter(|word| is_alone || word.contains(&b'@'))
            .map(token)
            .collect()
    };
    ids.retain(|id| !id.is_empty() && !BRIDGE_IDS.iter().any(|domain| id.ends_with(domain)));
    ids
}

fn mailing_list(fields: &Fields, from: &Address) -> Option<MailingList> {
    let [id, unsubscribe] =
        ["List-Id", "List-Unsubscribe"].map(|name| charset::header(fields.get(name)));
    if id.is_empty() && unsubscribe.is_empty() && fields.get("List-Post").is_empty() {
        return None;
    }
    let id = bracketed(id.as_bytes()).last().unwrap_or_else(|| token(id.as_bytes()));
    Some(MailingList {
        id: if id.is_empty() { from.key() } else { id.to_lowercase() },
        unsubscribe: bracketed(unsubscribe.as_bytes()).collect(),
        one_click: token(fields.get("List-Unsubscribe-Post"))
            .eq_ignore_ascii_case("List-Unsubscribe=One-Click"),
    })
}

fn is_automatic(fields: &Fields, from: &Address, subject: &str) -> bool {
    let keyword = |name| {
        without_asides(fields.get(name)).split(';').next().unwrap_or_default().trim().to_owned()
    };
    let sender: String = from
        .key()
        .chars()
        .take_while(|&char| char != '@')
        .filter(char::is_ascii_alphabetic)
        .collect();
    let subject = subject.to_lowercase();
    ["Auto-Submitted", "X-Autoreply", "X-Autorespond"]
        .iter()
        .any(|name| !matches!(&*keyword(name), "" | "no"))
        || matches!(&*keyword("Precedence"), "auto_reply" | "bulk" | "junk")
        || keyword("Return-Path") == "<>"
        || keyword("Content-Type") == "multipart/report"
        || ROBOTS.iter().any(|robot| sender.starts_with(robot))
        || AUTOMATIC_SUBJECTS.iter().any(|start| subject.starts_with(start))
}

fn dmarc(fields: &Fields) -> Dmarc {
    let mut results = Vec::new();
    for field in fields.all("Authentication-Results").map(without_asides) {
        for (method, rest) in field.split(';').filter_map(|result| result.split_once('=')) {
            if method.trim() == "dmarc" {
                results.push(match rest.split_whitespace().next() {
                    Some("pass") => Dmarc::Pass,
                    Some("fail") => Dmarc::Fail,
                    _ => Dmarc::Absent,
                });
            }
        }
    }
    if results.len() > 1 { Dmarc::Unverified } else { results.pop().unwrap_or_default() }
}

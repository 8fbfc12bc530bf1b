//! Address fields, flattened to their mailboxes.

use std::borrow::Cow;

use encodify::base64;
use encodify::rfc2047::EncodedWord;
use mail_parser::HeaderValue;
use mail_parser::parsers::MessageStream;
use model::Address;

use super::{charset, clean};

/// The mailboxes of one field. A name that ends the field with no address comes last, with an empty one.
pub(super) fn read(value: &str, hidden: &mut bool) -> Vec<Address> {
    let value = with_whole_words(value) + "\n";
    let HeaderValue::Address(parsed) = MessageStream::new(value.as_bytes()).parse_address() else {
        return Vec::new();
    };
    let mut addresses: Vec<Address> = Vec::new();
    for mailbox in parsed.into_list() {
        let mut text = |text: Option<Cow<str>>| clean::line(&text.unwrap_or_default(), hidden);
        let (name, email) = (text(mailbox.name), text(mailbox.address));
        match addresses.last_mut() {
            // An unquoted comma cut a name in two, as in `Vale, Robin <robin@example.com>`.
            Some(last) if last.email.is_empty() => {
                if !name.is_empty() {
                    last.name.extend([", ", &name]);
                }
                last.email = email;
            }
            _ => addresses.push(Address { name, email }),
        }
    }
    addresses
}

/// Rewrites each run of encoded words as one UTF-8 word, because the address parser would decode
/// each word apart and with its own charsets. They stay encoded so that a comma in one stays text.
fn with_whole_words(mut value: &str) -> String {
    let mut rewritten = String::new();
    while let Some(start) = value.find("=?") {
        let mut end = start;
        loop {
            let next = value[end..].trim_ascii_start();
            let Some((_, length)) = EncodedWord::parse(next.as_bytes()) else { break };
            end = value.len() - next.len() + length;
        }
        rewritten.push_str(&value[..start]);
        if end == start {
            // The address parser would search to the end of the field for each unfinished word.
            rewritten.push_str("=\u{200b}");
            end += 1;
        } else {
            let text = charset::header(&value.as_bytes()[start..end]);
            rewritten.extend(["=?utf-8?b?", &base64::STANDARD.encode(text), "?="]);
        }
        value = &value[end..];
    }
    rewritten + value
}

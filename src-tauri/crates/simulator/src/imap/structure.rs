//! ENVELOPE and BODYSTRUCTURE.

use super::text::{quoted, quoted_or_nil};
use crate::mail::{Address, Header, Media, Part};

/// The envelope of a message. Names are decoded and the subject is not.
pub fn envelope(header: &Header) -> String {
    let field = |name| quoted_or_nil(header.raw(name));
    let list = |name| addresses(&header.addresses(name));
    let or_from = |name| list(if header.get(name).is_some() { name } else { "From" });
    let fields = [
        field("Date"),
        field("Subject"),
        list("From"),
        or_from("Sender"),
        or_from("Reply-To"),
        list("To"),
        list("Cc"),
        list("Bcc"),
        field("In-Reply-To"),
        field("Message-Id"),
    ];
    format!("({})", fields.join(" "))
}

/// BODYSTRUCTURE if `extended`, else BODY.
pub fn structure(part: &Part, extended: bool) -> String {
    let media = part.media();
    let field = |name| quoted_or_nil(part.header.raw(name));
    let children = part.children();
    let (mut fields, first_extension) = if children.is_empty() {
        (single(part, &media, extended), field("Content-MD5"))
    } else {
        let children = children.iter().map(|child| structure(child, extended)).collect();
        (vec![children, quoted(&media.subtype)], parameters(&media))
    };
    if extended {
        let disposition = part.header.media("Content-Disposition");
        let disposition = disposition.map_or("NIL".into(), |value| {
            format!("({} {})", quoted(&value.kind), parameters(&value))
        });
        fields.extend([
            first_extension,
            disposition,
            field("Content-Language"),
            field("Content-Location"),
        ]);
    }
    format!("({})", fields.join(" "))
}

fn single(part: &Part, media: &Media, extended: bool) -> Vec<String> {
    let mut fields = vec![
        quoted(&media.kind),
        quoted(&media.subtype),
        parameters(media),
        quoted_or_nil(part.header.raw("Content-Id")),
        quoted_or_nil(part.header.raw("Content-Description")),
        quoted(part.header.get("Content-Transfer-Encoding").as_deref().unwrap_or("7BIT")),
        part.body.len().to_string(),
    ];
    let enclosed = part.enclosed();
    if let Some(message) = &enclosed {
        fields.push(envelope(&message.header) + &structure(message, extended));
    }
    if enclosed.is_some() || media.kind == "text" {
        let unfinished = part.body.last().is_some_and(|&byte| byte != b'\n');
        fields.push(
            (memchr::memchr_iter(b'\n', part.body).count() + usize::from(unfinished)).to_string(),
        );
    }
    fields
}

fn addresses(addresses: &[Address]) -> String {
    let address = |Address { name, email }: &Address| {
        let (mailbox, host) = email.rsplit_once('@').unwrap_or((email, ""));
        let [name, mailbox, host] =
            [name.as_str(), mailbox, host].map(|text| quoted_or_nil(Some(text)));
        format!("({name} NIL {mailbox} {host})")
    };
    list_or_nil(&addresses.iter().map(address).collect::<String>())
}

fn parameters(media: &Media) -> String {
    let strings: Vec<_> =
        media.parameters.iter().flat_map(|(name, value)| [quoted(name), quoted(value)]).collect();
    list_or_nil(&strings.join(" "))
}

fn list_or_nil(items: &str) -> String {
    if items.is_empty() { "NIL".into() } else { format!("({items})") }
}

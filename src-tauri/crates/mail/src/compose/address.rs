//! Addresses as an agent types them. Where the reader of received mail guesses, this refuses.

use model::{Address, Error, Result};

use super::one_line;

/// RFC 5321, section 4.5.3.1.
const MAX_LOCAL_BYTES: usize = 64;
const MAX_ADDRESS_BYTES: usize = 254;
/// Characters of a bad address that an error repeats.
const MAX_SHOWN: usize = 80;

/// Parses items that each hold one address or a comma list, with or without display names.
///
/// A repeated address is kept once, and an international domain takes its ASCII form.
pub fn addresses(items: &[String]) -> Result<Vec<Address>> {
    let mut found = Vec::new();
    for item in items {
        for entry in entries(&one_line("An address", item)?) {
            found.push(parse(entry).ok_or_else(|| refusal(entry))?);
        }
    }
    Ok(distinct(found))
}

/// The first of each address.
pub(super) fn distinct(mut addresses: Vec<Address>) -> Vec<Address> {
    let mut seen = std::collections::HashSet::new();
    addresses.retain(|address| seen.insert(address.key()));
    addresses
}

/// An address that can stand in a header and an envelope as it is.
pub(super) fn checked(address: &Address) -> Result<Address> {
    // Mail programs disagree on what an encoded word inside a quoted name means.
    let name = one_line("A display name", &address.name)?.replace("=?", "= ?");
    let email = deliverable(&address.email).filter(|email| *email == address.email);
    Ok(Address { name, email: email.ok_or_else(|| refusal(&address.email))? })
}

/// The ASCII form of a bare address, if it has one. Bridge does not offer SMTPUTF8.
pub(super) fn deliverable(email: &str) -> Option<String> {
    let (local, domain) = email.split_once('@')?;
    let is_atom = |atom: &str| {
        let is_allowed =
            |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-/=?^_`{|}~".contains(&byte);
        !atom.is_empty() && atom.bytes().all(is_allowed)
    };
    let ascii = idna::domain_to_ascii_strict(domain).ok()?;
    let email = format!("{local}@{}", if domain.is_ascii() { domain } else { &ascii });
    // Some programs decode an encoded word even here, and so would see another address.
    (local.split('.').all(is_atom)
        && !local.contains("=?")
        && local.len() <= MAX_LOCAL_BYTES
        && ascii.contains('.')
        && email.len() <= MAX_ADDRESS_BYTES)
        .then_some(email)
}

/// What stands between the commas that are outside quotes.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_separator = move |char| {
        is_quoted ^= char == '"' && !is_escaped;
        is_escaped = char == '\\' && is_quoted && !is_escaped;
        char == ',' && !is_quoted
    };
    list.split(is_separator).map(str::trim).filter(|entry| !entry.is_empty())
}

fn parse(entry: &str) -> Option<Address> {
    let Some(named) = entry.strip_suffix('>') else { return deliverable(entry).map(Address::bare) };
    let (name, email) = named.rsplit_once('<')?;
    Some(Address { name: display_name(name.trim())?, email: deliverable(email.trim())? })
}

/// Without quotes, a name must not look like another address or a group: that one would be lost.
fn display_name(written: &str) -> Option<String> {
    let Some(quoted) = written.strip_prefix('"') else {
        return (!written.contains(['@', '<', '>', ',', ';', ':'])).then(|| written.to_owned());
    };
    let (mut name, mut chars) = (String::new(), quoted.chars());
    loop {
        match chars.next()? {
            '"' => return chars.as_str().is_empty().then_some(name),
            '\\' => name.push(chars.next()?),
            char => name.push(char),
        }
    }
}

fn refusal(entry: &str) -> Error {
    let shown: String = entry.chars().take(MAX_SHOWN).collect();
    Error::invalid(format!(
        "{shown:?} is not an address that mail can be sent with. Write ann@example.com or \
         Ann Lee <ann@example.com>, put commas between addresses, and put a name that holds a \
         comma in double quotes."
    ))
}

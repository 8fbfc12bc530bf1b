//! The letter that a `mailto:` link asks for (RFC 6068).

use model::{Error, Letter, Result};
use percent_encoding::percent_decode_str;

use super::{addresses, one_line};

/// A letter with the link's one recipient, subject and body. A stranger wrote the link, so every
/// other field in it is ignored.
pub fn mailto(uri: &str) -> Result<Letter> {
    let refusal = || Error::invalid("The link is not a mailto: link to one address. Use another.");
    let (scheme, rest) = uri.split_once(':').ok_or_else(refusal)?;
    if !scheme.eq_ignore_ascii_case("mailto") {
        return Err(refusal());
    }
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let field = |name| {
        let mut fields = query.split('&').filter_map(|field| field.split_once('='));
        decode(fields.find(|(found, _)| found.eq_ignore_ascii_case(name)).unwrap_or_default().1)
    };
    let to = addresses(&[decode(path)])?;
    if to.len() != 1 {
        return Err(refusal());
    }
    let subject = one_line("The link's subject", &field("subject"))?;
    Ok(Letter { to, subject, text: field("body"), ..Letter::default() })
}

//! The final bytes of a letter.

use encodify::base64;
use mail_builder::headers::HeaderType;
use mail_builder::headers::address::Address as AddressField;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::date::Date;
use mail_builder::headers::message_id::MessageId;
use mail_builder::headers::raw::Raw;
use mail_builder::headers::text::Text;
use mail_builder::mime::MimePart;
use mime::Mime;
use model::{Address, Code, Error, File, Letter, Result};
use sha2::{Digest, Sha256};

use super::body::Body;
use super::{address, one_line};

/// Bytes that the files of one message may have together. The limit is Proton's.
pub const MAX_FILES_BYTES: usize = 25_000_000;
/// Bytes of new text.
const MAX_TEXT_BYTES: usize = 1_000_000;
/// Bytes of a subject.
const MAX_SUBJECT_BYTES: usize = 10_000;
/// Recipients of one message or draft, whatever policy allows.
const MAX_RECIPIENTS: usize = 1_000;
/// Bytes of a file's name.
const MAX_NAME_BYTES: usize = 200;
/// Bytes of a line, without its end (RFC 5322, section 2.1.1).
const MAX_LINE_BYTES: usize = 998;
/// Bytes of an id, which cannot be folded and so must fit on a line beside its field's name.
const MAX_ID_BYTES: usize = 900;
/// Characters that always fit in one encoded word (RFC 2047, section 2).
const WORD_CHARS: usize = 10;

/// Where the bytes are going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To SMTP. Bcc recipients are left to the envelope.
    Send,
    /// To the Drafts folder. It keeps its Bcc header, and needs no recipient yet.
    Draft,
}

/// The message as ASCII with CRLF line ends. Equal input gives equal bytes.
pub fn build(letter: &Letter, files: &[File], purpose: Purpose) -> Result<Vec<u8>> {
    check_size(letter, files)?;
    let headers = headers(letter, purpose)?;
    let body = Body::of(letter)?;
    let digest = digest(&body, files);
    let (mut pictures, mut attached) = (Vec::new(), Vec::new());
    for file in files {
        match picture_id(file)?.filter(|_| body.is_html) {
            Some(id) => pictures.push(file_part(file, "inline")?.cid(id)),
            None => attached.push(file_part(file, "attachment")?),
        }
    }
    let mut root =
        MimePart::new(if body.is_html { "text/html" } else { "text/plain" }, body.content);
    for (subtype, mut parts) in [("related", pictures), ("mixed", attached)] {
        if !parts.is_empty() {
            parts.insert(0, root);
            let content_type = ContentType::new(format!("multipart/{subtype}"))
                .attribute("boundary", format!("{subtype}-{digest:032x}"));
            root = MimePart::new(content_type, parts);
        }
    }
    root.headers.splice(..0, headers.into_iter().map(|(name, value)| (name.into(), value)));
    let mut raw = Vec::new();
    root.write_part(&mut raw);
    Ok(raw)
}

fn check_size(letter: &Letter, files: &[File]) -> Result<()> {
    let total: usize = files.iter().map(|file| file.bytes.len()).sum();
    let message = if total > MAX_FILES_BYTES {
        format!(
            "The files have {total} bytes together, and Proton takes {MAX_FILES_BYTES}. \
             Send fewer or smaller ones."
        )
    } else if letter.text.len() > MAX_TEXT_BYTES {
        format!("The text is over {MAX_TEXT_BYTES} bytes. Shorten it, or attach it as a file.")
    } else if letter.subject.len() > MAX_SUBJECT_BYTES {
        format!("The subject is over {MAX_SUBJECT_BYTES} bytes. Shorten it.")
    } else if letter.recipients().count() > MAX_RECIPIENTS {
        format!("The message has over {MAX_RECIPIENTS} recipients. Split it into several.")
    } else {
        return Ok(());
    };
    Err(Error::new(Code::LimitExceeded, message))
}

fn headers(letter: &Letter, purpose: Purpose) -> Result<Vec<(&'static str, HeaderType<'static>)>> {
    if purpose == Purpose::Send && letter.recipients().next().is_none() {
        return Err(Error::invalid("The message has no recipient. Give one in to, cc or bcc."));
    }
    let mut headers = vec![("From", address_field(&letter.from)?.into())];
    for (name, list) in [("To", &letter.to), ("Cc", &letter.cc), ("Bcc", &letter.bcc)] {
        let list = list.iter().map(address_field).collect::<Result<Vec<_>>>()?;
        // Bridge hands the whole header block to PGP/MIME recipients.
        if !list.is_empty() && (name != "Bcc" || purpose == Purpose::Draft) {
            headers.push((name, AddressField::new_list(list).into()));
        }
    }
    headers.push(("Subject", subject_field(one_line("The subject", &letter.subject)?)));
    headers.push(("Date", Date::new(letter.date).into()));
    if let Some(id) = usable_id(&letter.message_id)? {
        headers.push(("Message-ID", MessageId::new(id).into()));
    }
    let ancestors = letter.ancestors.iter().filter_map(|id| usable_id(id).transpose());
    let ancestors = ancestors.collect::<Result<Vec<_>>>()?;
    if let Some(parent) = ancestors.last() {
        if letter.is_reply {
            headers.push(("In-Reply-To", MessageId::new(parent.clone()).into()));
        }
        headers.push(("References", MessageId::from(ancestors).into()));
    }
    headers.push(("MIME-Version", Raw::new("1.0").into()));
    Ok(headers)
}

/// The builder leaves an `=?` inside a word as it is, and readers would decode what follows.
fn subject_field(subject: String) -> HeaderType<'static> {
    if !subject.contains("=?") {
        return Text::new(subject).into();
    }
    let chars: Vec<_> = subject.chars().collect();
    let words = chars
        .chunks(WORD_CHARS)
        .map(|word| format!("=?utf-8?b?{}?=", base64::STANDARD.encode(String::from_iter(word))));
    Raw::new(words.collect::<Vec<_>>().join(" ")).into()
}

fn address_field(address: &Address) -> Result<AddressField<'static>> {
    let Address { name, email } = address::checked(address)?;
    Ok(AddressField::new_address(Some(name).filter(|name| !name.is_empty()), email))
}

/// `None` for an id that no header can carry. A stranger's odd id must not stop a reply.
fn usable_id(id: &str) -> Result<Option<String>> {
    let id = one_line("A message id", id)?;
    let is_plain = id.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte));
    Ok((is_plain && (1..=MAX_ID_BYTES).contains(&id.len())).then_some(id))
}

/// Text is never inline, because mail programs would show it as more of the body.
fn picture_id(file: &File) -> Result<Option<String>> {
    let id = usable_id(file.content_id.as_deref().unwrap_or_default())?;
    Ok(id.filter(|_| !file.media_type.to_ascii_lowercase().starts_with("text/")))
}

/// Boundaries are made from this: it never varies, and no content can hold its own digest.
fn digest(body: &Body, files: &[File]) -> u128 {
    let mut hash = Sha256::new_with_prefix(&body.content);
    files.iter().for_each(|file| hash.update(&file.bytes));
    hash.finalize().iter().fold(0, |digest, &byte| digest << 8 | u128::from(byte))
}

fn file_part<'a>(file: &'a File, disposition: &'static str) -> Result<MimePart<'a>> {
    // Readers cut a name at a slash, decode `=?` and shorten it. The preview must show all of it.
    let name = one_line("A file name", &file.name)?.replace(['/', '\\', '?'], "_");
    if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        let message = format!("A file's name must have 1 to {MAX_NAME_BYTES} bytes. Rename it.");
        return Err(Error::invalid(message));
    }
    let media_type: Mime = file.media_type.parse().map_err(|_| {
        Error::invalid("A file's media type is malformed. Write it like application/pdf.")
    })?;
    // Containers may not be encoded, so all but well-formed mail travel as opaque bytes.
    let is_mail = media_type.essence_str() == "message/rfc822" && is_seven_bit(&file.bytes);
    let is_opaque = !is_mail && matches!(media_type.type_(), mime::MESSAGE | mime::MULTIPART);
    let media_type = if is_opaque { mime::APPLICATION_OCTET_STREAM } else { media_type };
    let mut content_type = ContentType::new(media_type.essence_str().to_owned());
    for parameter in ["charset", "method"] {
        if let Some(value) = media_type.get_param(parameter) {
            content_type = content_type.attribute(parameter, value.to_string());
        }
    }
    let part = MimePart::new(content_type.attribute("name", name.clone()), &file.bytes[..])
        .header("Content-Disposition", ContentType::new(disposition).attribute("filename", name));
    Ok(if is_mail { part.transfer_encoding("7bit") } else { part })
}

/// Whether SMTP carries these bytes unchanged.
fn is_seven_bit(bytes: &[u8]) -> bool {
    bytes.split_inclusive(|&byte| byte == b'\n').all(|line| {
        let line = line.strip_suffix(b"\r\n").unwrap_or(line);
        line.len() <= MAX_LINE_BYTES
            && line.iter().all(|byte| byte.is_ascii() && !b"\0\r\n".contains(byte))
    })
}

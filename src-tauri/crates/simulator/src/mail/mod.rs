//! Messages as Bridge serves them.

mod content;
pub mod encode;
mod header;
mod part;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::PathBuf,
    time::UNIX_EPOCH,
};

use base64::prelude::*;
pub use content::{Attachment, Content};
pub use header::{Address, Header, Media, without_line_end};
pub use part::{MAX_DEPTH, Part};

/// What follows Proton's ID of a message where Bridge writes it as a Message-ID.
pub const INTERNAL_DOMAIN: &str = "@protonmail.internalid";

/// A message's bytes, and the few facts that are needed without reading them.
pub struct Mail {
    /// Proton's ID.
    pub id: String,
    /// When Proton received it, in seconds.
    pub time: i64,
    pub subject: String,
    /// The sender's Message-ID, in its angle brackets.
    pub external_id: Option<String>,
    pub size: usize,
    source: Source,
}

enum Source {
    Memory {
        head: Vec<u8>,
        body: Vec<u8>,
    },
    /// A file whose header, as it was saved, is the first `head` bytes.
    File {
        path: PathBuf,
        head: usize,
    },
}

impl Mail {
    /// A new message, put together as Bridge does it from what Proton keeps.
    pub fn rebuilt(header: Header, content: &Content, time: i64) -> Self {
        Self::rebuilt_as(new_id(), header, content, time)
    }

    /// Like [`Self::rebuilt`], under an ID that exists already.
    pub fn rebuilt_as(id: String, mut header: Header, content: &Content, time: i64) -> Self {
        let mut mail = Self::describe(id, &header, time);
        if !mail.subject.is_empty() {
            header.set("Subject", &encode::words(&mail.subject));
        }
        for name in ["From", "Reply-To", "To", "Cc", "Bcc"] {
            header.set_addresses(name, &header.addresses(name));
        }
        mail.name(&mut header);
        if header.time().is_none() {
            let unreadable = || "Mon, 01 Jan 0001 00:00:00 +0000".to_owned();
            let original =
                header.date().map_or_else(unreadable, |date| encode::date(date.to_timestamp()));
            header.put("Date", &encode::date(time));
            header.put("X-Original-Date", &original);
        }
        mail.stamp(&mut header);
        let body = content.write(&mut header);
        if header.get("Mime-Version").is_none() {
            header.put("Mime-Version", "1.0");
        }
        mail.hold(header.to_bytes(), body);
        mail
    }

    /// Mail from outside. Proton makes its sender the Reply-To if it has none.
    pub fn received(mut header: Header, content: &Content, time: i64) -> Self {
        if header.get("Reply-To").is_none()
            && let Some(from) = header.get("From")
        {
            header.put("Reply-To", &from);
        }
        Self::rebuilt(header, content, time)
    }

    /// A message that gains Bridge's header fields and is otherwise served as given.
    pub fn unchanged(raw: &[u8], now: i64) -> Self {
        let Part { header, body, .. } = Part::parse(without_preamble(raw));
        let mut mail = Self::describe(new_id(), &header, header.time().unwrap_or(now));
        mail.hold(mail.stamped(header), body.to_vec());
        mail
    }

    /// Like [`Self::unchanged`], but only the header is read, and the bytes stay in the file.
    pub fn from_file(path: PathBuf) -> io::Result<Self> {
        let file = File::open(&path)?;
        let metadata = file.metadata()?;
        let saved = read_header(file)?;
        let header = Header::parse(without_preamble(&saved)).0;
        let modified =
            metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let mut mail =
            Self::describe(new_id(), &header, header.time().unwrap_or(modified.cast_signed()));
        mail.size =
            mail.stamped(header).len() + (metadata.len() as usize).saturating_sub(saved.len());
        mail.source = Source::File { path, head: saved.len() };
        Ok(mail)
    }

    /// Appends the header, and the body if it is wanted, to `bytes`.
    pub fn read(&self, with_body: bool, bytes: &mut Vec<u8>) -> io::Result<()> {
        match &self.source {
            Source::Memory { head, body } => {
                bytes.extend_from_slice(head);
                if with_body {
                    bytes.extend_from_slice(body);
                }
            }
            Source::File { path, head } => {
                let mut file = File::open(path)?;
                let mut saved = vec![0; *head];
                file.read_exact(&mut saved)?;
                bytes.extend(self.stamped(Header::parse(without_preamble(&saved)).0));
                if with_body {
                    file.read_to_end(bytes)?;
                }
            }
        }
        Ok(())
    }

    /// The Message-ID that IMAP clients see.
    pub fn message_id(&self) -> String {
        self.external_id.clone().unwrap_or_else(|| self.own_reference())
    }

    fn describe(id: String, header: &Header, time: i64) -> Self {
        let source = Source::Memory { head: Vec::new(), body: Vec::new() };
        Self {
            id,
            time,
            subject: header.subject(),
            external_id: header.get("Message-Id"),
            size: 0,
            source,
        }
    }

    fn hold(&mut self, head: Vec<u8>, body: Vec<u8>) {
        self.size = head.len() + body.len();
        self.source = Source::Memory { head, body };
    }

    fn own_reference(&self) -> String {
        format!("<{}{INTERNAL_DOMAIN}>", self.id)
    }

    fn name(&self, header: &mut Header) {
        if self.external_id.is_none() {
            header.put("Message-Id", &self.own_reference());
        }
    }

    fn stamp(&self, header: &mut Header) {
        header.put("X-Pm-Internal-Id", &self.id);
        if let Some(id) = &self.external_id {
            header.put("X-Pm-External-Id", id);
        }
        header.put("X-Pm-Date", &encode::date(self.time));
        let references =
            format!("{} {}", header.get("References").unwrap_or_default(), self.own_reference());
        header.put("References", references.trim_start());
    }

    fn stamped(&self, mut header: Header) -> Vec<u8> {
        self.name(&mut header);
        self.stamp(&mut header);
        header.to_bytes()
    }
}

fn new_id() -> String {
    BASE64_URL_SAFE.encode(random_bytes::<64>())
}

fn random_bytes<const N: usize>() -> [u8; N] {
    std::array::from_fn(|_| fastrand::u8(..))
}

/// A saved message without the byte order mark or the mbox line that some programs put first.
fn without_preamble(raw: &[u8]) -> &[u8] {
    let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
    match (raw.strip_prefix(b"From "), memchr::memchr(b'\n', raw)) {
        (Some(rest), Some(end)) if !rest.trim_ascii_start().starts_with(b":") => &raw[end + 1..],
        _ => raw,
    }
}

fn read_header(file: File) -> io::Result<Vec<u8>> {
    let mut reader = BufReader::new(file);
    let mut header = Vec::new();
    loop {
        let start = header.len();
        reader.read_until(b'\n', &mut header)?;
        if without_line_end(&header[start..]).is_empty() {
            return Ok(header);
        }
    }
}

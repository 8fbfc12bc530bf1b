//! Making a stored message fit for Bridge, which acts on some header fields and insists on others.

use jiff::Timestamp;
use jiff::fmt::rfc2822;
use model::{Code, Error, Head, Result};
use sha2::{Digest, Sha256};

use super::fields::{self, Message, bare, lines};
use super::{Flags, MAX_MESSAGE_BYTES};
use crate::parse_head;

/// A message that is ready to be appended.
pub struct Parcel {
    /// Its bytes.
    pub raw: Vec<u8>,
    /// Its flags, as the file had them.
    pub flags: Flags,
    /// Its header as the file had it, with the Message-ID that it has now.
    pub head: Head,
}

impl Parcel {
    /// `time` stands in for a date that the message has nowhere. Errors quote nothing of the file.
    pub fn new(stored: &[u8], time: i64) -> Result<Self> {
        if stored.len() > MAX_MESSAGE_BYTES {
            let message = "It is larger than Proton takes, and was skipped; keep it as a file.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let mut stored = fields::trimmed(stored);
        if let Some(line) = lines(stored).next().filter(|line| line.starts_with(b"From ")) {
            stored = &stored[line.len()..];
        }
        let (message, mut head) = (Message::split(stored), parse_head(stored));
        let begins_well = message.fields.first().is_some_and(|line| !fields::name(line).is_empty());
        if !begins_well || message.get("from").is_none_or(|from| from.is_empty()) {
            return Err(Error::invalid(
                "It is no mail with a From header, and was skipped; look at it in the file.",
            ));
        }
        if message.fields.iter().any(|field| fields::has_lone_return(field)) {
            return Err(Error::invalid(
                "Lines of its header end in CR alone, so it was skipped; convert them to LF or CRLF.",
            ));
        }
        let is_sound = |date: String| rfc2822::parse(&date).is_ok();
        let keeps_date = head.date.is_some() && message.get("date").is_some_and(is_sound);
        let mut raw = Vec::with_capacity(stored.len() + stored.len() / 32 + 256);
        copy_header(&mut raw, &message, &head, keeps_date);
        if message.is_binary() {
            raw.extend_from_slice(message.body);
        } else {
            copy_lines(&mut raw, message.body);
        }
        let time = head.date.or_else(|| received(&message)).unwrap_or(time).max(0);
        let date = rfc2822::DateTimePrinter::new()
            .timestamp_to_string(&Timestamp::from_second(time).unwrap_or_default())
            .map_err(Error::internal)?;
        // Without a Received field Proton takes it for sent mail, and would file it in Sent one day.
        let mut added = format!("Received: by drawbridge.invalid (import); {date}\r\n");
        if !keeps_date {
            added += &format!("Date: {date}\r\n");
        }
        if head.message_id.is_none() {
            // It follows from the content, so that a second import knows the message again.
            let hash = Sha256::digest(raw.trim_ascii_end());
            let digits = hex::encode(&hash[..16]);
            let id = head.message_id.insert(format!("{digits}@drawbridge.invalid"));
            added += &format!("Message-ID: <{id}>\r\n");
        }
        raw.splice(..0, added.into_bytes());
        Ok(Self { raw, flags: message.flags(), head })
    }
}

/// With Bridge's own fields, it would move or destroy the message that they name, and import nothing.
fn copy_header(raw: &mut Vec<u8>, message: &Message<'_>, head: &Head, keeps_date: bool) {
    let is_bridges = |id: &&str| id.contains("@protonmail.internalid");
    for field in &message.fields {
        match &*fields::name(field) {
            name if name.starts_with("x-pm-") || fields::is_bookkeeping(name) => continue,
            // An agent may have written the file, and one click would carry its link out unasked.
            "list-unsubscribe-post" => continue,
            "message-id" if head.message_id.is_none() => continue,
            "date" if !keeps_date => raw.extend(b"X-Original-"),
            name @ ("references" | "in-reply-to") => {
                let value = fields::value(field).replace("><", "> <");
                if value.split(' ').any(|id| is_bridges(&id)) {
                    let ids: Vec<&str> = value.split(' ').filter(|id| !is_bridges(id)).collect();
                    if !ids.is_empty() {
                        raw.extend(&field[..name.len()]);
                        raw.extend(format!(": {}\r\n", ids.join("\r\n ")).bytes());
                    }
                    continue;
                }
            }
            _ => {}
        }
        copy_lines(raw, field);
    }
    raw.extend(b"\r\n");
}

fn copy_lines(raw: &mut Vec<u8>, text: &[u8]) {
    for line in lines(text) {
        raw.extend_from_slice(bare(line));
        raw.extend_from_slice(b"\r\n");
    }
}

/// When the last server took the message in.
fn received(message: &Message<'_>) -> Option<i64> {
    let trace = message.get("received")?;
    parse_head(format!("Date: {}\r\n", trace.rsplit_once(';')?.1).as_bytes()).date
}

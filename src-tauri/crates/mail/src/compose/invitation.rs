//! The answer to a calendar invitation (an iTIP REPLY, RFC 5546).

use jiff::Timestamp;
use model::{Address, Error, File, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::address;

/// Bytes of a content line (RFC 5545, section 3.1).
const MAX_LINE_BYTES: usize = 75;

/// What an attendee says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
#[expect(missing_docs, reason = "comments here would turn the schema's enum into a oneOf")]
pub enum Answer {
    Accept,
    Decline,
    Tentative,
}

/// The calendar file with which `from` answers the invitation in a message, at `now` in Unix seconds.
pub fn answer_invitation(raw: &[u8], from: &Address, answer: Answer, now: i64) -> Result<File> {
    let event = crate::invitation(raw).ok_or_else(|| {
        Error::invalid("The message holds no invitation that can be answered. Send a plain reply.")
    })?;
    let status = match answer {
        Answer::Accept => "ACCEPTED",
        Answer::Decline => "DECLINED",
        Answer::Tentative => "TENTATIVE",
    };
    let now = Timestamp::from_second(now).map_err(Error::internal)?;
    let summary = event.summary.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,");
    let start = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Drawbridge//EN", "METHOD:REPLY"];
    let mut lines = Vec::from(start.map(String::from));
    lines.extend(event.time_zones);
    lines.extend([
        "BEGIN:VEVENT".to_owned(),
        format!("UID:{}", event.uid),
        format!("SEQUENCE:{}", event.sequence),
        format!("DTSTAMP:{}", now.strftime("%Y%m%dT%H%M%SZ")),
        format!("SUMMARY:{summary}"),
        format!("ORGANIZER{}", person(&event.organizer)),
        format!("ATTENDEE;PARTSTAT={status}{}", person(&address::checked(from)?)),
    ]);
    lines.extend(event.recurrence_id.into_iter().chain(event.times));
    lines.extend(["END:VEVENT", "END:VCALENDAR"].map(String::from));
    Ok(File {
        name: "invite.ics".to_owned(),
        media_type: "text/calendar; charset=utf-8; method=REPLY".to_owned(),
        content_id: None,
        bytes: lines.iter().map(|line| folded(line)).collect::<String>().into_bytes(),
    })
}

/// The end of an ORGANIZER or ATTENDEE line. A parameter has no way to escape a quote.
fn person(Address { name, email }: &Address) -> String {
    if name.is_empty() {
        return format!(":mailto:{email}");
    }
    format!(";CN=\"{}\":mailto:{email}", name.replace('"', "'"))
}

fn folded(mut line: &str) -> String {
    let mut text = String::new();
    while line.len() >= MAX_LINE_BYTES {
        let (start, rest) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES - 1));
        text.extend([start, "\r\n "]);
        line = rest;
    }
    text + line + "\r\n"
}

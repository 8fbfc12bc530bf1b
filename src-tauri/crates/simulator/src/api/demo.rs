//! The demo mailbox, built from `demo.txt`, whose first lines explain its format.

use super::{
    Simulator,
    load::{Marks, place},
};
use crate::{
    clock,
    mail::{Attachment, Content, Header, Mail, Part, encode},
    state::{Account, Stored},
};

const MAILBOX: &str = include_str!("demo.txt");
const HOUR: i64 = 3600;

impl Simulator {
    /// Adds some forty believable messages of Robin Owner's, dated up to now and numbered like a first sync.
    pub fn load_demo(&self) {
        let account = &mut *self.account();
        let now = clock::unix_time();
        let in_a_week = encode::time(now + 7 * 24 * HOUR, "%Y%m%d");
        let text = MAILBOX.replace("{in a week}", &in_a_week);
        let records = text.split("\n=== ").skip(1).filter_map(|record| record.split_once('\n'));
        let messages = records.map(|(line, rest)| message(account, line, rest, now)).collect();
        account.preload(messages);
    }
}

fn message(account: &mut Account, line: &str, rest: &str, now: i64) -> Stored {
    let mut words = line.split(' ');
    let (id, mailbox, age) =
        (words.next().unwrap_or_default(), words.next().unwrap_or_default(), words.next());
    // The odd minutes keep the times from looking made up.
    let time =
        now - age.map_or(0, seconds) - i64::try_from(rest.len() % 47 * 60).unwrap_or_default();
    let mut marks = Marks { seen: true, ..Marks::default() };
    let mut sections = rest.split("\n--- ");
    let Part { mut header, body, .. } = Part::parse(sections.next().unwrap_or_default().as_bytes());
    for word in words {
        match word {
            "unread" => marks.seen = false,
            "starred" => marks.flagged = true,
            "answered" => marks.answered = true,
            _ if word.starts_with("Labels/") => marks.labels.push(word.to_owned()),
            _ => reply_to(&mut header, word),
        }
    }
    let own_field = if header.get("From").is_some() { "To" } else { "From" };
    if header.get(own_field).is_none() {
        header.put(own_field, &format!("Robin Owner <{}>", account.addresses[0]));
    }
    header.put("Date", &encode::date(time));
    header.put("Message-ID", &message_id(id));
    let text = String::from_utf8_lossy(body).into_owned();
    let content = Content {
        html: text.starts_with('<'),
        text,
        attachments: sections.filter_map(attachment).collect(),
    };
    place(account, Mail::rebuilt(header, &content, time), mailbox, &marks)
}

fn seconds(age: &str) -> i64 {
    let count: i64 = age.trim_end_matches(['h', 'd']).parse().unwrap_or_default();
    count * if age.ends_with('d') { 24 * HOUR } else { HOUR }
}

fn message_id(id: &str) -> String {
    format!("<{id}@demo.example.com>")
}

/// Adds one more ancestor, which becomes the parent.
fn reply_to(header: &mut Header, id: &str) {
    let references = format!("{} {}", header.get("References").unwrap_or_default(), message_id(id));
    header.put("References", references.trim_start());
    header.put("In-Reply-To", &message_id(id));
}

fn attachment(section: &str) -> Option<Attachment> {
    let (title, text) = section.split_once('\n')?;
    let (media_type, name) = title.split_once(' ')?;
    let data = if media_type == "application/pdf" { pdf(text) } else { text.replace('\n', "\r\n") }
        .into_bytes();
    Some(Attachment {
        name: name.into(),
        media_type: media_type.into(),
        content_id: None,
        inline: false,
        data,
    })
}

/// A PDF of one page with these lines, which are ASCII without parentheses or backslashes.
fn pdf(text: &str) -> String {
    let lines: String = text.lines().map(|line| format!("({line}) Tj T*\n")).collect();
    let page = format!("BT /F1 12 Tf 18 TL 72 760 Td\n{lines}ET");
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
        &format!("<< /Length {} >>\nstream\n{page}\nendstream", page.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ];
    let size = objects.len() + 1;
    let (mut file, mut offsets) =
        (String::from("%PDF-1.4\n"), String::from("0000000000 65535 f \n"));
    for (number, object) in (1..).zip(objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}xref\n0 {size}\n{offsets}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
}

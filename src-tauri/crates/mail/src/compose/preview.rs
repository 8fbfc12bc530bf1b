//! What the owner approves, read back from the bytes that will leave.

use mail_parser::{MessageParser, PartType};
use model::Address;
use model::approval::FilePreview;

use super::body::with_line_feeds;
use crate::read::essence;
use crate::{files, html_to_full_text, parse_head};

/// An outgoing message, with nothing held back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    /// The sender.
    pub from: Address,
    /// To.
    pub to: Vec<Address>,
    /// Cc.
    pub cc: Vec<Address>,
    /// Bcc, which only the bytes of a draft hold.
    pub bcc: Vec<Address>,
    /// The subject.
    pub subject: String,
    /// All the text that is delivered, with hidden text, link targets and invisible characters.
    pub body: String,
    /// Whether the body is delivered as HTML.
    pub html: bool,
    /// Every file, inline pictures too.
    pub files: Vec<FilePreview>,
}

/// Reads final bytes back. Of an alternative it gives the HTML half, which Proton delivers.
pub fn preview(raw: &[u8]) -> Preview {
    let head = parse_head(raw);
    let (mut texts, mut html) = (Vec::new(), false);
    // Our own reader skips a part in which nothing is visible, and that part is delivered too.
    let message = MessageParser::new().parse(raw);
    for part in message.iter().flat_map(|message| message.html_bodies()) {
        match &part.body {
            PartType::Text(text) => texts.push(text.to_string()),
            PartType::Html(page) => {
                html = true;
                texts.push(html_to_full_text(page));
            }
            _ => {}
        }
    }
    let files = files(raw).into_iter().map(|file| FilePreview {
        media_type: essence(&file.media_type).to_owned(),
        size: file.bytes.len() as u64,
        name: file.name,
    });
    Preview {
        from: head.from,
        to: head.to,
        cc: head.cc,
        bcc: head.bcc,
        subject: head.subject,
        body: with_line_feeds(&texts.join("\n\n")).trim_ascii_end().to_owned(),
        html,
        files: files.collect(),
    }
}

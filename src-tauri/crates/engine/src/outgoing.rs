//! Turning a letter into final bytes, and telling when two mails are the same.

use mail::compose::{self, Purpose};
use model::plan::Outgoing;
use model::{Address, Error, File, Letter, MessageId, Result};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use crate::stamp;

/// What we remember of a draft that a client saved, since Proton keeps neither author nor thread.
#[derive(Serialize, Deserialize)]
pub struct DraftNote {
    pub client: String,
    /// Its [`content`] as Bridge stored it. Another hash means that somebody else has edited it.
    pub content: String,
    pub ancestors: Vec<String>,
    pub is_reply: bool,
    pub parent: Option<MessageId>,
    pub answers: Option<(Address, Vec<Address>)>,
}

/// Builds a mail that follows nothing. A letter without a Message-ID gets its own.
pub fn seal(
    account: &str,
    mut letter: Letter,
    files: &[File],
    purpose: Purpose,
) -> Result<Outgoing> {
    if matches!(purpose, Purpose::Send) && letter.recipients().next().is_none() {
        return Err(Error::invalid("The mail has no recipient; give at least one in to."));
    }
    if letter.message_id.is_empty() {
        letter.message_id = format!("{}@{}", stamp::random::<16>()?, letter.from.domain());
    }
    letter.date = stamp::now();
    block_in_place(|| {
        let raw = compose::build(&letter, files, purpose)?;
        let envelope: Vec<_> = letter.recipients().map(Address::key).collect();
        let content = stamp::digest(&(account, envelope, letter.ancestors.last(), content(&raw)?))?;
        Ok(Outgoing { letter, raw, content, draft: None, parent: None, answers: None })
    })
}

/// The same mail with another letter or purpose. Its files stay as they were frozen.
pub fn reseal(account: &str, mail: Outgoing, purpose: Purpose) -> Result<Outgoing> {
    let Outgoing { letter, raw, draft, parent, answers, .. } = mail;
    Ok(Outgoing {
        draft,
        parent,
        answers,
        ..seal(account, letter, &compose::reopen(&raw).1, purpose)?
    })
}

/// The hash of what a recipient would get, without what differs each time that it is built or served.
pub fn content(raw: &[u8]) -> Result<String> {
    let compose::Preview { from, to, cc, bcc, subject, .. } = compose::preview(raw);
    let hash_file = |file: File| {
        let is_calendar = file.media_type.starts_with("text/calendar");
        let lines = file.bytes.split_inclusive(|byte| *byte == b'\n');
        let stable: Vec<&[u8]> =
            lines.filter(|line| !(is_calendar && line.starts_with(b"DTSTAMP"))).collect();
        (stamp::hash(stable.concat()), file.name)
    };
    let files: Vec<_> = mail::files(raw).into_iter().map(hash_file).collect();
    stamp::digest(&(from.key(), to, cc, bcc, subject, mail::original_body(raw), files))
}

//! Searching and fetching. Nothing here changes a flag.

use std::borrow::Cow;

use imap_proto::{AttributeValue, MailboxDatum, Response};
use jiff::Timestamp;
use model::{Code, Error, Result};

use super::{Command, Imap, syntax};

/// The searches that Bridge answers from memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// Every message.
    All,
    /// Unread messages.
    Unseen,
    /// Starred messages.
    Flagged,
    /// Messages marked `\Deleted`.
    Deleted,
}

/// How much of a message to fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Flags, date and size only.
    Facts,
    /// Those and the header block.
    Header,
    /// Those and the whole message.
    Whole,
}

/// One message, as far as it was fetched.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Fetched {
    /// Its UID in the open mailbox.
    pub uid: u32,
    /// Whether it has been read.
    pub seen: bool,
    /// Whether it is starred.
    pub flagged: bool,
    /// Whether it has been replied to.
    pub answered: bool,
    /// When the server received it, in Unix seconds; 0 if the server's date is unreadable.
    pub received: i64,
    /// The whole message's size in bytes.
    pub size: u32,
    /// The part that was asked for.
    pub bytes: Vec<u8>,
}

impl Fetched {
    /// Bytes of the largest message that is handed over. Proton stores none above 70 MiB.
    pub const MAX_BYTES: u32 = 100_000_000;

    /// The refusal of a larger one.
    pub fn too_large() -> Error {
        let message = format!(
            "The message is larger than {} MB; ask the owner to open it in a mail program.",
            Self::MAX_BYTES / 1_000_000
        );
        Error::new(Code::BridgeRefused, message)
    }
}

impl Imap {
    /// The matching UIDs of the open mailbox, ascending. Bridge answers from this connection's
    /// snapshot, which [`noop`](Self::noop) brings up to date.
    pub async fn uids(&mut self, search: Search) -> Result<Vec<u32>> {
        let line = match search {
            Search::All => "UID SEARCH ALL",
            Search::Unseen => "UID SEARCH UNSEEN",
            Search::Flagged => "UID SEARCH FLAGGED",
            Search::Deleted => "UID SEARCH DELETED",
        };
        let command = Command::brisk("search", line);
        if search != Search::All {
            return self.search(command).await;
        }
        self.mailbox()?.listing_holds = true;
        let found = self.search(command).await;
        let open = self.mailbox()?;
        match &found {
            Ok(uids) => open.listed.clone_from(uids),
            Err(_) => open.listing_holds = false,
        }
        found
    }

    /// The UIDs with this Message-ID, given with or without its angle brackets.
    /// Bridge decrypts the whole mailbox to answer.
    pub async fn message_id_uids(&mut self, message_id: &str) -> Result<Vec<u32>> {
        let bare = message_id.trim().trim_start_matches('<').trim_end_matches('>');
        if bare.is_empty() {
            return Err(Error::invalid("The Message-ID is empty; give the whole of it."));
        }
        // SEARCH matches substrings, so only the brackets make it exact.
        let line = format!("UID SEARCH HEADER Message-Id {}", syntax::quoted(&format!("<{bare}>")));
        self.search(Command::patient("search", &line)).await
    }

    /// Hands `each` the messages that still exist, as they arrive and in any order.
    /// After an error, those that it got are right but others may be missing.
    pub async fn fetch(
        &mut self,
        uids: &[u32],
        part: Part,
        mut each: impl FnMut(Fetched) + Send,
    ) -> Result<()> {
        self.mailbox()?;
        let section = match part {
            Part::Facts => "",
            Part::Header => " BODY.PEEK[HEADER]",
            Part::Whole => " BODY.PEEK[]",
        };
        let mut outcome = Ok(());
        for set in syntax::uid_sets(uids) {
            let line = format!("UID FETCH {set} (UID FLAGS INTERNALDATE RFC822.SIZE{section})");
            self.exec(Command::brisk("hand over the messages", &line), |response| {
                let Response::Fetch(_, items) = response else { return };
                let is_too_large = |item: &AttributeValue| {
                    matches!(item, AttributeValue::Rfc822Size(size) if *size > Fetched::MAX_BYTES)
                };
                if part == Part::Whole && items.iter().any(is_too_large) {
                    outcome = Err(Fetched::too_large());
                } else if let Some(message) = fetched(items, part) {
                    each(message);
                }
            })
            .await?;
        }
        outcome
    }

    pub(super) async fn search(&mut self, command: Command<'_>) -> Result<Vec<u32>> {
        self.mailbox()?;
        let mut found = Vec::new();
        self.exec(command, |response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                found.extend(uids);
            }
        })
        .await?;
        Ok(syntax::ascending(&found))
    }
}

/// `None` for an unsolicited report of flags, and for a message that vanished while being read.
fn fetched(items: Vec<AttributeValue<'_>>, part: Part) -> Option<Fetched> {
    let (mut uid, mut size, mut received) = (None, None, 0);
    let mut bytes = (part == Part::Facts).then(Vec::new);
    let mut flags = Vec::new();
    for item in items {
        match item {
            AttributeValue::Uid(value) => uid = Some(value),
            AttributeValue::Rfc822Size(value) => size = Some(value),
            AttributeValue::Flags(value) => flags = value,
            AttributeValue::BodySection { data, .. } => bytes = data.map(Cow::into_owned),
            AttributeValue::InternalDate(date) => {
                received = Timestamp::strptime("%d-%b-%Y %H:%M:%S %z", date.trim())
                    .map_or(0, Timestamp::as_second);
            }
            _ => {}
        }
    }
    let has = |name| flags.iter().any(|flag| flag.eq_ignore_ascii_case(name));
    Some(Fetched {
        uid: uid?,
        seen: has("\\Seen"),
        flagged: has("\\Flagged"),
        answered: has("\\Answered"),
        received,
        size: size?,
        bytes: bytes?,
    })
}

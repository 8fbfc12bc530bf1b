//! One logged-in IMAP connection, and the one way in which commands run on it.

mod mailboxes;
mod probing;
mod read;
mod syntax;
mod watch;
mod wire;
mod write;

use std::time::Duration;

use imap_proto::{
    AttributeValue, Capability, MailboxDatum, Outcome, Response, ResponseCode, Status,
};
use model::{Code, Endpoint, Error, Result, Secret};

pub use self::mailboxes::{Listed, Selected};
pub use self::read::{Fetched, Part, Search};
pub(crate) use self::wire::Transcript;
use self::wire::Wire;
pub use self::write::{Flag, Transfer};
use crate::connect::{self, Protocol};
use crate::failure;

/// The silence allowed in a command that Bridge answers by itself.
const BRISK: Duration = Duration::from_secs(30);
/// The silence allowed when Bridge waits for Proton, whose rate limits it sits out.
const PATIENT: Duration = Duration::from_secs(300);
/// Dovecot's limit.
const LONGEST_COMMAND: usize = 65_000;

/// A logged-in connection to Bridge, or to another IMAP server.
pub struct Imap {
    wire: Wire,
    commands_sent: u64,
    /// Set from a command's first byte to its last answer, and so for good if that never comes.
    unfinished: bool,
    capabilities: Vec<String>,
    bridge_version: Option<String>,
    open: Option<Open>,
}

/// The selected mailbox, as this connection knows it.
#[derive(Default)]
struct Open {
    name: String,
    uid_validity: u32,
    writable: bool,
    /// Every UID at the last full listing.
    listed: Vec<u32>,
    /// Whether nothing has been expunged since that listing began.
    listing_holds: bool,
    /// Whether the server has reported a change that `idle` has yet to pass on.
    has_news: bool,
}

/// One command line, and how to run it.
struct Command<'a> {
    /// Completes "Bridge refused to".
    action: &'a str,
    line: &'a str,
    literal: Option<&'a [u8]>,
    patience: Duration,
}

impl<'a> Command<'a> {
    fn brisk(action: &'a str, line: &'a str) -> Self {
        Self { action, line, literal: None, patience: BRISK }
    }

    fn patient(action: &'a str, line: &'a str) -> Self {
        Self { action, line, literal: None, patience: PATIENT }
    }
}

impl Imap {
    /// Connects and logs in. A certificate other than the pinned one gets no password.
    pub async fn connect(endpoint: &Endpoint, username: &str, password: &Secret) -> Result<Self> {
        let mut imap = Self {
            wire: Wire::new(connect::open(endpoint, Protocol::Imap).await?),
            commands_sent: 0,
            unfinished: false,
            capabilities: Vec::new(),
            bridge_version: None,
            open: None,
        };
        // Proton can switch AUTHENTICATE off remotely; LOGIN is always there.
        let login = Secret::new(format!(
            "LOGIN {} {}",
            syntax::quoted(username),
            syntax::quoted(password.expose())
        ));
        if !imap.accepts(Command::brisk("log in", login.expose()), drop).await? {
            return Err(failure::login_refused());
        }
        imap.identify().await?;
        Ok(imap)
    }

    /// Bridge's version, such as `3.21.1`, or `None` for another server.
    pub fn bridge_version(&self) -> Option<&str> {
        self.bridge_version.as_deref()
    }

    /// Whether a command failed to finish or was cancelled, after which this connection is useless.
    pub fn is_broken(&self) -> bool {
        self.unfinished
    }

    /// The open mailbox and its UIDVALIDITY.
    pub fn selected(&self) -> Option<(&str, u32)> {
        self.open.as_ref().map(|open| (open.name.as_str(), open.uid_validity))
    }

    /// Bridge lists all its capabilities only after login, and its plaintext greeting proves nothing.
    async fn identify(&mut self) -> Result<()> {
        let mut offered = Vec::new();
        let command = Command::brisk("list its capabilities", "CAPABILITY");
        self.exec(command, |response| {
            if let Response::Capabilities(capabilities) = response {
                offered = capabilities;
            }
        })
        .await?;
        self.capabilities.extend(offered.into_iter().filter_map(|capability| match capability {
            Capability::Atom(name) => Some(name.to_uppercase()),
            _ => None,
        }));
        if !self.offers("ID") {
            return Ok(());
        }
        let mut version = None;
        self.exec(Command::brisk("say what it is", "ID NIL"), |response| {
            if let Response::Id(Some(fields)) = response
                && fields
                    .get("name")
                    .is_some_and(|name| name.contains("Proton") && name.contains("Bridge"))
            {
                version = Some(unpadded(fields.get("version").map_or("0", |version| version)));
            }
        })
        .await?;
        self.bridge_version = version;
        Ok(())
    }

    fn offers(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|offered| offered == capability)
    }

    fn is_bridge(&self) -> bool {
        self.bridge_version.is_some()
    }

    /// On Bridge a failed SELECT leaves the previous mailbox selected, so this is our own record.
    fn mailbox(&mut self) -> Result<&mut Open> {
        self.open
            .as_mut()
            .ok_or_else(|| Error::new(Code::Conflict, "No mailbox is open; open one first."))
    }

    /// Runs a command, and hands `each` its untagged responses. Only the tagged OK is success.
    async fn exec(
        &mut self,
        command: Command<'_>,
        mut each: impl FnMut(Response<'static>) + Send,
    ) -> Result<Option<ResponseCode<'static>>> {
        let Command { action, line, mut literal, patience } = command;
        self.begin(line).await?;
        loop {
            match self.next(patience).await? {
                Response::Done { status: Status::Ok, outcome, .. } => return Ok(outcome.code),
                Response::Done { outcome: Outcome { information, .. }, .. } => {
                    return Err(failure::refused(action, &information.unwrap_or_default()));
                }
                Response::Continue(_) => {
                    self.wire.send(literal.take().ok_or_else(failure::garbled)?, patience).await?;
                }
                response => each(response),
            }
        }
    }

    /// Runs a command for its tagged OK alone.
    async fn run(&mut self, command: Command<'_>) -> Result<()> {
        self.exec(command, drop).await.map(drop)
    }

    /// Like `exec`, for a command whose refusal is an answer and not a failure.
    async fn accepts(
        &mut self,
        command: Command<'_>,
        each: impl FnMut(Response<'static>) + Send,
    ) -> Result<bool> {
        match self.exec(command, each).await {
            Ok(_) => Ok(true),
            Err(error) if error.code == Code::BridgeRefused => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Sends a command line. Every one passes here, so no text can become a second command.
    async fn begin(&mut self, line: &str) -> Result<()> {
        if self.unfinished {
            return Err(failure::dropped());
        }
        if line.contains(['\r', '\n', '\0']) {
            return Err(Error::invalid(
                "A name, password or id holds a line break or NUL; remove it.",
            ));
        }
        if line.len() > LONGEST_COMMAND {
            return Err(Error::new(
                Code::LimitExceeded,
                "A name, password or id is too long; shorten it.",
            ));
        }
        self.unfinished = true;
        self.commands_sent += 1;
        self.wire.send(format!("{} {line}", self.tag()).as_bytes(), BRISK).await
    }

    /// The running command's next response, with its news of the mailbox noted.
    async fn next(&mut self, patience: Duration) -> Result<Response<'static>> {
        let response = self.wire.receive(patience).await?;
        match &response {
            Response::Done { tag, .. } if tag.0 == self.tag() => self.unfinished = false,
            Response::Done { .. } | Response::Data { status: Status::Bad, .. } => {
                return Err(failure::garbled());
            }
            Response::Data { status: Status::Bye, .. } => return Err(failure::dropped()),
            _ => {}
        }
        if let Some(open) = self.open.as_mut().filter(|_| is_news(&response)) {
            open.has_news = true;
            open.listing_holds &= !matches!(response, Response::Expunge(_));
        }
        Ok(response)
    }

    fn tag(&self) -> String {
        format!("a{}", self.commands_sent)
    }
}

/// Every FETCH of ours asks for the size, so one without it is the server reporting flags.
fn is_news(response: &Response<'_>) -> bool {
    match response {
        Response::Expunge(_) | Response::MailboxData(MailboxDatum::Exists(_)) => true,
        Response::Fetch(_, items) => {
            !items.iter().any(|item| matches!(item, AttributeValue::Rfc822Size(_)))
        }
        _ => false,
    }
}

/// Bridge writes 3.21.1 as `03.21.01`.
fn unpadded(version: &str) -> String {
    let numbers = version.split('.').map(|part| {
        part.parse().map_or_else(|_| part.to_owned(), |number: u32| number.to_string())
    });
    numbers.collect::<Vec<_>>().join(".")
}

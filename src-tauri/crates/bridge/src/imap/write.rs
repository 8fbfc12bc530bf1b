//! Changing messages.
//!
//! Before Bridge puts a message in a mailbox that holds it already, it removes it from there, and
//! removal from Trash or Drafts destroys it. The guards here close every such route that one
//! connection can see.

use imap_proto::rfc4315::UidSetMember;
use imap_proto::{Outcome, Response, ResponseCode};
use model::{Code, Error, Result};

use super::mailboxes::is_same;
use super::{Command, Imap, Search, syntax};

const ALL_MAIL: &str = "All Mail";
/// Bridge hangs up on a literal of this size. Older releases do so from 30 MiB.
const OVERSIZED: usize = 70 << 20;
/// How often to look again at a mailbox from which messages keep leaving.
const LOOKS: usize = 10;

/// The flags that Bridge keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Read.
    Seen,
    /// Starred.
    Flagged,
    /// Marked for any client's next expunge.
    Deleted,
}

/// What a move or copy did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transfer {
    /// The target's UIDVALIDITY. On Bridge, `None` means that nothing arrived there.
    pub uid_validity: Option<u32>,
    /// Each UID in the source with its UID in the target; empty unless the answer can be trusted.
    pub pairs: Vec<(u32, u32)>,
}

impl Imap {
    /// Sets or clears one flag, and leaves the others.
    pub async fn store(&mut self, uids: &[u32], flag: Flag, on: bool) -> Result<()> {
        self.writable()?;
        let sign = if on { '+' } else { '-' };
        let name = match flag {
            Flag::Seen => "\\Seen",
            Flag::Flagged => "\\Flagged",
            Flag::Deleted => "\\Deleted",
        };
        for set in syntax::uid_sets(uids) {
            let line = format!("UID STORE {set} {sign}FLAGS.SILENT ({name})");
            self.run(Command::patient("change the flags", &line)).await?;
        }
        Ok(())
    }

    /// Moves the messages that are still here, in one command; 5,000 always fit.
    /// After an error some may have moved, so look before trying again.
    pub async fn move_to(&mut self, uids: &[u32], target: &str) -> Result<Transfer> {
        let from_all_mail = self.writable()? == ALL_MAIL;
        if self.is_bridge() && from_all_mail {
            return Err(unsupported(
                "A move out of All Mail can destroy mail; move it from its own folder.",
            ));
        }
        if self.is_bridge() && target == "Starred" {
            return Err(unsupported(
                "A move to Starred leaves mail in no folder; star it instead.",
            ));
        }
        self.require("MOVE")?;
        self.transfer("MOVE", "move the messages", uids, target).await
    }

    /// Copies the messages that are still here, in one command. On Bridge this adds a label, but
    /// moves to any other target. The caller must know that the target does not hold them yet,
    /// above all when copying from a label or All Mail.
    pub async fn copy_to(&mut self, uids: &[u32], target: &str) -> Result<Transfer> {
        self.transfer("COPY", "copy the messages", uids, target).await
    }

    /// Removes these messages from the open mailbox, and none that another client has marked.
    pub async fn expunge(&mut self, uids: &[u32]) -> Result<()> {
        self.writable()?;
        self.require("UIDPLUS")?;
        self.catch_up().await?;
        let marked = self.uids(Search::Deleted).await?;
        let outcome = self.mark_and_expunge(uids).await;
        if outcome.is_err() && !self.is_broken() {
            // Another client's CLOSE would act on marks that were left behind.
            let ours: Vec<u32> =
                uids.iter().copied().filter(|uid| marked.binary_search(uid).is_err()).collect();
            self.store(&ours, Flag::Deleted, false).await?;
        }
        outcome
    }

    /// Adds a message, and returns its UIDVALIDITY and UID if the server tells them.
    pub async fn append(
        &mut self,
        mailbox: &str,
        raw: &[u8],
        flags: &[&'static str],
    ) -> Result<Option<(u32, u32)>> {
        if raw.is_empty() {
            return Err(Error::invalid("The message is empty; give it headers and a body."));
        }
        if raw.len() >= OVERSIZED {
            return Err(Error::new(
                Code::LimitExceeded,
                "The message is 70 MiB or more; make it smaller.",
            ));
        }
        if self.is_bridge() && mailbox != "Drafts" && has_gluon_id(raw) {
            return Err(unsupported(
                "Bridge would take this for a copy of mail that it holds, which can destroy that mail; remove the X-Pm-Gluon-Id header.",
            ));
        }
        let flags =
            if flags.is_empty() { String::new() } else { format!("({}) ", flags.join(" ")) };
        let line = format!("APPEND {} {flags}{{{}}}", syntax::mailbox(mailbox), raw.len());
        let command =
            Command { literal: Some(raw), ..Command::patient("store the message", &line) };
        Ok(match self.exec(command, drop).await? {
            Some(ResponseCode::AppendUid(validity, set)) => {
                members(set).next().map(|uid| (validity, uid))
            }
            _ => None,
        })
    }

    async fn mark_and_expunge(&mut self, uids: &[u32]) -> Result<()> {
        self.store(uids, Flag::Deleted, true).await?;
        for set in syntax::uid_sets(uids) {
            self.run(Command::patient("remove the messages", &format!("UID EXPUNGE {set}")))
                .await?;
        }
        Ok(())
    }

    async fn transfer(
        &mut self,
        verb: &str,
        action: &str,
        uids: &[u32],
        target: &str,
    ) -> Result<Transfer> {
        if is_same(self.writable()?, target) {
            return Err(unsupported("The messages are in that mailbox already; choose another."));
        }
        if self.is_bridge() && target == ALL_MAIL {
            return Err(unsupported(
                "Mail cannot be put in All Mail, which shows everything; choose a folder.",
            ));
        }
        let present = self.still_here(&syntax::ascending(uids)).await?;
        let line = match syntax::uid_sets(&present).as_slice() {
            [] => return Ok(Transfer::default()),
            [set] => format!("UID {verb} {set} {}", syntax::mailbox(target)),
            _ => {
                return Err(Error::new(
                    Code::LimitExceeded,
                    "These are too many messages for one step; take 5,000 at a time.",
                ));
            }
        };
        // COPYUID comes untagged for MOVE, and tagged for COPY.
        let mut codes = Vec::new();
        let note = |response| {
            if let Response::Data { outcome: Outcome { code, .. }, .. } = response {
                codes.extend(code);
            }
        };
        let tagged = self.exec(Command::patient(action, &line), note).await?;
        codes.extend(tagged);
        Ok(paired(codes, &present))
    }

    /// Those of the UIDs that are in the open mailbox. Its last command is a NOOP that changed
    /// nothing in that, so the snapshot is as fresh as IMAP can make it.
    async fn still_here(&mut self, uids: &[u32]) -> Result<Vec<u32>> {
        for look in 0..LOOKS {
            self.catch_up().await?;
            let open = self.mailbox()?;
            let present: Vec<u32> =
                uids.iter().copied().filter(|uid| open.listed.binary_search(uid).is_ok()).collect();
            // A UID that an earlier listing lacks may have arrived since.
            if open.listing_holds && (present.len() == uids.len() || look > 0) {
                return Ok(present);
            }
            self.uids(Search::All).await?;
        }
        Err(Error::new(
            Code::Conflict,
            "Another program keeps changing this mailbox; try again in a moment.",
        ))
    }

    /// The name of the mailbox that `select` opened.
    fn writable(&mut self) -> Result<&str> {
        let open = self.mailbox()?;
        if !open.writable {
            return Err(Error::new(
                Code::Conflict,
                "The mailbox is open only for reading; select it first.",
            ));
        }
        Ok(&open.name)
    }

    fn require(&self, capability: &str) -> Result<()> {
        if self.offers(capability) {
            return Ok(());
        }
        Err(unsupported(&format!(
            "This server lacks IMAP's {capability}, without which this is not safe; use another mail program for it."
        )))
    }
}

fn unsupported(message: &str) -> Error {
    Error::new(Code::UnsupportedSemantics, message)
}

fn has_gluon_id(raw: &[u8]) -> bool {
    let mut header =
        raw.split(|&byte| byte == b'\n').take_while(|line| !matches!(line, [] | [b'\r']));
    header.any(|line| line.to_ascii_lowercase().starts_with(b"x-pm-gluon-id"))
}

/// With a stale UID, Bridge's two sets differ in length and no pair can be trusted.
fn paired(codes: Vec<ResponseCode<'_>>, sent: &[u32]) -> Transfer {
    let (mut uid_validity, mut sources, mut targets) = (None, Vec::new(), Vec::new());
    for code in codes {
        if let ResponseCode::CopyUid(validity, from, to) = code {
            uid_validity = Some(validity);
            sources.extend(members(from).take(sent.len() + 1));
            targets.extend(members(to).take(sent.len() + 1));
        }
    }
    let trusted =
        sources.len() == targets.len() && sources.iter().all(|uid| sent.binary_search(uid).is_ok());
    let pairs = if trusted { sources.into_iter().zip(targets).collect() } else { Vec::new() };
    Transfer { uid_validity, pairs }
}

fn members(set: Vec<UidSetMember>) -> impl Iterator<Item = u32> {
    set.into_iter().flat_map(|member| match member {
        UidSetMember::UidRange(range) => range,
        UidSetMember::Uid(uid) => uid..=uid,
    })
}

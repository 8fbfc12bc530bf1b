//! Importing. It only adds new messages, so it has a connection of its own and holds up no other change.

use std::time::{Duration, Instant, UNIX_EPOCH};

use bridge::{Imap, Search};
use mail::archive::{Flags, Parcel, Stored};
use model::transfer::{Import, Source};
use model::{Code, Error, Head, Result, Role};
use store::mirror::MailboxId;
use tokio::task::block_in_place;

use super::duplicates::Held;
use super::manifest::Manifest;
use super::{Outcome, REPEAT_SECONDS, sources};
use crate::gate::Permit;
use crate::object::{Object, clipped};
use crate::view::View;

/// How many messages lie between two savings of the manifest. Those are found in the mailbox instead.
const CHECKPOINT: usize = 200;
/// Bridge keeps a copy of each message that it refuses, so a full account must not get them all.
const MOST_REFUSALS_IN_A_ROW: usize = 10;
/// Asking policy takes about as long as adding a small message to a local server.
const POLICY_EVERY: Duration = Duration::from_millis(50);
/// A result names up to 500 files, and has to stay short.
const LONGEST_NAME: usize = 32;

struct Importer<'a> {
    permit: &'a Permit,
    import: &'a Import,
    view: View<'a>,
    /// When policy was last asked.
    checked: Instant,
    imap: Imap,
    held: Held<'a>,
    manifest: Manifest,
    /// The UIDs that the server gave.
    uids: Vec<u32>,
    refusals: usize,
}

pub async fn run(permit: &Permit, import: &Import, outcome: &mut Outcome) -> Result<()> {
    permit.proceed(outcome)?;
    let mailbox = target(&permit.view()?, &import.mailbox)?;
    let held = Held::read(permit, mailbox, outcome).await?;
    let manifest = Manifest::open(permit, &(&import.mailbox, &import.path), &import.files)?;
    let (imap, resumed) = (permit.account().connect().await?, manifest.count());
    let mut importer = Importer {
        permit,
        import,
        view: permit.view()?,
        checked: Instant::now(),
        imap,
        held,
        manifest,
        uids: Vec::new(),
        refusals: 0,
    };
    let added = importer.add_all(outcome).await;
    if added.is_err() {
        permit.account().hurry();
        return importer.manifest.save(permit).and(added);
    }
    importer.manifest.close(permit)?;
    let confirmed = importer.confirmed().await?;
    permit.account().catch_up().await;
    if outcome.changed.len() + outcome.unchanged > 0 {
        let made = Object::new()
            .with("total", import.messages)
            .with("mailbox", &*import.mailbox)
            .with("confirmed", confirmed)
            .with("resumed", (resumed > 0).then_some(resumed));
        outcome.made.push(made);
    }
    if outcome.len() != import.messages {
        let message = "The file changed while it was read; repeat the call for the rest.";
        return Err(Error::new(Code::Conflict, message));
    }
    Ok(())
}

/// The mailbox of this name, if mail may be imported into it.
///
/// Mail in Sent makes its recipients known and its sender an own address, and a draft can be sent.
/// Under a label it would be in no folder, and Proton empties Trash and Spam.
pub fn target(view: &View<'_>, name: &str) -> Result<MailboxId> {
    let found = view.mailbox(name, Role::is_location).or_else(|_| view.mailbox(name, |_| true))?;
    if !matches!(view.catalog().mailbox(found).role, Role::Inbox | Role::Archive | Role::Folder) {
        let message =
            "Nothing can be imported into that mailbox; choose a folder, INBOX or Archive.";
        return Err(Error::new(Code::UnsupportedSemantics, message));
    }
    Ok(found)
}

impl Importer<'_> {
    async fn add_all(&mut self, outcome: &mut Outcome) -> Result<()> {
        let (permit, import, mut place) = (self.permit, self.import, 0);
        for source in &import.files {
            let opened = block_in_place(|| sources::read(&self.view, source, import.is_mbox));
            let mut messages = match opened {
                Err(error) if !import.is_mbox => Box::new(std::iter::once(Err(error))),
                opened => opened?,
            };
            while let Some(stored) = block_in_place(|| messages.next()) {
                if self.checked.elapsed() > POLICY_EVERY {
                    permit.proceed(outcome)?;
                    (self.view, self.checked) = (permit.view()?, Instant::now());
                    if import.is_mbox {
                        sources::check_allowed(&self.view, source)?;
                    }
                }
                let fate = match stored {
                    Err(error) if import.is_mbox => return Err(error),
                    _ if self.manifest.has(place) => Ok(false),
                    Err(error) => Err(error),
                    Ok(stored) => self.add(source, stored).await,
                };
                self.manifest.note(place, fate.is_ok());
                place += 1;
                let name = source.path.file_name().filter(|_| fate.is_err() && !import.is_mbox);
                let name = name.map(|name| clipped(&name.to_string_lossy(), LONGEST_NAME));
                outcome.count(name.unwrap_or_else(|| format!("#{place}")), fate);
                self.recover().await?;
                if place % CHECKPOINT == 0 {
                    self.manifest.save(permit)?;
                }
            }
        }
        Ok(())
    }

    /// Says whether the message was new.
    async fn add(&mut self, source: &Source, stored: Stored) -> Result<bool> {
        let modified = source.modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let Parcel { raw, flags, head } =
            Parcel::new(&stored.raw, stored.time.unwrap_or(modified as i64))?;
        drop(stored);
        if self.held.has(&head) {
            return Ok(false);
        }
        check_not_just_sent(&self.view, &head)?;
        let Flags { seen, answered, starred } = flags;
        let flags = [(seen, "\\Seen"), (answered, "\\Answered"), (starred, "\\Flagged")];
        let flags: Vec<_> = flags.iter().filter(|(on, _)| *on).map(|(_, flag)| *flag).collect();
        let written = self.imap.append(&self.import.mailbox, &raw, &flags).await;
        self.refusals = if written.is_ok() { 0 } else { self.refusals + 1 };
        if written.is_ok() || self.imap.is_broken() {
            self.held.add(&head);
        }
        if self.imap.is_broken() {
            let message = "The line to Bridge dropped, so this may or may not be in; repeat the call, which skips it if it is.";
            return Err(Error::new(Code::BridgeUnreachable, message));
        }
        self.uids.extend(written?.map(|(_, uid)| uid));
        Ok(true)
    }

    /// Makes ready for the next message, or fails if none would get in.
    async fn recover(&mut self) -> Result<()> {
        if self.refusals >= MOST_REFUSALS_IN_A_ROW {
            let message = "Bridge refuses one message after another, so the rest was not tried; check the account's space, and repeat the call.";
            return Err(Error::new(Code::BridgeRefused, message));
        }
        if self.imap.is_broken() {
            self.imap = self.permit.account().connect().await?;
        }
        Ok(())
    }

    /// How many of the new messages the server lists.
    async fn confirmed(&mut self) -> Result<usize> {
        self.imap.examine(&self.import.mailbox).await?;
        let listed = self.imap.uids(Search::All).await?;
        Ok(self.uids.iter().filter(|uid| listed.binary_search(uid).is_ok()).count())
    }
}

/// Bridge takes a copy of mail that it sent lately for that very mail, and moves it instead of importing.
fn check_not_just_sent(view: &View<'_>, head: &Head) -> Result<()> {
    if !view.account.is_bridge() || view.own.iter().all(|own| own.email != head.from.key()) {
        return Ok(());
    }
    let mut times = Vec::from_iter(head.date);
    for recipient in head.to.iter().chain(&head.cc).chain(&head.bcc) {
        let ours = view.home.journal.sent_to(view.account.mirror.salt().hash(recipient.key()))?;
        times.extend(ours.into_iter().map(|(_, time)| time));
    }
    if times.iter().any(|time| (view.now - time).abs() < REPEAT_SECONDS) {
        let message = "Bridge could take it for mail that was just sent, and move that; repeat the call in half an hour.";
        return Err(Error::new(Code::Conflict, message));
    }
    Ok(())
}

//! Exporting: a batch of messages is fetched while the one before is checked and written.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use bridge::{Fetched, Part};
use model::transfer::{Export, Form};
use model::{Code, Error, MessageId, Result};
use policy::Folders;
use store::mirror::Slot;
use tokio::task::block_in_place;
use tokio_util::task::AbortOnDropHandle;

use super::Outcome;
use super::filing::changed;
use super::sink::Sink;
use crate::account::Account;
use crate::extractor::Extractor;
use crate::gate::Permit;
use crate::view::View;

const BATCH_MESSAGES: usize = 200;

pub async fn run(permit: &Permit, export: &Export, outcome: &mut Outcome) -> Result<()> {
    permit.proceed(outcome)?;
    let mut sink = block_in_place(|| Sink::open(permit, export))?;
    let written = write_all(permit, export, &mut sink, outcome).await;
    block_in_place(|| sink.close(written, outcome))
}

async fn write_all(
    permit: &Permit,
    export: &Export,
    sink: &mut Sink<'_>,
    outcome: &mut Outcome,
) -> Result<()> {
    let (mut places, mut ids) = (Vec::new(), Vec::new());
    for (place, id) in export.messages.iter().enumerate() {
        if sink.has(place) {
            outcome.count(id, Ok(true));
        } else {
            places.push(place);
            ids.push(*id);
        }
    }
    let (account, mut places) = (permit.account(), places.into_iter());
    let mut current = batch(account, &ids);
    let (mut rest, mut fetching) = (&ids[current.len()..], fetch(account, current));
    let mut extractor = Extractor::new(&account.extractor);
    while !current.is_empty() {
        let mut fetched = fetching.await.map_err(Error::internal)??;
        let next = batch(account, rest);
        fetching = fetch(account, next);
        let unapproved = fetched.iter().filter(|_| !permit.plan().sources.reveals);
        let unapproved: Vec<_> = unapproved.map(|(slot, one)| (*slot, &one.bytes[..])).collect();
        let withheld = account.holding_secrets(&unapproved, &mut extractor).await?;
        permit.proceed(outcome)?;
        block_in_place(|| {
            let view = permit.view()?;
            check_released(&view, export.form)?;
            path(&view, export)?;
            for (id, place) in current.iter().zip(&mut places) {
                let fate = match vet(permit, &view, *id, &mut fetched, &withheld) {
                    Ok((date, message)) => Ok(sink.put(*id, date, &message)?),
                    Err(reason) => Err(reason),
                };
                sink.note(place, fate.is_ok());
                outcome.count(id, fate);
            }
            sink.checkpoint()
        })?;
        (current, rest) = (next, &rest[next.len()..]);
    }
    Ok(())
}

/// The first messages, as many as are held in memory together.
pub fn batch<'a>(account: &Account, ids: &'a [MessageId]) -> &'a [MessageId] {
    let slots = ids.iter().take(BATCH_MESSAGES).map(|id| account.mirror.catalog().slot_of(*id));
    &ids[..account.fitting(slots).min(ids.len())]
}

/// Fails where policy withholds what this form lets out.
pub fn check_released(view: &View<'_>, form: Form) -> Result<()> {
    view.check_released(!matches!(form, Form::Attachments(_)), true)
}

/// The mbox or the folder that is written, if it may be as the disk and the policy are now.
pub fn path(view: &View<'_>, export: &Export) -> Result<PathBuf> {
    let resolve = |path: &std::path::Path| match export.is_picked {
        true => view.real_path(path),
        false => view.allowed_path(Folders::Exports, path),
    };
    let folder = export.folder.as_ref().ok_or_else(|| Error::internal("no folder was picked"))?;
    let path = PathBuf::from_iter(folder.iter().chain(&export.inside));
    let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
    if export.form == Form::Mbox && existing == Some(&path) {
        let message = "That name is taken, and nothing is overwritten; choose another.";
        return Err(Error::new(Code::Conflict, message));
    }
    let is_sound = existing.is_some_and(|existing| {
        existing.starts_with(folder)
            && existing.is_dir()
            && resolve(existing).as_deref() == Some(existing)
    });
    let message =
        "The folder has gone, is a file or a link, or is no longer allowed; choose another.";
    is_sound.then_some(path).ok_or_else(|| Error::new(Code::Conflict, message))
}

fn fetch(
    account: &Arc<Account>,
    ids: &[MessageId],
) -> AbortOnDropHandle<Result<HashMap<Slot, Fetched>>> {
    let slots: Vec<_> = ids.iter().filter_map(|id| account.mirror.catalog().slot_of(*id)).collect();
    let account = Arc::clone(account);
    AbortOnDropHandle::new(tokio::spawn(async move {
        let mut fetched = HashMap::new();
        account
            .fetch(&slots, Part::Whole, |slot, message| _ = fetched.insert(slot, message))
            .await?;
        Ok(fetched)
    }))
}

/// A message and its date, if what was allowed still covers it.
fn vet(
    permit: &Permit,
    view: &View<'_>,
    id: MessageId,
    fetched: &mut HashMap<Slot, Fetched>,
    withheld: &HashSet<Slot>,
) -> Result<(i64, Fetched)> {
    let (slot, allowed) = (view.slot_of(id).map_err(|_| changed())?, &permit.plan().sources);
    let target = view.target(slot);
    let is_judged = |name: &String| {
        allowed.mailboxes.contains(name)
            || view.catalog().mailbox_named(name).is_some_and(|mailbox| !view.can_name(mailbox))
    };
    if !target.location.iter().chain(&target.labels).all(is_judged) {
        return Err(changed());
    }
    let message = fetched.remove(&slot).ok_or_else(|| {
        Error::new(Code::BridgeRefused, "Bridge did not hand it over; export it again later.")
    })?;
    if withheld.contains(&slot) {
        let reason = "It holds a one-time code or sign-in link, and was left out; export it with reveal, which asks the owner.";
        return Err(Error::new(Code::Denied, reason));
    }
    Ok((view.catalog().entry(slot).date, message))
}

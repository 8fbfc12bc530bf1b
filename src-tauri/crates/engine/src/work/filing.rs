//! Filing one batch of messages: look, check, record the undo, write, and report what the mirror then shows.

use std::collections::{BTreeMap, BTreeSet};

use model::plan::{Filing, Reorganization, Step, Work};
use model::{Code, Effect, Error, MessageId, Result, Role};
use store::journal::{Note, Paper};
use store::mirror::{Catalog, MailboxId, Slot};
use tokio::task::block_in_place;

use super::state::{self, unmet};
use super::writes::Writes;
use crate::account::Line;
use crate::gate::Permit;
use crate::view::View;

/// Files messages, and keeps the work that would take that back.
pub struct Filer<'a> {
    permit: &'a Permit,
    /// Whether a message that has moved since it was planned is still filed.
    follow: bool,
    /// None where there is no taking it back.
    pub undo: Option<Reorganization>,
    /// The undo of a job's interrupted run, which had the same id.
    earlier: Vec<Step>,
}

/// A message that passed its checks, and what has yet to change about it.
pub struct Change {
    pub slot: Slot,
    pub filing: Filing,
}

impl<'a> Filer<'a> {
    pub fn undoable(permit: &'a Permit, follow: bool) -> Result<Self> {
        let earlier = match permit.journal().paper(permit.id(), Paper::Undo)? {
            Some(Work::Organize(undo)) => undo.steps,
            _ => Vec::new(),
        };
        Ok(Self { permit, follow, undo: Some(Reorganization::default()), earlier })
    }

    pub fn for_good(permit: &'a Permit) -> Self {
        Self { permit, follow: false, undo: None, earlier: Vec::new() }
    }

    /// Says for each step whether it changed the message. An error means that nothing was written.
    pub async fn file(&mut self, line: &mut Line<'_>, steps: &[Step]) -> Result<Vec<Result<bool>>> {
        let checked = look(line, steps).await?;
        let vetted: Vec<Result<Change>> = {
            let view = self.permit.view()?;
            steps.iter().map(|step| self.vet(&view, step)).collect()
        };
        let changes: Vec<&Change> =
            vetted.iter().flatten().filter(|change| !state::is_empty(&change.filing)).collect();
        self.remember(&changes)?;

        let mut failure = Writes::new(line, checked).apply(&changes).await.err();
        // The command may have had its effect all the same. Looking tells; it is never sent again.
        if failure.is_some() && (line.mend().await.is_err() || look(line, steps).await.is_err()) {
            failure = Some(uncertain());
        } else if let Some(refusal) = failure.as_mut().filter(|it| it.code == Code::BridgeRefused) {
            // A refusal rolls back what Bridge shows, and not what Proton has done.
            refusal.message +=
                " It may or may not have happened at Proton; look again in a minute.";
        } else {
            // An answer that was lost may have been such a refusal.
            failure =
                failure.map(|it| if it.code == Code::BridgeUnreachable { uncertain() } else { it });
            self.correct(&changes)?;
        }
        let catalog = line.account.mirror.catalog();
        let fate = |change: Result<Change>| {
            let Change { slot, filing } = change?;
            if state::is_empty(&unmet(&catalog, catalog.entry(slot), &filing)) {
                return Ok(!state::is_empty(&filing));
            }
            Err(failure.clone().unwrap_or_else(changed))
        };
        Ok(vetted.into_iter().map(fate).collect())
    }

    /// Puts the undo on disk.
    pub fn save_undo(&self, notes: &[(MessageId, Filing)]) -> Result<()> {
        let Some(mut undo) = self.undo.clone() else { return Ok(()) };
        let covered: BTreeSet<_> = self.earlier.iter().map(|step| step.target.id).collect();
        undo.steps.retain(|step| !covered.contains(&step.target.id));
        undo.steps.extend_from_slice(&self.earlier);
        block_in_place(|| {
            self.permit.journal().write_lazily(|writer| {
                notes.iter().try_for_each(|(id, origin)| writer.note(*id, Note::Origin, origin))?;
                writer.file(self.permit.id(), Paper::Undo, &Work::Organize(undo))
            })
        })
    }

    fn vet(&self, view: &View<'_>, step: &Step) -> Result<Change> {
        let slot = view.slot_of(step.target.id).map_err(|_| changed())?;
        let catalog = view.catalog();
        let entry = catalog.entry(slot);
        if catalog.locations(entry).count() > 1 || catalog.handle(entry).is_none() {
            return Err(Error::new(
                Code::Conflict,
                "Bridge is still filing this message; try again in a minute.",
            ));
        }
        let filing = unmet(&catalog, entry, &step.wish);
        let location = catalog.location(entry).map(|id| catalog.mailbox(id));
        let may_follow = |mailbox: &store::mirror::Mailbox| {
            let effect = Effect::Organize {
                mailboxes: vec![mailbox.name.clone()],
                messages: 0,
                discarded: 0,
            };
            let is_special = matches!(
                mailbox.role,
                Role::Drafts | Role::Scheduled | Role::Recovered | Role::Trash | Role::Spam
            );
            self.follow && !is_special && crate::gate::allows(view, &effect)
        };
        let has_moved = location.map(|mailbox| &mailbox.name) != step.target.location.as_ref();
        let is_astray = has_moved && !location.is_some_and(may_follow)
            || unmet(&catalog, entry, &step.expect).location.is_some();
        if is_astray && !state::is_empty(&filing) {
            return Err(changed());
        }
        let added = filing.labels.iter().filter(|(_, on)| **on).map(|(label, _)| label);
        if filing.location.iter().chain(added).any(|name| catalog.mailbox_named(name).is_none()) {
            return Err(Error::new(
                Code::NotFound,
                "The mailbox no longer exists; make it again, or choose another.",
            ));
        }
        Ok(Change { slot, filing })
    }

    /// This comes before the writes, so that a crash between the two loses no undo.
    fn remember(&mut self, changes: &[&Change]) -> Result<()> {
        let Some(undo) = self.undo.as_mut().filter(|_| !changes.is_empty()) else { return Ok(()) };
        let (view, mut notes) = (self.permit.view()?, Vec::new());
        for Change { slot, filing } in changes {
            let (catalog, target) = (view.catalog(), view.target(*slot));
            let entry = catalog.entry(*slot);
            let mut wish = state::present(&catalog, entry, filing);
            let goes_to = filing
                .location
                .as_ref()
                .and_then(|name| catalog.mailbox_named(name))
                .map(|id| catalog.mailbox(id).role);
            if goes_to.is_some_and(Role::is_discarded)
                && !catalog.role(entry).is_some_and(Role::is_discarded)
            {
                // Proton may strip the labels of trashed mail.
                wish.labels.extend(target.labels.iter().map(|label| (label.clone(), true)));
                notes.push((target.id, Filing { seen: None, starred: None, ..wish.clone() }));
            }
            undo.steps.push(Step {
                target,
                wish,
                expect: filing.clone(),
                discards: false,
                foreign_draft: None,
            });
        }
        self.save_undo(&notes)
    }

    /// Once the result is known: what did not happen has no undo, and what left Trash or Spam no origin.
    fn correct(&mut self, changes: &[&Change]) -> Result<()> {
        let Some(undo) = &mut self.undo else { return Ok(()) };
        let (planned, mut notes) = (undo.steps.len(), Vec::new());
        let steps = undo.steps.split_off(planned - changes.len());
        let catalog = self.permit.account().mirror.catalog();
        for (step, Change { slot, filing }) in steps.into_iter().zip(changes) {
            let entry = catalog.entry(*slot);
            let left = step.target.location.as_ref().and_then(|name| catalog.mailbox_named(name));
            if left.map(|id| catalog.mailbox(id).role).is_some_and(Role::is_discarded)
                && !catalog.role(entry).is_some_and(Role::is_discarded)
            {
                notes.push((step.target.id, Filing::default()));
            }
            if unmet(&catalog, entry, filing) != *filing {
                undo.steps.push(step);
            }
        }
        drop(catalog);
        if undo.steps.len() == planned && notes.is_empty() {
            Ok(())
        } else {
            self.save_undo(&notes)
        }
    }
}

/// The failure of a command whose effect could not be looked at.
pub fn uncertain() -> Error {
    Error::new(
        Code::BridgeUnreachable,
        "The line to Bridge dropped, so this may or may not have happened; look before trying again.",
    )
}

/// The failure of a message that is not as the plan had it.
pub fn changed() -> Error {
    Error::new(
        Code::Conflict,
        "It has been moved, changed or deleted meanwhile, and was left alone; look at it again.",
    )
}

/// Refreshes every mailbox that the steps involve, sources last so that one is left open.
/// Returns the targets, each with the sizes of the messages in it that could not be identified.
async fn look(line: &mut Line<'_>, steps: &[Step]) -> Result<BTreeMap<MailboxId, Vec<u32>>> {
    let mirror = &line.account.mirror;
    let entries = |catalog: &Catalog| -> Vec<Slot> {
        steps.iter().filter_map(|step| catalog.slot_of(step.target.id)).collect()
    };
    let (targets, sources) = {
        let catalog = mirror.catalog();
        let named = steps.iter().flat_map(|step| {
            step.wish
                .location
                .iter()
                .chain(step.wish.labels.keys())
                .chain(step.expect.labels.keys())
        });
        let named: BTreeSet<&String> = named.collect();
        let targets: BTreeSet<_> =
            named.into_iter().filter_map(|name| catalog.mailbox_named(name)).collect();
        let sources: BTreeSet<_> = entries(&catalog)
            .into_iter()
            .flat_map(|slot| catalog.locations(catalog.entry(slot)))
            .collect();
        (targets, sources)
    };
    let mut checked = BTreeMap::new();
    let refreshed = async {
        for &target in &targets {
            checked.insert(target, line.learn(target).await?);
        }
        for &source in sources.difference(&targets) {
            line.look(source).await?;
        }
        Ok::<_, Error>(())
    };
    let has_lost_mailbox = match refreshed.await {
        Err(error) if error.code == Code::NotFound => true,
        other => other.map(|()| false)?,
    };
    let is_lost = |catalog: &Catalog, slot| {
        let entry = catalog.entry(slot);
        !entry.is_expected() && catalog.location(entry).and_then(|id| entry.uid_in(id)).is_none()
    };
    if has_lost_mailbox || {
        let catalog = mirror.catalog();
        entries(&catalog).into_iter().any(|slot| is_lost(&catalog, slot))
    } {
        line.list().await?;
        for mailbox in line.watched() {
            line.learn(mailbox).await?;
        }
        checked.clear();
    }
    Ok(checked)
}

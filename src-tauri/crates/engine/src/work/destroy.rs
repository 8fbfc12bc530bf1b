//! Deleting for good, and marking for another client to do it.

use std::collections::{BTreeMap, BTreeSet};

use bridge::{Flag, Search};
use model::plan::{Filing, Step, Target, Work};
use model::{Result, Role};
use store::journal::Paper;
use store::mirror::{MailboxId, Slot};
use tokio::task::block_in_place;

use super::filing::{Filer, changed, uncertain};
use super::{BATCH, Outcome};
use crate::account::Line;
use crate::gate::Permit;
use crate::stamp;
use crate::view::View;

/// Bridge deletes for good only from Trash, and only what has neither label nor star.
pub async fn run(permit: &Permit, targets: &[Target], outcome: &mut Outcome) -> Result<()> {
    let trash_name = permit.view()?.name_for(Role::Trash)?;
    for targets in targets.chunks(BATCH) {
        permit.proceed(outcome)?;
        let mut line = permit.account().line().await?;
        line.list().await?;
        // A message that shows anywhere else is one that another program is taking out.
        let all_mail = permit.account().mirror.catalog().mailbox_for(Role::All);
        for mailbox in line.watched().into_iter().filter(|id| Some(*id) != all_mail) {
            line.learn(mailbox).await?;
        }
        let (view, mut steps) = (permit.view()?, Vec::new());
        for target in targets {
            if unchanged_slot(&view, target).is_none() {
                outcome.count(target.id, Err(changed()));
                continue;
            }
            let labels = target.labels.iter().map(|label| (label.clone(), false)).collect();
            let wish = Filing {
                location: Some(trash_name.clone()),
                starred: Some(false),
                labels,
                seen: None,
            };
            steps.push(Step {
                target: target.clone(),
                wish,
                expect: Filing::default(),
                discards: true,
                foreign_draft: None,
            });
        }
        let fates = Filer::for_good(permit).file(&mut line, &steps).await?;
        let mut bare = Vec::new();
        for (step, fate) in steps.into_iter().zip(fates) {
            match fate {
                Ok(_) => bare.push(Target {
                    location: Some(trash_name.clone()),
                    labels: Vec::new(),
                    ..step.target
                }),
                failed => outcome.count(step.target.id, failed),
            }
        }
        for (trash, group) in locate(permit, &mut line, &bare, outcome).await? {
            expunge(&mut line, trash, &group, outcome).await?;
        }
    }
    Ok(())
}

/// Sets or clears `\Deleted`.
pub async fn mark(
    permit: &Permit,
    targets: &[Target],
    on: bool,
    outcome: &mut Outcome,
) -> Result<()> {
    let mut undo = Vec::new();
    for targets in targets.chunks(BATCH) {
        permit.proceed(outcome)?;
        let mut line = permit.account().line().await?;
        for (mailbox, group) in locate(permit, &mut line, targets, outcome).await? {
            line.open(mailbox).await?;
            let marked = line.imap.uids(Search::Deleted).await?;
            let differs = |uid: &u32| marked.binary_search(uid).is_ok() != on;
            let (view, uids) =
                (permit.view()?, Vec::from_iter(group.keys().copied().filter(differs)));
            undo.extend(uids.iter().map(|uid| view.target(group[uid])));
            let undo = Work::MarkDeleted(undo.clone(), !on);
            block_in_place(|| {
                permit.journal().write(|writer| writer.file(permit.id(), Paper::Undo, &undo))
            })?;
            let stored = line.imap.store(&uids, Flag::Deleted, on).await;
            let stored =
                stored.map_err(|error| if line.imap.is_broken() { uncertain() } else { error });
            for (uid, slot) in group {
                let fate = if differs(&uid) { stored.clone().map(|()| true) } else { Ok(false) };
                outcome.count(view.id(slot), fate);
            }
        }
    }
    Ok(())
}

async fn expunge(
    line: &mut Line<'_>,
    trash: MailboxId,
    group: &BTreeMap<u32, Slot>,
    outcome: &mut Outcome,
) -> Result<()> {
    let account = line.account;
    line.open(trash).await?;
    let mut written = line.imap.expunge(&group.keys().copied().collect::<Vec<_>>()).await;
    if written.is_err() && (line.mend().await.is_err() || line.look(trash).await.is_err()) {
        written = Err(uncertain());
    }
    let mut gone = Vec::new();
    for &slot in group.values() {
        let catalog = account.mirror.catalog();
        let entry = catalog.entry(slot);
        let fate = if catalog.holds(trash, entry) { written.clone() } else { Ok(()) };
        gone.extend(fate.is_ok().then_some(slot));
        outcome.count(entry.id(), fate.map(|()| true));
    }
    account.edit(|edit| {
        for slot in gone {
            edit.unplace(slot, trash);
            edit.destroyed(slot, stamp::now());
        }
        Ok(())
    })
}

/// Looks at the targets' locations, and gives the UID of each that is still as planned. The others fail.
async fn locate(
    permit: &Permit,
    line: &mut Line<'_>,
    targets: &[Target],
    outcome: &mut Outcome,
) -> Result<BTreeMap<MailboxId, BTreeMap<u32, Slot>>> {
    let mirror = &permit.account().mirror;
    let location = |target: &Target| mirror.catalog().mailbox_named(target.location.as_ref()?);
    for mailbox in targets.iter().filter_map(location).collect::<BTreeSet<_>>() {
        line.look(mailbox).await?;
    }
    let view = permit.view()?;
    let mut groups: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for target in targets {
        let place = unchanged_slot(&view, target).zip(location(target));
        match place.and_then(|(slot, mailbox)| {
            Some((mailbox, mirror.catalog().entry(slot).uid_in(mailbox)?, slot))
        }) {
            Some((mailbox, uid, slot)) => _ = groups.entry(mailbox).or_default().insert(uid, slot),
            None => outcome.count(target.id, Err(changed())),
        }
    }
    Ok(groups)
}

/// The target's slot, if it is in its planned location alone and has no other labels.
fn unchanged_slot(view: &View<'_>, target: &Target) -> Option<Slot> {
    let (slot, catalog) = (view.slot_of(target.id).ok()?, view.catalog());
    let (entry, name) = (catalog.entry(slot), |id| &catalog.mailbox(id).name);
    let is_unchanged = catalog.locations(entry).map(name).eq(&target.location)
        && catalog.labels(entry).all(|label| target.labels.contains(name(label)));
    is_unchanged.then_some(slot)
}

//! Reorganising: mailboxes are prepared, messages are filed, and emptied mailboxes are deleted.

use bridge::Search;
use model::plan::{MailboxChange, Reorganization};
use model::{Code, Error, Result};

use super::filing::Filer;
use super::{BATCH, Outcome};
use crate::account::Line;
use crate::gate::Permit;
use crate::object::Object;

pub async fn run(
    permit: &Permit,
    reorganization: &Reorganization,
    outcome: &mut Outcome,
) -> Result<()> {
    let mut filer = Filer::undoable(permit, reorganization.follow);
    for change in &reorganization.prepare {
        permit.proceed(outcome)?;
        prepare(&mut permit.account().line().await?, change, &mut filer, outcome).await?;
    }
    for steps in reorganization.steps.chunks(BATCH) {
        permit.proceed(outcome)?;
        let fates = filer.file(&mut permit.account().line().await?, steps).await?;
        steps.iter().zip(fates).for_each(|(step, fate)| outcome.count(step.target.id, fate));
    }
    for name in &reorganization.delete {
        permit.proceed(outcome)?;
        delete(&mut permit.account().line().await?, name, &mut filer).await?;
        outcome.made.push(Object::new().with("deleted", &**name));
    }
    Ok(())
}

async fn prepare(
    line: &mut Line<'_>,
    change: &MailboxChange,
    filer: &mut Filer<'_>,
    outcome: &mut Outcome,
) -> Result<()> {
    line.list().await?;
    let mut undo = Reorganization::default();
    let made = match change {
        MailboxChange::Create(name) if exists(line, name) => {
            Object::new().with("mailbox", &**name).with("existed", true)
        }
        MailboxChange::Create(name) => {
            let written = line.imap.create(name).await;
            settle(line, written, name, true).await?;
            undo.delete.push(name.clone());
            Object::new().with("mailbox", &**name)
        }
        MailboxChange::Rename(from, to) => {
            let written = line.imap.rename(from, to).await;
            if written.is_ok() {
                line.account.edit(|edit| {
                    edit.rename(from, to);
                    Ok(())
                })?;
            }
            settle(line, written, from, false).await?;
            undo.prepare.push(MailboxChange::Rename(to.clone(), from.clone()));
            Object::new().with("mailbox", &**to)
        }
        MailboxChange::Subscribe(name, on) => {
            line.imap.subscribe(name, *on).await?;
            undo.prepare.push(MailboxChange::Subscribe(name.clone(), !on));
            Object::new().with("mailbox", &**name)
        }
    };
    outcome.made.push(made);
    remember(filer, undo)
}

/// Deleting a folder would leave its mail in no folder, so one that still holds any is kept.
async fn delete(line: &mut Line<'_>, name: &str, filer: &mut Filer<'_>) -> Result<()> {
    line.list().await?;
    if !exists(line, name) {
        return Ok(());
    }
    let prefix = format!("{name}/");
    let has_children = line
        .account
        .mirror
        .catalog()
        .mailboxes()
        .any(|(_, mailbox)| mailbox.name.starts_with(&prefix));
    line.imap.select(name).await?;
    if has_children || !line.imap.uids(Search::All).await?.is_empty() {
        let message = format!(
            "{name:?} is not empty, so it was kept; delete it with mailboxes_delete, or leave it to the owner."
        );
        return Err(Error::new(Code::Conflict, message));
    }
    let written = line.imap.delete(name).await;
    settle(line, written, name, false).await?;
    remember(
        filer,
        Reorganization {
            prepare: vec![MailboxChange::Create(name.to_owned())],
            ..Reorganization::default()
        },
    )
}

/// Lists the mailboxes again. A command whose answer was lost has succeeded if the list shows its effect.
async fn settle(
    line: &mut Line<'_>,
    written: Result<()>,
    name: &str,
    should_exist: bool,
) -> Result<()> {
    let listed = async {
        line.mend().await?;
        line.list().await
    };
    let has_happened = listed.await.is_ok() && exists(line, name) == should_exist;
    line.account.hurry();
    if has_happened { Ok(()) } else { written }
}

fn exists(line: &Line<'_>, name: &str) -> bool {
    line.account.mirror.catalog().mailbox_named(name).is_some()
}

/// What was done last is undone first.
fn remember(filer: &mut Filer<'_>, latest: Reorganization) -> Result<()> {
    if let Some(undo) = &mut filer.undo {
        undo.prepare.splice(..0, latest.prepare);
        undo.delete.splice(..0, latest.delete);
    }
    filer.save_undo(&[])
}

//! Reorganising: mailboxes are prepared, messages are filed, and emptied mailboxes are deleted.

use bridge::Search;
use model::plan::{MailboxChange, Reorganization};
use model::{Code, Error, Result};

use super::filing::{Filer, uncertain};
use super::{BATCH, Outcome};
use crate::account::Line;
use crate::gate::Permit;
use crate::object::Object;

pub async fn run(
    permit: &Permit,
    reorganization: &Reorganization,
    outcome: &mut Outcome,
) -> Result<()> {
    let mut filer = Filer::undoable(permit, reorganization.follow)?;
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
            confirm(line, written, name, true).await?;
            undo.delete.push(name.clone());
            Object::new().with("mailbox", &**name)
        }
        MailboxChange::Rename(from, to) if !exists(line, from) || exists(line, to) => {
            let message = format!(
                "{from:?} has gone or its new name is taken, so nothing was renamed; list the mailboxes again."
            );
            return Err(Error::new(Code::Conflict, message));
        }
        MailboxChange::Rename(from, to) => {
            let written = line.imap.rename(from, to).await;
            confirm(line, written, to, true).await?;
            line.account.edit(|edit| {
                edit.rename(from, to);
                Ok(())
            })?;
            undo.prepare.push(MailboxChange::Rename(to.clone(), from.clone()));
            Object::new().with("mailbox", &**to)
        }
        MailboxChange::Subscribe(name, on) => {
            if line.imap.subscribe(name, *on).await? {
                undo.prepare.push(MailboxChange::Subscribe(name.clone(), !on));
            }
            Object::new().with("mailbox", &**name)
        }
    };
    outcome.made.push(made);
    remember(line, filer, undo).await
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
    confirm(line, written, name, false).await?;
    let prepare = vec![MailboxChange::Create(name.to_owned())];
    remember(line, filer, Reorganization { prepare, ..Reorganization::default() }).await
}

/// A command whose answer was lost has succeeded if the server's list shows its effect.
async fn confirm(
    line: &mut Line<'_>,
    written: Result<()>,
    name: &str,
    should_exist: bool,
) -> Result<()> {
    if written.is_ok() || !line.imap.is_broken() {
        return written;
    }
    line.account.hurry();
    line.mend().await.map_err(|_| uncertain())?;
    let listed = line.imap.list().await.map_err(|_| uncertain())?;
    if listed.iter().any(|mailbox| mailbox.name == name) == should_exist { Ok(()) } else { written }
}

fn exists(line: &Line<'_>, name: &str) -> bool {
    line.account.mirror.catalog().mailbox_named(name).is_some()
}

/// Records a change to the mailboxes. What was done last is undone first.
async fn remember(
    line: &mut Line<'_>,
    filer: &mut Filer<'_>,
    latest: Reorganization,
) -> Result<()> {
    // The change has been made, so a failure to list is left to sync.
    drop(line.list().await);
    line.account.hurry();
    if let Some(undo) = &mut filer.undo {
        undo.prepare.splice(..0, latest.prepare);
        undo.delete.splice(..0, latest.delete);
    }
    filer.save_undo(&[])
}

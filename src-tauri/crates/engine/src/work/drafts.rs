//! Saving drafts. A draft that is replaced or sent goes to Trash, so no text is ever lost.

use model::plan::{Draft, Filing, Outgoing, Step};
use model::{Code, Error, Result, Role};
use store::journal::Note;
use store::mirror::Slot;
use tokio::task::block_in_place;

use super::Outcome;
use super::filing::{Filer, uncertain};
use crate::gate::Permit;
use crate::object::Object;
use crate::outgoing::{self, DraftNote};

pub async fn save_all(permit: &Permit, mails: &[Outgoing], outcome: &mut Outcome) -> Result<()> {
    let mut filer = Filer::undoable(permit, false)?;
    for mail in mails {
        permit.proceed(outcome)?;
        if let Some(old) = &mail.draft {
            check(permit, old).await?;
            // A copy would only make the owner's draft count as this client's.
            if block_in_place(|| outgoing::content(&mail.raw))? == old.content {
                outcome.count(old.target.id, Ok(false));
                outcome.made.push(Object::new().with("id", old.target.id.to_string()));
                continue;
            }
        }
        let slot = append(permit, mail).await?;
        let view = permit.view()?;
        let target = view.target(slot);
        outcome.count(target.id, Ok(true));
        outcome.made.push(Object::new().with("id", target.id.to_string()));
        if let Some((undo, trash)) = filer.undo.as_mut().zip(view.name_for(Role::Trash).ok()) {
            let expect = Filing { location: target.location.clone(), ..Filing::default() };
            let wish = Filing { location: Some(trash), ..Filing::default() };
            undo.steps.push(Step { target, wish, expect, discards: true, foreign_draft: None });
        }
        filer.save_undo(&[])?;
        note_author(permit, slot, mail).await?;
        if let Some(old) = &mail.draft {
            discard(permit, &mut filer, old).await?;
        }
    }
    Ok(())
}

/// Fails unless the draft is still in Drafts, and says what it said when the plan was made.
pub async fn check(permit: &Permit, draft: &Draft) -> Result<()> {
    let account = permit.account();
    let drafts = account.mirror.catalog().mailbox_for(Role::Drafts).ok_or_else(edited)?;
    account.line().await?.learn(drafts).await?;
    let slot = permit.view()?.slot_of(draft.target.id).map_err(|_| edited())?;
    let is_there = {
        let catalog = account.mirror.catalog();
        catalog.locations(catalog.entry(slot)).eq([drafts])
    };
    match account.fetch_raw(slot).await? {
        Some(raw) if is_there && outgoing::content(&raw)? == draft.content => Ok(()),
        _ => Err(edited()),
    }
}

pub async fn discard(permit: &Permit, filer: &mut Filer<'_>, draft: &Draft) -> Result<()> {
    let wish =
        Filing { location: Some(permit.view()?.name_for(Role::Trash)?), ..Filing::default() };
    let step = Step {
        target: draft.target.clone(),
        wish,
        expect: Filing::default(),
        discards: true,
        foreign_draft: Some(draft.foreign),
    };
    filer
        .file(&mut permit.account().line().await?, &[step])
        .await?
        .into_iter()
        .try_for_each(|fate| fate.map(drop))
}

/// The new draft is found by its Message-ID, which also tells whether a command with a lost answer worked.
async fn append(permit: &Permit, mail: &Outgoing) -> Result<Slot> {
    let (account, name) = (permit.account(), permit.view()?.name_for(Role::Drafts)?);
    let mut line = account.line().await?;
    let first_new = account.mirror.catalog().next_slot();
    let written = line.imap.append(&name, &mail.raw, &["\\Draft", "\\Seen"]).await;
    let drafts = account.mirror.catalog().mailbox_named(&name).ok_or_else(edited)?;
    if line.mend().await.is_err() || line.learn(drafts).await.is_err() {
        return Err(uncertain());
    }

    let catalog = account.mirror.catalog();
    let thread = catalog.thread_of_key(account.mirror.salt().hash(&mail.letter.message_id));
    let uid = written.as_ref().ok().copied().flatten().map(|(_, uid)| uid);
    let is_ours = |slot: &Slot| {
        let entry = catalog.entry(*slot);
        entry.uid_in(drafts).is_some_and(|found| {
            uid.map_or(Some(catalog.thread(entry)) == thread, |uid| uid == found)
        })
    };
    let unseen = || {
        Error::new(
            Code::Conflict,
            "The draft was saved and has not shown up; list Drafts before trying again.",
        )
    };
    (first_new..catalog.next_slot())
        .find(is_ours)
        .ok_or_else(|| written.err().unwrap_or_else(unseen))
}

async fn note_author(permit: &Permit, slot: Slot, mail: &Outgoing) -> Result<()> {
    let stored = permit.account().fetch_raw(slot).await?.ok_or_else(edited)?;
    let note = DraftNote {
        client: permit.caller().client.clone(),
        content: outgoing::content(&stored)?,
        ancestors: mail.letter.ancestors.clone(),
        is_reply: mail.letter.is_reply,
        parent: mail.parent,
        answers: mail.answers.clone(),
    };
    let id = permit.account().mirror.catalog().entry(slot).id();
    block_in_place(|| permit.journal().write(|writer| writer.note(id, Note::Draft, &note)))
}

fn edited() -> Error {
    Error::new(
        Code::Conflict,
        "The draft has been changed or removed meanwhile, so nothing was done; read it, and ask again.",
    )
}

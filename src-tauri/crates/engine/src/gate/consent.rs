//! The owner's approval: it covers one plan, once, and what they change makes a new one.

use std::sync::Arc;

use mail::compose::Purpose;
use model::approval::{Approval, Consent};
use model::order::Order;
use model::owner::{Ending, Grant, Place};
use model::plan::{Outgoing, Plan, Work};
use model::{Caller, Code, Error, Result, Status};
use store::journal::Paper;
use tokio::task::block_in_place;
use tokio::time::Instant;

use super::{admit, confirm, permit, record, report, waiting};
use crate::home::{Home, new_grant};
use crate::object::Object;
use crate::view::View;
use crate::{outgoing, stamp, tools};

/// The tool of an operation that the owner started. No agent's tool has this name.
pub const OWNERS_UNDO: &str = "owner_undo";
/// What the agent is told of the owner's changes.
pub const KEPT_AS_DRAFT: &str = "kept_as_draft";
pub const LEFT_OUT: &str = "left_out_by_owner";
const EDITED: &str = "edited_by_owner";

/// Runs a waiting request. `approved_by` says where and with which proof.
pub async fn approve(
    home: &Arc<Home>,
    approval: &Approval,
    consent: &Consent,
    approved_by: String,
) -> Result<Ending> {
    let id = &approval.id;
    let plan: Plan = home.journal.paper(id, Paper::Plan)?.ok_or_else(waiting::not_waiting)?;
    if block_in_place(|| stamp::digest(&plan))? != consent.digest {
        return Err(Error::new(
            Code::Conflict,
            "This is not the request that was shown, so nothing was done; look at it again.",
        ));
    }
    let mut operation = report::operation(home, id)?;
    operation.approved_by = Some(approved_by);
    if let Work::Confirm(confirmation) = &plan.work {
        return confirm::confirmed(home, operation, confirmation).await;
    }
    let place = Place {
        client: Some(operation.caller.client.clone()),
        account: Some(plan.account.clone()),
        ..Place::default()
    };
    let grant = approval.grantable.zip(consent.grant_minutes);
    let grant = grant.map(|(action, minutes)| new_grant(action, place, minutes)).transpose()?;
    let grant = grant.map(|grant| Grant { only_asks: true, ..grant });
    let account = home.account(&plan.account).await?;
    account.freshen().await;
    let (caller, tool) = (operation.caller.clone(), plan.tool.clone());
    let view = View::of_client(home, account, &caller, &tool, home.in_force())?;
    let (mut plan, told) = amend(plan, consent)?;
    tools::pick_folder(&view, &mut plan.work, consent.folder.as_deref())?;
    operation.result.extend(told.0);

    block_in_place(|| {
        let mut queue = home.gate.waiting.lock();
        let place = queue
            .iter()
            .position(|waiting| waiting.id == *id && waiting.expires > stamp::now())
            .ok_or_else(waiting::not_waiting)?;
        admit::check_caller(home, &caller, &plan.account)?;
        // Its task asks policy again before anything happens, and counts it against the limits from now.
        let row = record::row(&operation);
        permit::issue(home, &view, operation, plan, row)?;
        queue.remove(place);
        waiting::announce(home);
        Ok::<_, Error>(())
    })?;
    drop(view);
    block_in_place(|| grant.map_or(Ok(()), |grant| home.grant(grant)))?;
    ending(home, id).await
}

/// Takes back any client's operation, whatever policy says.
pub async fn undo_for_owner(home: &Arc<Home>, id: &str) -> Result<Ending> {
    let (done, owner) = (report::operation(home, id)?, Caller::default());
    let account = home.account(&done.account).await?;
    account.freshen().await;
    let mut view = View::of_owner(home, account, &owner, OWNERS_UNDO);
    let work = tools::reversal(&mut view, &done).await?;
    let plan = view.plan(work);
    let operation = record::new(&owner, &plan, "", String::new())?;
    let (id, row) = (operation.id.clone(), record::row(&operation));
    block_in_place(|| permit::issue(home, &view, operation, plan, row))?;
    ending(home, &id).await
}

async fn ending(home: &Home, id: &str) -> Result<Ending> {
    report::settled(home, id, Instant::now(), false).await;
    let operation = report::operation(home, id)?;
    let reason = || {
        operation
            .result
            .get("message")
            .or_else(|| operation.result.get("failed")?.get(0)?.get("message"))
    };
    let message = reason().and_then(|message| Some(message.as_str()?.to_owned()));
    // To the agent the send was refused, but what the owner asked for has happened.
    let is_kept = operation.status == Status::Denied
        && operation.result.contains_key(KEPT_AS_DRAFT)
        && !operation.result.contains_key("error");
    Ok(Ending { status: if is_kept { Status::Done } else { operation.status }, message })
}

/// The plan as the owner changed it, and what the agent is told of that.
fn amend(mut plan: Plan, consent: &Consent) -> Result<(Plan, Object)> {
    if let Work::Automate(order) = &mut plan.work
        && let Order::Send { at, mails } = &mut **order
    {
        let (at, work) = (at.clone(), Work::Send(std::mem::take(mails)));
        let (mut plan, told) = amend(Plan { work, ..plan }, consent)?;
        if let Work::Send(mails) = plan.work {
            plan.work = Work::Automate(Order::Send { at, mails }.into());
        }
        return Ok((plan, told));
    }
    let (mut left_out, is_send) = (Vec::new(), matches!(plan.work, Work::Send(_)));
    let mails = plan.work.mails().len();
    let can_edit = matches!(plan.work, Work::Send(_) | Work::SaveDrafts(_));
    if consent.keep_as_draft && !is_send
        || consent.edits.iter().any(|edit| !can_edit || edit.mail >= mails)
    {
        return Err(Error::invalid("That change does not fit this request; look at it again."));
    }
    plan.work = match plan.work {
        Work::Send(mails) | Work::SaveDrafts(mails) => {
            let purpose =
                if is_send && !consent.keep_as_draft { Purpose::Send } else { Purpose::Draft };
            let amended = mails
                .into_iter()
                .enumerate()
                .map(|(place, mail)| reword(&plan.account, mail, place, consent, purpose));
            let name = |mail: &Outgoing| {
                mail.draft.as_ref().map(|draft| draft.target.id.to_string()).unwrap_or_default()
            };
            let kept = ticked(amended.collect::<Result<_>>()?, consent, name, &mut left_out)?;
            if matches!(purpose, Purpose::Send) { Work::Send(kept) } else { Work::SaveDrafts(kept) }
        }
        Work::Unsubscribe(lists) => {
            Work::Unsubscribe(ticked(lists, consent, |leave| leave.list.clone(), &mut left_out)?)
        }
        _ if !consent.skip.is_empty() => {
            return Err(Error::invalid(
                "This request has no parts to leave out; approve or refuse all of it.",
            ));
        }
        other => other,
    };
    let told = Object::new()
        .with(EDITED, !consent.edits.is_empty())
        .with(LEFT_OUT, left_out)
        .with(KEPT_AS_DRAFT, consent.keep_as_draft)
        .with(waiting::BY_OWNER, consent.keep_as_draft);
    Ok((plan, told))
}

fn reword(
    account: &str,
    mut mail: Outgoing,
    place: usize,
    consent: &Consent,
    purpose: Purpose,
) -> Result<Outgoing> {
    let edit = consent.edits.iter().find(|edit| edit.mail == place);
    if let Some(edit) = edit {
        (mail.letter.subject, mail.letter.text) = (edit.subject.clone(), edit.text.clone());
    }
    if edit.is_some() || consent.keep_as_draft {
        outgoing::reseal(account, mail, purpose)
    } else {
        Ok(mail)
    }
}

fn ticked<T>(
    items: Vec<T>,
    consent: &Consent,
    name: impl Fn(&T) -> String,
    left_out: &mut Vec<String>,
) -> Result<Vec<T>> {
    let is_known = consent.skip.iter().all(|place| *place < items.len());
    let (skipped, kept): (Vec<_>, Vec<_>) =
        items.into_iter().enumerate().partition(|(place, _)| consent.skip.contains(place));
    if kept.is_empty() || !is_known {
        return Err(Error::invalid(
            "Tick at least one of those that are shown, or refuse the request.",
        ));
    }
    left_out.extend(skipped.iter().map(|(_, item)| name(item)));
    Ok(kept.into_iter().map(|(_, item)| item).collect())
}

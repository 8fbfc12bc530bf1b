//! Turning a plan into an operation: one that exists already, one that waits, or one that runs.

use std::sync::Arc;

use model::approval::Details;
use model::plan::{Exit, Plan, Work};
use model::{Caller, Code, Error, Result, Status, Verdict};
use policy::Decision;
use store::journal::Operation;
use tokio::task::block_in_place;

use super::{describe, judge, permit, record, report, waiting};
use crate::home::{Home, Row};
use crate::stamp;
use crate::view::View;
use crate::work::{REPEAT_SECONDS, take_up};

const WITHDRAWALS_A_MINUTE: usize = 10;

/// What is known of a call besides its plan.
pub struct Request {
    /// The hash of the client, account, tool and arguments.
    pub hash: String,
    /// The client's other calls of the tool in the last minute.
    pub calls: u32,
}

/// Returns the operation's id, and whether an earlier request made it.
pub async fn admit(
    home: &Arc<Home>,
    view: &View<'_>,
    mut plan: Plan,
    request: &Request,
    row: &mut Row<'_>,
) -> Result<(String, bool)> {
    row.is_change = !matches!(plan.work, Work::Read(_));
    take_up(view, &request.hash, &mut plan)?;
    let operation =
        record::new(view.caller, &plan, &request.hash, fingerprint(&view.caller.client, &plan)?)?;
    let decide = |plan: &Plan, row: &mut Row<'_>| judge::decide(view, plan, request.calls, row);
    admit_as(home, view, plan, operation, decide, row).await
}

/// The same, for an operation that the caller has named. `decide` runs while the queue is held.
pub async fn admit_as(
    home: &Arc<Home>,
    view: &View<'_>,
    plan: Plan,
    mut operation: Operation,
    decide: impl Fn(&Plan, &mut Row<'_>) -> Result<Decision>,
    row: &mut Row<'_>,
) -> Result<(String, bool)> {
    // A refusal's row says what was tried, too.
    record::note_plan(&mut row.activity, &plan);
    let mut details: Option<Details> = None;
    loop {
        let admitted = block_in_place(|| {
            let mut queue = home.gate.waiting.lock();
            if let Some(first) = earlier(home, &operation.fingerprint)? {
                return Ok(Some((first.id, true)));
            }
            check_operation(home, &operation)?;
            let decision = decide(&plan, row)?;
            if decision.verdict == Verdict::Allow {
                permit::issue(home, view, operation.clone(), plan.clone(), row.snapshot())?;
            } else {
                check_room(view, &queue)?;
                let Some(details) = details.take() else { return Ok(None) };
                operation.expires =
                    stamp::now() + i64::from(view.policy.settings.approval_expiry_seconds);
                let approval = describe::approval(&operation, &plan, decision.reasons, details)?;
                waiting::enqueue(home, &mut queue, &operation, &plan, &approval, row.snapshot())?;
            }
            row.dismiss();
            Ok::<_, Error>(Some((operation.id.clone(), false)))
        })?;
        match admitted {
            Some(admitted) => return Ok(admitted),
            // This may need Bridge, so it is not done while other requests are held up.
            None => details = Some(describe::details(view, &plan).await?),
        }
    }
}

/// Keeps a client from flooding the owner, with many requests or by asking and withdrawing in turn.
fn check_room(view: &View<'_>, queue: &[Operation]) -> Result<()> {
    let (client, most) = (&view.caller.client, view.policy.settings.pending_per_client as usize);
    let message = if queue.iter().filter(|other| other.caller.client == *client).count() >= most {
        "Too many of your requests wait for the owner; wait for those, or withdraw some with operations_cancel."
    } else if view.home.journal.withdrawn(client, stamp::now() - 60)? >= WITHDRAWALS_A_MINUTE {
        "Too many of your requests were withdrawn just now; wait a minute before you ask the owner again."
    } else {
        return Ok(());
    };
    Err(Error::new(Code::LimitExceeded, message))
}

/// Planning and reading take time, in which the owner may have locked, paused or revoked.
pub fn check_caller(home: &Home, caller: &Caller, account: &str) -> Result<()> {
    home.check_unlocked()?;
    check_client(home, caller, account)
}

/// The same, except that a job goes on while locked.
pub fn check_operation(home: &Home, operation: &Operation) -> Result<()> {
    let check = if super::later::is_job(operation) { check_client } else { check_caller };
    check(home, &operation.caller, &operation.account)
}

fn check_client(home: &Home, caller: &Caller, account: &str) -> Result<()> {
    home.check_not_paused(account)?;
    if home.settings().clients.get(&caller.client).is_none_or(|client| client.revoked) {
        return Err(super::confirm::revoked());
    }
    Ok(())
}

/// The operation that stands for a request with this hash: it is open, was refused lately, or has sent the mail.
pub fn earlier(home: &Home, hash: &str) -> Result<Option<Operation>> {
    let (now, memory) = (stamp::now(), i64::from(home.in_force().settings.refusal_memory_seconds));
    let stands = |operation: &Operation| match operation.status {
        Status::ApprovalPending | Status::Running => true,
        Status::Denied | Status::Cancelled => {
            operation.result.contains_key(waiting::BY_OWNER) && operation.changed > now - memory
        }
        Status::Done | Status::DeliveryUnknown if operation.sends > 0 => {
            operation.changed > now - REPEAT_SECONDS
        }
        _ => report::answer(home, operation).is_some(),
    };
    Ok(home
        .journal
        .operations_like(hash, now - memory.max(REPEAT_SECONDS))?
        .into_iter()
        .find(stands))
}

/// The send that these very arguments started lately.
pub fn sent_before(home: &Home, request: &Request) -> Result<Option<Operation>> {
    let recent = home.journal.operations_like(&request.hash, stamp::now() - REPEAT_SECONDS)?;
    Ok(recent.into_iter().find(|operation| operation.sends > 0))
}

/// Equal for two requests that would do the same. A mail's date and Message-ID are no difference.
fn fingerprint(client: &str, plan: &Plan) -> Result<String> {
    let mails: Vec<_> =
        plan.work.mails().into_iter().map(|mail| (&mail.content, &mail.draft)).collect();
    let rest = match &plan.work {
        Work::Send(_) | Work::SaveDrafts(_) => String::new(),
        Work::Unsubscribe(lists) => {
            let urls = lists.iter().filter_map(|leave| {
                if let Exit::OneClick(_, url) = &leave.by { Some(url) } else { None }
            });
            stamp::digest(&urls.collect::<Vec<_>>())?
        }
        Work::Automate(order) => stamp::digest(&order.bare())?,
        other => stamp::digest(other)?,
    };
    stamp::digest(&(client, &plan.account, &plan.tool, mails, rest))
}

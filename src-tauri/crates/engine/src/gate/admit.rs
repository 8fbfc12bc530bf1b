//! Turning a plan into an operation: one that exists already, one that waits, or one that runs.

use std::sync::Arc;

use model::approval::Details;
use model::plan::{Exit, Plan, Work};
use model::{Code, Error, Result, Status, Verdict};
use store::journal::Operation;
use tokio::task::block_in_place;

use super::{describe, judge, permit, record, waiting};
use crate::home::{Home, Row};
use crate::stamp;
use crate::view::View;
use crate::work::REPEAT_SECONDS;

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
    plan: Plan,
    request: &Request,
    row: &mut Row<'_>,
) -> Result<(String, bool)> {
    row.is_change = !matches!(plan.work, Work::Read(_));
    let mut operation =
        record::new(view.caller, &plan, &request.hash, fingerprint(&view.caller.client, &plan)?)?;
    let mut details: Option<Details> = None;
    loop {
        let admitted = block_in_place(|| {
            let mut queue = home.gate.waiting.lock();
            if let Some(first) = earlier(home, &operation.fingerprint)? {
                return Ok(Some((first.id, true)));
            }
            check_caller(home, &operation)?;
            let decision = judge::decide(view, &plan, request.calls, row)?;
            if decision.verdict == Verdict::Allow {
                permit::issue(home, view, operation.clone(), plan.clone(), row.snapshot())?;
            } else {
                let is_own = |other: &&Operation| other.caller.client == operation.caller.client;
                if queue.iter().filter(is_own).count()
                    >= view.policy.settings.pending_per_client as usize
                {
                    let message = "Too many of your requests wait for the owner; wait for those, or withdraw some with operations_cancel.";
                    return Err(Error::new(Code::LimitExceeded, message));
                }
                let Some(details) = details.take() else { return Ok(None) };
                operation.expires =
                    stamp::now() + i64::from(view.policy.settings.approval_expiry_seconds);
                let approval = describe::approval(&operation, &plan, decision.reasons, details)?;
                waiting::enqueue(home, &mut queue, &operation, &plan, &approval, row.snapshot())?;
            }
            row.dismiss();
            Ok(Some((operation.id.clone(), false)))
        })?;
        match admitted {
            Some(admitted) => return Ok(admitted),
            // This may need Bridge, so it is not done while other requests are held up.
            None => details = Some(describe::details(view, &plan).await?),
        }
    }
}

/// Planning takes time, in which the owner may have locked, paused or revoked.
pub fn check_caller(home: &Home, operation: &Operation) -> Result<()> {
    home.check_unlocked()?;
    home.check_not_paused(&operation.account)?;
    if home.settings().clients.get(&operation.caller.client).is_none_or(|client| client.revoked) {
        return Err(super::confirm::revoked());
    }
    Ok(())
}

/// The operation that stands for a request with this hash: it is open, was refused lately, or has sent the mail.
pub fn earlier(home: &Home, hash: &str) -> Result<Option<Operation>> {
    let (now, memory) = (stamp::now(), i64::from(home.in_force().settings.refusal_memory_seconds));
    let stands = |operation: &Operation| match operation.status {
        Status::ApprovalPending | Status::Running => true,
        Status::Denied => {
            operation.result.contains_key(waiting::BY_OWNER) && operation.changed > now - memory
        }
        Status::Done | Status::DeliveryUnknown if operation.sends > 0 => {
            operation.changed > now - REPEAT_SECONDS
        }
        _ => home.gate.answers.lock().contains_key(&operation.id),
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
        other => stamp::digest(other)?,
    };
    stamp::digest(&(client, &plan.account, &plan.tool, mails, rest))
}

//! What Drawbridge itself asks of the owner: to pair, unlock, widen policy, or trust a changed program.

use std::sync::Arc;
use std::time::Duration;

use model::approval::Details;
use model::owner::Ending;
use model::plan::{Confirmation, Plan, Sources, Work};
use model::{Caller, Code, Error, Result, Status};
use store::journal::Operation;
use tokio::task::block_in_place;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{admit, describe, record, report, waiting};
use crate::home::{Client, Home, InForce, locked};
use crate::object::Object;
use crate::stamp;

pub const UNLOCK: &str = "unlock";
pub const PAIR: &str = "pair";
const WIDEN: &str = "widen_policy";
const TRUST: &str = "trust_program";
/// A program could otherwise flood the owner by making up names.
const MOST_OF_A_KIND: usize = 3;

/// Lets a caller in, asking the owner first if it or its program is new. Returns the policy in force.
pub async fn welcome(
    home: &Home,
    caller: &Caller,
    began: Instant,
    cancel: &CancellationToken,
) -> Result<Arc<InForce>> {
    Client::check_name(&caller.client)?;
    home.audit.check()?;
    let mut has_waited = [false; 2];
    loop {
        let (settings, policy) = (home.settings(), home.in_force());
        let client = settings.clients.get(&caller.client);
        if client.is_some_and(|client| client.revoked) {
            return Err(revoked());
        }
        if settings.lock.is_some() {
            block_in_place(|| ask(home, caller, Confirmation::Unlock))?;
            return Err(locked());
        }
        let programs = home.untrusted_programs(Some(caller));
        let (confirmation, subject) = match client {
            _ if !programs.is_empty() => (
                Confirmation::Trust(programs),
                "Drawbridge's program has changed, and the owner has to confirm that",
            ),
            None => (
                Confirmation::Pair(caller.client.clone()),
                "This client is new, and the owner has to pair it",
            ),
            Some(_) => return Ok(policy),
        };
        if std::mem::replace(
            &mut has_waited[usize::from(matches!(confirmation, Confirmation::Pair(_)))],
            true,
        ) {
            return Err(Error::new(
                Code::Denied,
                format!(
                    "{subject}, in the app or with `drawbridge approvals`; call again once they have."
                ),
            ));
        }
        if let Some(id) = block_in_place(|| ask(home, caller, confirmation))? {
            let deadline =
                began + Duration::from_secs(policy.settings.approval_wait_seconds.into());
            cancel.run_until_cancelled(report::settled(home, &id, deadline, false)).await;
        }
    }
}

pub fn revoked() -> Error {
    Error::new(Code::Denied, "The owner has shut this client out; only they can let it in again.")
}

/// Keeps one request open for as long as the policy file would widen policy.
pub fn ask_about_policy(home: &Home, policy: &InForce) -> Result<()> {
    let text = policy.text.as_ref().ok().filter(|_| !policy.widenings.is_empty());
    let asked = text
        .map(|text| {
            ask(
                home,
                &Caller::default(),
                Confirmation::Widen(text.clone(), policy.widenings.clone()),
            )
        })
        .transpose()?
        .flatten();
    waiting::withdraw(
        home,
        |operation| operation.tool == WIDEN && Some(&operation.id) != asked.as_ref(),
        "The policy file has changed.",
    )
}

/// Does what the owner has confirmed.
pub async fn confirmed(
    home: &Home,
    operation: Operation,
    confirmation: &Confirmation,
) -> Result<Ending> {
    block_in_place(|| {
        let mut queue = home.gate.waiting.lock();
        let place = queue
            .iter()
            .position(|waiting| waiting.id == operation.id)
            .ok_or_else(waiting::not_waiting)?;
        match confirmation {
            Confirmation::Pair(name) => home.configure(|settings| {
                settings.clients.entry(name.clone()).or_default();
            })?,
            Confirmation::Trust(programs) => {
                home.configure(|settings| settings.programs.extend(programs.clone()))?
            }
            // The file is left as it is, so a later edit of it is still a proposal.
            Confirmation::Widen(text, _) => {
                home.configure(|settings| settings.policy.clone_from(text))?
            }
            Confirmation::Unlock => {}
        }
        queue.remove(place);
        waiting::announce(home);
        record::abandon(home, operation, Status::Done, Object::new());
        Ok::<_, Error>(())
    })?;
    if *confirmation == Confirmation::Unlock {
        home.unlock().await?;
    }
    Ok(Ending { status: Status::Done, message: None })
}

/// A client whose pairing is refused is not asked about again.
pub fn refused(home: &Home, operation: &Operation) -> Result<()> {
    if operation.tool != PAIR {
        return Ok(());
    }
    let shut_out = Client { revoked: true, ..Client::default() };
    home.restrict(|settings| {
        settings.clients.entry(operation.caller.client.clone()).or_insert(shut_out);
    })
}

/// Raises a request unless the same one is open or was refused lately. Returns the one that waits, if any.
fn ask(home: &Home, caller: &Caller, confirmation: Confirmation) -> Result<Option<String>> {
    let tool = match confirmation {
        Confirmation::Pair(_) => PAIR,
        Confirmation::Unlock => UNLOCK,
        Confirmation::Widen(..) => WIDEN,
        Confirmation::Trust(_) => TRUST,
    };
    let fingerprint = stamp::digest(&confirmation)?;
    let mut queue = home.gate.waiting.lock();
    if let Some(first) = admit::earlier(home, &fingerprint)? {
        return Ok((!first.status.is_final()).then_some(first.id));
    }
    // A policy file is asked about once, since nobody's call is behind the asking.
    let was_asked = tool == WIDEN
        && home
            .journal
            .operations_like(&fingerprint, 0)?
            .iter()
            .any(|earlier| matches!(earlier.status, Status::Denied | Status::Expired));
    if was_asked
        || queue.iter().filter(|operation| operation.tool == tool).count() >= MOST_OF_A_KIND
    {
        return Ok(None);
    }
    let details = Details::Change {
        facts: describe::confirmation_facts(&confirmation),
        messages: Vec::new(),
    };
    let plan = Plan {
        account: String::new(),
        tool: tool.to_owned(),
        work: Work::Confirm(confirmation),
        sources: Sources::default(),
        skipped: Vec::new(),
    };
    let mut operation = record::new(caller, &plan, "", fingerprint)?;
    operation.expires += i64::from(home.in_force().settings.approval_expiry_seconds);
    let approval = describe::approval(&operation, &plan, Vec::new(), details)?;
    waiting::enqueue(home, &mut queue, &operation, &plan, &approval, record::row(&operation))?;
    Ok(Some(operation.id))
}

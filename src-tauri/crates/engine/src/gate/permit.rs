//! Permission as a value, and the life of an operation that has it.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use model::owner::{Activity, FinishedJob};
use model::plan::{Plan, Work};
use model::{Caller, Code, Effect, Error, Result, Status, Verdict};
use store::journal::{Journal, Operation, Paper};
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;

use super::{Answer, admit, aside, consent, describe, judge, later, record, recover};
use crate::account::Account;
use crate::automation::STALE_SECONDS;
use crate::home::Home;
use crate::object::Object;
use crate::tools::{self, Handler};
use crate::view::View;
use crate::work::{self, Outcome};
use crate::{Event, stamp};

/// An operation that takes this long is announced to the owner when it ends.
const LONG_JOB: Duration = Duration::from_secs(10);

/// Proof that policy or the owner let this plan through, and that the journal has it.
/// Only [`issue`] makes one, and it is spent by the one task that gets it.
pub struct Permit {
    home: Arc<Home>,
    account: Arc<Account>,
    plan: Plan,
    run: Arc<Run>,
}

/// An operation under way, as the rest of the gate sees it.
pub struct Run {
    pub operation: Operation,
    pub summary: String,
    pub stop: CancellationToken,
    /// What the agent is told if the owner calls it back.
    pub refusal: OnceLock<Object>,
    /// When a delayed send leaves, in Unix seconds.
    pub leaves_at: Option<i64>,
    pub done: AtomicUsize,
    pub total: usize,
}

/// Journals the operation as running, and starts it. The caller holds the queue.
pub fn issue(
    home: &Arc<Home>,
    view: &View<'_>,
    mut operation: Operation,
    plan: Plan,
    call: Activity,
) -> Result<()> {
    if home.is_closing() {
        return Err(crate::home::stopping());
    }
    let now = stamp::now();
    (operation.status, operation.started, operation.changed) = (Status::Running, Some(now), now);
    for effect in plan.effects().into_iter().filter(|_| !view.is_owners()) {
        match effect {
            // A scheduled mail counts when it leaves.
            Effect::Send { .. } if matches!(plan.work, Work::Automate(_)) => {}
            Effect::Send { .. } => operation.sends += 1,
            Effect::Organize { discarded, .. } => operation.discarded += discarded as u32,
            _ => {}
        }
    }
    if matches!(plan.work, Work::Send(_) | Work::Unsubscribe(_)) {
        let mails = plan.work.mails();
        // Known before anything leaves, so that the mail can be looked for whatever happens.
        let ids: Vec<&str> = mails.iter().map(|mail| &*mail.letter.message_id).collect();
        operation.result.insert(tools::MESSAGE_IDS.to_owned(), ids.into());
    }
    home.audit.commit(Some(record::opening_row(&operation, &plan, call)), |writer| {
        writer.save(&operation)?;
        writer.file(&operation.id, Paper::Plan, &plan)
    })?;

    let delay = i64::from(view.policy.settings.send_delay_seconds);
    let run = Arc::new(Run {
        summary: describe::summary(&plan).0,
        stop: CancellationToken::new(),
        refusal: OnceLock::new(),
        leaves_at: (delay > 0 && operation.sends > 0).then_some(now + delay),
        done: AtomicUsize::new(0),
        total: plan.work.messages().max(plan.work.mails().len()) + plan.skipped.len(),
        operation,
    });
    home.gate.running.lock().insert(run.operation.id.clone(), Arc::clone(&run));
    home.gate.changes.send_replace(());
    home.jobs.spawn(
        Permit { home: Arc::clone(home), account: Arc::clone(&view.account), plan, run }.spend(),
    );
    Ok(())
}

impl Permit {
    pub fn id(&self) -> &str {
        &self.run.operation.id
    }

    pub fn caller(&self) -> &Caller {
        &self.run.operation.caller
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn account(&self) -> &Arc<Account> {
        &self.account
    }

    pub fn journal(&self) -> &Journal {
        &self.home.journal
    }

    /// What the caller can see under the policy of this moment.
    pub fn view(&self) -> Result<View<'_>> {
        let (home, account) = (&*self.home, Arc::clone(&self.account));
        if self.run.operation.tool == consent::OWNERS_UNDO {
            return Ok(View::of_owner(home, account, self.caller(), &self.plan.tool));
        }
        View::of_client(home, account, self.caller(), &self.plan.tool, home.in_force())
    }

    /// Reports progress, and fails if the rest must not run: cancelled, locked, paused, revoked or now denied.
    pub fn proceed(&self, so_far: &Outcome) -> Result<()> {
        self.run.done.store(so_far.len(), Ordering::Relaxed);
        if self.run.stop.is_cancelled() {
            return Err(Error::new(Code::Denied, "It was stopped, and the rest was not done."));
        }
        // A delay stands still while the computer sleeps, and a job's outlasts the lock that sleep sets.
        let is_stale = self.run.leaves_at.is_some_and(|at| stamp::now() - at > STALE_SECONDS);
        if is_stale && later::is_job(&self.run.operation) {
            let message = "The computer slept for over an hour during its delay, so it was not sent; schedule it again.";
            return Err(Error::new(Code::Conflict, message));
        }
        let view = self.view()?;
        if view.is_owners() {
            return Ok(());
        }
        admit::check_operation(&self.home, &self.run.operation)?;
        let decision = judge::weigh(&view, &self.plan.effects(), self.id(), 0)?;
        if decision.verdict == Verdict::Deny {
            return Err(judge::refusal(&decision));
        }
        if decision.verdict == Verdict::Ask && self.run.operation.approved_by.is_none() {
            let message =
                "This now needs the owner's approval, so the rest was not done; ask again.";
            return Err(Error::new(Code::Denied, message));
        }
        if self.plan.sources.messages.iter().any(|id| view.hides(*id))
            && !self.plan.work.mails().is_empty()
        {
            return Err(Error::new(
                Code::Denied,
                "Mail that went into this is no longer available to you; start again.",
            ));
        }
        Ok(())
    }

    async fn spend(self) {
        let (home, began) = (&self.home, Instant::now());
        if let Some(at) = self.run.leaves_at {
            home.announce(Event::Overview);
            let delay = Duration::from_secs(at.abs_diff(self.run.operation.changed));
            self.run.stop.run_until_cancelled(tokio::time::sleep(delay)).await;
        }
        let outcome = AssertUnwindSafe(aside(Box::pin(self.carry_out())))
            .catch_unwind()
            .await
            .unwrap_or_else(|_| Outcome::crashed(!self.plan.work.mails().is_empty()));
        let (status, result) = self.verdict_on(&outcome);
        let mut operation = self.run.operation.clone();
        operation.sends = outcome.sends;
        operation.discarded = if status == Status::Failed { 0 } else { operation.discarded };
        let row = Activity {
            messages: outcome.changed,
            micros: began.elapsed().as_micros() as u64,
            ..record::row(&operation)
        };
        if began.elapsed() >= LONG_JOB && self.run.leaves_at.is_none() {
            *home.gate.last_long_job.lock() = Some(FinishedJob {
                id: operation.id.clone(),
                summary: self.run.summary.clone(),
                status,
            });
        }
        block_in_place(|| record::conclude_anyway(home, operation, status, result, row));
        home.gate.running.lock().remove(self.id());
        home.announce(Event::Overview);
    }

    async fn carry_out(&self) -> Outcome {
        let Work::Read(arguments) = &self.plan.work else { return work::run(self).await };
        let mut outcome = Outcome::default();
        let read = async {
            self.proceed(&outcome)?;
            let Handler::Read(read) = tools::entry(&self.plan.tool)?.handler else {
                return Err(Error::internal("not a read"));
            };
            let mut view = self.view()?;
            let reply = read(arguments.clone(), &mut view).await?;
            let (taken, approved) =
                (view.plan(Work::Read(arguments.clone())).sources, &self.plan.sources);
            if !taken.messages.is_subset(&approved.messages) || taken.reveals && !approved.reveals {
                return Err(Error::new(
                    Code::Conflict,
                    "The mail has changed since the owner was asked; ask again.",
                ));
            }
            let answer = Answer {
                output: reply.release(&mut view)?,
                policy: view.policy,
                time: stamp::now(),
            };
            self.home.gate.answers.lock().insert(self.id().to_owned(), answer);
            Ok(taken.messages.iter().map(ToString::to_string).collect())
        };
        match read.await {
            Ok(messages) => outcome.changed = messages,
            Err(error) => outcome.stopped = Some(error),
        }
        outcome
    }

    fn verdict_on(&self, outcome: &Outcome) -> (Status, Object) {
        let has = |mark| self.run.operation.result.contains_key(mark);
        let status = match outcome.status() {
            Status::Failed | Status::Partial
                if outcome.stopped.is_some() && self.run.stop.is_cancelled() =>
            {
                Status::Cancelled
            }
            Status::Failed
                if outcome.stopped.as_ref().is_some_and(|error| error.code == Code::Denied) =>
            {
                Status::Denied
            }
            Status::Done if has(consent::KEPT_AS_DRAFT) => Status::Denied,
            Status::Done if has(consent::LEFT_OUT) => Status::Partial,
            status => status,
        };
        let verb = match self.plan.work {
            Work::Read(_) => "read",
            Work::Send(_) => "sent",
            Work::SaveDrafts(_) => "saved",
            Work::Destroy(_) => "deleted",
            Work::Automate(_) => "changed",
            Work::Export(_) => "exported",
            Work::Import(_) => "imported",
            Work::Unsubscribe(_) => "unsubscribed",
            Work::Organize(_) | Work::MarkDeleted(..) | Work::Confirm(_) => "changed",
        };
        let is_cut_short = status == Status::Cancelled && self.home.is_closing();
        let cause = match self.run.refusal.get() {
            Some(refusal) => refusal.clone(),
            None if is_cut_short && later::is_job(&self.run.operation) => {
                recover::interruption(&self.run.operation, Some(&self.plan.work), outcome.sends)
            }
            None => Object::new(),
        };
        (status, outcome.report(verb).and(cause))
    }
}

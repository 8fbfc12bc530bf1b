//! The way in for what was set up earlier. Its plan is judged as its creator's would be now.

use std::sync::Arc;

use model::owner::{AutomationKind, FinishedJob};
use model::plan::Plan;
use model::{Code, Effect, Error, Result, Status, ToolSet, Verdict};
use policy::Decision;
use store::journal::Operation;
use tokio::task::block_in_place;
use tokio::time::Instant;

use super::{admit, judge, record, report, waiting};
use crate::Event;
use crate::automation::{Standing, words};
use crate::home::{Home, Row};
use crate::object::{Object, json};
use crate::view::View;

/// What a run has in its favour besides policy.
pub enum Warrant {
    /// Nothing.
    Policy,
    /// The owner approved this very job, in this way. That answers an Ask, and never a Deny.
    Owner(String),
    /// It has to ask whatever policy allows, for this reason.
    Lapsed(String),
}

/// Runs a job's or rule's plan, asks about it or records its refusal, and returns the operation.
/// An error means that nothing is on record, and that it may be tried again.
pub async fn run_order(
    home: &Arc<Home>,
    view: &View<'_>,
    plan: Plan,
    standing: &Standing,
    warrant: Warrant,
) -> Result<String> {
    let mut operation = record::new(view.caller, &plan, &standing.id, String::new())?;
    if standing.kind() == AutomationKind::Job {
        operation.id.clone_from(&standing.id);
    }
    operation.fingerprint.clone_from(&operation.id);
    if let Warrant::Owner(approved_by) = &warrant {
        operation.approved_by = Some(approved_by.clone());
    }
    let decide = |plan: &Plan, row: &mut Row<'_>| -> Result<Decision> {
        if !home.journal.has_yet_to_run(&standing.id)? {
            return Err(Error::new(Code::NotFound, "It has been ended meanwhile."));
        }
        check_automating(view)?;
        let mut decision = judge::decide(view, plan, 0, row)?;
        match &warrant {
            Warrant::Policy => {}
            Warrant::Owner(_) => decision.verdict = Verdict::Allow,
            Warrant::Lapsed(reason) => {
                (decision.verdict, row.activity.verdict) = (Verdict::Ask, Some(Verdict::Ask));
                decision.reasons.insert(0, reason.clone());
            }
        }
        // The owner is shown no request while locked, so it would expire unseen.
        if decision.verdict == Verdict::Ask {
            home.check_unlocked()?;
        }
        Ok(decision)
    };
    let mut row = home.audit.begin(view.caller, &standing.tool);
    row.dismiss();
    match admit::admit_as(home, view, plan, operation.clone(), decide, &mut row).await {
        Err(error) if error.code == Code::Denied => {
            let (id, mut refusal) = (operation.id.clone(), record::row(&operation));
            (refusal.verdict, refusal.rule) = (Some(Verdict::Deny), row.activity.rule.clone());
            let result =
                Object::new().with("error", json(error.code)).with("message", error.message);
            block_in_place(|| record::conclude(home, operation, Status::Denied, result, refusal))?;
            Ok(id)
        }
        admitted => admitted.map(|(id, _)| id),
    }
}

/// Whether the operation is a job's run, which a lock does not stop.
pub fn is_job(operation: &Operation) -> bool {
    operation.id.starts_with(words::noun(AutomationKind::Job))
}

/// Waits for the end of an operation that was called back. Until that is on disk, a job would run again after a stop.
pub async fn called_back(home: &Home, id: &str) -> Result<()> {
    report::settled(home, id, Instant::now(), true).await;
    if !is_job(&report::operation(home, id)?) {
        return Ok(());
    }
    block_in_place(|| record::write_endings(home)).map_err(crate::home::unsaved)
}

/// Returns once an operation is not running.
pub async fn ran(home: &Home, id: &str) {
    while is_running(home, id) {
        report::settled(home, id, Instant::now(), true).await;
    }
}

/// The same, but a send's delay is not waited out: it may last an hour, and SMTP needs no open account.
pub async fn ran_or_delayed(home: &Home, id: &str) {
    while is_running(home, id) && home.gate.delayed().iter().all(|send| send.id != id) {
        report::settled(home, id, Instant::now(), false).await;
    }
}

fn is_running(home: &Home, id: &str) -> bool {
    let is_open = report::operation(home, id).is_ok_and(|run| run.status == Status::Running);
    is_open && home.gate.running.lock().contains_key(id)
}

/// Tells the owner of a job that has ended without being done, unless they refused it themselves.
pub fn tell_if_undone(home: &Home, run: &Operation, summary: &str) {
    if run.status != Status::Done && !run.result.contains_key(waiting::BY_OWNER) {
        let (id, summary) = (run.id.clone(), summary.to_owned());
        *home.gate.last_long_job.lock() = Some(FinishedJob { id, summary, status: run.status });
        home.announce(Event::Overview);
    }
}

/// Fails once the owner has taken automation away from the client.
pub fn check_automating(view: &View<'_>) -> Result<()> {
    check_tools(view)?;
    let decision = judge::weigh(view, &[Effect::Automate], "", 0)?;
    if decision.verdict == Verdict::Deny { Err(judge::refusal(&decision)) } else { Ok(()) }
}

/// Fails unless the client may be told of events at this moment, with nobody asked.
pub fn check_watching(view: &View<'_>) -> Result<()> {
    view.home.check_unlocked()?;
    view.home.check_not_paused(&view.account.config.name)?;
    check_tools(view)?;
    if judge::allows(view, &Effect::Read { mailboxes: Vec::new() }) {
        return Ok(());
    }
    Err(Error::new(Code::Denied, "The owner's policy does not allow reading without asking."))
}

fn check_tools(view: &View<'_>) -> Result<()> {
    let settings = view.home.settings();
    let client = settings.clients.get(&view.caller.client);
    if client.is_some_and(|client| !client.revoked && client.tools.contains(&ToolSet::Automation)) {
        return Ok(());
    }
    Err(Error::new(Code::Denied, "The owner has turned this client's automation off."))
}

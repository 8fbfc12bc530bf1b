//! The queue of requests that wait for the owner, and the ways out of it other than approval.

use model::approval::Approval;
use model::owner::Activity;
use model::plan::Plan;
use model::{Code, Error, Result, Status};
use store::journal::{Operation, Paper};

use super::{confirm, record};
use crate::home::{Home, is_ahead};
use crate::object::{Object, clipped};
use crate::{Event, stamp};

/// Marks a refusal as the owner's own, which is remembered.
pub const BY_OWNER: &str = "refused_by_owner";
/// How long what an approved read gave can be collected.
const ANSWER_SECONDS: i64 = 600;
const LONGEST_NOTE: usize = 2000;

pub fn enqueue(
    home: &Home,
    queue: &mut Vec<Operation>,
    operation: &Operation,
    plan: &Plan,
    approval: &Approval,
    call: Activity,
) -> Result<()> {
    home.audit.commit(Some(record::opening_row(operation, plan, call)), |writer| {
        writer.save(operation)?;
        writer.file(&operation.id, Paper::Plan, plan)?;
        writer.file(&operation.id, Paper::Approval, approval)
    })?;
    queue.push(operation.clone());
    announce(home);
    Ok(())
}

/// What the owner is shown. While locked that is no mail, and nothing that a lock forbids.
pub fn approvals(home: &Home) -> Result<Vec<Approval>> {
    expire(home);
    let is_locked = home.settings().lock.is_some();
    let queue = home.gate.waiting.lock();
    let shown = queue.iter().filter(|operation| !is_locked || operation.tool == confirm::UNLOCK);
    shown
        .filter_map(|operation| home.journal.paper(&operation.id, Paper::Approval).transpose())
        .collect()
}

/// The owner's refusal of a waiting request, or their calling back of a delayed send.
pub fn deny(home: &Home, id: &str, note: Option<&str>) -> Result<()> {
    let note = note.map(|note| clipped(note.trim(), LONGEST_NOTE));
    let result = Object::new()
        .with(BY_OWNER, true)
        .with("message", "The owner refused. Do not ask again unless they tell you to.")
        .with("owner_note", note);
    let refused = end(home, |operation| operation.id == id, Status::Denied, &result);
    for operation in &refused {
        confirm::refused(home, operation)?;
    }
    if refused.is_empty() {
        let running = home.gate.running.lock();
        let run = running.get(id).filter(|run| run.leaves_at > Some(stamp::now()));
        let run = run.ok_or_else(not_waiting)?;
        run.refusal.get_or_init(|| result);
        run.stop.cancel();
    }
    Ok(())
}

/// Withdraws the chosen requests that wait, and stops those that run.
pub fn cancel(home: &Home, is_chosen: impl Fn(&Operation) -> bool, why: &str) -> Result<()> {
    let recorded = withdraw(home, &is_chosen, why);
    home.gate.stop(is_chosen);
    recorded
}

/// It holds at once, even if this fails to record it.
pub fn withdraw(home: &Home, is_chosen: impl Fn(&Operation) -> bool, why: &str) -> Result<()> {
    end(home, is_chosen, Status::Cancelled, &Object::new().with("message", why));
    record::write_endings(home)
}

/// Ends the requests whose time is up, or would be far too long because the clock was set back.
pub fn expire(home: &Home) {
    let now = stamp::now();
    home.gate.answers.lock().retain(|_, answer| (now - answer.time).abs() < ANSWER_SECONDS);
    let result =
        Object::new().with("message", "The owner did not answer in time, and nothing was done.");
    let is_over =
        |operation: &Operation| operation.expires <= now || is_ahead(operation.created, now);
    end(home, is_over, Status::Expired, &result);
}

pub fn not_waiting() -> Error {
    Error::new(
        Code::NotFound,
        "No such request is waiting; it may have been answered, withdrawn or have expired.",
    )
}

pub fn announce(home: &Home) {
    home.announce(Event::Approvals);
    home.announce(Event::Overview);
}

fn end(
    home: &Home,
    is_chosen: impl Fn(&Operation) -> bool,
    status: Status,
    result: &Object,
) -> Vec<Operation> {
    let mut queue = home.gate.waiting.lock();
    let ended: Vec<Operation> = queue.extract_if(.., |operation| is_chosen(operation)).collect();
    if !ended.is_empty() {
        announce(home);
    }
    for operation in &ended {
        record::abandon(home, operation.clone(), status, result.clone());
    }
    ended
}

//! Waiting for an operation, and telling its client where it stands.

use std::sync::atomic::Ordering;
use std::time::Duration;

use model::{Caller, Code, Error, Result, Status, ToolOutput};
use store::journal::Operation;
use tokio::time::{Instant, timeout_at};

use super::admit;
use crate::home::Home;
use crate::object::{Object, clipped, json};
use crate::{stamp, tools};

/// How long a call waits for work that needs no approval, and then for work that has just got it.
const RUN_WAIT: Duration = Duration::from_secs(30);
const AFTER_APPROVAL: Duration = Duration::from_secs(8);

pub fn operation(home: &Home, id: &str) -> Result<Operation> {
    let unwritten = home.gate.unwritten.lock();
    if let Some(ending) = unwritten.iter().find(|ending| ending.0.id == id.trim()) {
        return Ok(ending.0.clone());
    }
    drop(unwritten);
    home.journal.operation(id.trim())?.ok_or_else(|| unknown(id))
}

/// One of the caller's operations. Another client's gives the same error as one that never was.
pub fn own_operation(home: &Home, caller: &Caller, id: &str) -> Result<Operation> {
    Some(operation(home, id)?)
        .filter(|operation| operation.caller.client == caller.client)
        .ok_or_else(|| unknown(id))
}

fn unknown(id: &str) -> Error {
    Error::new(
        Code::NotFound,
        format!(
            "You have no operation {:?}; operations_status lists your latest.",
            clipped(id, 40)
        ),
    )
}

/// Returns when the operation has ended, or it is time to answer. The owner has until `deadline`.
/// Only a `patient` caller waits out a send's delay, since the others may want to call it back.
pub async fn settled(home: &Home, id: &str, deadline: Instant, patient: bool) {
    let mut changes = home.gate.changes.subscribe();
    let run_deadline = (Instant::now() + RUN_WAIT).max(deadline + AFTER_APPROVAL);
    loop {
        let until = match operation(home, id).map(|operation| operation.status) {
            Ok(Status::ApprovalPending) if home.gate.holds_calls() => deadline,
            Ok(Status::Running)
                if !patient && home.gate.delayed().iter().any(|send| send.id == id) =>
            {
                return;
            }
            Ok(Status::Running) => run_deadline,
            _ => return,
        };
        if timeout_at(until, changes.changed()).await.is_err() {
            return;
        }
    }
}

/// What the client is told of an operation. For an approved read, that is what it asked for.
pub fn report(home: &Home, operation: &Operation, is_repeat: bool) -> ToolOutput {
    answer(home, operation).unwrap_or_else(|| ToolOutput {
        text: state(home, operation).with("repeat", is_repeat).text(),
        images: Vec::new(),
    })
}

/// What an approved read gave, while the client may still have it.
pub fn answer(home: &Home, operation: &Operation) -> Option<ToolOutput> {
    admit::check_caller(home, &operation.caller, &operation.account).ok()?;
    let (policy, answers) = (home.in_force(), home.gate.answers.lock());
    let kept = answers.get(&operation.id).filter(|answer| answer.policy.text == policy.text)?;
    Some(kept.output.clone())
}

fn state(home: &Home, operation: &Operation) -> Object {
    let mut state = Object::new()
        .with("operation", &*operation.id)
        .with("status", json(operation.status))
        .and(Object(operation.result.clone()));
    if operation.status != Status::DeliveryUnknown {
        state.0.shift_remove(tools::MESSAGE_IDS);
    }
    let run = home.gate.running.lock().get(&operation.id).cloned();
    match (operation.status, run) {
        (Status::ApprovalPending, _) => state
            .with("expires", stamp::date(operation.expires))
            .with("message", "The owner has been asked, and it runs once they approve. Do not repeat it; operations_resume waits for the result."),
        (Status::Running, Some(run)) => match run.leaves_at.filter(|at| *at > stamp::now()) {
            Some(at) => state.with("leaves", stamp::date(at)).with("message", "It leaves after a delay; until then operations_cancel calls it back."),
            None => state.with("done", run.done.load(Ordering::Relaxed)).with("total", run.total).with("message", "operations_resume waits for the result."),
        },
        (Status::Done, _) if operation.result.contains_key("read") => state.with("message", "Its answer is no longer kept; ask again."),
        _ => state,
    }
}

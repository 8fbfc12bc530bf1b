//! Ending the operations that ran when the host stopped, and saying how far each came.

use model::plan::{Outgoing, Plan, Work};
use model::{Code, Error, Result, Status};
use store::journal::{Operation, Paper};

use super::{later, record};
use crate::Event;
use crate::home::Home;
use crate::object::{Object, json};
use crate::work::{self, INTERRUPTED, Outcome};

/// Takes up the requests that still wait, and ends those that ran when the host last stopped.
pub fn recover(home: &Home) -> Result<()> {
    for mut operation in home.journal.open_operations()? {
        if operation.status == Status::ApprovalPending {
            home.gate.waiting.lock().push(operation);
            continue;
        }
        let work = home.journal.paper::<Plan>(&operation.id, Paper::Plan)?.map(|plan| plan.work);
        let sent = handed_over(home, &operation, work.iter().flat_map(Work::mails))?;
        let is_send = matches!(work, Some(Work::Send(_)));
        let (status, mut result) = if is_send || sent.doubt.is_some() {
            (sent.status(), sent.report("sent"))
        } else {
            let advice = match work {
                Some(Work::Export(_) | Work::Import(_)) => "Repeat the call, and it goes on.",
                _ => "Ask again for the rest, or take it back with operations_undo.",
            };
            let message = format!("Drawbridge stopped half-way. {advice}");
            (Status::Partial, Object::new().with("message", message))
        };
        result.set("error", (status != Status::Done).then(|| json(Code::HostUnreachable)));
        operation.sends = if is_send { sent.sends } else { 0 };
        let result = result.and(interruption(&operation, work.as_ref(), sent.sends));
        let row = record::row(&operation);
        record::conclude(home, operation, status, result, row)?;
    }
    home.announce(Event::Approvals);
    Ok(())
}

/// Marks work that a stop cut short, if it is safe to do again. A job then runs once more.
pub fn interruption(operation: &Operation, work: Option<&Work>, sends: u32) -> Object {
    if sends > 0 || !matches!(work, Some(Work::Organize(_) | Work::Send(_))) {
        return Object::new();
    }
    let message = "Drawbridge stopped before this job was done, so it runs again.";
    Object::new()
        .with(INTERRUPTED, true)
        .with("message", later::is_job(operation).then_some(message))
}

/// What the journal knows of each of an operation's mails.
fn handed_over<'a>(
    home: &Home,
    operation: &Operation,
    mails: impl Iterator<Item = &'a Outgoing>,
) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    for mail in mails {
        let (name, attempt) = (work::mail_name(mail), home.journal.attempt(&mail.content, 0)?);
        let Some(attempt) = attempt.filter(|attempt| attempt.operation == operation.id) else {
            let message = "Drawbridge stopped before the mail left; send it again.";
            outcome.count(name, Err(Error::new(Code::HostUnreachable, message)));
            continue;
        };
        outcome.sends += 1;
        if attempt.accepted {
            outcome.count(&name, Ok(true));
            let made = Object::new().with("message_id", &*mail.letter.message_id);
            outcome.made.push(made.with("draft_may_remain", mail.draft.as_ref().map(|_| name)));
        } else {
            let doubt = "Drawbridge stopped while the mail was handed over. Do not send it again; mail_reconcile looks for it in Sent.";
            outcome.count_unknown(&name);
            outcome.doubt = Some(doubt.to_owned());
        }
    }
    Ok(outcome)
}

//! An operation's entries in the journal, from its first to its last.

use model::owner::Activity;
use model::plan::Plan;
use model::{Address, Caller, Result, Status};
use serde_json::Map;
use store::journal::Operation;

use crate::home::Home;
use crate::object::Object;
use crate::stamp;

/// An operation that has not been saved yet.
pub fn new(caller: &Caller, plan: &Plan, request: &str, fingerprint: String) -> Result<Operation> {
    let now = stamp::now();
    Ok(Operation {
        id: format!("op_{}", stamp::random::<6>()?),
        caller: caller.clone(),
        account: plan.account.clone(),
        tool: plan.tool.clone(),
        status: Status::ApprovalPending,
        created: now,
        expires: now,
        started: None,
        changed: now,
        request: request.to_owned(),
        fingerprint,
        sends: 0,
        discarded: 0,
        approved_by: None,
        result: Map::new(),
    })
}

/// The audit row of an operation as it stands, with nothing of its plan.
pub fn row(operation: &Operation) -> Activity {
    Activity {
        account: operation.account.clone(),
        operation: Some(operation.id.clone()),
        approved_by: operation.approved_by.clone(),
        ..Activity::new(&operation.caller, &operation.tool, operation.status)
    }
}

/// The audit row that opens an operation.
pub fn opening_row(operation: &Operation, plan: &Plan, call: Activity) -> Activity {
    let Activity { verdict, rule, micros, .. } = call;
    let mut opening = Activity { verdict, rule, micros, ..row(operation) };
    note_plan(&mut opening, plan);
    opening
}

/// Puts a plan's messages, its recipients, and each body's hash and length into a row.
pub fn note_plan(activity: &mut Activity, plan: &Plan) {
    let mail = |mail: &model::plan::Outgoing| {
        Object::new()
            .with("from", &*mail.letter.from.email)
            .with("recipients", mail.letter.recipients().map(Address::key).collect::<Vec<_>>())
            .with("sha256", stamp::hash(&mail.raw))
            .with("bytes", mail.raw.len())
    };
    let changed = plan.work.targets().into_iter().map(|target| target.id);
    let messages: std::collections::BTreeSet<_> =
        changed.chain(plan.sources.messages.iter().copied()).collect();
    let detail = Object::new()
        .with("summary", super::describe::summary(plan).0)
        .with("mails", plan.work.mails().into_iter().map(mail).collect::<Vec<_>>());
    activity.messages = messages.iter().map(ToString::to_string).collect();
    activity.detail = detail.0;
}

/// An operation that has ended, and its last row.
pub struct Ending(pub Operation, Activity);

/// Ends an operation. `result` is what the agent is told, and `row` may say more than the operation does.
pub fn conclude(
    home: &Home,
    operation: Operation,
    status: Status,
    result: Object,
    row: Activity,
) -> Result<()> {
    write(home, &ending(operation, status, result, row))
}

/// The same, for an end that has happened whether or not the journal can take it now.
pub fn conclude_anyway(
    home: &Home,
    operation: Operation,
    status: Status,
    result: Object,
    row: Activity,
) {
    let ending = ending(operation, status, result, row);
    if write(home, &ending).is_err() {
        home.gate.unwritten.lock().push(ending);
        home.gate.changes.send_replace(());
    }
}

/// Writes the endings that the journal could not take before.
pub fn write_endings(home: &Home) -> Result<()> {
    let mut unwritten = home.gate.unwritten.lock();
    while let Some(first) = unwritten.first() {
        write(home, first)?;
        unwritten.remove(0);
    }
    Ok(())
}

fn ending(mut operation: Operation, status: Status, result: Object, row: Activity) -> Ending {
    (operation.status, operation.changed) = (status, stamp::now());
    operation.result.extend(result.0);
    // Counts and codes only: the rest may name mailboxes or quote the owner.
    let counts = operation
        .result
        .iter()
        .filter(|(name, value)| value.is_number() || value.is_boolean() || *name == "error");
    let detail = counts.map(|(name, value)| (name.clone(), value.clone())).collect();
    let row = Activity { status, detail, time: operation.changed, ..row };
    Ending(operation, row)
}

fn write(home: &Home, Ending(operation, row): &Ending) -> Result<()> {
    home.audit.commit(Some(row.clone()), |writer| writer.save(operation))?;
    home.gate.changes.send_replace(());
    Ok(())
}

/// Ends an operation that never ran.
pub fn abandon(home: &Home, mut operation: Operation, status: Status, result: Object) {
    (operation.sends, operation.discarded) = (0, 0);
    let row = row(&operation);
    conclude_anyway(home, operation, status, result, row);
}

/// Corrects a send whose outcome was unknown, now that its mail has been found in Sent.
pub fn revise(home: &Home, mut operation: Operation) -> Result<()> {
    operation.result.retain(|name, _| name != "message" && name != "unknown");
    let row = row(&operation);
    conclude(home, operation, Status::Done, Object::new().with("found_in_sent", true), row)
}

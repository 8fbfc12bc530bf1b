//! One tool call, from its arguments to its answer.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use model::plan::{Plan, Work};
use model::{Caller, Code, Error, Result, Status, Tool, ToolOutput, ToolSet, Verdict};
use serde_json::{Map, Value};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::admit::{self, Request};
use super::{aside, confirm, describe, judge, report, waiting};
use crate::home::{Client, Home, InForce, Row};
use crate::object::{clipped, json};
use crate::stamp;
use crate::tools::{self, Control, Entry, Handler};
use crate::view::View;

/// The tools that a client is shown: those of its sets that policy does not always deny.
pub fn offered(home: &Home, client: &str) -> Vec<&'static Tool> {
    let (settings, policy) = (home.settings(), home.in_force());
    let sets = match settings.clients.get(client) {
        Some(known) if known.revoked => &[],
        Some(known) => &known.tools[..],
        None => &[ToolSet::Mail],
    };
    let entries = tools::entries().iter().filter(|entry| sets.contains(&entry.tool.set));
    // With an unreadable policy a call is how the agent learns of that.
    entries
        .filter(|entry| policy.problem.is_some() || may_ever(&policy, client, entry))
        .map(|entry| &entry.tool)
        .collect()
}

pub async fn call(
    home: &Arc<Home>,
    caller: &Caller,
    tool: &str,
    arguments: Map<String, Value>,
    cancel: CancellationToken,
) -> Result<ToolOutput> {
    let entry = tools::entry(tool);
    // A name that is not valid is the caller's own text, which is kept out of the records.
    let mut row =
        home.audit.begin(caller, entry.as_ref().map_or("unknown", |entry| entry.tool.name));
    if Client::check_name(&caller.client).is_err() {
        "(invalid)".clone_into(&mut row.activity.caller.client);
    }
    // Reads are brief, or step aside themselves. The rest waits for the journal, and a plan may be large.
    let is_read = entry.as_ref().is_ok_and(|entry| matches!(entry.handler, Handler::Read(_)));
    let answer = Box::pin(async { pass(home, caller, entry?, arguments, &cancel, &mut row).await });
    let answer = if is_read { answer.await } else { aside(answer).await };
    if let Err(error) = &answer {
        row.fail(error);
    }
    answer
}

async fn pass(
    home: &Arc<Home>,
    caller: &Caller,
    entry: &'static Entry,
    arguments: Map<String, Value>,
    cancel: &CancellationToken,
    row: &mut Row<'_>,
) -> Result<ToolOutput> {
    let (began, tool) = (Instant::now(), entry.tool.name);
    let policy = confirm::welcome(home, caller, began, cancel).await?;
    home.last_active.store(row.activity.time, Ordering::Relaxed);
    let calls = home.gate.count_call(&caller.client, tool, row.activity.time);
    check_tool(home, &policy, caller, entry, row)?;
    judge::check_rate(&policy, caller, tool, calls, row)?;

    let mut arguments = tools::coerce(&entry.tool.schema, arguments)?;
    let is_dry_run = arguments.remove("dry_run") == Some(Value::Bool(true));
    let deadline = began + Duration::from_secs(policy.settings.approval_wait_seconds.into());
    if let Handler::Control(run) = entry.handler {
        let output = run(arguments, &Control { home, caller, policy: &policy, deadline }).await?;
        row.activity.status = Status::Done;
        return Ok(output);
    }

    let name = account_of(home, &policy, caller, &mut arguments)?;
    row.activity.account.clone_from(&name);
    home.check_not_paused(&name)?;
    let account = home.account(&name).await?;
    account.freshen().await;
    let look = |account| View::of_client(home, account, caller, tool, home.in_force());
    let mut view = look(account)?;
    view.check_usable()?;

    let request = |arguments| {
        Ok::<_, Error>(Request {
            hash: stamp::digest(&(&caller.client, &name, tool, arguments))?,
            calls,
        })
    };
    let (plan, request) = match entry.handler {
        Handler::Read(read) => {
            let mut reply = read(arguments.clone(), &mut view).await;
            // Bridge's copy of a sent mail may have just replaced ours, and the answer would lack both.
            if view.is_overtaken {
                view = look(Arc::clone(&view.account))?;
                reply = read(arguments.clone(), &mut view).await;
            }
            view.note_reading();
            let reply = reply?;
            let plan = view.plan(Work::Read(arguments.clone()));
            if judge::decide(&view, &plan, calls, row)?.verdict == Verdict::Allow {
                admit::check_caller(home, caller, &name)?;
                row.activity.messages =
                    plan.sources.messages.iter().map(ToString::to_string).collect();
                row.activity.status = Status::Done;
                return reply.release(&mut view);
            }
            (plan, request(&arguments)?)
        }
        Handler::Change(plan) => {
            let request = request(&arguments)?;
            match plan(arguments, &mut view).await {
                Ok(work) if is_dry_run => return rehearse(view.plan(work), view, calls, row).await,
                Ok(work) => (view.plan(work), request),
                // A draft that has been sent is gone, and the retry must hear that it was sent.
                Err(error) => {
                    let first =
                        admit::sent_before(home, &request)?.filter(|_| !is_dry_run).ok_or(error)?;
                    return finish(home, &first.id, true, deadline, cancel, row).await;
                }
            }
        }
        Handler::Control(_) => return Err(Error::internal("a control has no plan")),
    };
    let (operation, is_repeat) = admit::admit(home, &view, plan, &request, row).await?;
    // The wait must not keep the mirror and its key in memory through a lock.
    drop(view);
    finish(home, &operation, is_repeat, deadline, cancel, row).await
}

/// Waits for an operation as long as a client will, and says where it stands.
async fn finish(
    home: &Home,
    id: &str,
    is_repeat: bool,
    deadline: Instant,
    cancel: &CancellationToken,
    row: &mut Row<'_>,
) -> Result<ToolOutput> {
    row.activity.operation = Some(id.to_owned());
    if cancel.run_until_cancelled(report::settled(home, id, deadline, false)).await.is_none() {
        tokio::task::block_in_place(|| {
            waiting::withdraw(home, |operation| operation.id == id, "The client withdrew it.")
        })?;
    }
    let operation = report::operation(home, id)?;
    row.activity.status = operation.status;
    row.activity.detail.insert("repeat".to_owned(), is_repeat.into());
    Ok(report::report(home, &operation, is_repeat))
}

/// What a plan would do, and what policy would say. It shows mail, so it is judged as a read.
async fn rehearse(
    plan: Plan,
    mut view: View<'_>,
    calls: u32,
    row: &mut Row<'_>,
) -> Result<ToolOutput> {
    let decision = judge::weigh(&view, &plan.effects(), "", calls)?;
    let mut answer =
        crate::object::Object::new().with("dry_run", true).with("policy", json(decision.verdict));
    answer.set(
        "message",
        decision.reasons.first().filter(|_| decision.verdict == Verdict::Deny).cloned(),
    );
    let details = describe::rehearsal(&mut view, &plan).await?;
    let shown = view.plan(Work::Read(Map::new()));
    let reading: Vec<_> =
        shown.effects().into_iter().filter(|effect| *effect != model::Effect::Reveal).collect();
    // What is forbidden may involve a hidden mailbox, whose name the details would give.
    let is_forbidden = decision.verdict == Verdict::Deny && decision.code == Code::Denied;
    if !is_forbidden
        && (reading.is_empty() || judge::weigh(&view, &reading, "", 0)?.verdict == Verdict::Allow)
    {
        row.activity.messages = shown.sources.messages.iter().map(ToString::to_string).collect();
        answer = answer.and(details);
    } else {
        // They may count what a query matched.
        view.notes.0.clear();
    }
    row.activity.status = Status::Done;
    row.activity.detail.insert("dry_run".to_owned(), true.into());
    tools::Reply::from(answer).release(&mut view)
}

fn check_tool(
    home: &Home,
    policy: &InForce,
    caller: &Caller,
    entry: &Entry,
    row: &mut Row<'_>,
) -> Result<()> {
    let (name, set) = (entry.tool.name, entry.tool.set);
    let has_set = home
        .settings()
        .clients
        .get(&caller.client)
        .is_some_and(|client| client.tools.contains(&set));
    let (rule, message) = if policy.problem.is_some() {
        ("unreadable policy", "The policy cannot be read, so everything is denied; ask the owner to check it in Drawbridge.".to_owned())
    } else if !has_set {
        (
            "tool sets",
            format!(
                "{name} is in the {} tools, which are off for you; ask the owner to turn them on in the app, or with `drawbridge clients add {} --tools SETS`, naming all the sets that you are to have.",
                json(set),
                caller.client
            ),
        )
    } else if !may_ever(policy, &caller.client, entry) {
        (
            "always denied",
            format!(
                "The owner's policy does not allow {name}. Do not retry; if it is needed, ask the owner to allow it in Drawbridge."
            ),
        )
    } else {
        return Ok(());
    };
    (row.activity.verdict, row.activity.rule) = (Some(Verdict::Deny), Some(rule.to_owned()));
    Err(Error::new(Code::Denied, message))
}

fn may_ever(policy: &InForce, client: &str, entry: &Entry) -> bool {
    let now = stamp::now();
    entry.actions.is_empty()
        || entry
            .actions
            .iter()
            .any(|action| policy.rules.may_ever(client, entry.tool.name, *action, now))
}

/// The account that the call names, or that of the operation which it names, or the only one.
fn account_of(
    home: &Home,
    policy: &InForce,
    caller: &Caller,
    arguments: &mut Map<String, Value>,
) -> Result<String> {
    let named = match (arguments.remove("account"), arguments.get("operation")) {
        (_, Some(Value::String(id))) => Some(report::own_operation(home, caller, id)?.account),
        (Some(Value::String(name)), _) => Some(clipped(&name, 200)),
        _ => None,
    };
    let settings = home.settings();
    let account = settings.account(named.as_deref(), |account| {
        policy.rules.allows_account(&caller.client, account)
    })?;
    Ok(account.name.clone())
}

//! Putting a plan's effects before policy, with the facts that its limits need.

use model::plan::Plan;
use model::{Caller, Code, Effect, Error, Result, Verdict};
use policy::{Decision, Facts, Subject};
use store::journal::Usage;

use crate::home::{InForce, Row};
use crate::stamp;
use crate::view::View;

/// What policy says of some effects. The operation `except` does not count against its own limits.
pub fn weigh(view: &View<'_>, effects: &[Effect], except: &str, calls: u32) -> Result<Decision> {
    let is_counted = |effect: &Effect| {
        matches!(effect, Effect::Send { .. } | Effect::Organize { discarded: 1.., .. })
    };
    let (account, now) = (&view.account.config.name, stamp::now());
    let usage = if effects.iter().any(is_counted) {
        view.home.journal.usage(account, except, now)?
    } else {
        Usage::default()
    };
    Ok(view.policy.rules.decide(
        &view.subject(),
        effects,
        &facts(usage, calls, &|address| view.is_known(address)),
    ))
}

/// The decision on a plan, which goes on record. A refusal is an error.
pub fn decide(view: &View<'_>, plan: &Plan, calls: u32, row: &mut Row<'_>) -> Result<Decision> {
    noted(weigh(view, &plan.effects(), "", calls)?, row)
}

/// Whether policy allows an effect without asking.
pub fn allows(view: &View<'_>, effect: &Effect) -> bool {
    weigh(view, std::slice::from_ref(effect), "", 0)
        .is_ok_and(|decision| decision.verdict == Verdict::Allow)
}

/// Refuses a call that is past its tool's rate, before any work is done for it.
pub fn check_rate(
    policy: &InForce,
    caller: &Caller,
    tool: &str,
    calls: u32,
    row: &mut Row<'_>,
) -> Result<()> {
    let subject = Subject { client: &caller.client, account: "", tool };
    // With no effect to weigh, only the rate can be passed.
    let decision = policy.rules.decide(&subject, &[], &facts(Usage::default(), calls, &|_| false));
    if decision.code == Code::LimitExceeded { noted(decision, row).map(drop) } else { Ok(()) }
}

/// The error for a Deny.
pub fn refusal(decision: &Decision) -> Error {
    Error::new(decision.code, decision.reasons.join(" "))
}

fn noted(decision: Decision, row: &mut Row<'_>) -> Result<Decision> {
    (row.activity.verdict, row.activity.rule) =
        (Some(decision.verdict), Some(decision.rule.clone()));
    if decision.verdict == Verdict::Deny { Err(refusal(&decision)) } else { Ok(decision) }
}

fn facts(usage: Usage, calls_last_minute: u32, is_known: &dyn Fn(&str) -> bool) -> Facts<'_> {
    let Usage { sends_last_hour, sends_last_day, discarded_last_hour } = usage;
    Facts {
        now: stamp::now(),
        is_known,
        sends_last_hour,
        sends_last_day,
        discarded_last_hour,
        calls_last_minute,
    }
}

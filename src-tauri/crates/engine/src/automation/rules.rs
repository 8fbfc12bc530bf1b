//! Running a rule. It sees only the event of a message's arrival, which comes once, so it cannot loop.

use std::collections::HashSet;
use std::sync::Arc;

use model::order::Order;
use model::plan::Work;
use model::query::Query;
use model::{Error, Result, Role};
use store::mirror::Slot;

use super::orders::{Progress, Standing};
use super::{feed, jobs};
use crate::account::Standing as Mirror;
use crate::gate::{self, Warrant};
use crate::home::Home;
use crate::work;

/// How many events one run deals with.
const BATCH: u32 = 200;

pub async fn run(home: &Arc<Home>, rule: &Standing, progress: &mut Progress) -> Result<()> {
    let Order::Rule { query, wish, .. } = &rule.order else {
        return Err(Error::internal("not a rule"));
    };
    let Some(account) = home.open_account(&rule.account) else { return Ok(()) };
    let feed = feed::look(home, &account, &rule.caller)?;
    if feed.last == progress.cursor || earlier_rule_is_behind(home, rule, feed.last) {
        return Ok(());
    }
    if let Mirror::Offline(error) = account.standing() {
        return Err(error);
    }
    let mut view = rule.view(home, account)?;
    let page = feed::page(&view, feed, progress.cursor, BATCH)?;
    let arrivals = page.events.iter().filter(|event| event.kind == feed::NEW);
    let new: HashSet<_> = arrivals.map(|event| event.message).collect();
    let mut arrived: HashSet<Slot> = new.iter().filter_map(|id| view.slot_of(*id).ok()).collect();
    let files_wait = {
        let catalog = view.catalog();
        arrived.retain(|slot| catalog.role(catalog.entry(*slot)) == Some(Role::Inbox));
        arrived.iter().any(|slot| catalog.entry(*slot).files_pending)
    };
    if files_wait && view.account.is_indexing() {
        return Ok(());
    }
    let mut slots = Vec::new();
    if !arrived.is_empty() {
        let mut matches = view.matches(&Query::parse(query, view.now)?)?;
        matches.retain(|slot| arrived.contains(&slot));
        slots = view.first(matches, None, usize::MAX).await?.slots();
    }
    let mut plan = jobs::filing(&mut view, slots, wish).await?;
    work::take_up(&view, &rule.id, &mut plan)?;
    // Once a message's arrival has been dealt with, what differs about it is somebody's own change.
    if let Work::Organize(reorganization) = &mut plan.work {
        reorganization.steps.retain(|step| new.contains(&step.target.id));
    }
    if plan.work.messages() + plan.skipped.len() > 0 {
        let operation = gate::run_order(home, &view, plan, rule, Warrant::Policy).await?;
        drop(view);
        // The next rule must find the mail where this one leaves it.
        gate::ran(home, &operation).await;
        progress.operation = Some(operation);
        // The run may have been stopped, so these events are gone through again later.
        let is_held = home.check_unlocked().and(home.check_not_paused(&rule.account)).is_err();
        if is_held || home.is_closing() {
            return Ok(());
        }
    }
    progress.cursor = page.cursor;
    Ok(())
}

/// A client's rules see a message in the order in which they were made. One that is stuck holds up none.
fn earlier_rule_is_behind(home: &Home, rule: &Standing, last: i64) -> bool {
    home.automation.orders().iter().take_while(|other| other.id != rule.id).any(|other| {
        (other.kind(), &other.caller.client, &other.account)
            == (rule.kind(), &rule.caller.client, &rule.account)
            && other.progress.cursor < last
            && other.progress.problem.is_none()
    })
}

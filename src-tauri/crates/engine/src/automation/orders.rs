//! The orders that stand: placing, listing and ending them.

use std::collections::BTreeSet;

use model::approval::Fact;
use model::order::Order;
use model::owner::{Automation, AutomationKind};
use model::plan::Sources;
use model::{Caller, Code, Error, Result, Status};
use serde::{Deserialize, Serialize};
use store::journal::{Operation, Writer};
use tokio::task::block_in_place;

use super::{feed, words};
use crate::gate::{self, Permit};
use crate::home::Home;
use crate::view::View;
use crate::work::INTERRUPTED;
use crate::{Event, stamp};

const MOST_PER_CLIENT: usize = 100;

/// An order that the gate has let through.
#[derive(Clone, Serialize, Deserialize)]
pub struct Standing {
    pub id: String,
    pub caller: Caller,
    pub account: String,
    pub tool: String,
    /// How the owner approved it, if they were asked.
    pub approved_by: Option<String>,
    /// Without its mails, which stay in the journal until they are due.
    pub order: Order,
    pub sources: Sources,
    /// What signs a webhook's posts.
    pub secret: Option<String>,
    pub progress: Progress,
    pub(super) summary: String,
    facts: Vec<Fact>,
    /// Equal for two orders that would do the same.
    gist: String,
}

/// What changes about an order as it runs.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The operation of its last run. A job has it once that has ended.
    pub operation: Option<String>,
    /// The last event that it has dealt with.
    pub cursor: i64,
    /// How often in a row its receiver has failed.
    pub failures: u32,
    pub retry_at: i64,
    /// It is a job that cannot go on while Drawbridge is locked.
    pub needs_owner: bool,
    pub problem: Option<String>,
}

pub fn kind(order: &Order) -> AutomationKind {
    match order {
        Order::Send { .. } | Order::Snooze { .. } | Order::Remind { .. } => AutomationKind::Job,
        Order::Rule { .. } => AutomationKind::Rule,
        Order::Search { .. } => AutomationKind::Search,
        Order::Webhook { .. } => AutomationKind::Webhook,
    }
}

impl Standing {
    pub fn kind(&self) -> AutomationKind {
        kind(&self.order)
    }

    /// Whether it is of this kind, and not a job that has run.
    pub fn is_live(&self, kind: AutomationKind) -> bool {
        self.kind() == kind && (kind != AutomationKind::Job || self.progress.operation.is_none())
    }

    /// What its creator can see now. An unreadable policy must hold it up, and not refuse it.
    pub fn view<'a>(
        &'a self,
        home: &'a Home,
        account: std::sync::Arc<crate::account::Account>,
    ) -> Result<View<'a>> {
        home.audit.check()?;
        let policy = home.in_force();
        policy.problem.clone().map_or(Ok(()), Err)?;
        View::of_client(home, account, &self.caller, &self.tool, policy)
    }

    pub fn shown(&self, home: &Home) -> Result<Automation> {
        let run = self.progress.operation.as_ref().unwrap_or(&self.id);
        let run = last_run(home, run)?;
        let failure = run.as_ref().filter(|run| run.status != Status::Done);
        let failure = failure.and_then(|run| run.result.get("message")?.as_str());
        Ok(Automation {
            id: self.id.clone(),
            kind: self.kind(),
            client: self.caller.client.clone(),
            account: self.account.clone(),
            summary: self.summary.clone(),
            facts: self.facts.clone(),
            problem: self.progress.problem.as_deref().or(failure).map(str::to_owned),
            status: run.as_ref().map(|run| run.status),
            operation: run.map(|run| run.id),
        })
    }
}

/// An order's operation, unless it is a job's that a stop interrupted: that one is still to come.
pub(super) fn last_run(home: &Home, id: &str) -> Result<Option<Operation>> {
    let is_to_come = |run: &Operation| gate::is_job(run) && run.result.contains_key(INTERRUPTED);
    Ok(home.journal.operation(id)?.filter(|run| !is_to_come(run)))
}

/// Fails where a client has as many orders as it may.
pub fn check_room(home: &Home, client: &str) -> Result<()> {
    let is_counted = |one: &&Standing| one.caller.client == client && one.is_live(one.kind());
    if home.automation.orders().iter().filter(is_counted).count() < MOST_PER_CLIENT {
        return Ok(());
    }
    let message = format!(
        "You have {MOST_PER_CLIENT} jobs, rules, saved searches and webhooks; end one first."
    );
    Err(Error::new(Code::LimitExceeded, message))
}

/// Stores an order, unless the same one stands. Returns the one that does, and whether it is new.
pub fn place(permit: &Permit, order: &Order) -> Result<(Standing, bool)> {
    let (view, plan) = (permit.view()?, permit.plan());
    let (home, caller, kind) = (view.home, permit.caller(), kind(order));
    let bare = order.bare();
    let contents: Vec<_> = order.mails().iter().map(|mail| &mail.content).collect();
    let gist = match order {
        // A repeat finds the mail in Archive, where the first call put it.
        Order::Snooze { at, .. } => {
            let ids: BTreeSet<_> = order.targets().iter().map(|target| target.id).collect();
            stamp::digest(&(&caller.client, &plan.account, at, ids))
        }
        _ => stamp::digest(&(&caller.client, &plan.account, &bare, contents)),
    }?;
    let follows_events = matches!(kind, AutomationKind::Rule | AutomationKind::Webhook);
    let feed = follows_events.then(|| feed::look(home, &view.account, caller)).transpose()?;
    let standing = Standing {
        id: format!("{}_{}", words::noun(kind), stamp::random::<6>()?),
        caller: caller.clone(),
        account: plan.account.clone(),
        tool: plan.tool.clone(),
        approved_by: home.journal.operation(permit.id())?.and_then(|asked| asked.approved_by),
        order: bare.clone(),
        sources: plan.sources.clone(),
        secret: (kind == AutomationKind::Webhook).then(stamp::random::<32>).transpose()?,
        progress: Progress { cursor: feed.map_or(0, |feed| feed.last), ..Progress::default() },
        summary: words::summary(order).0,
        facts: words::facts(if order.mails().is_empty() { &bare } else { order }),
        gist,
    };
    write(home, |writer| {
        let is_same = |one: &&Standing| one.gist == standing.gist && one.is_live(kind);
        if let Some(first) = home.automation.orders().iter().find(is_same) {
            return Ok((first.clone(), false));
        }
        check_room(home, &caller.client)?;
        writer.add_order(&standing.id, &standing, &order.mails())?;
        Ok((standing, true))
    })
}

pub(super) fn advance(home: &Home, standing: &Standing, progress: Progress) -> Result<()> {
    if progress == standing.progress {
        return Ok(());
    }
    let standing = Standing { progress, ..standing.clone() };
    write(home, |writer| writer.update_order(&standing.id, &standing))
}

/// Everything, for the owner. It holds subjects and addresses, so not while locked.
pub fn list(home: &Home) -> Result<Vec<Automation>> {
    home.check_unlocked()?;
    home.automation.orders().iter().map(|standing| standing.shown(home)).collect()
}

/// Ends an order, and whatever of it waits or runs. Returns a job's status if it had begun.
pub async fn end(home: &Home, id: &str) -> Result<Option<Status>> {
    let orders = home.automation.orders();
    let standing = orders.iter().find(|standing| standing.id == id).ok_or_else(|| {
        Error::new(Code::NotFound, "Nothing has that id; list again for a current one.")
    })?;
    write(home, |writer| writer.remove_order(id))?;
    block_in_place(|| gate::cancel(home, |run| run.request == standing.id, "It was cancelled."))?;
    gate::ran(home, id).await;
    Ok(last_run(home, id)?.map(|run| run.status))
}

/// Erases the orders and feeds of a client that is shut out, or of an account that is removed.
pub fn forget(home: &Home, client: Option<&str>, account: Option<&str>) -> Result<()> {
    let is_chosen =
        |one: &&Standing| Some(&*one.caller.client) == client || Some(&*one.account) == account;
    write(home, |writer| {
        let orders = home.automation.orders();
        orders.iter().filter(is_chosen).try_for_each(|one| writer.remove_order(&one.id))?;
        writer.remove_feeds(client, account)
    })
}

impl Home {
    /// Takes the orders from the journal again.
    pub fn reload_orders(&self) -> Result<()> {
        write(self, |_| Ok(()))
    }
}

fn write<T>(home: &Home, change: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
    block_in_place(|| {
        let _writing = home.automation.writing.lock();
        let value = home.journal.write(change)?;
        home.automation.orders.send_replace(home.journal.orders::<Standing>()?.into());
        home.announce(Event::Overview);
        Ok(value)
    })
}

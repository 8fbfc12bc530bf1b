//! Starting a job that is due. It runs as the operation that has its id, so only once, unless a stop interrupts it.

use std::sync::Arc;
use std::time::Duration;

use mail::compose::Purpose;
use model::order::Order;
use model::plan::{Filing, Outgoing, Plan, Reorganization, Work};
use model::{Code, Error, MessageId, Result, Role};
use store::mirror::Slot;

use super::orders::{Progress, Standing, last_run};
use crate::account::Account;
use crate::gate::{self, Warrant};
use crate::home::Home;
use crate::view::View;
use crate::{outgoing, tools, work};

/// A send that is later than this asks the owner again.
pub const STALE_SECONDS: i64 = 3600;
const LONGEST_SYNC_WAIT: Duration = Duration::from_secs(30);

pub async fn run(home: &Arc<Home>, job: &Standing, progress: &mut Progress) -> Result<()> {
    if home.journal.has_yet_to_run(&job.id)? {
        let starting = home.automation.starting.lock().await;
        if home.check_unlocked().is_ok() {
            progress.needs_owner = false;
            start(home, home.account(&job.account).await?, job).await?;
        } else {
            drop(starting);
            let started = run_locked(home, job).await;
            // The credential store may prompt, and must not do so over and over on a locked screen.
            progress.needs_owner = started
                .as_ref()
                .is_err_and(|error| matches!(error.code, Code::Locked | Code::SecretUnavailable));
            started?;
        }
    }
    // It is followed to its end, across a restart too, since nobody waits for its result.
    if let Some(run) = last_run(home, &job.id)?.filter(|run| run.status.is_final()) {
        gate::tell_if_undone(home, &run, &job.summary);
        progress.operation = Some(run.id);
    }
    Ok(())
}

/// Returns once no job that has begun needs its account to be open.
pub async fn let_jobs_finish(home: &Home) {
    drop(home.automation.starting.lock().await);
    for order in home.automation.orders().iter() {
        gate::ran_or_delayed(home, &order.id).await;
    }
}

fn is_stale(home: &Home, job: &Standing) -> bool {
    matches!(&job.order, Order::Send { at, .. } if home.automation.now() - at.time > STALE_SECONDS)
}

async fn run_locked(home: &Arc<Home>, job: &Standing) -> Result<()> {
    if is_stale(home, job) {
        return Err(crate::home::locked());
    }
    let (_turnover, account) = home.borrow_account(&job.account).await?;
    let started = start(home, Arc::clone(&account), job).await;
    gate::ran_or_delayed(home, &job.id).await;
    account.close().await;
    started
}

async fn start(home: &Arc<Home>, account: Arc<Account>, job: &Standing) -> Result<()> {
    // What is hidden, who is known and who has replied all depend on a current mirror.
    let synced = tokio::time::timeout(LONGEST_SYNC_WAIT, account.sync_fully());
    let is_synced = home.unless_closing(synced).await?.ok().transpose()?.is_some();
    if !is_synced {
        account.catch_up().await;
    }
    let mut view = job.view(home, account)?;
    if !is_synced || view.catalog().is_resyncing() {
        view.check_complete()?;
    }
    let mut warrant = job.approved_by.clone().map_or(Warrant::Policy, Warrant::Owner);
    let mut plan = match &job.order {
        Order::Send { at, .. } => {
            if is_stale(home, job) {
                warrant = Warrant::Lapsed(format!(
                    "It was due on {}, and could not leave then.",
                    at.words
                ));
            }
            Plan { sources: job.sources.clone(), ..view.plan(Work::Send(dated_now(home, job)?)) }
        }
        Order::Snooze { away, back, .. } => {
            let asleep = away.steps.iter().filter_map(|step| {
                let slot = view.slot_of(step.target.id).ok()?;
                (view.target(slot).location == step.wish.location).then_some(slot)
            });
            let asleep = asleep.collect();
            filing(&mut view, asleep, back).await?
        }
        Order::Remind { message, wish, unless_replied, .. } => {
            let slot = worth_reminding(&view, message.id, *unless_replied);
            // It may now be in a mailbox that the owner's approval knew nothing of.
            if slot.is_some_and(|slot| view.target(slot) != *message) {
                warrant = Warrant::Policy;
            }
            filing(&mut view, Vec::from_iter(slot), wish).await?
        }
        _ => return Err(Error::internal("not a job")),
    };
    work::take_up(&view, &job.id, &mut plan)?;
    gate::run_order(home, &view, plan, job, warrant).await.map(drop)
}

/// The approved mails, with the date on which they leave.
fn dated_now(home: &Home, job: &Standing) -> Result<Vec<Outgoing>> {
    let mails: Option<Vec<Outgoing>> = home.journal.order_mails(&job.id)?;
    let mails = mails.ok_or_else(|| Error::new(Code::NotFound, "The job has been cancelled."))?;
    mails.into_iter().map(|mail| outgoing::reseal(&job.account, mail, Purpose::Send)).collect()
}

/// The plan that files each of these messages in the same way.
pub async fn filing(view: &mut View<'_>, slots: Vec<Slot>, wish: &Filing) -> Result<Plan> {
    let mut steps = Vec::new();
    for slot in slots {
        steps.extend(tools::step(view, slot, wish.clone()).await?);
    }
    Ok(view.plan(Work::Organize(Reorganization { steps, ..Reorganization::default() })))
}

/// A reply that is hidden does not count, or a reminder would tell of it.
fn worth_reminding(view: &View<'_>, id: MessageId, unless_replied: bool) -> Option<Slot> {
    let (slot, catalog) = (view.slot_of(id).ok()?, view.catalog());
    let message = catalog.entry(slot);
    let is_answered = || {
        view.sight.entries(&catalog).any(|(other, entry)| {
            other != slot
                && entry.date >= message.date
                && catalog.thread(entry) == catalog.thread(message)
                && !entry.automatic
                && !view.sight.is_own(entry)
        })
    };
    let is_discarded = catalog.role(message).is_some_and(Role::is_discarded);
    (!(is_discarded || unless_replied && is_answered())).then_some(slot)
}

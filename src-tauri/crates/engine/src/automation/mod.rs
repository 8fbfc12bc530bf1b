//! What runs later: jobs, rules and webhooks, and the feeds of events that the last two follow.
//!
//! Nothing here changes mail. A job or rule makes a plan when its time comes, and the gate judges
//! that with its creator's permissions of that moment.

mod feed;
mod jobs;
mod moment;
mod orders;
mod rules;
mod subscription;
mod webhooks;
pub mod words;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use model::Result;
use model::owner::AutomationKind;
use parking_lot::Mutex;
use store::journal::Journal;
use tokio::sync::watch;

pub use self::feed::{Page, look, page};
pub use self::jobs::{STALE_SECONDS, let_jobs_finish};
pub use self::moment::When;
pub use self::orders::{Standing, check_room, end, forget, kind, list, place};
pub use self::subscription::Subscription;
use crate::home::Home;
use crate::stamp;

/// Short, since the wall clock may jump at any time: timers stand still while a computer sleeps.
const TICK: Duration = Duration::from_millis(500);
/// How long a job or rule waits after it could not be started.
const RETRY_SECONDS: i64 = 30;

/// Gives Unix seconds.
pub type Clock = Box<dyn Fn() -> i64 + Send + Sync>;

/// What automation keeps in memory. The journal has all that must last.
pub struct Automation {
    orders: watch::Sender<Arc<Vec<Standing>>>,
    /// Held while orders are written and read back.
    writing: Mutex<()>,
    /// Held while a job is started on an open account, which a lock must not close under it.
    starting: tokio::sync::Mutex<()>,
    clock: OnceLock<Clock>,
}

impl Automation {
    pub fn open(journal: &Journal) -> Result<Self> {
        let orders = watch::Sender::new(Arc::new(journal.orders()?));
        let (writing, starting) = Default::default();
        Ok(Self { orders, writing, starting, clock: OnceLock::new() })
    }

    pub fn now(&self) -> i64 {
        self.clock.get().map_or_else(stamp::now, |clock| clock())
    }

    /// Every order, oldest first.
    pub fn orders(&self) -> Arc<Vec<Standing>> {
        Arc::clone(&self.orders.borrow())
    }
}

/// Starts running what is due, once. Each kind goes by itself, so a slow receiver delays no job.
pub fn start(home: &Arc<Home>, clock: Clock) {
    if home.automation.clock.set(clock).is_err() {
        return;
    }
    for kind in [AutomationKind::Job, AutomationKind::Rule, AutomationKind::Webhook] {
        let home = Arc::clone(home);
        home.jobs.clone().spawn(async move {
            while home.unless_closing(next_turn(&home, kind)).await.is_ok() {
                for standing in home.automation.orders().iter().filter(|one| one.is_live(kind)) {
                    if let Err(error) = take_turn(&home, standing).await {
                        tracing::error!(%error, "automation cannot be journaled");
                    }
                }
            }
        });
    }
}

/// Sleeps for as long as there is no order of this kind.
async fn next_turn(home: &Home, kind: AutomationKind) {
    let mut orders = home.automation.orders.subscribe();
    drop(orders.wait_for(|orders| orders.iter().any(|one| one.is_live(kind))).await);
    tokio::time::sleep(TICK).await;
}

async fn take_turn(home: &Arc<Home>, standing: &Standing) -> Result<()> {
    let (now, mut progress) = (home.automation.now(), standing.progress.clone());
    // No pause is longer, unless the clock has been set back.
    let is_pausing = (1..=webhooks::LONGEST_PAUSE).contains(&(progress.retry_at - now));
    if !is_pausing {
        progress.retry_at = progress.retry_at.min(now);
    }
    let is_due = standing.order.at().is_none_or(|at| at.time <= now) && !is_pausing;
    let is_locked = home.check_unlocked().is_err();
    let may_run = standing.kind() == AutomationKind::Job && !progress.needs_owner || !is_locked;
    if !is_due || !may_run || home.check_not_paused(&standing.account).is_err() {
        return Ok(());
    }
    let turn = match standing.kind() {
        AutomationKind::Job => jobs::run(home, standing, &mut progress).await,
        AutomationKind::Rule => rules::run(home, standing, &mut progress).await,
        AutomationKind::Webhook => webhooks::run(home, standing, &mut progress).await,
        AutomationKind::Search => Ok(()),
    };
    match turn {
        Err(_) if home.is_closing() => {}
        Err(error) => {
            progress.retry_at = progress.retry_at.max(now + RETRY_SECONDS);
            progress.problem = Some(error.message);
        }
        Ok(()) => progress.problem = None,
    }
    orders::advance(home, standing, progress)
}

//! How far the mirror can be trusted just now, and waiting until it can.
//!
//! Ages are the wall clock's, since the monotonic one stands still while a computer sleeps. Order is the
//! monotonic clock's, since the wall's may be set back.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use model::owner::Progress;
use model::{Error, Result};
use store::mirror::MailboxId;
use tokio::time::Instant;

use super::Account;

/// An answer from a mirror that is older than this says so.
const FRESH: SignedDuration = SignedDuration::from_secs(10);
/// How long a call waits for a look at Bridge before it answers without one.
const PATIENCE: Duration = Duration::from_secs(3);
/// With more than this to fetch, a call does not wait for it.
const SMALL_BACKLOG: usize = 1000;

#[derive(Clone, Default)]
pub struct Health {
    /// When the last look at all mailboxes began whose findings have all been stored.
    pub as_of: Option<Timestamp>,
    /// When the last attempt began that came so far, or failed.
    pub attempt: Option<Instant>,
    /// Why the last attempt failed.
    pub problem: Option<Error>,
    /// Whether sync has nothing left to do.
    pub is_resting: bool,
}

/// What sync has been asked for.
#[derive(Default)]
pub struct Wanted {
    pub sweep: bool,
    pub inbox: bool,
    pub last_call: Option<Timestamp>,
}

/// What an answer has to say about the mirror.
pub enum Standing {
    Current,
    /// Bridge cannot be used.
    Offline(Error),
    /// This percentage of the mail is in.
    Syncing(usize),
    /// It was last complete at this Unix time, if since the host started.
    Stale(Option<i64>),
}

impl Health {
    fn is_fresh(&self, now: Timestamp) -> bool {
        self.as_of.is_some_and(|as_of| now.duration_since(as_of).abs() < FRESH)
    }

    fn has_answered(&self, asked: Instant) -> bool {
        self.attempt >= Some(asked)
    }
}

impl Account {
    /// Tells sync that an agent is at work, and waits briefly if the mirror is behind.
    pub async fn freshen(&self) {
        let now = Timestamp::now();
        let last_call = self.wanted.lock().last_call.replace(now);
        if last_call.is_none_or(|last| now.duration_since(last).abs() >= super::sync::ACTIVE) {
            self.wake.notify_one();
        }
        let is_current = |health: &Health| health.problem.is_none() && health.is_fresh(now);
        if !is_current(&self.health.borrow()) && !self.is_far_behind() {
            self.catch_up().await;
        }
    }

    /// Has sync look at everything now, and waits briefly for that.
    pub async fn catch_up(&self) {
        let asked = self.hurry();
        let mut health = self.health.subscribe();
        let answered = health.wait_for(|health| health.has_answered(asked) || self.is_far_behind());
        drop(tokio::time::timeout(PATIENCE, answered).await);
    }

    /// Has sync look at everything now, and waits until all of it is indexed.
    pub async fn sync_fully(&self) -> Result<()> {
        self.backlog.lock().retry();
        let asked = self.hurry();
        let mut health = self.health.subscribe();
        let is_over = |health: &Health| {
            health.has_answered(asked) && (health.is_resting || health.problem.is_some())
        };
        match self.closing.run_until_cancelled(health.wait_for(is_over)).await {
            Some(Ok(health)) => health.problem.clone().map_or(Ok(()), Err),
            _ => Err(self.closed()),
        }
    }

    /// Has sync look at everything now. Returns the time of asking.
    pub fn hurry(&self) -> Instant {
        let asked = Instant::now();
        self.wanted.lock().sweep = true;
        self.wake.notify_one();
        asked
    }

    /// Leaves these UIDs of a mailbox for sync to fetch.
    pub(super) fn defer(&self, mailbox: MailboxId, uids: Vec<u32>) {
        let has_work = !uids.is_empty();
        self.backlog.lock().set(mailbox, uids);
        if has_work || self.mirror.catalog().is_unsettled() {
            self.wake.notify_one();
        }
    }

    pub fn standing(&self) -> Standing {
        let health = self.health.borrow().clone();
        let backlog = self.backlog.lock().len();
        let catalog = self.mirror.catalog();
        let is_partial =
            !catalog.has_been_complete() || catalog.is_resyncing() || backlog > SMALL_BACKLOG;
        match health.problem {
            Some(error) => Standing::Offline(error),
            None if is_partial => {
                let found =
                    catalog.entries().filter(|(_, entry)| catalog.handle(entry).is_some()).count();
                Standing::Syncing(
                    (100 * found / (catalog.entries().count() + backlog).max(1)).min(99),
                )
            }
            None if health.is_fresh(Timestamp::now()) => Standing::Current,
            None => Standing::Stale(health.as_of.map(Timestamp::as_second)),
        }
    }

    /// Whether sync has work left.
    pub fn is_indexing(&self) -> bool {
        !self.health.borrow().is_resting
    }

    /// Whether Bridge lists messages that it will not hand over.
    pub fn has_unreadable(&self) -> bool {
        self.backlog.lock().has_unreadable()
    }

    pub fn progress(&self) -> Progress {
        let (health, backlog) = (self.health.borrow().clone(), self.backlog.lock().len());
        let catalog = self.mirror.catalog();
        let messages = || catalog.entries().map(|(_, entry)| entry).filter(|entry| entry.exists());
        let unfinished =
            messages().filter(|entry| entry.kept < self.mirror.depth() || entry.files_pending);
        let complete = health.is_resting && health.as_of.is_some() && !catalog.is_resyncing();
        Progress {
            messages: messages().count(),
            remaining: if complete { 0 } else { backlog + unfinished.count() },
            complete,
        }
    }

    /// Whether there is mail to answer from, and too much more to wait for.
    fn is_far_behind(&self) -> bool {
        let backlog = self.backlog.lock().len();
        backlog > SMALL_BACKLOG && self.mirror.catalog().next_slot() > 0
    }
}

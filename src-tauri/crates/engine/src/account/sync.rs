//! Keeping the mirror up to date: often while agents work, and seldom otherwise.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use model::{Code, Result, Role};
use store::mirror::Slot;
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep, timeout};

use super::Account;
use super::health::Health;
use crate::Event;

/// Agents count as working for this long after a call.
pub const ACTIVE: SignedDuration = SignedDuration::from_secs(60);
const WHILE_ACTIVE: Duration = Duration::from_secs(4);
/// Opening a mailbox is costly on Bridge. A call brings the next look forward, and INBOX is watched.
const WHILE_IDLE: Duration = Duration::from_secs(600);
const RETRY: Duration = Duration::from_secs(5);
/// Bridge may refuse a message only for a while, such as when it cannot download it.
const ASK_AGAIN: Duration = Duration::from_secs(60);
/// While mail keeps moving, looks follow each other at once only this many times.
const MOST_REPEATS: u32 = 3;

struct Syncer {
    account: Arc<Account>,
    /// When the last look at all mailboxes ended, and how long it took.
    swept: Option<(Instant, Duration)>,
    /// When the look began whose findings are being fetched.
    round: Option<(Instant, Timestamp)>,
    repeats: u32,
    /// When the messages that Bridge refused were last asked for.
    asked_again: Instant,
    has_stored: bool,
    /// Messages that could not be had for indexing, which wait for the next look.
    passed_over: HashSet<Slot>,
}

pub async fn keep_up(account: Arc<Account>) {
    let mut syncer = Syncer {
        account,
        swept: None,
        round: None,
        repeats: 0,
        asked_again: Instant::now(),
        has_stored: false,
        passed_over: HashSet::new(),
    };
    loop {
        let began = Instant::now();
        let pause = match syncer.step(began).await {
            Ok(true) => continue,
            Ok(false) => syncer.until_due(),
            Err(error) => {
                // A fault that needs a person waits for the next call, so that no prompt comes in a loop.
                let pause =
                    if error.code == Code::SecretUnavailable { Duration::MAX } else { RETRY };
                if syncer.account.health.borrow().problem.is_none() {
                    tracing::warn!(code = ?error.code, "sync stopped");
                }
                (syncer.swept, syncer.round) = (None, None);
                syncer.publish(|health| {
                    (health.attempt, health.problem) = (Some(began), Some(error))
                });
                pause
            }
        };
        drop(timeout(pause, syncer.account.wake.notified()).await);
    }
}

/// Wakes sync when INBOX changes, on a connection of its own.
pub async fn watch_inbox(account: Arc<Account>) {
    let mut health = account.health.subscribe();
    loop {
        drop(
            health
                .wait_for(|health| {
                    health.problem.is_none()
                        && account.mirror.catalog().mailboxes().next().is_some()
                })
                .await,
        );
        let Err(error) = listen(&account).await;
        tracing::debug!(code = ?error.code, "INBOX is not watched");
        // This is how sync learns that Bridge has gone, or has come back renumbered.
        account.hurry();
        sleep(Duration::from_secs(1)).await;
    }
}

async fn listen(account: &Account) -> Result<std::convert::Infallible> {
    let mut imap = account.connect().await?;
    imap.examine("INBOX").await?;
    loop {
        account.wanted.lock().inbox = true;
        account.wake.notify_one();
        while !imap.idle(WHILE_IDLE).await? {}
    }
}

impl Syncer {
    /// Does the most urgent piece of work, and says whether there was any.
    async fn step(&mut self, began: Instant) -> Result<bool> {
        let account = Arc::clone(&self.account);
        let (sweep, inbox) = {
            let mut wanted = account.wanted.lock();
            (std::mem::take(&mut wanted.sweep), std::mem::take(&mut wanted.inbox))
        };
        let inbox = account.mirror.catalog().mailbox_for(Role::Inbox).filter(|_| inbox);
        if sweep || self.until_due().is_zero() {
            let as_of = Timestamp::now();
            self.sweep().await?;
            self.round = Some((began, as_of));
        } else if let Some(inbox) = inbox {
            account.line().await?.look(inbox).await?;
        }
        if self.fetch_batch().await? {
            return Ok(self.has_worked());
        }
        if self.end_round()? {
            return Ok(true);
        }
        if account.deepen(&mut self.passed_over).await?
            || account.index_files(&mut self.passed_over).await?
        {
            return Ok(self.has_worked());
        }
        if block_in_place(|| account.mirror.prepare_search())? {
            self.has_stored = true;
            tokio::task::yield_now().await;
            return Ok(true);
        }
        if std::mem::take(&mut self.has_stored) {
            block_in_place(|| account.mirror.rest())?;
            platform::release_memory();
        }
        self.publish(|health| health.is_resting = true);
        Ok(false)
    }

    /// Looks at every mailbox. Writes get their turn between two.
    async fn sweep(&mut self) -> Result<()> {
        let (account, began) = (&self.account, Instant::now());
        let mut line = account.line().await?;
        let version = line.imap.bridge_version().map(str::to_owned);
        account.edit(|edit| {
            edit.begin_round(version.as_deref());
            Ok(())
        })?;
        line.list().await?;
        let watched = line.watched();
        if self.asked_again.elapsed() > ASK_AGAIN {
            self.asked_again = began;
            account.backlog.lock().retry();
        }
        drop(line);
        account.backlog.lock().keep(&watched);
        for mailbox in watched {
            match account.line().await?.look(mailbox).await {
                // It has been deleted or renamed since it was listed.
                Err(error) if error.code == Code::NotFound => account.defer(mailbox, Vec::new()),
                looked => looked?,
            }
        }
        self.swept = Some((Instant::now(), began.elapsed()));
        self.passed_over.clear();
        self.publish(|health| {
            // The failure is over, and what this look found is not stored yet.
            if health.problem.take().is_some() {
                health.attempt = None;
            }
        });
        Ok(())
    }

    async fn fetch_batch(&mut self) -> Result<bool> {
        let account = &self.account;
        if account.backlog.lock().len() == 0 {
            return Ok(false);
        }
        let mut line = account.line().await?;
        let batch = account.backlog.lock().next(&account.mirror.catalog());
        if let Some(batch) = batch {
            match line.take_in(batch.mailbox, &batch.uids).await {
                Err(error) if matches!(error.code, Code::NotFound | Code::Syncing) => {
                    _ = account.hurry()
                }
                reached => {
                    let reached = reached?;
                    account.backlog.lock().finish(&batch, reached);
                }
            }
        }
        Ok(true)
    }

    /// Concludes from a look whose findings are all stored, and says whether another is needed at once.
    fn end_round(&mut self) -> Result<bool> {
        let round = self.round.take();
        if round.is_some() {
            self.account.end_round()?;
        }
        let is_unsettled = self.account.mirror.catalog().is_unsettled();
        if is_unsettled && self.repeats < MOST_REPEATS {
            self.repeats += 1;
            self.account.hurry();
            return Ok(true);
        }
        if let Some((began, as_of)) = round {
            self.repeats = if is_unsettled { self.repeats } else { 0 };
            // What was found is in, so answers are current while indexing goes on.
            self.account.health.send_modify(|health| {
                (health.attempt, health.as_of) = (Some(began), Some(as_of));
                health.is_resting = false;
            });
        }
        Ok(false)
    }

    fn has_worked(&mut self) -> bool {
        self.has_stored = true;
        self.account.health.send_modify(|health| health.is_resting = false);
        let _ = self.account.events.send(Event::Overview);
        true
    }

    fn until_due(&self) -> Duration {
        let last_call = self.account.wanted.lock().last_call;
        let is_active =
            last_call.is_some_and(|last| Timestamp::now().duration_since(last).abs() < ACTIVE);
        let is_changing = self.repeats > 0 || self.account.mirror.catalog().is_resyncing();
        self.swept.map_or(Duration::ZERO, |(ended, took)| {
            let pause = if is_active {
                WHILE_ACTIVE.max(took * 2)
            } else if is_changing {
                WHILE_IDLE / 20
            } else {
                WHILE_IDLE
            };
            pause.saturating_sub(ended.elapsed())
        })
    }

    /// Changes the health, and tells the owner's pages if they would see a difference.
    fn publish(&self, change: impl FnOnce(&mut Health)) {
        let shown =
            |health: &Health| (health.problem.as_ref().map(|error| error.code), health.is_resting);
        let before = shown(&self.account.health.borrow());
        self.account.health.send_modify(change);
        if before != shown(&self.account.health.borrow()) {
            let _ = self.account.events.send(Event::Overview);
        }
    }
}

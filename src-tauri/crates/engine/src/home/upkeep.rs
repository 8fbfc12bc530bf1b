//! What happens by itself as time passes: flushing, expiry, idle locking and retention.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use model::Result;
use store::journal::Cutoffs;
use tokio::task::block_in_place;

use super::{Home, Lock};
use crate::{gate, stamp};

const TICK: Duration = Duration::from_secs(1);
const DAY: i64 = 86_400;

pub async fn run(home: Arc<Home>) {
    home.open_accounts().await;
    // This hashes the programs, which the first call would otherwise wait for. A short command's end need not.
    let hasher = Arc::clone(&home);
    drop(std::thread::Builder::new().spawn(move || hasher.untrusted_programs(None)));
    // The wall clock, since a computer that sleeps at night never counts a day otherwise.
    let mut purged = 0;
    loop {
        tokio::time::sleep(TICK).await;
        if let Err(error) = tick(&home, &mut purged).await {
            tracing::error!(%error, "upkeep failed");
        }
    }
}

pub(super) async fn tick(home: &Home, purged: &mut i64) -> Result<()> {
    let (now, in_force) = (stamp::now(), home.in_force());
    let idle_limit = i64::from(in_force.settings.lock_after_idle_minutes) * 60;
    let is_idle = idle_limit > 0 && now - home.last_active.load(Ordering::Relaxed) >= idle_limit;
    if is_idle && home.settings().lock.is_none() {
        home.lock(Lock::Firm).await?;
    }
    block_in_place(|| {
        home.audit.flush();
        gate::expire(home)?;
        gate::ask_about_policy(home, &in_force)?;
        if home.settings().grants.iter().any(|grant| grant.until <= now) {
            home.configure(|settings| settings.grants.retain(|grant| grant.until > now))?;
        }
        if (now - *purged).abs() >= DAY {
            *purged = now;
            home.purge(None)?;
        }
        Ok(())
    })
}

impl Home {
    /// Erases the records that are past their retention, or older than `age` seconds. It blocks.
    pub fn purge(&self, age: Option<i64>) -> Result<usize> {
        self.audit.flush();
        let (now, keep) = (stamp::now(), self.in_force().settings);
        let cutoff =
            |days: u32| now.saturating_sub(age.unwrap_or(i64::MAX).min(i64::from(days) * DAY));
        let cutoffs = Cutoffs {
            reads: cutoff(keep.keep_reads_days),
            changes: cutoff(keep.keep_changes_days),
            operations: cutoff(keep.keep_operations_days),
        };
        let erased = self.journal.purge(&cutoffs)?;
        self.audit.purge_copy(&cutoffs)?;
        let accounts: Vec<_> = self.accounts.lock().values().cloned().collect();
        accounts.iter().try_for_each(|account| account.mirror.scrub())?;
        Ok(erased)
    }
}

//! What happens by itself as time passes: flushing, expiry, idle locking and retention.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use model::Result;
use model::owner::Grant;
use store::journal::Cutoffs;
use tokio::task::block_in_place;

use super::clock::{self, DAY, is_ahead};
use super::rules::LONGEST_GRANT_MINUTES;
use super::{Home, Lock};
use crate::{gate, stamp};

const TICK: Duration = Duration::from_secs(1);

pub async fn run(home: Arc<Home>) {
    home.open_accounts().await;
    // This hashes the programs, which the first call would otherwise wait for. A short command's end need not.
    let hasher = Arc::clone(&home);
    drop(std::thread::Builder::new().spawn(move || hasher.untrusted_programs(None)));
    let mut times = Times { ticked: stamp::now(), purged: 0 };
    loop {
        tokio::time::sleep(TICK).await;
        if let Err(error) = tick(&home, &mut times).await {
            tracing::error!(%error, "upkeep failed");
        }
    }
}

/// By the wall clock, since a computer that sleeps at night never counts a day otherwise.
struct Times {
    ticked: i64,
    purged: i64,
}

async fn tick(home: &Home, times: &mut Times) -> Result<()> {
    let (now, in_force) = (stamp::now(), home.in_force());
    let was_set_back = is_ahead(std::mem::replace(&mut times.ticked, now), now);
    let idle_limit = i64::from(in_force.settings.lock_after_idle_minutes) * 60;
    let idle = (now - home.last_active.load(Ordering::Relaxed)).abs();
    if idle_limit > 0 && idle >= idle_limit && home.settings().lock.is_none() {
        home.lock(Lock::Firm).await?;
    }
    // Setting the clock back must not lengthen a grant, also while no host ran.
    let is_over = |grant: &Grant| {
        let latest_start = grant.until - 60 * i64::from(LONGEST_GRANT_MINUTES);
        was_set_back || grant.until <= now || is_ahead(latest_start, now)
    };
    if home.settings().grants.iter().any(is_over) {
        block_in_place(|| {
            home.restrict(|settings| settings.grants.retain(|grant| !is_over(grant)))
        })?;
    }
    home.mend_mirrors().await;
    block_in_place(|| {
        home.flush();
        gate::expire(home);
        gate::ask_about_policy(home, &in_force)?;
        if (now - times.purged).abs() >= DAY {
            times.purged = now;
            home.journal.check_audit()?;
            home.purge_at(clock::retention_time(&home.journal, now)?, None)?;
        }
        Ok(())
    })
}

impl Home {
    /// Erases the records that are past their retention, or older than `age` seconds. It blocks.
    pub fn purge(&self, age: Option<i64>) -> Result<usize> {
        self.purge_at(stamp::now(), age)
    }

    fn purge_at(&self, now: i64, age: Option<i64>) -> Result<usize> {
        self.audit.flush();
        let keep = self.in_force().settings;
        let cutoff =
            |days: u32| now.saturating_sub(age.unwrap_or(i64::MAX).min(i64::from(days) * DAY));
        let cutoffs = Cutoffs {
            reads: cutoff(keep.keep_reads_days),
            changes: cutoff(keep.keep_changes_days),
            operations: cutoff(keep.keep_operations_days),
        };
        let erased = self.journal.purge(&cutoffs)?;
        self.audit.purge_copy(&cutoffs)?;
        if erased > 0 {
            self.reload_orders()?;
        }
        let accounts: Vec<_> = self.accounts.lock().values().cloned().collect();
        accounts.iter().try_for_each(|account| account.mirror.scrub())?;
        Ok(erased)
    }
}

#[cfg(test)]
mod tests {
    use model::owner::{Activity, Place};
    use model::{Action, Caller, SecretRef, Status};
    use platform::home::write_private;
    use platform::session::Signal;

    use super::*;
    use crate::Options;
    use crate::home::{Settings, layout};

    /// A data folder without accounts, since a test through the doors cannot make minutes pass.
    fn home(folder: &tempfile::TempDir) -> Arc<Home> {
        let (path, key) = (folder.path(), SecretRef::File(folder.path().join("key")));
        let policy = "preset = 'reader'\n[settings]\nlock_after_idle_minutes = 5".to_owned();
        write_private(&path.join("key"), "5a".repeat(32).as_bytes()).unwrap();
        write_private(&layout::policy(path), policy.as_bytes()).unwrap();
        let journal = layout::open_journal(path, &layout::read_key(&key).unwrap()).unwrap();
        Settings { policy, ..Settings::default() }.save(&journal).unwrap();
        layout::write_key_reference(path, key).unwrap();
        let options = Options { home: path.into(), extractor: path.join("none"), demo: None };
        Home::open(&options, &tokio::sync::broadcast::channel(1).0, platform::secrets::read)
            .unwrap()
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn idling_and_sleep_lock_firmly_and_the_screen_lifts_only_its_own_lock() {
        let folder = tempfile::tempdir().unwrap();
        let home = home(&folder);
        let after = async |idle: i64, signal| {
            home.last_active.fetch_sub(idle, Ordering::Relaxed);
            home.heed(signal).await.unwrap();
            tick(&home, &mut Times { ticked: 0, purged: stamp::now() }).await.unwrap();
            home.settings().lock
        };
        assert!(after(200, Signal::ScreenLocked).await == Some(Lock::Screen));
        assert!(after(3600, Signal::ScreenUnlocked).await.is_none());
        assert!(after(300, Signal::ScreenUnlocked).await == Some(Lock::Firm));
        assert!(after(0, Signal::ScreenUnlocked).await == Some(Lock::Firm));
        home.unlock().await.unwrap();
        assert!(after(0, Signal::Sleeping).await == Some(Lock::Firm));
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn grants_and_records_run_out_by_themselves() {
        let folder = tempfile::tempdir().unwrap();
        let (home, now) = (home(&folder), stamp::now());
        home.grant(Grant {
            action: Action::Send,
            place: Place::default(),
            until: now,
            only_asks: false,
        })
        .unwrap();
        for (days, is_change) in [(31, false), (366, true), (29, false), (31, true)] {
            let row = Activity::new(&Caller::default(), "tool", Status::Done);
            let row = Activity { time: now - days * DAY, ..row };
            home.journal.write(|writer| writer.record(&row, is_change)).unwrap();
        }
        tick(&home, &mut Times { ticked: now, purged: now - DAY }).await.unwrap();
        assert!(home.settings().grants.is_empty());
        assert_eq!(home.journal.verify_activity().unwrap(), 2);
    }
}

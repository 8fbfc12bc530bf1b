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

async fn tick(home: &Home, purged: &mut i64) -> Result<()> {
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
    use model::owner::{Activity, Grant, Place};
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
        let journal = layout::open_journal(path, &key).unwrap();
        Settings { policy, ..Settings::default() }.save(&journal).unwrap();
        layout::write_key_reference(path, key).unwrap();
        let options = Options { home: path.into(), extractor: path.join("none"), demo: None };
        Home::open(&options, &tokio::sync::broadcast::channel(1).0).unwrap()
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn idling_and_sleep_lock_firmly_and_the_screen_lifts_only_its_own_lock() {
        let folder = tempfile::tempdir().unwrap();
        let home = home(&folder);
        let after = async |idle: i64, signal| {
            home.last_active.fetch_sub(idle, Ordering::Relaxed);
            home.heed(signal).await.unwrap();
            tick(&home, &mut stamp::now()).await.unwrap();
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
        tick(&home, &mut (now - DAY)).await.unwrap();
        assert!(home.settings().grants.is_empty());
        assert_eq!(home.journal.verify_activity().unwrap(), 2);
    }
}

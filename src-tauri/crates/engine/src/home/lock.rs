//! Locking and unlocking, by the owner and by the desktop session.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use model::{Code, Error, Result};
use platform::session::Signal;
use tokio::runtime::Handle;
use tokio::task::block_in_place;

use super::{Home, Lock};
use crate::{Event, automation, gate, stamp};

/// What every call gets while locked.
pub fn locked() -> Error {
    Error::new(
        Code::Locked,
        "Drawbridge is locked; the owner has to unlock it, in the app or with `drawbridge unlock`.",
    )
}

impl Home {
    /// Refuses agents at once, and returns when the mirrors are closed.
    pub async fn lock(&self, lock: Lock) -> Result<()> {
        let saved = block_in_place(|| self.set_lock(lock));
        self.gate.stop(|operation| !gate::is_job(operation));
        self.gate.forget_answers();
        automation::let_jobs_finish(self).await;
        // The owner may have unlocked meanwhile.
        self.close_accounts(|_| self.check_unlocked().is_err()).await;
        platform::release_memory();
        saved
    }

    /// Lifts any lock. The caller has the proof that this needs.
    pub async fn unlock(&self) -> Result<()> {
        // Or the time spent locked would count as idle, and lock again at once.
        self.last_active.store(stamp::now(), Ordering::Relaxed);
        block_in_place(|| {
            self.configure(|settings| settings.lock = None)?;
            gate::withdraw(
                self,
                |operation| operation.tool == gate::UNLOCK,
                "It has been unlocked.",
            )
        })?;
        self.announce(Event::Approvals);
        self.open_accounts().await;
        Ok(())
    }

    pub(super) fn set_lock(&self, lock: Lock) -> Result<()> {
        let saved = self.restrict(|settings| {
            settings.lock = settings.lock.max(Some(lock));
            settings.grants.clear();
        });
        self.announce(Event::Approvals);
        saved
    }

    pub(super) fn follow_session(self: &Arc<Self>) {
        let (home, runtime) = (Arc::downgrade(self), Handle::current());
        platform::session::watch(move |signal| {
            // One after the other, so that a quick lock and unlock keep their order.
            if let Some(home) = home.upgrade().filter(|home| !home.is_closing())
                && let Err(error) = runtime.block_on(home.heed(signal))
            {
                tracing::error!(%error, ?signal, "the session's signal had no effect");
            }
        });
    }

    pub(super) async fn heed(&self, signal: Signal) -> Result<()> {
        let (wishes, lock) = (self.in_force().settings, self.settings().lock);
        match signal {
            Signal::ScreenLocked if wishes.lock_on_screen_lock => self.lock(Lock::Screen).await,
            Signal::Sleeping if wishes.lock_on_sleep && lock.is_none() => {
                self.lock(Lock::Firm).await
            }
            Signal::ScreenUnlocked if lock == Some(Lock::Screen) => self.unlock().await,
            _ => Ok(()),
        }
    }
}

//! The time by which Bridge's waits and windows are measured. Tests can move it forward.

use std::time::Duration;

use tokio::{sync::watch, time::Instant};

/// Time since the simulator started, plus whatever was skipped.
pub struct Clock {
    started: Instant,
    skipped: watch::Sender<Duration>,
}

impl Clock {
    /// A clock at zero.
    pub fn new() -> Self {
        Self { started: Instant::now(), skipped: watch::Sender::new(Duration::ZERO) }
    }

    /// The time now.
    pub fn now(&self) -> Duration {
        self.started.elapsed() + *self.skipped.borrow()
    }

    /// Jumps ahead.
    pub fn skip(&self, duration: Duration) {
        self.skipped.send_modify(|skipped| *skipped += duration);
    }

    /// Waits until the clock shows `deadline`.
    pub async fn sleep_until(&self, deadline: Duration) {
        let mut skips = self.skipped.subscribe();
        while let Some(left) = deadline.checked_sub(self.now()).filter(|left| !left.is_zero()) {
            tokio::time::timeout(left, skips.changed()).await.ok();
        }
    }
}

/// The real time in seconds, for the dates of mail.
pub fn unix_time() -> i64 {
    jiff::Timestamp::now().as_second()
}

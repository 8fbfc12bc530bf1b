//! Hearing that the open mailbox has changed.

use std::mem;
use std::time::Duration;

use imap_proto::Response;
use model::Result;
use tokio::time::{Instant, sleep};

use super::{BRISK, Command, Imap};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Renewing IDLE finds out a line that died without a word, as after the computer slept.
const IDLE_RENEWAL: Duration = Duration::from_secs(300);

impl Imap {
    /// Brings the snapshot up to date, and says whether the server has reported anything about
    /// the open mailbox since it was opened or since the last call.
    pub async fn noop(&mut self) -> Result<bool> {
        self.catch_up().await?;
        Ok(self.open.as_mut().is_some_and(|open| {
            open.news_for_idle = false;
            mem::take(&mut open.news_for_noop)
        }))
    }

    /// Waits up to `limit`, and returns true as soon as the open mailbox changes.
    pub async fn idle(&mut self, limit: Duration) -> Result<bool> {
        let started = Instant::now();
        loop {
            self.catch_up().await?;
            let changed = mem::take(&mut self.mailbox()?.news_for_idle);
            let left = limit.saturating_sub(started.elapsed());
            if changed || left.is_zero() {
                return Ok(changed);
            }
            if self.offers("IDLE") {
                self.listen(Instant::now() + left.min(IDLE_RENEWAL)).await?;
            } else {
                sleep(left.min(POLL_INTERVAL)).await;
            }
        }
    }

    /// A NOOP that keeps its news for `noop` and `idle` to report.
    pub(super) async fn catch_up(&mut self) -> Result<()> {
        self.run(Command::brisk("report changes", "NOOP")).await
    }

    /// One IDLE, which ends at the first news or at `deadline`.
    async fn listen(&mut self, deadline: Instant) -> Result<()> {
        self.begin("IDLE").await?;
        loop {
            match self.next(BRISK).await? {
                Response::Continue(_) => break,
                Response::Done { .. } => {
                    // Proton can switch IDLE off remotely.
                    self.capabilities.retain(|capability| capability != "IDLE");
                    return Ok(());
                }
                _ => {}
            }
        }
        while self.unfinished
            && !self.mailbox()?.news_for_idle
            && self.wire.stirs_before(deadline).await
        {
            self.next(BRISK).await?;
        }
        if self.unfinished {
            self.wire.send(b"DONE", BRISK).await?;
        }
        while self.unfinished {
            self.next(BRISK).await?;
        }
        Ok(())
    }
}

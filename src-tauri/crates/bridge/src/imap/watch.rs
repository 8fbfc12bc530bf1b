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
    /// Brings the snapshot up to date. [`idle`](Self::idle) then waits for later changes only.
    pub async fn noop(&mut self) -> Result<()> {
        self.catch_up().await?;
        if let Some(open) = &mut self.open {
            open.has_news = false;
        }
        Ok(())
    }

    /// Waits up to `limit`, and returns true as soon as the open mailbox changes.
    pub async fn idle(&mut self, limit: Duration) -> Result<bool> {
        let started = Instant::now();
        loop {
            self.catch_up().await?;
            let changed = mem::take(&mut self.mailbox()?.has_news);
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

    /// A NOOP that keeps its news for `idle` to report.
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
        while self.unfinished && !self.mailbox()?.has_news && self.wire.stirs_before(deadline).await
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

//! Counts the requests in hand, so that a host can stop between requests instead of in the middle of one.

use tokio::sync::watch;

#[derive(Default)]
struct State {
    jobs: usize,
    closed: bool,
}

/// The requests in hand, and whether more are taken.
#[derive(Default)]
pub(crate) struct Workload(watch::Sender<State>);

/// One request, counted until it is dropped.
pub(crate) struct Job<'a>(&'a Workload);

impl Workload {
    /// Takes on a request, unless the host is stopping.
    pub fn admit(&self) -> Option<Job<'_>> {
        let admitted = self.0.send_if_modified(|state| {
            state.jobs += usize::from(!state.closed);
            !state.closed
        });
        admitted.then(|| Job(self))
    }

    /// Takes no more requests.
    pub fn close(&self) {
        self.0.send_modify(|state| state.closed = true);
    }

    /// Waits for a moment with no request in hand.
    pub async fn idle(&self) {
        // The sender is `self`, so the channel cannot close.
        let _ = self.0.subscribe().wait_for(|state| state.jobs == 0).await;
    }

    /// Goes on taking requests while any is in hand, so that a long one shuts no other command out.
    pub async fn close_when_idle(&self) {
        let close_if_idle = |state: &mut State| {
            state.closed |= state.jobs == 0;
            state.closed
        };
        while !self.0.send_if_modified(close_if_idle) {
            self.idle().await;
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.0.0.send_modify(|state| state.jobs -= 1);
    }
}

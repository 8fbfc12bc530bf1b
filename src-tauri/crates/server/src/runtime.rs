//! The threads that a host runs on, in the app and in the terminal alike.

use std::time::Duration;

use model::{Error, Result};
use tokio::runtime::{Builder, Runtime};

const WORKERS: usize = 2;
/// Idle threads take work in turn, so under steady load a longer wait would keep all that any burst has started.
const IDLE_THREAD: Duration = Duration::from_millis(50);

/// The runtime that the engine needs. Call it before any other thread starts.
pub fn runtime() -> Result<Runtime> {
    #[cfg(target_os = "linux")]
    platform::share_heap();
    Builder::new_multi_thread()
        .worker_threads(WORKERS)
        .thread_keep_alive(IDLE_THREAD)
        .enable_all()
        .build()
        .map_err(Error::internal)
}

//! One open account: its mirror, its connections, and the sync between them.

mod backlog;
mod deepen;
mod fetch;
mod health;
mod intake;
mod learned;
mod line;
mod origins;
mod secrets;
mod sync;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bridge::Imap;
use model::{Result, Secret};
use parking_lot::Mutex;
use store::journal::Journal;
use store::mirror::{Edit, Mirror};
use tokio::sync::{Notify, Semaphore, broadcast, watch};
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::backlog::Backlog;
pub use self::health::Standing;
use self::health::{Health, Wanted};
pub use self::intake::decode;
pub use self::learned::Learned;
pub use self::line::Line;
pub use self::origins::Origins;
use crate::{Event, Options};

/// Bridge refuses connections above a rate, so the pool stays small.
const READERS: usize = 3;
/// How long closing waits for a write to be answered.
const LAST_WRITE: Duration = Duration::from_secs(10);

pub struct Account {
    pub config: model::Account,
    /// Read it freely, and change it only through [`Account::edit`].
    pub mirror: Mirror,
    /// The program that reads attachments.
    pub extractor: PathBuf,
    pub learned: Mutex<Learned>,
    /// For each feed of events, what [`Account::edits`] was when it last looked, and checksums of what it saw.
    pub feed_looks: Mutex<HashMap<i64, (u64, Vec<u64>)>>,
    edits: AtomicU64,
    origins: Mutex<Origins>,
    journal: Arc<Journal>,
    /// The one connection that writes. Sync shares it, so that the two never see each other half-way.
    writer: tokio::sync::Mutex<Option<Imap>>,
    readers: Mutex<Vec<Imap>>,
    reader_turns: Semaphore,
    backlog: Mutex<Backlog>,
    health: watch::Sender<Health>,
    wanted: Mutex<Wanted>,
    wake: Notify,
    events: broadcast::Sender<Event>,
    /// False once closed, when the mirror's file may be open elsewhere.
    is_open: Mutex<bool>,
    closing: CancellationToken,
    tasks: TaskTracker,
}

impl Account {
    /// Starts syncing.
    pub fn start(
        config: model::Account,
        mirror: Mirror,
        journal: Arc<Journal>,
        options: &Options,
        events: &broadcast::Sender<Event>,
    ) -> Result<Arc<Self>> {
        let account = Arc::new(Self {
            learned: Mutex::new(Learned::load(&journal, &config.name)?),
            origins: Mutex::new(Origins::load(&journal, &config.name)?),
            config,
            mirror,
            extractor: options.extractor.clone(),
            journal,
            feed_looks: Mutex::default(),
            edits: AtomicU64::new(0),
            writer: tokio::sync::Mutex::default(),
            readers: Mutex::default(),
            reader_turns: Semaphore::new(READERS),
            backlog: Mutex::default(),
            health: watch::Sender::default(),
            wanted: Mutex::default(),
            wake: Notify::new(),
            events: events.clone(),
            is_open: Mutex::new(true),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        let closing = &account.closing;
        account
            .tasks
            .spawn(closing.clone().run_until_cancelled_owned(sync::keep_up(Arc::clone(&account))));
        account.tasks.spawn(
            closing.clone().run_until_cancelled_owned(sync::watch_inbox(Arc::clone(&account))),
        );
        Ok(account)
    }

    /// Stops sync and hangs up. The mirror and its key go with the last call that holds the account.
    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        if let Ok(mut writer) = tokio::time::timeout(LAST_WRITE, self.writer.lock()).await {
            *writer = None;
        }
        block_in_place(|| *self.is_open.lock() = false);
        self.readers.lock().clear();
        if let Err(error) = block_in_place(|| self.mirror.discard_if_damaged()) {
            tracing::error!(%error, "a damaged mirror stays");
        }
    }

    /// Changes the mirror.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Edit<'_>) -> Result<T>) -> Result<T> {
        block_in_place(|| {
            let is_open = self.is_open.lock();
            let edit =
                || if *is_open { self.mirror.edit(change) } else { Err(crate::home::locked()) };
            let edited = self.mirror.guard(edit);
            self.edits.fetch_add(1, Ordering::SeqCst);
            edited
        })
    }

    /// A number that grows with each change to the mirror.
    pub fn edits(&self) -> u64 {
        self.edits.load(Ordering::SeqCst)
    }

    /// Whether the server is Proton Mail Bridge, as far as is known.
    pub fn is_bridge(&self) -> bool {
        self.mirror.catalog().bridge_version().is_some()
    }

    /// Read for each login, so that it is not kept and a mended one is used at once.
    pub async fn password(&self) -> Result<Secret> {
        let reference = self.config.secret.clone();
        let read =
            tokio::task::spawn_blocking(move || platform::secrets::read_promptly(&reference));
        read.await.map_err(model::Error::internal)?
    }

    /// Why it has been closed.
    fn closed(&self) -> model::Error {
        self.mirror.check().err().unwrap_or_else(crate::home::locked)
    }

    /// The connection with a fresh snapshot, or a new one if it has died.
    async fn revive(&self, idle: Option<Imap>) -> Result<Imap> {
        if let Some(mut imap) = idle
            && imap.noop().await.is_ok()
        {
            return Ok(imap);
        }
        self.connect().await
    }

    pub async fn connect(&self) -> Result<Imap> {
        if self.closing.is_cancelled() {
            return Err(self.closed());
        }
        Imap::connect(&self.config.imap, &self.config.username, &self.password().await?).await
    }
}

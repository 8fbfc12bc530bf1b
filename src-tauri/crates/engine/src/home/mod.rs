//! An open data folder: its journal, settings, policy and accounts.

mod accounts;
mod audit;
mod clock;
pub mod layout;
mod lock;
mod programs;
mod rules;
mod settings;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64};

use model::{Result, SecretRef};
use parking_lot::Mutex;
use store::journal::Journal;
use tokio::sync::broadcast;
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use self::audit::{Audit, Row};
pub use self::clock::is_ahead;
pub use self::lock::locked;
pub use self::programs::installed_programs;
pub use self::rules::{InForce, new_grant, parse_policy};
pub use self::settings::{Client, Lock, Settings, unsaved};
use crate::account::Account;
use crate::automation::Automation;
use crate::gate::Gate;
use crate::{Event, Options, stamp};

/// Everything that the calls of one host share.
pub struct Home {
    pub options: Options,
    pub journal: Arc<Journal>,
    pub audit: Audit,
    pub gate: Gate,
    pub automation: Automation,
    /// Upkeep and the changes under way, which a shutdown waits for.
    pub jobs: TaskTracker,
    /// When an agent or the owner last did something, in Unix seconds.
    pub last_active: AtomicI64,
    /// Held while a proof is checked, with the number of wrong passphrases in a row.
    pub wrong_proofs: tokio::sync::Mutex<u32>,
    key: SecretRef,
    /// Of the key that opened the journal.
    key_fingerprint: [u8; 32],
    settings: Mutex<Arc<Settings>>,
    /// Whether the settings hold a restriction that the journal lacks.
    is_unsaved: AtomicBool,
    in_force: Mutex<Option<Arc<InForce>>>,
    /// The accounts that are open; none while locked.
    accounts: Mutex<BTreeMap<String, Arc<Account>>>,
    /// Why each account that failed to open did so.
    opening_faults: Mutex<BTreeMap<String, model::Error>>,
    /// Held while accounts are opened or closed, so that no mirror is open twice.
    turnover: tokio::sync::Mutex<()>,
    events: broadcast::Sender<Event>,
    closing: CancellationToken,
}

impl Home {
    /// Opens the journal, settles what a crash left open, and starts the background work. It blocks.
    pub fn open(
        options: &Options,
        events: &broadcast::Sender<Event>,
        read: layout::Reader,
    ) -> Result<Arc<Self>> {
        let key = layout::key_reference(&options.home)?;
        layout::check_journal_exists(&options.home)?;
        let secret = layout::stored_key(&key, read)?;
        let journal = Arc::new(layout::open_journal(&options.home, &secret)?);
        let settings = Settings::load(&journal)?
            .ok_or_else(|| layout::lost(&layout::journal(&options.home), "is empty"))?;
        let home = Arc::new(Self {
            options: options.clone(),
            audit: Audit::new(&options.home, Arc::clone(&journal)),
            gate: Gate::open(&journal)?,
            automation: Automation::open(&journal)?,
            journal,
            jobs: TaskTracker::new(),
            last_active: stamp::now().into(),
            wrong_proofs: tokio::sync::Mutex::new(0),
            key,
            key_fingerprint: secret.fingerprint(),
            is_unsaved: AtomicBool::new(false),
            settings: Mutex::new(Arc::new(settings)),
            in_force: Mutex::default(),
            accounts: Mutex::default(),
            opening_faults: Mutex::default(),
            turnover: tokio::sync::Mutex::new(()),
            events: events.clone(),
            closing: CancellationToken::new(),
        });
        crate::gate::recover(&home)?;
        if home.in_force().settings.start_locked {
            home.set_lock(Lock::Firm)?;
        }
        home.follow_session();
        home.jobs
            .spawn(home.closing.clone().run_until_cancelled_owned(upkeep::run(Arc::clone(&home))));
        home.announce(Event::Tools);
        home.announce(Event::Overview);
        Ok(home)
    }

    /// Stops all work at a safe point, and flushes the audit.
    pub async fn close(&self) {
        self.closing.cancel();
        self.gate.stop_holding();
        self.gate.stop(|_| true);
        self.jobs.close();
        self.jobs.wait().await;
        self.close_accounts(|_| true).await;
        block_in_place(|| {
            self.flush();
            // If this fails the log stays, as after a crash.
            drop(self.journal.empty_log());
        });
    }

    /// Writes what waits for the journal. What it cannot take waits on.
    fn flush(&self) {
        self.audit.flush();
        if let Err(error) = self.save_restrictions().and_then(|()| crate::gate::write_endings(self))
        {
            tracing::error!(%error, "the journal is behind");
        }
    }

    /// What `work` gives, unless a shutdown begins first.
    pub async fn unless_closing<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.closing.run_until_cancelled(work).await.ok_or_else(stopping)
    }

    /// Whether a shutdown has begun.
    pub fn is_closing(&self) -> bool {
        self.closing.is_cancelled()
    }

    /// Tells whoever listens to look again.
    pub fn announce(&self, event: Event) {
        // Having no listener is no fault.
        let _ = self.events.send(event);
    }
}

/// The failure of whatever would begin during a shutdown.
pub fn stopping() -> model::Error {
    let message = "Drawbridge is stopping, so nothing was done; try again once it runs.";
    model::Error::new(model::Code::HostUnreachable, message)
}

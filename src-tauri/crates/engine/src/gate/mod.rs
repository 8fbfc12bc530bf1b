//! The one way through: request, plan, decide, ask, journal, run, journal.

mod admit;
mod call;
mod confirm;
mod consent;
mod describe;
mod judge;
mod later;
mod permit;
mod record;
mod recover;
mod report;
mod transfer;
mod waiting;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::future::poll_fn;
use std::hash::BuildHasher;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use model::owner::{ActivityFilter, DelayedSend, FinishedJob};
use model::{Result, ToolOutput};
use parking_lot::Mutex;
use store::journal::{Journal, Operation};
use tokio::sync::watch;
use tokio::task::block_in_place;

pub use self::call::{call, offered};
pub use self::confirm::{PAIR, UNLOCK, ask_about_policy};
pub use self::consent::{approve, undo_for_owner};
pub use self::describe::{fact, filing_facts, sending};
pub use self::judge::allows;
pub use self::later::{
    Warrant, called_back, check_automating, check_watching, is_job, ran, ran_or_delayed, run_order,
    tell_if_undone,
};
pub use self::permit::Permit;
use self::permit::Run;
pub use self::record::{revise, write_endings};
pub use self::recover::recover;
pub use self::report::{own_operation, report, settled};
pub use self::waiting::{approvals, cancel, deny, expire, not_waiting, withdraw};
use crate::home::InForce;
use crate::stamp;

/// How many addresses are remembered of what each client has read.
const MOST_ADDRESSES: usize = 20_000;

/// Runs work off the runtime's workers. While one of those is busy, every client's requests may go unread.
async fn aside<T>(mut work: Pin<Box<impl Future<Output = T>>>) -> T {
    poll_fn(|context| block_in_place(|| work.as_mut().poll(context))).await
}

/// What the gate keeps in memory. The journal has all that must last.
#[derive(Default)]
pub struct Gate {
    /// The operations that wait for the owner, oldest first. It is held while anything is let
    /// through, so that two requests cannot both take the last of a limit.
    waiting: Mutex<Vec<Operation>>,
    running: Mutex<BTreeMap<String, Arc<Run>>>,
    /// The endings that the journal could not take, as on a full disk. Upkeep tries them again.
    unwritten: Mutex<Vec<record::Ending>>,
    /// Changes whenever an operation does.
    changes: watch::Sender<()>,
    /// Set once the host is on its way out, so that no call waits for the owner.
    is_leaving: AtomicBool,
    /// What approved reads gave. It is mail, so it never goes to disk.
    answers: Mutex<HashMap<String, Answer>>,
    clients: Mutex<HashMap<String, Habits>>,
    last_long_job: Mutex<Option<FinishedJob>>,
}

struct Answer {
    output: ToolOutput,
    policy: Arc<InForce>,
    time: i64,
}

#[derive(Default)]
struct Habits {
    /// For each tool, the times of its calls in the last minute, oldest first.
    calls: HashMap<String, VecDeque<i64>>,
    last_call: Option<i64>,
    /// The hashes of the addresses that it has read.
    addresses: HashSet<u64>,
}

impl Gate {
    /// Has every call that waits for the owner answer now. Its request goes on waiting.
    pub fn stop_holding(&self) {
        self.is_leaving.store(true, Ordering::Relaxed);
        self.changes.send_replace(());
    }

    pub fn holds_calls(&self) -> bool {
        !self.is_leaving.load(Ordering::Relaxed)
    }

    /// Takes the last minute's calls from the audit, so that a restart lifts no rate.
    pub fn open(journal: &Journal) -> Result<Self> {
        let gate = Self::default();
        let rows = journal.activity(
            &ActivityFilter { limit: Some(1000), ..ActivityFilter::default() },
            &[],
            None,
        )?;
        let mut operations = HashSet::new();
        for row in rows
            .into_iter()
            .rev()
            .filter(|row| row.operation.clone().is_none_or(|id| operations.insert(id)))
        {
            gate.count_call(&row.caller.client, &row.tool, row.time);
        }
        Ok(gate)
    }

    /// Has the chosen operations that run stop at their next safe point.
    pub fn stop(&self, is_chosen: impl Fn(&Operation) -> bool) {
        self.running
            .lock()
            .values()
            .filter(|run| is_chosen(&run.operation))
            .for_each(|run| run.stop.cancel());
    }

    /// Drops what approved reads gave.
    pub fn forget_answers(&self) {
        self.answers.lock().clear();
    }

    /// The approved sends that can still be called back.
    pub fn delayed(&self) -> Vec<DelayedSend> {
        let delayed = |run: &Arc<Run>| {
            let at = run.leaves_at.filter(|at| *at > stamp::now())?;
            Some(DelayedSend { id: run.operation.id.clone(), summary: run.summary.clone(), at })
        };
        self.running.lock().values().filter_map(delayed).collect()
    }

    pub fn waiting(&self) -> usize {
        self.waiting.lock().len()
    }

    pub fn last_long_job(&self) -> Option<FinishedJob> {
        self.last_long_job.lock().clone()
    }

    pub fn last_call(&self, client: &str) -> Option<i64> {
        self.clients.lock().get(client)?.last_call
    }

    /// Remembers the addresses in text that a client is given.
    pub fn note_addresses(&self, client: &str, text: &str) {
        let is_foreign = |letter: char| !(letter.is_alphanumeric() || "._%+-".contains(letter));
        for (at, _) in text.match_indices('@') {
            let local = text[..at].rsplit(is_foreign).next().unwrap_or_default();
            let domain =
                text[at + 1..].split(is_foreign).next().unwrap_or_default().trim_end_matches('.');
            let mut clients = self.clients.lock();
            let Some(Habits { addresses, .. }) = clients.get_mut(client) else { return };
            if addresses.len() >= MOST_ADDRESSES {
                addresses.clear();
            }
            if local.len() + domain.len() < 255 {
                let address = format!("{local}@{domain}").to_lowercase();
                addresses.insert(addresses.hasher().hash_one(address));
            }
        }
    }

    pub fn has_read_address(&self, client: &str, address: &str) -> bool {
        self.clients.lock().get(client).is_some_and(|Habits { addresses, .. }| {
            addresses.contains(&addresses.hasher().hash_one(address))
        })
    }

    /// Counts a call, and returns how many of that tool came before it within a minute.
    fn count_call(&self, client: &str, tool: &str, now: i64) -> u32 {
        let mut clients = self.clients.lock();
        let Habits { calls, last_call, .. } = clients.entry(client.to_owned()).or_default();
        let times = calls.entry(tool.to_owned()).or_default();
        while times.pop_front_if(|time| time.abs_diff(now) >= 60).is_some() {}
        times.push_back(now);
        *last_call = Some(now);
        times.len() as u32 - 1
    }
}

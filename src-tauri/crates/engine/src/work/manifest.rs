//! How far an import or export has come, so that the same request goes on from there.

use std::collections::BTreeSet;

use model::Result;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use crate::gate::Permit;
use crate::stamp;

/// Messages are named by their place in the plan.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The hash of the account and of where the mail goes.
    pub key: String,
    /// The hash of what is transferred. Under another, the places would mean other mail.
    basis: String,
    reached: usize,
    failed: BTreeSet<usize>,
    /// The length of an mbox that holds exactly what is done.
    pub bytes: u64,
}

impl Manifest {
    /// That of an unfinished transfer of the same mail to the same place, or else an empty one.
    pub fn open(permit: &Permit, place: &impl Serialize, basis: &impl Serialize) -> Result<Self> {
        let key = stamp::digest(&(&permit.plan().account, place))?;
        let basis = stamp::digest(basis)?;
        let stored = permit.journal().setting::<Option<Self>>(&record(&key))?.flatten();
        let empty = Self { key, basis, ..Self::default() };
        Ok(stored.filter(|stored| stored.basis == empty.basis).unwrap_or(empty))
    }

    pub fn has(&self, place: usize) -> bool {
        place < self.reached && !self.failed.contains(&place)
    }

    /// How many messages are done.
    pub fn count(&self) -> usize {
        self.reached - self.failed.len()
    }

    /// Places come in ascending order. One that failed is tried again next time.
    pub fn note(&mut self, place: usize, is_done: bool) {
        self.reached = self.reached.max(place + 1);
        if is_done {
            self.failed.remove(&place);
        } else {
            self.failed.insert(place);
        }
    }

    pub fn start_over(&mut self) {
        (self.reached, self.failed, self.bytes) = Default::default();
    }

    pub fn save(&self, permit: &Permit) -> Result<()> {
        self.store(permit, Some(self))
    }

    /// Ends it, so that the same request starts afresh.
    pub fn close(&self, permit: &Permit) -> Result<()> {
        self.store(permit, None)
    }

    fn store(&self, permit: &Permit, value: Option<&Self>) -> Result<()> {
        block_in_place(|| permit.journal().write(|writer| writer.set(&record(&self.key), &value)))
    }
}

fn record(key: &str) -> String {
    format!("manifest {key}")
}

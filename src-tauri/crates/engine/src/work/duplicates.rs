//! Knowing a message again, although Bridge rebuilds its bytes.

use std::collections::HashSet;
use std::pin::pin;
use std::time::Duration;

use model::{Head, Result};
use store::Salt;
use store::mirror::{MailboxId, Slot};

use super::{BATCH, Outcome};
use crate::gate::Permit;

/// What a mailbox holds, as far as the caller may see. Hidden mail would show by being skipped.
pub struct Held<'a> {
    salt: &'a Salt,
    keys: HashSet<u64>,
}

impl<'a> Held<'a> {
    /// It waits for sync first, since the mirror may lack what an interrupted import added.
    pub async fn read(permit: &'a Permit, mailbox: MailboxId, outcome: &Outcome) -> Result<Self> {
        let account = permit.account();
        let mut synced = pin!(account.sync_fully());
        loop {
            match tokio::time::timeout(Duration::from_secs(1), &mut synced).await {
                Ok(synced) => break synced?,
                Err(_) => permit.proceed(outcome)?,
            }
        }
        let slots: Vec<Slot> = {
            let catalog = account.mirror.catalog();
            let held = catalog.entries().filter(|(_, entry)| catalog.holds(mailbox, entry));
            held.map(|(slot, _)| slot).collect()
        };
        let mut held = Self { salt: account.mirror.salt(), keys: HashSet::new() };
        for slots in slots.chunks(BATCH) {
            permit.proceed(outcome)?;
            permit.view()?.heads(slots).await?.iter().for_each(|(_, head)| held.add(head));
        }
        Ok(held)
    }

    pub fn has(&self, head: &Head) -> bool {
        let [dated, _, exported] = self.keys_of(head);
        [dated, exported].iter().flatten().any(|key| self.keys.contains(key))
    }

    pub fn add(&mut self, head: &Head) {
        self.keys.extend(self.keys_of(head).into_iter().flatten());
    }

    /// A Message-ID is not unique, so the sender and the date count too. A message without a date
    /// is looked for under the second key, and our own export also by Proton's id.
    fn keys_of(&self, head: &Head) -> [Option<u64>; 3] {
        let key = |date: Option<i64>| {
            let id = head.message_id.as_ref()?;
            Some(self.salt.hash(format!("{id} {} {date:?}", head.from.key())))
        };
        let date = head.date.filter(|date| *date > 0);
        [key(date), key(None), head.proton_id.as_ref().map(|id| self.salt.hash(id))]
    }
}

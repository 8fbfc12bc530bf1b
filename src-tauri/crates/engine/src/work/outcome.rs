//! What really happened, item by item.

use std::collections::HashSet;
use std::fmt::Display;

use model::{Error, Result, Status};

use crate::object::{Object, json};

/// How many failed items a result names.
const MOST_NAMED: usize = 500;
const MOST_REASONS: usize = 20;

#[derive(Default)]
pub struct Outcome {
    /// The items that were changed, sent or saved.
    pub changed: Vec<String>,
    /// How many were as wished already.
    pub unchanged: usize,
    /// Each reason for a failure, with the items that it hit.
    failed: Vec<(Error, Vec<String>)>,
    /// Why the rest was not tried.
    pub stopped: Option<Error>,
    /// Why nobody knows whether a mail left.
    pub doubt: Option<String>,
    /// The mails of which nobody knows that.
    unknown: Vec<String>,
    /// Every item that has been dealt with.
    counted: HashSet<String>,
    /// How many mails may have left.
    pub sends: u32,
    /// The mails that were sent or saved, and the mailboxes that were changed.
    pub made: Vec<Object>,
}

impl Outcome {
    /// After a fault of our own, when nothing is known of what was done.
    pub fn crashed(may_have_sent: bool) -> Self {
        let error = Error::internal("a change broke off; look at what it did");
        let doubt = may_have_sent.then(|| error.message.clone());
        Self { stopped: Some(error), doubt, sends: may_have_sent.into(), ..Self::default() }
    }

    /// Counts one item, which was changed (true), needed no change (false) or failed.
    pub fn count(&mut self, item: impl Display, fate: Result<bool>) {
        self.counted.insert(item.to_string());
        match fate {
            Ok(true) => self.changed.push(item.to_string()),
            Ok(false) => self.unchanged += 1,
            Err(error) => match self.failed.iter_mut().find(|(known, _)| *known == error) {
                Some((_, items)) => items.push(item.to_string()),
                None => self.failed.push((error, vec![item.to_string()])),
            },
        }
    }

    /// Counts a mail that may or may not have left.
    pub fn count_unknown(&mut self, item: &str) {
        self.counted.insert(item.to_owned());
        self.unknown.push(item.to_owned());
    }

    /// After a stop, counts those of these items as failed that were not reached.
    pub fn count_rest(&mut self, items: impl Iterator<Item = impl Display>) {
        let Some(error) = self.stopped.clone() else { return };
        for item in items.map(|item| item.to_string()) {
            if !self.counted.contains(&item) {
                self.count(item, Err(error.clone()));
            }
        }
    }

    /// How many items have been dealt with.
    pub fn len(&self) -> usize {
        self.changed.len() + self.unchanged + self.failures()
    }

    pub fn status(&self) -> Status {
        let has_succeeded = !self.changed.is_empty() || self.unchanged > 0 || !self.made.is_empty();
        match (self.failed.is_empty() && self.stopped.is_none(), has_succeeded) {
            _ if self.doubt.is_some() => Status::DeliveryUnknown,
            (true, _) => Status::Done,
            (false, true) => Status::Partial,
            (false, false) => Status::Failed,
        }
    }

    /// What the agent is told. `verb` names the count of changed items.
    pub fn report(&self, verb: &str) -> Object {
        let mut room = MOST_NAMED;
        let reasons = self.failed.iter().take(MOST_REASONS).map(|(error, items)| {
            let named = &items[..items.len().min(room)];
            room -= named.len();
            Object::new()
                .with("ids", named)
                .with("error", json(error.code))
                .with("message", &*error.message)
        });
        let reasons: Vec<_> = reasons.collect();
        let only_failure = self.failed.first().filter(|_| self.len() == 1).map(|(error, _)| error);
        let error = self.stopped.as_ref().or(only_failure);
        let report = Object::new()
            .with(verb, self.changed.len())
            .with("unchanged", (self.unchanged > 0).then_some(self.unchanged))
            .with("failed_count", (self.failures() > 0).then_some(self.failures()))
            .with("failed", reasons)
            .with("unknown", &self.unknown[..])
            .with("error", error.map(|error| json(error.code)))
            .with("message", self.doubt.as_deref().or(error.map(|error| &*error.message)));
        match &self.made[..] {
            [only] => report.and(only.clone()),
            several => report.with("items", several),
        }
    }

    fn failures(&self) -> usize {
        self.failed.iter().map(|(_, items)| items.len()).sum()
    }
}

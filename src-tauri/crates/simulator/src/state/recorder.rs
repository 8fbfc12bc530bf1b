//! What Bridge remembers of recent sends, until it is restarted.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use super::Key;
use crate::mail::Part;

const DUPLICATE_WINDOW: Duration = Duration::from_secs(30 * 60);
/// This many failures, each within `QUICK` of the last, stop all sends for `BACK_OFF`.
const FAILURES: u32 = 4;
const QUICK: Duration = Duration::from_secs(1);
const BACK_OFF: Duration = Duration::from_secs(20);

/// Recent sends and failures of one account.
#[derive(Default)]
pub struct Recorder {
    sends: Vec<(u64, Duration, Record)>,
    /// The content of each refused APPEND, and the copy kept in Recovered Messages.
    pub recovered: Vec<(u64, Key)>,
    failures: u32,
    last_attempt: Duration,
}

/// What became of a send.
#[derive(Clone, Copy)]
pub enum Record {
    Sent(Key),
    /// It was refused for its From field, and Bridge still takes it to be under way.
    Stuck,
}

impl Recorder {
    /// A send with this digest in the last half hour.
    pub fn find(&self, digest: u64, now: Duration) -> Option<Record> {
        let matching = |(known, time, _): &&(u64, Duration, Record)| {
            *known == digest && now < *time + DUPLICATE_WINDOW
        };
        self.sends.iter().find(matching).map(|(_, _, record)| *record)
    }

    /// Remembers a send.
    pub fn record(&mut self, digest: u64, now: Duration, record: Record) {
        self.sends.retain(|(_, time, _)| now < *time + DUPLICATE_WINDOW);
        self.sends.push((digest, now, record));
    }

    /// Whether sends are refused for now.
    pub fn is_backing_off(&self, now: Duration) -> bool {
        self.failures >= FAILURES && now < self.last_attempt + BACK_OFF
    }

    /// Counts an attempt towards the back-off.
    pub fn count(&mut self, failed: bool, now: Duration) {
        let earlier = if now <= self.last_attempt + QUICK { self.failures } else { 0 };
        self.failures = if failed { earlier + 1 } else { 0 };
        self.last_attempt = now;
    }
}

/// What makes two sends the same to Bridge. Message-ID and Date are no part of it.
pub fn digest(message: &Part, recipients: &[String]) -> u64 {
    let mut hasher = DefaultHasher::new();
    recipients.iter().collect::<BTreeSet<_>>().hash(&mut hasher);
    for name in ["Subject", "From", "To", "Cc", "Reply-To", "In-Reply-To"] {
        message.header.raw(name).hash(&mut hasher);
    }
    for (part, _) in message.leaves() {
        let media = part.media();
        let disposition = part.header.raw("Content-Disposition");
        (media.kind, media.subtype, disposition, part.decoded().trim_ascii()).hash(&mut hasher);
    }
    hasher.finish()
}

//! The moments at which a host is killed. They are found by watching a change that nothing disturbs.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use model::Status;
use simulator::{Action, Fault, Protocol, When};
use tokio::time::sleep;

use crate::rig::Rig;

/// How many kills of a kind come at a random instant.
const INSTANTS: usize = 5;
const GLANCE: Duration = Duration::from_millis(1);
/// The commands that change mail or mailboxes. `.` ends an SMTP message.
const WRITES: [&str; 11] = [
    "UID MOVE",
    "UID COPY",
    "UID STORE",
    "UID EXPUNGE",
    "APPEND",
    "CREATE",
    "RENAME",
    "DELETE",
    "SUBSCRIBE",
    "UNSUBSCRIBE",
    ".",
];

#[derive(Clone, PartialEq)]
pub enum Moment {
    /// At a command, of which this many came earlier. Its answer never comes.
    Command(When, String, usize),
    /// As soon as the journal shows the change as running.
    Permitted,
    /// After this many thousandths of the time that the change took.
    Instant(u32),
    /// When all has been answered.
    End,
}

/// Every moment of a change that sent these commands.
pub fn discover(commands: &[String], random: &mut fastrand::Rng) -> Vec<Moment> {
    let (mut moments, mut counts) = (vec![Moment::Permitted], HashMap::new());
    let verbs: Vec<_> = commands.iter().map(|line| verb(line)).collect();
    for same in verbs.chunk_by(|one, next| one == next && one == "UID SEARCH") {
        // A look at a mailbox is a row of searches, with nothing done between them.
        let (verb, earlier) = (&same[0], counts.entry(&same[0]).or_insert(0));
        // To a host that gets no answer, a read that has happened is the same as one that has not.
        let sides = [When::After, When::Before].into_iter();
        let sides = sides.take(if WRITES.contains(&&**verb) { 2 } else { 1 });
        moments.extend(sides.map(|when| Moment::Command(when, verb.clone(), *earlier)));
        *earlier += same.len();
    }
    moments.extend((0..INSTANTS).map(|_| Moment::Instant(random.u32(..1000))));
    moments.push(Moment::End);
    moments
}

fn verb(line: &str) -> String {
    let words = line.split(' ').take(if line.starts_with("UID ") { 2 } else { 1 });
    words.collect::<Vec<_>>().join(" ")
}

impl Moment {
    /// Whether it comes in every run. Sync's reads come and go.
    pub fn is_write(&self) -> bool {
        matches!(self, Self::Command(_, verb, _) if WRITES.contains(&&**verb))
    }

    /// Has Bridge stall there.
    pub fn prepare(&self, rig: &Rig) {
        let Self::Command(when, command, skip) = self.clone() else { return };
        for protocol in [Protocol::Imap, Protocol::Smtp] {
            let command = command.clone();
            rig.bridge.fault(Fault { protocol, command, skip, when, action: Action::Stall });
        }
    }

    /// Returns when it has come, in a change that takes this long. The end is the caller's to notice.
    pub async fn comes(&self, rig: &Rig, duration: Duration) {
        match self {
            Self::Command(_, wanted, earlier) => {
                let is_wanted = |line: &&String| verb(line) == *wanted;
                while rig.bridge.commands().iter().filter(is_wanted).count() <= *earlier {
                    sleep(5 * GLANCE).await;
                }
            }
            Self::Permitted => {
                let journal = rig.journal();
                while journal
                    .open_operations()
                    .unwrap()
                    .iter()
                    .all(|it| it.status != Status::Running)
                {
                    sleep(GLANCE).await;
                }
            }
            Self::Instant(share) => sleep(duration * *share / 1000).await,
            Self::End => std::future::pending().await,
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(when, verb, earlier) => {
                let side = if *when == When::Before { "before" } else { "after" };
                write!(formatter, "{side} {verb} {}", earlier + 1)
            }
            Self::Permitted => write!(formatter, "once permitted"),
            Self::Instant(share) => write!(formatter, "at {share} thousandths"),
            Self::End => write!(formatter, "at the end"),
        }
    }
}

//! Two agents at random, against another mail program, Proton's own apps, a bad line and late polls.
//!
//! The model is Proton's server before and after each call. `DRAWBRIDGE_OPERATIONS` and
//! `DRAWBRIDGE_SEED` choose the run. Sync runs beside it, so a seed fixes the choices but not all timing.

mod agents;
mod others;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use model::Preset;
use simulator::ServerMessage;

use super::*;

/// As many as take about 20 s in a debug build.
const OPERATIONS: u64 = 600;
const AGENTS: [&str; 2] = [AGENT, "second"];
const FOLDERS: [&str; 4] = ["Folders/Work", "Folders/Work/Früher", "Folders/旅", "Folders/Play"];
const LABELS: [&str; 2] = ["Labels/Red", "Labels/Grün"];

/// The server's messages by Proton's id.
type Server = BTreeMap<String, ServerMessage>;

struct Run {
    world: World,
    rng: Rng,
    other: Option<Imap>,
    /// The agents' id for each of Proton's.
    ids: BTreeMap<String, String>,
    /// The messages of which Bridge has yet to show the truth. They must be safe, but results may be off.
    late: BTreeSet<String>,
    /// Whether anybody else has acted, or a line has dropped, since the last sync. If not, calls must succeed.
    is_disturbed: bool,
    undoable: Vec<agents::Past>,
    serial: u32,
    mix: BTreeMap<String, u32>,
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_stranded_or_sent_twice() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (operations, seed) =
        (setting("DRAWBRIDGE_OPERATIONS", OPERATIONS), setting("DRAWBRIDGE_SEED", 1));
    let world = World::new(Preset::Autonomous).await;
    world.pair(AGENTS[1]).await;
    for guard in ["ask_risky_drafts", "ask_bulk_discards"] {
        world.limit(guard, "false").await;
    }
    for limit in ["sends_per_hour", "sends_per_day"] {
        world.limit(limit, "1000000").await;
    }
    let (ids, late, undoable, mix) = Default::default();
    let rng = Rng::with_seed(seed);
    let mut run =
        Run { world, rng, other: None, ids, late, is_disturbed: false, undoable, serial: 0, mix };
    for number in 0..operations {
        if number % 25 == 0 {
            run.settle().await;
        }
        // A third of each round is left in peace.
        if number % 25 >= 8 {
            run.interfere().await;
        }
        run.operate().await;
    }
    run.settle().await;
    println!("{operations} operations with seed {seed}: {:#?}", run.mix);
    for check in ["checked: exact results", "checked: messages restored"] {
        assert!(u64::from(run.mix[check]) > operations / 10, "too few {check}");
    }
}

impl Run {
    fn server(&self) -> Server {
        let messages = self.world.bridge.server_messages().into_iter();
        messages.map(|message| (message.id.clone(), message)).collect()
    }

    fn count(&mut self, what: impl Into<String>) {
        *self.mix.entry(what.into()).or_default() += 1;
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn subject(&mut self) -> String {
        self.serial += 1;
        format!("m{}x", self.serial)
    }

    fn poll(&mut self) {
        self.world.bridge.poll();
        self.late.clear();
    }

    /// Keeps the account small, lets everything arrive, and compares what agents see with the server.
    async fn settle(&mut self) {
        let bridge = &self.world.bridge;
        FOLDERS[..3].iter().chain(&LABELS).for_each(|name| bridge.remote_create_mailbox(name));
        let mut subjects = BTreeSet::from(["Hello".to_owned()]);
        for message in bridge.server_messages().into_iter().rev() {
            // Hello makes the recipient known.
            if message.subject != "Hello"
                && (subjects.len() > 28 || !subjects.insert(message.subject))
            {
                bridge.remote_delete(&message.id);
            }
        }
        for _ in subjects.len().min(22)..25 {
            let subject = self.subject();
            self.world.bridge.deliver("INBOX", &letter("ann@example.org", &subject, "Text"));
        }
        self.poll();
        self.world.sync().await;
        self.is_disturbed = false;

        let listed =
            self.world.call("messages_search", json!({"query": "in:anywhere", "limit": 100})).await;
        let (rows, server) = (listed["messages"].as_array().unwrap(), self.server());
        assert_eq!(rows.len(), server.len(), "{listed} {server:#?}");
        self.ids.retain(|id, _| server.contains_key(id));
        for message in server.into_values() {
            let row = rows.iter().find(|row| row["subject"] == *message.subject).unwrap();
            let labels = row.get("labels").cloned().unwrap_or(json!([]));
            assert_eq!(
                json!([row["mailbox"], labels, row["unread"] != true, row["starred"] == true]),
                json!([message.location, message.labels, message.seen, message.starred]),
                "{row}"
            );
            if message.subject != "Hello" {
                let id = row["id"].as_str().unwrap();
                assert_eq!(self.ids.entry(message.id).or_insert(id.to_owned()), id);
            }
        }
    }

    /// Up to `most` of the messages that agents know and that `fits`.
    fn choose(&mut self, most: usize, fits: impl Fn(&str) -> bool) -> Vec<ServerMessage> {
        let mut known: Vec<_> = self.world.bridge.server_messages();
        known.retain(|message| {
            self.ids.contains_key(&message.id)
                && fits(message.location.as_deref().unwrap_or_default())
        });
        self.rng.shuffle(&mut known);
        known.truncate(self.rng.usize(1..=most));
        known
    }
}

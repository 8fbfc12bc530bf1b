//! Events, jobs, rules, saved searches and webhooks, on a clock that the tests move.

mod events;
mod jobs;
mod rules;
mod webhooks;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::SeqCst};

use model::owner::{Automation, Place, PolicyEdit, Request};
use model::{Action, Preset, Verdict};
use serde_json::Value;

use crate::support::*;

/// The day before Lisbon's clocks go forward.
const START: &str = "2030-03-30T12:00:00Z";

#[derive(Default)]
struct Clock {
    now: AtomicI64,
    readings: AtomicUsize,
}

impl Clock {
    fn drive(self: &Arc<Self>, world: &World) {
        let clock = Arc::clone(self);
        world.engine.automate(move || {
            clock.readings.fetch_add(1, SeqCst);
            clock.now.load(SeqCst)
        });
    }

    fn set(&self, time: &str) {
        self.now.store(model::query::date(time).unwrap(), SeqCst);
    }

    /// Returns once the one order has had a whole turn, each of which begins by reading the clock.
    async fn turn(&self) {
        let before = self.readings.load(SeqCst);
        eventually("a turn", async || self.readings.load(SeqCst) >= before + 2).await;
    }
}

async fn automated(preset: Preset) -> (World, Arc<Clock>) {
    let (world, clock) = (World::new(preset).await, Arc::<Clock>::default());
    clock.set(START);
    clock.drive(&world);
    (world, clock)
}

/// Has Proton receive a mail that is dated after every feed began. Returns the server's id.
async fn arrives(world: &World, from: &str, subject: &str, headers: &str) -> String {
    let headers = format!("Date: Sat, 30 Mar 2030 12:00:00 +0000\n{headers}");
    let id = world.bridge.deliver("INBOX", &letter_with(from, subject, &headers, "Hello."));
    world.sync().await;
    id
}

async fn set(world: &World, action: Action, verdict: Verdict) {
    let edit = PolicyEdit::Set { action, verdict, place: Place::default() };
    world.owner::<()>(Request::EditPolicy { edit }).await;
}

async fn orders(world: &World) -> Vec<Automation> {
    world.owner(Request::Automations).await
}

/// Waits until the order that a result names is as wished.
async fn until(world: &World, id: &Value, holds: impl Fn(&Automation) -> bool) -> Automation {
    let find = async || orders(world).await.into_iter().find(|one| *id == one.id && holds(one));
    eventually("the order's state", async || find().await.is_some()).await;
    find().await.unwrap()
}

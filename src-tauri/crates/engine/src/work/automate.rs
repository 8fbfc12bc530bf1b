//! Setting up what runs later.

use model::Result;
use model::order::Order;

use super::{Outcome, organize};
use crate::automation::{self, words};
use crate::gate::Permit;
use crate::object::Object;

pub async fn run(permit: &Permit, order: &Order, outcome: &mut Outcome) -> Result<()> {
    permit.proceed(outcome)?;
    let (standing, is_new) = automation::place(permit, order)?;
    let runs = !matches!(order, Order::Search { .. });
    outcome.made.push(
        Object::new()
            .with(words::noun(automation::kind(order)), standing.id)
            .with("at", order.at().map(|at| &*at.words))
            .with("secret", standing.secret)
            .with("repeat", !is_new)
            .with("note", runs.then_some(words::NEEDS_HOST)),
    );
    // After the job is on disk, so that no crash leaves mail away for good.
    if let Order::Snooze { away, .. } = order {
        organize::run(permit, away, outcome).await?;
    }
    Ok(())
}

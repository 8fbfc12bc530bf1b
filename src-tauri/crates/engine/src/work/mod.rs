//! Carrying out a plan. Everything here takes a [`Permit`], which only the gate makes.

mod automate;
mod destroy;
mod drafts;
mod duplicates;
mod export;
mod filing;
mod import;
mod manifest;
mod organize;
mod outcome;
mod saving;
mod send;
mod sink;
pub mod sources;
mod state;
mod unfinished;
mod unsubscribe;
mod writes;

use model::plan::Work;
use model::{Error, Result};

pub use self::export::{batch as export_batch, check_released, path as export_path};
pub use self::filing::changed;
pub use self::import::target as import_target;
pub use self::outcome::Outcome;
pub use self::send::{REPEAT_SECONDS, mail_name, no_smtp};
pub use self::unfinished::{INTERRUPTED, take_up};
use crate::gate::Permit;

/// How many messages are changed in one turn on the line. Progress and cancelling go by these.
const BATCH: usize = 500;

/// Runs the plan as far as it goes.
pub async fn run(permit: &Permit) -> Outcome {
    let mut outcome = Outcome::default();
    for (id, reason) in &permit.plan().skipped {
        outcome.count(id, Err(reason.clone()));
    }
    outcome.stopped = dispatch(permit, &mut outcome).await.err();
    let work = &permit.plan().work;
    if matches!(work, Work::Organize(_) | Work::Destroy(_) | Work::MarkDeleted(..) | Work::Send(_))
    {
        outcome.count_rest(work.targets().into_iter().map(|target| target.id));
    }
    outcome
}

async fn dispatch(permit: &Permit, outcome: &mut Outcome) -> Result<()> {
    match &permit.plan().work {
        Work::Send(mails) => send::all(permit, mails, outcome).await,
        Work::SaveDrafts(mails) => drafts::save_all(permit, mails, outcome).await,
        Work::Organize(reorganization) => organize::run(permit, reorganization, outcome).await,
        Work::Destroy(targets) => destroy::run(permit, targets, outcome).await,
        Work::MarkDeleted(targets, on) => destroy::mark(permit, targets, *on, outcome).await,
        Work::Automate(order) => automate::run(permit, order, outcome).await,
        Work::Export(plan) => export::run(permit, plan, outcome).await,
        Work::Import(plan) => import::run(permit, plan, outcome).await,
        Work::Unsubscribe(lists) => unsubscribe::run(permit, lists, outcome).await,
        Work::Read(_) | Work::Confirm(_) => Err(Error::internal("this plan changes no mail")),
    }
}

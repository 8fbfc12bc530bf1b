//! Messages that a stop left half filed, such as moved and not yet labelled.
//!
//! Planning the same request again would pass them over, since they are no longer where it looks.

use std::collections::BTreeMap;

use model::Result;
use model::plan::{Filing, Plan, Step, Work};
use store::journal::Paper;

use super::state::{is_empty, unmet};
use crate::view::View;

/// Marks the result of an operation that the same request goes on with. The journal's SQL names it too.
pub const INTERRUPTED: &str = "interrupted";
/// How long after the restart a request still counts as going on.
const REMEMBERED_SECONDS: i64 = 86_400;

/// Adds to a plan what the last runs of the request with this hash left half done.
pub fn take_up(view: &View<'_>, request: &str, plan: &mut Plan) -> Result<()> {
    let Work::Organize(reorganization) = &mut plan.work else { return Ok(()) };
    let (journal, mut rest) = (&view.home.journal, BTreeMap::new());
    let earlier = journal.operations_like(request, view.now - REMEMBERED_SECONDS)?;
    let ended = earlier.iter().filter(|run| run.status.is_final());
    for operation in ended.take_while(|run| run.result.contains_key(INTERRUPTED)) {
        // The undo is on disk before each write, and expects just what that was to change.
        if let Some(Work::Organize(undo)) = journal.paper(&operation.id, Paper::Undo)? {
            let steps = undo.steps.iter().filter_map(|step| remainder(view, step));
            rest.extend(steps.map(|step| (step.target.id, step)));
        }
    }
    plan.skipped.retain(|(id, _)| !rest.contains_key(id));
    reorganization.steps.retain(|step| !rest.contains_key(&step.target.id));
    reorganization.steps.extend(rest.into_values());
    Ok(())
}

/// The step that completes a message which has had some of its changes, any move among them.
fn remainder(view: &View<'_>, undo: &Step) -> Option<Step> {
    let slot = view.slot_of(undo.target.id).ok()?;
    let wish = {
        let catalog = view.catalog();
        unmet(&catalog, catalog.entry(slot), &undo.expect)
    };
    (!is_empty(&wish) && wish != undo.expect && wish.location.is_none()).then(|| Step {
        target: view.target(slot),
        wish,
        expect: Filing::default(),
        discards: false,
        foreign_draft: None,
    })
}

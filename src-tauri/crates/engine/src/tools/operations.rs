//! A client's own operations: their state, their result, and taking them back.

use model::plan::{Reorganization, Step, Work};
use model::{Code, Error, Result, ToolOutput};
use schemars::JsonSchema;
use serde::Deserialize;
use store::journal::{Operation, Paper};

use super::{Change, Control, Manage, selection};
use crate::object::{Object, json};
use crate::view::View;
use crate::{gate, stamp};

/// Say where an operation stands, or list your latest.
#[derive(Deserialize, JsonSchema)]
pub struct Report {
    operation: Option<String>,
}

/// Wait for the result of an operation that is approval_pending or running.
#[derive(Deserialize, JsonSchema)]
pub struct Resume {
    operation: String,
}

/// Withdraw a waiting request, or stop a running one.
#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    operation: String,
}

/// Take back a change. What has changed since is left alone and named.
#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    operation: String,
}

impl Control<'_> {
    fn report(&self, id: &str) -> Result<ToolOutput> {
        Ok(gate::report(self.home, &gate::own_operation(self.home, self.caller, id)?, false))
    }
}

impl Manage for Report {
    async fn run(self, control: &Control<'_>) -> Result<ToolOutput> {
        if let Some(id) = self.operation {
            return control.report(&id);
        }
        let row = |operation: Operation| {
            let named = Object::new().with("operation", operation.id).with("tool", operation.tool);
            named
                .with("status", json(operation.status))
                .with("date", stamp::date(operation.created))
        };
        let latest = control.home.journal.latest_operations(&control.caller.client, 20)?;
        Ok(Object::new().with_list("operations", latest.into_iter().map(row).collect()).into())
    }
}

impl Manage for Resume {
    async fn run(self, control: &Control<'_>) -> Result<ToolOutput> {
        let id = gate::own_operation(control.home, control.caller, &self.operation)?.id;
        gate::settled(control.home, &id, control.deadline, true).await;
        control.report(&id)
    }
}

impl Manage for Cancel {
    async fn run(self, control: &Control<'_>) -> Result<ToolOutput> {
        let id = gate::own_operation(control.home, control.caller, &self.operation)?.id;
        tokio::task::block_in_place(|| {
            gate::cancel(control.home, |operation| operation.id == id, "You withdrew it.")
        })?;
        gate::called_back(control.home, &id).await?;
        control.report(&id)
    }
}

impl Change for Undo {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let operation = gate::own_operation(view.home, view.caller, &self.operation)?;
        reversal(view, &operation).await
    }
}

/// The work that takes an operation back, with its messages as they are now.
pub async fn reversal(view: &mut View<'_>, operation: &Operation) -> Result<Work> {
    if !operation.status.is_final() {
        return Err(Error::new(
            Code::Conflict,
            "That operation has not ended; stop it with operations_cancel first.",
        ));
    }
    let nothing = || {
        Error::new(
            Code::UnsupportedSemantics,
            "That operation changed nothing that can be taken back; sent and destroyed mail cannot be.",
        )
    };
    match view.home.journal.paper(&operation.id, Paper::Undo)?.ok_or_else(nothing)? {
        Work::Organize(undo) => {
            let mut steps = Vec::new();
            for Step { target, wish, expect, .. } in undo.steps {
                match view.slot_of(target.id) {
                    Ok(slot) => steps.extend(
                        selection::step(view, slot, wish)
                            .await?
                            .map(|step| Step { expect, ..step }),
                    ),
                    Err(_) => view.skip(target.id, crate::work::changed()),
                }
            }
            Ok(Work::Organize(Reorganization { steps, ..undo }))
        }
        Work::MarkDeleted(targets, on) => Ok(Work::MarkDeleted(targets, on)),
        _ => Err(nothing()),
    }
}

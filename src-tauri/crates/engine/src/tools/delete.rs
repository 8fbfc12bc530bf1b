//! Deleting for good.

use model::plan::Work;
use model::query::Term;
use model::{Code, Error, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Slot;

use super::Change;
use super::accounts::require_of_bridge;
use super::selection::Selection;
use crate::view::View;

/// Delete messages for good; there is no undo. Only from Trash or Spam.
#[derive(Deserialize, JsonSchema)]
pub struct Expunge {
    #[serde(flatten)]
    messages: Selection,
}

/// Delete all that is now in Trash or Spam, for good.
#[derive(Deserialize, JsonSchema)]
pub struct Empty {
    mailbox: String,
}

/// Set or clear IMAP's \Deleted flag. It counts as deleting, since another mail program may act on it.
#[derive(Deserialize, JsonSchema)]
pub struct MarkDeleted {
    #[serde(flatten)]
    messages: Selection,
    /// Default true
    deleted: Option<bool>,
}

impl Change for Expunge {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require_of_bridge(view, "expunge")?;
        let slots = self.messages.slots(view, Some(Role::Trash)).await?;
        destroy(view, &slots)
    }
}

impl Change for Empty {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require_of_bridge(view, "expunge")?;
        let found = view.mailbox(&self.mailbox, |_| true)?;
        let mailbox = view.catalog().mailbox(found).clone();
        if !mailbox.role.is_discarded() {
            return Err(Error::invalid(
                "Only Trash and Spam can be emptied; use messages_trash with a query for another mailbox.",
            ));
        }
        let slots = view.all(&Term::In(mailbox.name).into()).await?;
        destroy(view, &slots)
    }
}

impl Change for MarkDeleted {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let slots = self.messages.slots(view, None).await?;
        Ok(Work::MarkDeleted(
            slots.into_iter().map(|slot| view.target(slot)).collect(),
            self.deleted.unwrap_or(true),
        ))
    }
}

fn destroy(view: &View<'_>, slots: &[Slot]) -> Result<Work> {
    let catalog = view.catalog();
    let mut entries = slots.iter().map(|slot| catalog.entry(*slot));
    if let Some(entry) = entries.find(|entry| !catalog.role(entry).is_some_and(Role::is_discarded))
    {
        let message = format!(
            "Message {} is not in Trash or Spam, so nothing was deleted; use messages_trash first.",
            entry.id()
        );
        return Err(Error::new(Code::Conflict, message));
    }
    Ok(Work::Destroy(slots.iter().map(|slot| view.target(*slot)).collect()))
}

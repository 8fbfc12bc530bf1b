//! Rules that file new mail.

use std::time::Duration;

use model::order::Order;
use model::plan::{Filing, Work};
use model::{Error, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;

use super::accounts::{require, require_of_bridge};
use super::{Change, orders, organize};
use crate::view::View;

const PREVIEW: usize = 20;
/// The preview is only a sample, so without an index it is not worth a whole search.
const PREVIEW_BUDGET: Duration = Duration::from_secs(1);

/// File new mail in INBOX that matches a search query, while Drawbridge runs; this is not a Proton
/// filter. dry_run previews it on existing mail. operations_undo takes back a run.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    name: String,
    query: String,
    /// A folder, Archive, Trash or Spam
    move_to: Option<String>,
    /// Existing labels to add
    labels: Option<Vec<String>>,
    read: Option<bool>,
    starred: Option<bool>,
}

orders::list_and_end!(
    Rule,
    "List your rules, each with the operation of its last run.",
    "Delete a rule. What it has filed stays where it is."
);

impl Change for Create {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let query = orders::named_query(view, &self.name, &self.query)?;
        let mut wish = Filing { seen: self.read, starred: self.starred, ..Filing::default() };
        if let Some(name) = &self.move_to {
            require(view, "move")?;
            wish.location = Some(organize::destination(view, name)?);
        }
        for name in self.labels.iter().flatten() {
            require_of_bridge(view, "labels")?;
            let label = view.mailbox(name, |role| role == Role::Label)?;
            wish.labels.insert(view.catalog().mailbox(label).name.clone(), true);
        }
        if wish == Filing::default() {
            return Err(Error::invalid(
                "It would do nothing; set move_to, labels, read or starred.",
            ));
        }
        let mut matches = view.matches(&query)?;
        matches.budget = PREVIEW_BUDGET;
        let found = view.first(matches, None, PREVIEW).await?;
        view.notes.set("total", found.total);
        let preview = found.slots().into_iter().map(|slot| view.target(slot)).collect();
        orders::place(view, Order::Rule { name: self.name, query: self.query, wish, preview })
    }
}

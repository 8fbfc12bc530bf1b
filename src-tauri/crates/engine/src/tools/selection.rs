//! The messages that a change is about, and what becomes of each.

use std::collections::HashSet;

use model::plan::{Filing, Step};
use model::query::{Query, Term};
use model::{Code, Error, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::{Kind, Slot};

use super::accounts::require;
use super::drafts;
use crate::view::View;

#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    ids: Option<Vec<String>>,
    query: Option<String>,
}

impl Selection {
    /// The messages, frozen now. A query that does not say where to look looks `within` that mailbox, if one is given.
    pub async fn slots(&self, view: &mut View<'_>, within: Option<Role>) -> Result<Vec<Slot>> {
        match (
            self.ids.as_deref().filter(|ids| !ids.is_empty()),
            self.query.as_deref().filter(|query| !query.trim().is_empty()),
        ) {
            (Some(ids), None) => {
                let mut seen = HashSet::new();
                ids.iter()
                    .map(|id| view.slot(id))
                    .filter(|slot| slot.as_ref().map_or(true, |slot| seen.insert(*slot)))
                    .collect()
            }
            (None, Some(query)) => {
                let mut query = Query::parse(query, view.now)?;
                let says_where =
                    query.wanted_terms().iter().any(|term| matches!(term, Term::In(_)));
                if let Some(role) = within.filter(|_| !says_where) {
                    query = Query::All(vec![query, Term::In(view.name_for(role)?).into()]);
                }
                // A query is frozen against what Bridge shows now, not some seconds ago.
                view.account.catch_up().await;
                view.all(&query).await
            }
            _ => Err(Error::invalid("Give either ids or a query, and not both.")),
        }
    }

    /// Somebody who names messages means them wherever they are; a query meant them as they were.
    pub fn is_by_id(&self) -> bool {
        self.ids.as_ref().is_some_and(|ids| !ids.is_empty())
    }
}

/// The step that files one message, unless Proton would not do that or would do something else.
pub async fn step(view: &mut View<'_>, slot: Slot, wish: Filing) -> Result<Option<Step>> {
    let (from, to, kind) = {
        let catalog = view.catalog();
        let (entry, to) = (
            catalog.entry(slot),
            wish.location.as_ref().and_then(|name| catalog.mailbox_named(name)),
        );
        let to =
            to.filter(|to| catalog.location(entry) != Some(*to)).map(|to| catalog.mailbox(to).role);
        (catalog.role(entry), to, entry.kind)
    };
    let obstacle = match (from, to, kind) {
        (_, None, _) => None,
        (Some(Role::Scheduled | Role::Recovered), ..) => {
            Some("Mail cannot be moved out of that mailbox; leave it to the owner.")
        }
        (_, Some(Role::Trash | Role::Drafts), Some(Kind::Draft)) => None,
        (_, _, Some(Kind::Draft)) => Some("A draft stays in Drafts; drafts_delete discards it."),
        (_, Some(Role::Inbox), Some(Kind::Sent)) if view.account.is_bridge() => {
            Some("Proton keeps sent mail out of the inbox; choose a folder or Archive.")
        }
        _ => None,
    };
    let possible = match (obstacle, from, to) {
        (Some(obstacle), ..) => Err(Error::new(Code::UnsupportedSemantics, obstacle)),
        (_, None, Some(_)) => require(view, "file_from_all_mail"),
        (_, _, Some(Role::Inbox)) => require(view, "restore_to_inbox"),
        _ => Ok(()),
    };
    if let Err(error) = possible {
        view.skip(view.id(slot), error);
        return Ok(None);
    }
    let foreign_draft = if from == Some(Role::Drafts) && to.is_some() {
        Some(drafts::is_foreign(view, slot).await?)
    } else {
        None
    };
    Ok(Some(Step {
        target: view.target(slot),
        wish,
        expect: Filing::default(),
        discards: to.is_some_and(Role::is_discarded) && !from.is_some_and(Role::is_discarded),
        foreign_draft,
    }))
}

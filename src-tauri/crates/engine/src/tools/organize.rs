//! Flagging, labelling and moving.

use model::plan::{Filing, Reorganization, Work};
use model::{Code, Error, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::journal::Note;
use store::mirror::{Kind, Slot};

use super::Change;
use super::accounts::{require, require_of_bridge};
use super::selection::{self, Selection};
use crate::view::View;

const NO_FOLDER: &str =
    "There is no such folder; mailboxes_list gives the names, and mailboxes_create makes one.";

/// Mark messages read or unread, starred or not. Like every change, it takes ids or a search query.
#[derive(Deserialize, JsonSchema)]
pub struct SetFlags {
    #[serde(flatten)]
    messages: Selection,
    read: Option<bool>,
    starred: Option<bool>,
}

/// Add or remove existing labels; the messages stay in their folder.
#[derive(Deserialize, JsonSchema)]
pub struct Label {
    #[serde(flatten)]
    messages: Selection,
    add: Option<Vec<String>>,
    remove: Option<Vec<String>>,
}

/// Move messages to a folder, INBOX or Archive.
#[derive(Deserialize, JsonSchema)]
pub struct Move {
    #[serde(flatten)]
    messages: Selection,
    to: String,
}

/// Move messages to Archive, from whatever folder they are in.
#[derive(Deserialize, JsonSchema)]
pub struct Archive {
    #[serde(flatten)]
    messages: Selection,
}

/// Move messages to Trash. This is the usual way to delete.
#[derive(Deserialize, JsonSchema)]
pub struct Trash {
    #[serde(flatten)]
    messages: Selection,
}

/// Put trashed messages back where they were, with their labels.
#[derive(Deserialize, JsonSchema)]
pub struct Restore {
    #[serde(flatten)]
    messages: Selection,
}

/// Move messages to Spam.
#[derive(Deserialize, JsonSchema)]
pub struct MarkSpam {
    #[serde(flatten)]
    messages: Selection,
}

/// Take messages out of Spam.
#[derive(Deserialize, JsonSchema)]
pub struct NotSpam {
    #[serde(flatten)]
    messages: Selection,
}

impl Change for SetFlags {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require(view, "flags")?;
        self.read
            .or(self.starred)
            .ok_or_else(|| Error::invalid("Nothing would change; set read or starred."))?;
        file(
            view,
            &self.messages,
            Filing { seen: self.read, starred: self.starred, ..Filing::default() },
        )
        .await
    }
}

impl Change for Label {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require_of_bridge(view, "labels")?;
        let mut wish = Filing::default();
        for (names, on) in [(self.add, true), (self.remove, false)] {
            for name in names.into_iter().flatten() {
                let label = view
                    .mailbox(&name, |role| role == Role::Label)
                    .map_err(|error| missing(error, label_advice(&name)))?;
                if wish.labels.insert(view.catalog().mailbox(label).name.clone(), on) == Some(!on) {
                    return Err(Error::invalid("A label is both added and removed; choose one."));
                }
            }
        }
        if wish.labels.is_empty() {
            return Err(Error::invalid("Nothing would change; name labels in add or remove."));
        }
        file(view, &self.messages, wish).await
    }
}

impl Change for Move {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let location = destination(view, &self.to)?;
        relocate(view, &self.messages, location).await
    }
}

impl Change for Archive {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        relocate(view, &self.messages, view.name_for(Role::Archive)?).await
    }
}

impl Change for Trash {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        relocate(view, &self.messages, view.name_for(Role::Trash)?).await
    }
}

impl Change for MarkSpam {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        relocate(view, &self.messages, view.name_for(Role::Spam)?).await
    }
}

impl Change for Restore {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        restore(view, &self.messages, Role::Trash).await
    }
}

impl Change for NotSpam {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        restore(view, &self.messages, Role::Spam).await
    }
}

/// The full name of the location that an agent wants to move mail to.
pub fn destination(view: &View<'_>, name: &str) -> Result<String> {
    let found = view
        .mailbox(name, Role::is_location)
        .or_else(|error| view.mailbox(name, |_| true).map_err(|_| missing(error, NO_FOLDER)))?;
    let mailbox = view.catalog().mailbox(found).clone();
    let advice = match mailbox.role {
        Role::Inbox | Role::Archive | Role::Spam | Role::Trash | Role::Folder => {
            return Ok(mailbox.name);
        }
        Role::Label => "That is a label, not a folder; use labels_apply.",
        Role::Starred => "Starred is no folder; use messages_set_flags.",
        _ => "Nothing can be moved into that mailbox; choose a folder, INBOX or Archive.",
    };
    Err(Error::new(Code::UnsupportedSemantics, advice))
}

fn missing(error: Error, advice: &str) -> Error {
    if error.code == Code::NotFound { Error::new(Code::NotFound, advice) } else { error }
}

/// Gmail has labels for what is a flag or a folder here.
fn label_advice(name: &str) -> &'static str {
    match &*name.trim().to_lowercase() {
        "unread" | "starred" => "That is a flag, not a label; use messages_set_flags.",
        "inbox" | "archive" | "trash" | "spam" => {
            "That is a folder, not a label; use messages_archive, messages_trash or messages_move."
        }
        _ => {
            "There is no such label; mailboxes_list gives the names, and mailboxes_create makes one if its name starts with Labels/."
        }
    }
}

async fn relocate(view: &mut View<'_>, messages: &Selection, location: String) -> Result<Work> {
    require(view, "move")?;
    file(view, messages, Filing { location: Some(location), ..Filing::default() }).await
}

async fn file(view: &mut View<'_>, messages: &Selection, wish: Filing) -> Result<Work> {
    let mut steps = Vec::new();
    for slot in messages.slots(view, None).await? {
        steps.extend(selection::step(view, slot, wish.clone()).await?);
    }
    Ok(Work::Organize(Reorganization {
        steps,
        follow: messages.is_by_id(),
        ..Reorganization::default()
    }))
}

async fn restore(view: &mut View<'_>, messages: &Selection, from: Role) -> Result<Work> {
    require(view, "move")?;
    let mut steps = Vec::new();
    for slot in messages.slots(view, Some(from)).await? {
        match origin(view, slot, from)? {
            Some(wish) => steps.extend(selection::step(view, slot, wish).await?),
            None => view.skip(
                view.id(slot),
                Error::new(
                    Code::Conflict,
                    format!("It is not in {from:?}, so it was left where it is."),
                ),
            ),
        }
    }
    Ok(Work::Organize(Reorganization { steps, ..Reorganization::default() }))
}

/// Where a message in `from` was before, or else where its kind belongs.
fn origin(view: &View<'_>, slot: Slot, from: Role) -> Result<Option<Filing>> {
    let catalog = view.catalog();
    let entry = catalog.entry(slot);
    if catalog.role(entry) != Some(from) {
        return Ok(None);
    }
    let noted: Filing = view.home.journal.note(entry.id(), Note::Origin)?.unwrap_or_default();
    let seen_in = entry
        .origin
        .map(|id| catalog.mailbox(id))
        .filter(|mailbox| mailbox.listed)
        .map(|mailbox| mailbox.name.clone());
    let exists = |name: &String| {
        catalog
            .mailbox_named(name)
            .is_some_and(|id| view.can_name(id) || catalog.mailbox(id).role.is_location())
    };
    let by_kind = match entry.kind {
        Some(Kind::Sent) => Role::Sent,
        Some(Kind::Draft) => Role::Drafts,
        _ => Role::Inbox,
    };
    let location =
        seen_in.or(noted.location.filter(exists)).map_or_else(|| view.name_for(by_kind), Ok)?;
    let labels = noted.labels.into_iter().filter(|(label, on)| *on && exists(label)).collect();
    Ok(Some(Filing { location: Some(location), labels, ..Filing::default() }))
}

//! Folders and labels.

use std::collections::BTreeMap;

use model::plan::{Filing, MailboxChange, Reorganization, Work};
use model::query::Term;
use model::{Code, Error, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::{Mailbox, MailboxId};

use super::accounts::{require, require_of_bridge};
use super::{Change, Read, Reply, organize, pager, selection};
use crate::object::{Object, json};
use crate::view::View;

const LONGEST_NAME: usize = 500;

/// List folders and labels, with total and unread counts.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    cursor: Option<String>,
}

/// Make a folder, such as Folders/Trips/2026, or a label, such as Labels/Urgent.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    name: String,
}

/// Rename a folder or label.
#[derive(Deserialize, JsonSchema)]
pub struct Rename {
    mailbox: String,
    to: String,
}

/// Delete a label, or a folder with its subfolders. No mail is deleted.
#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    mailbox: String,
    /// Where a folder's mail goes; default Archive
    move_to: Option<String>,
}

/// Subscribe to a mailbox or unsubscribe, which only other mail programs notice.
#[derive(Deserialize, JsonSchema)]
pub struct Subscribe {
    mailbox: String,
    /// Default true
    subscribed: Option<bool>,
}

impl Read for List {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let (_, skip): (char, usize) =
            self.cursor.as_deref().map(pager::pair).transpose()?.unwrap_or_default();
        let catalog = view.catalog();
        let (all, starred) = (catalog.mailbox_for(Role::All), catalog.mailbox_for(Role::Starred));
        let mut counts =
            vec![[0_usize; 2]; catalog.mailboxes().last().map_or(0, |(id, _)| usize::from(id) + 1)];
        for (_, entry) in view.sight.entries(&catalog) {
            let places =
                entry.places.iter().map(|place| place.mailbox).filter(|id| Some(*id) != all);
            for mailbox in places.chain(all).chain(starred.filter(|_| entry.starred)) {
                if let Some([total, unread]) = counts.get_mut(usize::from(mailbox)) {
                    (*total, *unread) = (*total + 1, *unread + usize::from(!entry.seen));
                }
            }
        }
        let mut mailboxes: Vec<_> =
            catalog.mailboxes().filter(|(id, _)| view.can_name(*id)).collect();
        mailboxes.sort_unstable_by_key(|(_, mailbox)| (mailbox.role, &mailbox.name));
        let row = |(id, mailbox): &(MailboxId, &Mailbox)| {
            let (named, [total, unread]) = (
                Object::new().with("name", &*mailbox.name).with("kind", json(mailbox.role)),
                counts[usize::from(*id)],
            );
            if view.sight.shows(*id) {
                named.with("total", total).with("unread", unread)
            } else {
                named.with("needs_approval", true)
            }
        };
        let mut rows: Vec<Object> = mailboxes.iter().skip(skip).map(row).collect();
        rows.truncate(pager::fitting_rows(&rows));
        let next = Some(skip + rows.len()).filter(|next| *next < mailboxes.len());
        Ok(Object::new()
            .with_list("mailboxes", rows)
            .with("cursor", next.map(|next| format!("m.{next}")))
            .into())
    }
}

impl Change for Create {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require(view, "mailbox_create")?;
        let name = full_name(view, &self.name, "Folders")?;
        let mut prepare = missing_parents(view, &name);
        prepare.push(MailboxChange::Create(name));
        Ok(Work::Organize(Reorganization { prepare, ..Reorganization::default() }))
    }
}

impl Change for Rename {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require(view, "mailbox_rename")?;
        let Mailbox { name: from, role, .. } = owned(view, &self.mailbox)?;
        // A bare name keeps the folder where it is.
        let parent = from
            .rsplit_once('/')
            .map(|(parent, _)| parent)
            .filter(|_| role == Role::Folder && !self.to.contains('/'));
        let to = full_name(
            view,
            &self.to,
            parent.unwrap_or(if role == Role::Label { "Labels" } else { "Folders" }),
        )?;
        if to.starts_with("Labels/") != from.starts_with("Labels/")
            || to.starts_with(&format!("{from}/"))
        {
            return Err(Error::invalid(
                "A folder stays a folder and a label a label, and neither goes inside itself; choose another name.",
            ));
        }
        if view.catalog().mailbox_named(&to).is_some_and(|taken| view.can_name(taken)) {
            return Err(Error::new(
                Code::Conflict,
                "A folder or label has that name already; choose another.",
            ));
        }
        let mut prepare = missing_parents(view, &to);
        prepare.push(MailboxChange::Rename(from, to));
        Ok(Work::Organize(Reorganization { prepare, ..Reorganization::default() }))
    }
}

impl Change for Delete {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require_of_bridge(view, "mailbox_delete")?;
        let Mailbox { name, role, .. } = owned(view, &self.mailbox)?;
        let is_inside = |other: &str| {
            other == name || role == Role::Folder && other.starts_with(&format!("{name}/"))
        };
        let mut delete: Vec<String> = {
            let catalog = view.catalog();
            let named = catalog
                .mailboxes()
                .filter(|(id, mailbox)| view.can_name(*id) && is_inside(&mailbox.name));
            named.map(|(_, mailbox)| mailbox.name.clone()).collect()
        };
        delete.sort_unstable_by(|first, second| second.cmp(first));
        let wish = if role == Role::Label {
            Filing { labels: [(name.clone(), false)].into(), ..Filing::default() }
        } else {
            let location = self.move_to.map_or_else(
                || view.name_for(Role::Archive),
                |to| organize::destination(view, &to),
            )?;
            if is_inside(&location) {
                return Err(Error::invalid(
                    "move_to is among what would be deleted; choose another.",
                ));
            }
            Filing { location: Some(location), ..Filing::default() }
        };
        let mut steps = BTreeMap::new();
        for mailbox in &delete {
            for slot in view.all(&Term::In(mailbox.clone()).into()).await? {
                steps.insert(slot, selection::step(view, slot, wish.clone()).await?);
            }
        }
        Ok(Work::Organize(Reorganization {
            steps: steps.into_values().flatten().collect(),
            delete,
            ..Reorganization::default()
        }))
    }
}

impl Change for Subscribe {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let name = view.catalog().mailbox(view.mailbox(&self.mailbox, |_| true)?).name.clone();
        let prepare = vec![MailboxChange::Subscribe(name, self.subscribed.unwrap_or(true))];
        Ok(Work::Organize(Reorganization { prepare, ..Reorganization::default() }))
    }
}

/// A mailbox that the owner made, and not one of the account's own.
fn owned(view: &View<'_>, name: &str) -> Result<Mailbox> {
    let is_owned = |role| matches!(role, Role::Folder | Role::Label);
    let mailbox = view.mailbox(name, is_owned).map_err(|error| {
        match view.mailbox(name, |role| !is_owned(role)) {
            Ok(_) => Error::invalid(
                "Only folders and labels can be renamed or deleted; name one of those.",
            ),
            Err(_) => error,
        }
    })?;
    Ok(view.catalog().mailbox(mailbox).clone())
}

/// The name as Bridge wants it: under Folders/ or Labels/, or else under `parent`.
fn full_name(view: &View<'_>, name: &str, parent: &str) -> Result<String> {
    let mut parts: Vec<&str> = name.trim().trim_matches('/').split('/').map(str::trim).collect();
    if name.len() > LONGEST_NAME
        || mail::clean(name).0 != name
        || name.contains(char::is_control)
        || parts.iter().any(|part| part.is_empty())
    {
        return Err(Error::invalid(
            "The name is empty, too long, or has invisible characters; choose another.",
        ));
    }
    if view.account.is_bridge() {
        match ["Folders", "Labels"].into_iter().find(|root| root.eq_ignore_ascii_case(parts[0])) {
            Some(root) if parts.len() == 2 || root == "Folders" && parts.len() > 2 => {
                parts[0] = root
            }
            None if parent != "Labels" || parts.len() == 1 => parts.insert(0, parent),
            _ => {
                return Err(Error::invalid(
                    "Write Folders/Name or Labels/Name; only folders can be nested.",
                ));
            }
        }
    }
    Ok(parts.join("/"))
}

/// Bridge would make these by itself, unseen by policy and by undo.
fn missing_parents(view: &View<'_>, name: &str) -> Vec<MailboxChange> {
    let parents = name
        .match_indices('/')
        .skip(1)
        .map(|(slash, _)| &name[..slash])
        .filter(|_| view.account.is_bridge());
    parents
        .filter(|parent| view.catalog().mailbox_named(parent).is_none())
        .map(|parent| MailboxChange::Create(parent.to_owned()))
        .collect()
}

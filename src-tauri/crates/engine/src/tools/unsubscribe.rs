//! Leaving mailing lists.

use std::collections::BTreeMap;

use mail::compose::{self, Purpose};
use model::plan::{Exit, Leave, Work};
use model::{Code, Document, Error, Head, Letter, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Change;
use super::compose::{Composition, came_to_another};
use super::selection::Selection;
use crate::view::View;

/// Unsubscribe from the lists that these messages came from, under one approval.
#[derive(Deserialize, JsonSchema)]
pub struct Unsubscribe {
    #[serde(flatten)]
    messages: Selection,
}

impl Change for Unsubscribe {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let mut newest = BTreeMap::new();
        for slot in self.messages.slots(view, None).await? {
            let entry = view.catalog().entry(slot).clone();
            if entry.list != 0 {
                let known = newest.entry(entry.list).or_insert((entry.date, slot));
                *known = (entry.date, slot).max(*known);
            } else if self.messages.is_by_id() {
                view.skip(view.id(slot), no_exit());
            }
        }
        let (mut lists, mut obstacle) = (Vec::new(), None);
        for (slot, head) in
            view.heads(&newest.into_values().map(|(_, slot)| slot).collect::<Vec<_>>()).await?
        {
            match leave(view, head) {
                Ok(leave) => lists.push(leave),
                Err(error) => view.skip(view.id(slot), obstacle.insert(error).clone()),
            }
        }
        if lists.is_empty() {
            return Err(obstacle.unwrap_or_else(no_exit));
        }
        lists.sort_unstable_by(|first, second| first.list.cmp(&second.list));
        Ok(Work::Unsubscribe(lists))
    }
}

/// One click where the list offers it, since that sends no mail to a stranger.
fn leave(view: &View<'_>, head: Head) -> Result<Leave> {
    let list = head.list.clone().ok_or_else(no_exit)?;
    let click = list
        .unsubscribe
        .iter()
        .filter(|_| list.one_click)
        .find_map(|url| Some(Exit::OneClick(web::check(url).ok()?, url.clone())));
    let sender = head.from.clone();
    let by = match click {
        Some(click) => click,
        None => {
            let letter = list
                .unsubscribe
                .iter()
                .find_map(|uri| compose::mailto(uri).ok())
                .ok_or_else(no_exit)?;
            // The list knows the address that it wrote to.
            let issue = Document { head, ..Document::default() };
            let from = compose::reply(&issue, &view.own, false).from;
            let mail = Composition {
                unmasks_alias: came_to_another(&issue.head, &from),
                letter: Letter { from, ..letter },
                ..Composition::default()
            };
            Exit::Mail(Box::new(mail.seal(view, Purpose::Send)?))
        }
    };
    Ok(Leave { list: crate::object::clipped(&list.id, 100), sender, by })
}

fn no_exit() -> Error {
    Error::new(
        Code::UnsupportedSemantics,
        "This mail offers no safe way to unsubscribe; the owner can use a link in it, or you can mark it as spam.",
    )
}

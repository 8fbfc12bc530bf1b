//! Reading a whole thread.

use model::{Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Slot;

use super::pager::Pager;
use super::{Read, Reply, row};
use crate::object::Object;
use crate::view::View;

/// More messages than a page ever shows, so that most of what they quote is at hand.
const WINDOW: usize = 100;

/// Read the thread of a message across all folders, oldest first, without repeated quotes. The
/// cursor leads to older messages.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    id: String,
    cursor: Option<String>,
}

impl Read for Get {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let anchor = view.slot(&self.id)?;
        view.take(&[anchor]);
        let thread = thread(view, anchor);
        let mut pager = Pager::new(self.cursor.as_deref())?;
        // Pages go back from the newest, so that it is never the one that is left out.
        // Places count from the oldest, so that an answer which comes meanwhile shifts nothing.
        let end =
            self.cursor.map_or(usize::MAX, |_| pager.first.saturating_add(1)).min(thread.len());
        let start = end.saturating_sub(WINDOW);

        let documents = view.documents(&thread[start..end]).await?;
        let mut texts: Vec<mail::Folded> = Vec::new();
        for (_, document) in &documents {
            let earlier: Vec<&str> = texts.iter().map(|earlier| &*earlier.text).collect();
            texts.push(mail::without_repeats(&document.body.text, &earlier));
        }
        for ((slot, document), text) in documents.iter().zip(&texts).rev() {
            let place = thread.iter().position(|member| member == slot).unwrap_or_default();
            if !pager.push(place, row::heading(view, *slot, document), "body", &text.text) {
                break;
            }
        }
        if start > 0 {
            pager.stop_at(start - 1);
        }
        let (mut messages, cursor) = pager.finish();
        messages.reverse();
        Ok(Object::new()
            .with_list("messages", messages)
            .with("total", thread.len())
            .with("cursor", cursor)
            .into())
    }
}

/// The visible messages of a thread, oldest first. Earlier versions of drafts, in Trash, are not among them.
fn thread(view: &View<'_>, anchor: Slot) -> Vec<Slot> {
    let catalog = view.catalog();
    let thread = catalog.thread(catalog.entry(anchor));
    let members = catalog.entries().filter(|(slot, entry)| {
        let is_discarded_draft = || {
            entry.kind == Some(store::mirror::Kind::Draft)
                && catalog.role(entry) == Some(Role::Trash)
        };
        *slot == anchor
            || catalog.thread(entry) == thread
                && view.sight.sees(&catalog, entry)
                && !is_discarded_draft()
    });
    let mut members: Vec<_> = members.map(|(slot, entry)| (entry.date, slot)).collect();
    members.sort_unstable();
    members.into_iter().map(|(_, slot)| slot).collect()
}

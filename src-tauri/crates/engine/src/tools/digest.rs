//! What is new since a client last asked.

use std::collections::HashSet;

use model::query::{Query, State, Term};
use model::{Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::{DigestMark, Slot};

use super::{Read, Reply, list, pager, row};
use crate::object::Object;
use crate::view::View;

const PAGE: usize = 100;
/// Mail may arrive this long after its date. Older mail that is new to the mirror has only been synced late.
const LATE_SECONDS: i64 = 3 * 86_400;

/// Triage in one call: mail that is new since your last digest (at first, the unread inbox), people
/// apart from lists. needs_reply only means that nobody has answered yet.
#[derive(Deserialize, JsonSchema)]
pub struct Digest {
    /// Digest this instead, such as is:unread
    query: Option<String>,
    cursor: Option<String>,
}

impl Read for Digest {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let mark = view.catalog().digest_mark(&view.caller.client).filter(|_| self.query.is_none());
        // Later pages keep the first one's end, so that mail which arrives meanwhile is not passed over.
        // The cursor names that by a message, since a slot's number would count hidden mail.
        let first_slot = mark.map_or(0, |mark| mark.slot);
        let (next_slot, after) =
            match self.cursor.as_deref().map(pager::pair::<String, String>).transpose()? {
                Some((last, after)) => {
                    let next_slot = view.slot(&last).map_or(first_slot, |slot| slot + 1);
                    (next_slot, pager::position(Some(&after))?)
                }
                None => (view.sight.known_until(&view.catalog(), first_slot), None),
            };
        let is_complete = view.check_complete().is_ok();
        let query = match (&self.query, mark) {
            (Some(query), _) => Query::parse(query, view.now)?,
            (None, Some(mark)) => Term::After(mark.time - LATE_SECONDS).into(),
            (None, None) => Query::All(vec![
                Term::In("INBOX".to_owned()).into(),
                Term::Is(State::Unread).into(),
            ]),
        };
        let mut matches = view.matches(&query)?;
        if let Some(mark) = mark {
            let catalog = view.catalog();
            matches.retain(|slot| {
                slot >= mark.slot
                    && !matches!(catalog.role(catalog.entry(slot)), Some(Role::Sent | Role::Drafts))
            });
        }
        let found = view.first(matches, after, PAGE).await?;
        let unanswered: HashSet<Slot> =
            view.matches(&Term::Is(State::NeedsReply).into())?.slots().collect();
        view.notes.0.remove("left_out");

        let (mut rows, mut is_personal) = (Vec::new(), HashSet::new());
        for (slot, document) in view.documents(&found.slots()).await? {
            if document.head.list.is_some() {
                rows.push((slot, row::row(view, slot, &document.head)));
            } else {
                is_personal.insert(slot);
                rows.push((
                    slot,
                    row::with_snippet(view, slot, &document, &[])?
                        .with("needs_reply", unanswered.contains(&slot)),
                ));
            }
        }
        let (rows, next) = list::cut(rows, &found);
        let (people, lists): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|(slot, _)| is_personal.contains(slot));
        let bare = |rows: Vec<(Slot, Object)>| rows.into_iter().map(|(_, row)| row).collect();
        let cursor = next.map(|next| {
            let catalog = view.catalog();
            let covered = view.sight.entries(&catalog).take_while(|(slot, _)| *slot < next_slot);
            let last = covered.last().map(|(_, entry)| entry.id().to_string()).unwrap_or_default();
            format!("{last}.{}", pager::cursor_at(next))
        });
        let fields = Object::new()
            .with("since", mark.map(|mark| crate::stamp::date(mark.time)))
            .with_list("people", bare(people))
            .with_list("lists", bare(lists))
            .with("total", found.total)
            .with("cursor", cursor);
        let is_last = next.is_none() && self.query.is_none() && is_complete;
        Ok(Reply {
            digest_mark: is_last.then_some(DigestMark { slot: next_slot, time: view.now }),
            ..fields.into()
        })
    }
}

//! Counting mail.

use std::cmp::Reverse;
use std::collections::HashMap;

use model::Result;
use model::query::Query;
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::{Entry, Slot};

use super::{Read, Reply, pager, row};
use crate::object::Object;
use crate::stamp;
use crate::view::View;

/// Count the mail that matches a query, with sizes, largest group first. By sender, from:ann finds
/// a person's address.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    #[serde(default)]
    query: String,
    by: Option<By>,
    /// Groups; default 50
    limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum By {
    Sender,
    List,
    Mailbox,
    Month,
}

#[derive(Default)]
struct Tally {
    /// The place of its newest message among the matches.
    newest: usize,
    count: usize,
    unread: usize,
    size: u64,
}

impl Tally {
    fn add(&mut self, entry: &Entry) {
        self.count += 1;
        self.unread += usize::from(!entry.seen);
        self.size += u64::from(entry.size);
    }

    fn fields(&self, count: &str) -> Object {
        Object::new().with(count, self.count).with("unread", self.unread).with("size", self.size)
    }
}

impl Read for Get {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let matches = view.matches(&Query::parse(&self.query, view.now)?)?;
        let slots = view.first(matches, None, usize::MAX).await?.slots();
        let (whole, mut groups) = tally(view, &slots, self.by);
        let Some(by) = self.by else { return Ok(whole.fields("total").into()) };
        groups.sort_unstable_by_key(|(_, tally)| {
            (Reverse(if by == By::Month { 0 } else { tally.count }), tally.newest)
        });
        let group_count = groups.len();
        groups.truncate(pager::limit(self.limit, 50));

        let newest: Vec<Slot> = groups
            .iter()
            .map(|(_, tally)| slots[tally.newest])
            .filter(|_| matches!(by, By::Sender | By::List))
            .collect();
        let heads: HashMap<_, _> = view.heads(&newest).await?.into_iter().collect();
        let describe = |(key, tally): &(u64, Tally)| {
            let (slot, named) = (slots[tally.newest], Object::new());
            let named = match (by, heads.get(&slot)) {
                (By::Mailbox, _) => {
                    named.with("mailbox", &*view.catalog().mailbox(*key as u16).name)
                }
                (By::Month, _) => {
                    named.with("month", &stamp::date(view.catalog().entry(slot).date)[..7])
                }
                (_, None) => named,
                (By::Sender, Some(head)) => named.with("sender", row::address(&head.from)),
                (By::List, Some(head)) => {
                    let list = head.list.as_ref().map(|list| crate::object::clipped(&list.id, 255));
                    named
                        .with("list", list)
                        .with("from", row::address(&head.from))
                        .with("newest", view.id(slot).to_string())
                }
            };
            named.and(tally.fields("count"))
        };
        let mut rows: Vec<Object> = groups.iter().map(describe).collect();
        rows.truncate(pager::fitting_rows(&rows));
        let more = group_count.saturating_sub(rows.len());
        Ok(whole
            .fields("total")
            .with_list("groups", rows)
            .with("more_groups", (more > 0).then_some(more))
            .into())
    }
}

fn tally(view: &View<'_>, slots: &[Slot], by: Option<By>) -> (Tally, Vec<(u64, Tally)>) {
    let (catalog, mut whole, mut groups) = (view.catalog(), Tally::default(), HashMap::new());
    for (newest, entry) in slots.iter().map(|slot| catalog.entry(*slot)).enumerate() {
        whole.add(entry);
        let mut count =
            |key: u64| groups.entry(key).or_insert(Tally { newest, ..Tally::default() }).add(entry);
        match by {
            Some(By::Sender) => count(entry.sender),
            Some(By::List) if entry.list != 0 => count(entry.list),
            Some(By::Mailbox) => {
                let mailboxes = catalog.location(entry).into_iter().chain(catalog.labels(entry));
                mailboxes
                    .filter(|mailbox| view.sight.shows(*mailbox))
                    .for_each(|mailbox| count(mailbox.into()));
            }
            Some(By::Month) => {
                let day = jiff::tz::TimeZone::UTC
                    .to_datetime(jiff::Timestamp::from_second(entry.date).unwrap_or_default());
                count((i64::from(day.year()) * 12 + i64::from(day.month())) as u64);
            }
            _ => {}
        }
    }
    (whole, groups.into_iter().collect())
}

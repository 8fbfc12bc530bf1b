//! Events: the difference between how mail stands and how it stood when a client's feed last looked.
//!
//! Sync does nothing for this. Ids outlast a resync, so one makes no difference.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use model::{Caller, MessageId, Result, Role};
use store::journal::{Feed, FeedEvent};
use store::mirror::{Catalog, Entry};
use tokio::task::block_in_place;

use crate::account::Account;
use crate::home::Home;
use crate::object::Object;
use crate::stamp;
use crate::view::View;

/// The tool whose sight a feed has.
pub const EVENTS_TOOL: &str = "events_list";
pub const NEW: &str = "new";

/// Mail that is dated this long before a feed began has been imported or synced late.
const LATE_SECONDS: i64 = 3 * 86_400;

/// A message's state is these bits, and above them a hash of its mailboxes.
const VISIBLE: i64 = 1;
const FLAGS: i64 = 0b110;
const PLACES: i64 = !0b1111;
const EXISTS: i64 = 0b1000;
/// It is remembered, so that mail which Bridge loses for a while is not new when it comes back.
const GONE: i64 = 0;

/// Ids fall into this many ranges, and the journal is read only for those in which something changed.
const RANGES: usize = 256;

/// Some events, oldest first.
pub struct Page {
    pub events: Vec<FeedEvent>,
    /// Where to go on.
    pub cursor: i64,
    /// Whether events before these are no longer kept.
    pub missed: bool,
}

impl Page {
    pub fn fields(&self) -> Object {
        let event = |event: &FeedEvent| {
            Object::new()
                .with("number", event.number)
                .with("date", stamp::date(event.time))
                .with("kind", &*event.kind)
                .with("id", event.message.to_string())
        };
        let events = self.events.iter().map(event).collect();
        Object::new().with_list("events", events).with("missed", self.missed)
    }
}

/// The events after a cursor, without those of mail that has been hidden since.
pub fn page(view: &View<'_>, feed: Feed, after: i64, limit: u32) -> Result<Page> {
    let mut events = view.home.journal.events(feed.id, after, limit)?;
    let missed = events.first().map_or(feed.last, |first| first.number - 1) > after;
    let cursor = events.last().map_or(feed.last, |last| last.number);
    let catalog = view.catalog();
    // While mail is on the move it is in nobody's sight, and its events must not be passed over.
    if !is_settled(&catalog) {
        return Ok(Page { events: Vec::new(), cursor: after, missed: false });
    }
    events.retain(|event| {
        let entry = catalog.slot_of(event.message).map(|slot| catalog.entry(slot));
        entry.is_none_or(|entry| !entry.exists() || view.sight.sees(&catalog, entry))
    });
    Ok(Page { events, cursor, missed })
}

/// Brings a client's feed up to date, and begins it if there is none.
pub fn look(home: &Home, account: &Arc<Account>, caller: &Caller) -> Result<Feed> {
    block_in_place(|| {
        let mut looks = account.feed_looks.lock();
        let (client, name, edits) = (&caller.client, &account.config.name, account.edits());
        let known = home.journal.feed(client, name)?;
        let has_looked = |feed: &Feed| looks.get(&feed.id).is_some_and(|look| look.0 == edits);
        if let Some(feed) = known.filter(has_looked) {
            return Ok(feed);
        }
        let policy = home.in_force();
        // A sight knows only the mailboxes that there were when it was made.
        let mailboxes = account.mirror.catalog().mailboxes().count();
        policy.problem.clone().map_or(Ok(()), Err)?;
        let view = View::of_client(home, Arc::clone(account), caller, EVENTS_TOOL, policy)?;
        let since = known.map_or(view.now, |feed| feed.since);
        let Some(mut states) = states(&view, since, mailboxes) else {
            return known.ok_or_else(crate::view::syncing);
        };
        let (sums, mut before) = (sums(&states), HashMap::new());
        if let Some(feed) = known {
            let stored = looks.remove(&feed.id).map(|(_, sums)| sums);
            let differs =
                |range: &usize| stored.as_ref().is_none_or(|stored| stored[*range] != sums[*range]);
            states.retain(|(id, ..)| differs(&range_of(*id)));
            for start in (0..RANGES).filter(differs).map(|range| range as u64 * range_width()) {
                before.extend(home.journal.sightings(feed.id, start..start + range_width())?);
            }
        }
        let changes = changes(before, states);
        // In the table's order, or a new feed would rewrite each page of it many times over.
        let mut sightings: Vec<_> = changes.iter().map(|(id, state, _)| (*id, *state)).collect();
        sightings.sort_unstable();
        let feed = home.journal.write(|writer| {
            let mut feed = known.map_or_else(|| writer.add_feed(client, name, since), Ok)?;
            sightings.into_iter().try_for_each(|(id, state)| writer.sight(feed.id, id, state))?;
            for (id, _, kinds) in changes {
                for kind in kinds.into_iter().filter(|_| known.is_some()) {
                    writer.tell(&mut feed, view.now, kind, id)?;
                }
            }
            Ok(feed)
        })?;
        looks.insert(feed.id, (edits, sums));
        Ok(feed)
    })
}

fn range_width() -> u64 {
    MessageId::from_bits(u64::MAX).bits() / RANGES as u64 + 1
}

fn range_of(id: MessageId) -> usize {
    (id.bits() / range_width()) as usize
}

/// For each range of ids, a checksum of its messages' states.
fn sums(states: &[(MessageId, i64, bool)]) -> Vec<u64> {
    let (hasher, mut sums) = (BuildHasherDefault::<DefaultHasher>::new(), vec![0; RANGES]);
    for (id, state, _) in states {
        sums[range_of(*id)] ^= hasher.hash_one((id, state));
    }
    sums
}

fn is_settled(catalog: &Catalog) -> bool {
    catalog.has_been_complete() && !catalog.is_unsettled() && !catalog.is_resyncing()
}

/// Each message's state, and whether it would be new mail. None while any place is in doubt.
fn states(view: &View<'_>, since: i64, mailboxes: usize) -> Option<Vec<(MessageId, i64, bool)>> {
    let catalog = Some(view.catalog())
        .filter(|catalog| is_settled(catalog) && catalog.mailboxes().count() == mailboxes)?;
    let shown = view.sight.mailboxes(&catalog);
    let hashes: HashMap<_, _> = shown
        .map(|(id, mailbox)| (id, view.account.mirror.salt().hash(&mailbox.name) as i64))
        .collect();
    let state = |entry: &Entry| {
        let mailboxes = catalog.location(entry).into_iter().chain(catalog.labels(entry));
        let places = mailboxes.filter_map(|id| hashes.get(&id)).fold(0, |all, one| all ^ one);
        let flags = i64::from(entry.seen) << 1 | i64::from(entry.starred) << 2;
        let is_outgoing = matches!(catalog.role(entry), Some(Role::Sent | Role::Drafts));
        let state = places & PLACES | EXISTS | flags | i64::from(view.sight.sees(&catalog, entry));
        (entry.id(), state, !is_outgoing && entry.date > since - LATE_SECONDS)
    };
    let entries = catalog.entries().map(|(_, entry)| entry);
    Some(entries.filter(|entry| entry.exists()).map(state).collect())
}

/// The messages whose state differs, each with what the client is told of that.
fn changes(
    mut before: HashMap<MessageId, i64>,
    states: Vec<(MessageId, i64, bool)>,
) -> Vec<(MessageId, i64, Vec<&'static str>)> {
    let mut changes = Vec::new();
    for (id, state, is_fresh) in states {
        let kinds = match before.remove(&id) {
            Some(old) if old == state => continue,
            _ if state & VISIBLE == 0 => Vec::new(),
            None if is_fresh => vec![NEW],
            Some(old) if old & VISIBLE != 0 => [(PLACES, "moved"), (FLAGS, "flags")]
                .into_iter()
                .filter_map(|(bits, kind)| ((old ^ state) & bits != 0).then_some(kind))
                .collect(),
            _ => vec!["added"],
        };
        changes.push((id, state, kinds));
    }
    let removed = before.into_iter().filter(|(_, old)| *old != GONE);
    changes
        .extend(removed.map(|(id, old)| {
            (id, GONE, Vec::from_iter((old & VISIBLE != 0).then_some("removed")))
        }));
    changes
}

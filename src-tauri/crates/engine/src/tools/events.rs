//! What has changed in an account.

use std::sync::Arc;
use std::time::{Duration, Instant};

use model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Read, Reply};
use crate::automation::{self, Page};
use crate::view::View;

const PAGE: u32 = 200;
const LONGEST_WAIT: u32 = 40;
const PAUSE: Duration = Duration::from_millis(200);

/// List changes to mail, oldest first, by message id: new, added (sent, drafted or imported), moved
/// (or labelled), flags, removed. They begin at your first call. Keep the cursor; it outlasts restarts.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// Without it, the latest events
    cursor: Option<String>,
    /// Seconds to wait for an event, at most 40
    wait: Option<u32>,
}

impl Read for List {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let wait = Duration::from_secs(self.wait.unwrap_or(0).min(LONGEST_WAIT).into());
        let (began, home) = (Instant::now(), view.home);
        let feed = automation::look(home, &view.account, view.caller)?;
        let mut after = match &self.cursor {
            Some(cursor) => {
                let (id, after) = super::pager::pair::<i64, i64>(cursor)?;
                (id == feed.id && (0..=feed.last).contains(&after)).then_some(after).ok_or_else(
                    || {
                        Error::invalid(
                            "That cursor is not of these events; call again without one.",
                        )
                    },
                )?
            }
            None => (feed.last - i64::from(PAGE)).max(0),
        };
        loop {
            let feed = automation::look(home, &view.account, view.caller)?;
            // Mailboxes may have come since the call began, and some may be hidden.
            let (account, policy) = (Arc::clone(&view.account), home.in_force());
            let fresh = View::of_client(home, account, view.caller, view.tool, policy)?;
            // A lock, a pause or a new policy ends the wait with nothing told.
            let page = if Arc::ptr_eq(&fresh.policy, &view.policy) {
                automation::page(&fresh, feed, after, PAGE)?
            } else {
                Page { events: Vec::new(), cursor: after, missed: false }
            };
            let is_over = began.elapsed() >= wait
                || !Arc::ptr_eq(&fresh.policy, &view.policy)
                || !home.gate.holds_calls();
            if is_over || page.missed || !page.events.is_empty() {
                let cursor = format!("{}.{}", feed.id, page.cursor);
                let more = page.cursor < feed.last;
                return Ok(page.fields().with("cursor", cursor).with("more", more).into());
            }
            after = page.cursor;
            tokio::time::sleep(PAUSE).await;
        }
    }
}

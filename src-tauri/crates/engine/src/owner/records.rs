//! The audit, as the owner's pages show it.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use model::owner::{AccountUsage, Activity, ActivityFilter, Day, Inspection, Request, Usage};
use model::{Caller, Code, Error, Result};
use serde::de::IgnoredAny;
use serde_json::Value;
use store::journal::Paper;
use tokio::task::block_in_place;

use crate::home::{Home, layout};
use crate::object::json;
use crate::stamp;
use crate::view::View;

const MOST_INSPECTED: usize = 200;
const CHART_DAYS: usize = 14;

/// Names an owner's request in its row. Only those that can hold no secret or mail are spelled out.
pub fn note_request(row: &mut Activity, request: &Request) {
    use Request::*;
    let Value::Object(mut fields) = json(request) else { return };
    let call = fields.shift_remove("call").unwrap_or_default();
    row.tool = format!("owner_{}", call.as_str().unwrap_or_default());
    match request {
        AddClient { .. }
        | RevokeClient { .. }
        | EditPolicy { .. }
        | RemoveRule { .. }
        | Grant { .. }
        | EndGrant { .. }
        | SetPaused { .. }
        | Addresses { .. }
        | RemoveAccount { .. }
        | Purge { .. } => row.detail = fields,
        _ => {}
    }
}

pub fn activity(
    home: &Home,
    filter: &ActivityFilter,
    words: &[String],
    before: Option<i64>,
) -> Result<Vec<Activity>> {
    block_in_place(|| {
        home.audit.flush();
        home.journal.activity(filter, words, before)
    })
}

pub async fn inspect(home: &Home, id: i64) -> Result<Inspection> {
    let filter = ActivityFilter { limit: Some(1), ..ActivityFilter::default() };
    let row =
        activity(home, &filter, &[], Some(id.saturating_add(1)))?.pop().filter(|row| row.id == id);
    let row = row.ok_or_else(|| {
        Error::new(Code::NotFound, "That record has been erased; reload the list.")
    })?;
    let undo = row
        .operation
        .as_ref()
        .map(|operation| home.journal.paper::<IgnoredAny>(operation, Paper::Undo));
    let mut inspection =
        Inspection { messages: Vec::new(), undoable: undo.transpose()?.flatten().is_some() };
    if let Some(account) = home.open_account(&row.account) {
        let ids: Vec<_> =
            row.messages.iter().take(MOST_INSPECTED).filter_map(|id| id.parse().ok()).collect();
        inspection.messages =
            View::of_owner(home, account, &Caller::default(), "").rows_for_owner(ids).await?;
    }
    Ok(inspection)
}

pub fn usage(home: &Home) -> Result<Usage> {
    home.audit.flush();
    let (folder, now) = (&home.options.home, stamp::now());
    let (mut days, mut until) = (Vec::new(), now + 1);
    for _ in 0..CHART_DAYS {
        let within = Timestamp::from_second(until - 1)
            .map_err(Error::internal)?
            .to_zoned_datetime(TimeZone::system());
        let start = within.start_of_day().map_err(Error::internal)?.timestamp().as_second();
        let [reads, changes, refusals] = home.journal.tally(start, until)?;
        days.insert(0, Day { start, reads, changes, refusals });
        until = start;
    }
    let account = |account: &model::Account| {
        let sends = home.journal.usage(&account.name, "", now)?.sends_last_day;
        Ok(AccountUsage {
            id: account.name.clone(),
            sends,
            mirror_bytes: size(&layout::mirror(folder, &account.name)),
        })
    };
    let accounts = home.settings().accounts.iter().map(account).collect::<Result<_>>()?;
    Ok(Usage { days, accounts, journal_bytes: size(&layout::journal(folder)) })
}

/// A database with its write-ahead log.
fn size(database: &Path) -> u64 {
    ["db", "db-wal"]
        .iter()
        .filter_map(|ending| database.with_extension(ending).metadata().ok())
        .map(|file| file.len())
        .sum()
}

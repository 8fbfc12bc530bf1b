//! Finding and counting the audit's rows.

use model::Result;
use model::owner::{Activity, ActivityFilter};
use serde_json::Value;

use super::{Journal, to_json};

const ROWS: &str = "SELECT id, row FROM audit WHERE id < ?6 AND row NOT NULL AND time >= ?1
    AND (?3 IS NULL OR row ->> 'account' = ?3) AND (?4 IS NULL OR row ->> 'tool' = ?4)";
/// The index is a small part of the table's size, so a rare client or outcome is found without reading every row.
const BY_CLIENT_AND_STATUS: &str = "AND id IN (SELECT id FROM audit INDEXED BY audit_tally
    WHERE time >= ?1 AND (?2 IS NULL OR client = ?2) AND (?5 IS NULL OR status = ?5 ->> '$'))";

impl Journal {
    /// The matching rows, newest first: those with an id below `before` that hold all the `words`.
    pub fn activity(
        &self,
        filter: &ActivityFilter,
        words: &[String],
        before: Option<i64>,
    ) -> Result<Vec<Activity>> {
        let ActivityFilter { since, client, account, tool, status, limit } = filter;
        let narrower = if client.is_some() || status.is_some() { BY_CLIENT_AND_STATUS } else { "" };
        let sql = format!("{ROWS} {narrower} ORDER BY id DESC");
        let status = status.as_ref().map(to_json).transpose()?;
        let parameters =
            (since.unwrap_or(0), client, account, tool, status, before.unwrap_or(i64::MAX));
        let words: Vec<_> = words.iter().map(|word| word.to_lowercase()).collect();
        self.browse(|connection| {
            let mut statement = connection.prepare_cached(&sql)?;
            let (mut rows, mut found) = (statement.query(parameters)?, Vec::new());
            while found.len() < limit.unwrap_or(100) as usize
                && let Some(row) = rows.next()?
            {
                let text: String = row.get(1)?;
                if words.is_empty() || has_words(&text.to_lowercase(), &words) {
                    found.push(Activity { id: row.get(0)?, ..serde_json::from_str(&text)? });
                }
            }
            Ok(found)
        })
    }

    /// How many of agents' calls read, changed something, and were refused, from one time up to another.
    pub fn tally(&self, from: i64, until: i64) -> Result<[u32; 3]> {
        let sql = "SELECT count(*) FILTER (WHERE NOT is_change AND status = 'done'),
                          count(*) FILTER (WHERE is_change AND status IN ('done', 'partial', 'delivery_unknown')),
                          count(*) FILTER (WHERE status = 'denied')
                   FROM audit WHERE time >= ? AND time < ? AND client != ''";
        self.browse(|connection| {
            let counts = |row: &rusqlite::Row<'_>| Ok([row.get(0)?, row.get(1)?, row.get(2)?]);
            Ok(connection.prepare_cached(sql)?.query_row((from, until), counts)?)
        })
    }
}

/// Whether each word is in one of a row's texts. The names of its fields, which every row has, do not count.
fn has_words(json: &str, words: &[String]) -> bool {
    // Most rows are ruled out unparsed. JSON spells a quote or a backslash differently.
    words.iter().flat_map(|word| word.split(['"', '\\'])).all(|piece| json.contains(piece))
        && serde_json::from_str(json).is_ok_and(|row| words.iter().all(|word| holds(&row, word)))
}

fn holds(value: &Value, word: &str) -> bool {
    match value {
        Value::String(text) => text.contains(word),
        Value::Array(items) => items.iter().any(|item| holds(item, word)),
        Value::Object(fields) => fields.values().any(|field| holds(field, word)),
        _ => false,
    }
}

//! The hash-chained record of every call.

use model::owner::{Activity, ActivityFilter};
use model::{Code, Error, Result};
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::{Cutoffs, Journal, Writer, stored, to_json};

type Hash = [u8; 32];

/// The setting that holds the chain up to the first row, once older rows have been dropped.
const ANCHOR: &str = "audit_anchor";

fn link(chain: &Hash, digest: &Hash) -> Hash {
    Sha256::new().chain_update(chain).chain_update(digest).finalize().into()
}

impl Journal {
    /// The matching rows, newest first: those with an id below `before` that hold all the `words`.
    pub fn activity(
        &self,
        filter: &ActivityFilter,
        words: &[String],
        before: Option<i64>,
    ) -> Result<Vec<Activity>> {
        let sql = "SELECT id, row FROM audit WHERE id < ?7 AND row NOT NULL AND time >= coalesce(?1, 0)
                   AND NOT EXISTS (SELECT * FROM json_each(?8) WHERE instr(lower(row), lower(value)) = 0)
                   AND (?2 IS NULL OR client = ?2) AND (?3 IS NULL OR row ->> 'account' = ?3)
                   AND (?4 IS NULL OR row ->> 'tool' = ?4) AND (?5 IS NULL OR status = ?5 ->> '$')
                   ORDER BY id DESC LIMIT coalesce(?6, 100)";
        let status = filter.status.as_ref().map(to_json).transpose()?;
        let ActivityFilter { since, client, account, tool, limit, .. } = filter;
        let parameters = (
            since,
            client,
            account,
            tool,
            status,
            limit,
            before.unwrap_or(i64::MAX),
            to_json(&words)?,
        );
        self.read(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            let rows = statement
                .query_map(parameters, |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?;
            rows.map(|row| {
                let (id, text) = row?;
                Ok(Activity { id, ..serde_json::from_str(&text)? })
            })
            .collect()
        })
    }

    /// How many of agents' calls read, changed something, and were refused, from one time up to another.
    pub fn tally(&self, from: i64, until: i64) -> Result<[u32; 3]> {
        let sql = "SELECT count(*) FILTER (WHERE NOT is_change AND status = 'done'),
                          count(*) FILTER (WHERE is_change AND status IN ('done', 'partial', 'delivery_unknown')),
                          count(*) FILTER (WHERE status = 'denied')
                   FROM audit WHERE time >= ? AND time < ? AND client != ''";
        self.read(|connection| {
            let counts = |row: &rusqlite::Row<'_>| Ok([row.get(0)?, row.get(1)?, row.get(2)?]);
            Ok(connection.prepare_cached(sql)?.query_row((from, until), counts)?)
        })
    }

    /// Checks that no row was changed, removed or put in. Returns how many rows there are.
    pub fn verify_activity(&self) -> Result<usize> {
        let mut chain: Hash = self.setting(ANCHOR)?.unwrap_or_default();
        let broken = |place: String| {
            let message = format!(
                "The audit has been tampered with {place}; keep a copy of the data folder."
            );
            Error::new(Code::Storage, message)
        };
        self.read(|connection| {
            let mut statement =
                connection.prepare("SELECT id, row, digest, chain FROM audit ORDER BY id")?;
            let mut rows = statement.query([])?;
            let (mut count, mut last) = (0, 0);
            while let Some(row) = rows.next()? {
                let (text, digest): (Option<String>, Hash) = (row.get(1)?, row.get(2)?);
                last = row.get::<_, i64>(0)?;
                chain = link(&chain, &digest);
                count += usize::from(text.is_some());
                if chain != row.get::<_, Hash>(3)?
                    || text.is_some_and(|text| Hash::from(Sha256::digest(text)) != digest)
                {
                    return Err(broken(format!("at or just before row {last}")).into());
                }
            }
            let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'audit'";
            if last != connection.query_row(sql, [], |row| row.get::<_, i64>(0))? {
                return Err(broken(format!("after row {last}")).into());
            }
            Ok(count)
        })
    }
}

impl Writer<'_> {
    /// Appends a row, and returns its id.
    pub fn record(&self, activity: &Activity, is_change: bool) -> Result<i64> {
        let text = to_json(activity)?;
        let digest: Hash = Sha256::digest(&text).into();
        let chain = link(&self.chain_before(i64::MAX)?.unwrap_or_default(), &digest);
        self.run(
            "INSERT INTO audit (time, is_change, row, digest, chain) VALUES (?, ?, ?, ?, ?)",
            (activity.time, is_change, text, digest, chain),
        )?;
        Ok(self.0.last_insert_rowid())
    }

    /// Blanks the rows that are past their time, and drops the blank ones at the start.
    pub(super) fn purge_audit(&self, cutoffs: &Cutoffs) -> Result<usize> {
        let blank =
            "UPDATE audit SET row = NULL WHERE row NOT NULL AND time <= iif(is_change, ?, ?)";
        let erased = self.run(blank, (cutoffs.changes, cutoffs.reads))?;
        // The last row always stays, since the next one chains to it.
        let sql = "SELECT coalesce(min(id) FILTER (WHERE row NOT NULL), max(id), 0) FROM audit";
        let first: i64 = stored(|| Ok(self.0.query_row(sql, [], |row| row.get(0))?))?;
        if let Some(anchor) = self.chain_before(first)? {
            self.set(ANCHOR, &anchor)?;
            self.run("DELETE FROM audit WHERE id < ?", [first])?;
        }
        Ok(erased)
    }

    fn chain_before(&self, id: i64) -> Result<Option<Hash>> {
        let sql = "SELECT chain FROM audit WHERE id < ? ORDER BY id DESC LIMIT 1";
        stored(|| Ok(self.0.prepare_cached(sql)?.query_row([id], |row| row.get(0)).optional()?))
    }
}

#[cfg(test)]
mod tests {
    use model::{Caller, Secret, Status};

    use super::*;
    use crate::Key;

    /// Ten rows, one a second, of which the odd ones are changes.
    fn journal(folder: &tempfile::TempDir) -> Journal {
        let key = Key::parse(&Secret::new("ab".repeat(32))).unwrap();
        let journal = Journal::open(&folder.path().join("journal.db"), &key).unwrap();
        for time in 0..10 {
            let activity = Activity {
                time,
                ..Activity::new(&Caller::default(), "messages_get", Status::Done)
            };
            journal.write(|writer| writer.record(&activity, time % 2 == 1)).unwrap();
        }
        journal
    }

    #[test]
    fn the_chain_survives_purging() {
        let folder = tempfile::tempdir().unwrap();
        let journal = journal(&folder);
        assert_eq!(journal.purge(&Cutoffs { reads: 6, changes: 1, operations: 0 }).unwrap(), 5);
        assert_eq!(journal.verify_activity().unwrap(), 5);
        journal.purge(&Cutoffs { reads: 99, changes: 99, operations: 0 }).unwrap();
        journal
            .write(|writer| {
                writer.record(&Activity::new(&Caller::default(), "x", Status::Done), true)
            })
            .unwrap();
        assert_eq!(journal.verify_activity().unwrap(), 1);
    }

    #[test]
    fn tampering_is_noticed() {
        for tampering in [
            "UPDATE audit SET row = replace(row, 'done', 'denied') WHERE id = 4",
            "DELETE FROM audit WHERE id = 1",
            "DELETE FROM audit WHERE id = 4",
            "DELETE FROM audit WHERE id = 10",
        ] {
            let folder = tempfile::tempdir().unwrap();
            let journal = journal(&folder);
            journal.write(|writer| writer.run(tampering, [])).unwrap();
            assert!(
                journal.verify_activity().unwrap_err().message.contains("tampered"),
                "{tampering}"
            );
        }
    }
}

//! The hash-chained record of every call.

use model::owner::Activity;
use model::{Code, Error, Result};
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::{Cutoffs, Journal, SETTING, Writer, select_json, stored, to_json};

type Hash = [u8; 32];

/// The setting that holds the chain up to the first row, once older rows have been dropped.
const ANCHOR: &str = "audit_anchor";

fn link(chain: &Hash, digest: &Hash) -> Hash {
    Sha256::new().chain_update(chain).chain_update(digest).finalize().into()
}

impl Journal {
    /// Checks that no row was changed, removed or put in. Returns how many rows there are.
    pub fn verify_activity(&self) -> Result<usize> {
        let broken = |place: String| {
            let message = format!(
                "The audit has been tampered with {place}; keep a copy of the data folder."
            );
            Error::new(Code::Storage, message)
        };
        self.browse(|connection| {
            let mut chain: Hash = select_json(connection, SETTING, [ANCHOR])?.unwrap_or_default();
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
    fn a_long_look_holds_up_no_write() {
        let folder = tempfile::tempdir().unwrap();
        let journal = journal(&folder);
        let row = Activity::new(&Caller::default(), "x", Status::Done);
        journal.browse(|_| Ok(journal.write(|writer| writer.record(&row, true))?)).unwrap();
        assert_eq!(journal.verify_activity().unwrap(), 11);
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

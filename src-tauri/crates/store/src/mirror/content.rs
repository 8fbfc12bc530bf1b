//! The headers, text and words that the deeper mirrors keep on disk.

use fixedbitset::FixedBitSet;
use model::query::Field;
use model::{Address, Body, Depth, Head, Phrase, Result, Words};
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Edit, Mirror, Slot, frequent};
use crate::database::{Fault, Stored};

/// The columns of the `words` table, in order.
pub(super) const COLUMNS: [(Field, &str); 7] = [
    (Field::From, "sender"),
    (Field::To, "recipient"),
    (Field::Cc, "cc"),
    (Field::Subject, "subject"),
    (Field::List, "list"),
    (Field::Body, "body"),
    (Field::Filename, "filename"),
];

const INDEXES: [&str; 2] = ["words", "file_words"];
/// An index is rewritten so many pages at a time. New mail makes that begin again, so the steps are bounded.
const MERGED_PAGES: i32 = if cfg!(test) { 1 } else { 250 };
const MOST_MERGE_STEPS: usize = 1000;

/// A message's words, field by field. The index holds exactly these, so a message that is matched
/// without the index gives the same answer.
pub struct Fields {
    words: [Words; 7],
    /// Known only with the body.
    pub(super) has_files: Option<bool>,
}

impl Fields {
    /// The words of a message, or of its headers alone.
    pub fn new(head: &Head, body: Option<&Body>) -> Self {
        let mut filenames = Words::default();
        body.iter().flat_map(|body| &body.attachments).for_each(|file| filenames.add(&file.name));
        let words = [
            people([&head.from]),
            people(head.to.iter().chain(&head.bcc)),
            people(&head.cc),
            Words::of(&head.subject),
            Words::of(head.list.as_ref().map_or("", |list| &list.id)),
            Words::of(body.map_or("", |body| &body.text)),
            filenames,
        ];
        Self { words, has_files: body.map(|body| body.attachments.iter().any(|file| !file.inline)) }
    }

    /// The words of one field.
    pub fn get(&self, field: Field) -> impl Iterator<Item = &Words> {
        COLUMNS
            .iter()
            .zip(&self.words)
            .filter(move |((known, _), _)| *known == field)
            .map(|(_, words)| words)
    }
}

fn people<'a>(addresses: impl IntoIterator<Item = &'a Address>) -> Words {
    let mut words = Words::default();
    for address in addresses {
        words.add(&address.name);
        words.add(&address.email);
        words.add_address(&address.email);
    }
    words
}

/// What is stored of one message, already encoded.
#[derive(Default)]
pub(super) struct Content {
    head: Option<(Vec<u8>, Fields)>,
    body: Option<Vec<u8>>,
}

impl Content {
    pub(super) fn new(head: &Head, body: Option<&Body>, kept: Depth) -> Stored<Self> {
        if kept == Depth::Live {
            return Ok(Self::default());
        }
        let body = body.filter(|_| kept == Depth::Index);
        Ok(Self {
            head: Some((postcard::to_stdvec(head)?, Fields::new(head, body))),
            body: body.map(pack).transpose()?,
        })
    }
}

fn pack(value: &impl Serialize) -> Stored<Vec<u8>> {
    Ok(lz4_flex::block::compress_prepend_size(&postcard::to_stdvec(value)?))
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Stored<T> {
    Ok(postcard::from_bytes(
        &lz4_flex::block::decompress_size_prepended(bytes).map_err(|_| Fault::Unreadable)?,
    )?)
}

impl Mirror {
    /// The stored headers of these messages.
    pub fn heads(&self, slots: &[Slot]) -> Result<Vec<Option<Head>>> {
        self.blobs("SELECT head FROM heads WHERE slot = ?", slots, |bytes| {
            Ok(postcard::from_bytes(bytes)?)
        })
    }

    /// The stored bodies of these messages.
    pub fn bodies(&self, slots: &[Slot]) -> Result<Vec<Option<Body>>> {
        self.blobs("SELECT body FROM bodies WHERE slot = ?", slots, unpack)
    }

    /// The stored text of each of a message's files, where it has any.
    pub fn file_texts(&self, slot: Slot) -> Result<Vec<Option<String>>> {
        let mut texts =
            self.blobs("SELECT texts FROM file_texts WHERE slot = ?", &[slot], unpack)?;
        Ok(texts.pop().flatten().unwrap_or_default())
    }

    /// The bytes of mail that we sent and Bridge has not filed yet.
    pub fn expected(&self, slot: Slot) -> Result<Option<Vec<u8>>> {
        Ok(self
            .blobs("SELECT raw FROM expected WHERE slot = ?", &[slot], |raw| Ok(raw.to_vec()))?
            .pop()
            .flatten())
    }

    /// The slot and Message-ID hash of each message to this address that was found in Sent.
    pub fn sent_to(&self, recipient_key: u64) -> Result<Vec<(Slot, u64)>> {
        self.read(|connection| {
            let mut statement = connection.prepare_cached(
                "SELECT slot, message_key FROM recipients WHERE recipient_key = ?",
            )?;
            let rows = statement.query_map([recipient_key as i64], |row| {
                Ok((row.get(0)?, row.get::<_, i64>(1)? as u64))
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }

    /// The indexed messages that have `phrase` in one of `fields`, or inside a file.
    pub(super) fn hits(
        &self,
        fields: &[Field],
        in_files: bool,
        phrase: &Phrase,
    ) -> Result<FixedBitSet> {
        // Folded words hold no quote or other ASCII punctuation, so they cannot end the string.
        let quoted =
            format!("\"{}\"{}", phrase.words.as_str(), if phrase.prefix { "*" } else { "" });
        let columns: Vec<&str> = COLUMNS
            .iter()
            .filter(|(field, _)| fields.contains(field))
            .map(|(_, name)| *name)
            .collect();
        let query = if columns.len() == COLUMNS.len() {
            quoted.clone()
        } else {
            format!("{{{}}}: {quoted}", columns.join(" "))
        };
        let (edition, slots) = {
            let catalog = self.catalog();
            (catalog.edition, catalog.next_slot())
        };
        let (from, mut hits) =
            self.frequent.lock().answers.get(&query).cloned().unwrap_or_default();
        self.read(|connection| {
            if from < slots {
                hits |= matching(connection, "words", &query, from)?;
                let catalog = self.catalog();
                if frequent::is_costly(phrase) && catalog.edition == edition {
                    self.frequent.lock().keep(query, slots, hits.clone());
                }
            }
            if in_files {
                hits |= matching(connection, "file_words", &quoted, 0)?;
            }
            Ok(hits)
        })
    }

    /// Rewrites each index as one segment, without its deleted rows. A large one takes seconds, so
    /// other edits get their turns until only the last step is left.
    pub(super) fn merge_words(&self) -> Result<()> {
        for index in INDEXES {
            let sql = format!("INSERT INTO {index} ({index}, rank) VALUES ('merge', ?)");
            let step = |edit: &mut Edit<'_>| {
                let before = edit.transaction.total_changes();
                edit.run(&sql, [-MERGED_PAGES])?;
                // The command itself counts as one change.
                Ok(edit.transaction.total_changes() > before + 1)
            };
            for _ in 0..MOST_MERGE_STEPS {
                if !self.edit(step)? {
                    break;
                }
            }
        }
        self.edit(|edit| {
            edit.state.has_deleted_words = false;
            edit.command_indexes("optimize")
        })
    }

    fn blobs<T>(
        &self,
        sql: &str,
        slots: &[Slot],
        decode: impl Fn(&[u8]) -> Stored<T>,
    ) -> Result<Vec<Option<T>>> {
        self.read(|connection| {
            // One transaction, so that the log is locked once and not once a row.
            let transaction = connection.unchecked_transaction()?;
            let mut statement = transaction.prepare_cached(sql)?;
            let mut blob = |slot| {
                statement.query_row([slot], |row| Ok(decode(row.get_ref(0)?.as_blob()?))).optional()
            };
            slots.iter().map(|slot| blob(slot)?.transpose()).collect()
        })
    }
}

/// The slots from `from` on that match in an index.
pub(super) fn matching(
    connection: &Connection,
    index: &str,
    query: &str,
    from: Slot,
) -> Stored<FixedBitSet> {
    let mut statement =
        connection.prepare_cached(&format!("SELECT rowid FROM {index}(?) WHERE rowid >= ?"))?;
    let (mut rows, mut slots) = (statement.query((query, from))?, FixedBitSet::new());
    while let Some(row) = rows.next()? {
        slots.grow_and_insert(row.get::<_, Slot>(0)? as usize);
    }
    Ok(slots)
}

impl Edit<'_> {
    /// Indexes the text of a message's files, one item for each.
    pub fn store_file_texts(&mut self, slot: Slot, texts: &[Option<String>]) -> Result<()> {
        if !self.entry(slot).files_pending {
            return Ok(());
        }
        self.entry_mut(slot).files_pending = false;
        if texts.iter().any(Option::is_some) {
            let mut words = Words::default();
            texts.iter().flatten().for_each(|text| words.add(text));
            self.run("INSERT INTO file_texts VALUES (?, ?)", (slot, pack(&texts)?))?;
            self.run("INSERT INTO file_words (rowid, text) VALUES (?, ?)", (slot, words.as_str()))?;
        }
        Ok(())
    }

    pub(super) fn store_content(&self, slot: Slot, content: &Content) -> Stored<()> {
        if let Some((head, fields)) = &content.head {
            self.run("INSERT INTO heads VALUES (?, ?)", (slot, head))?;
            let [sender, recipient, cc, subject, list, body, filename] =
                fields.words.each_ref().map(Words::as_str);
            self.run(
                "INSERT INTO words (rowid, sender, recipient, cc, subject, list, body, filename) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (slot, sender, recipient, cc, subject, list, body, filename),
            )?;
        }
        if let Some(body) = &content.body {
            self.run("INSERT INTO bodies VALUES (?, ?)", (slot, body))?;
        }
        Ok(())
    }

    pub(super) fn erase_content(&mut self, slot: Slot) -> Stored<()> {
        for (table, index) in [("heads", "words"), ("file_texts", "file_words")] {
            if self.run(&format!("DELETE FROM {table} WHERE slot = ?"), [slot])? > 0 {
                self.run(&format!("DELETE FROM {index} WHERE rowid = ?"), [slot])?;
                self.state.has_deleted_words = true;
            }
        }
        self.run("DELETE FROM bodies WHERE slot = ?", [slot]).map(drop)
    }

    /// Erases all that the mirror's depth does not keep, index terms included.
    pub(super) fn shed(&mut self) -> Result<()> {
        self.command_indexes("delete-all")?;
        self.run("DELETE FROM bodies", [])?;
        self.run("DELETE FROM file_texts", [])?;
        for (slot, _) in self.catalog.entries() {
            let sql = "DELETE FROM heads WHERE slot = ? RETURNING head";
            let take = || -> Stored<Option<Head>> {
                let head = self
                    .transaction
                    .prepare_cached(sql)?
                    .query_row([slot], |row| row.get::<_, Vec<u8>>(0))
                    .optional()?;
                Ok(head.map(|bytes| postcard::from_bytes(&bytes)).transpose()?)
            };
            let depth = self.mirror.depth;
            if let Some(head) = take()? {
                self.store_content(slot, &Content::new(&head, None, depth)?)?;
            }
            let entry = self.entry_mut(slot);
            (entry.kept, entry.has_files, entry.files_pending) =
                (entry.kept.min(depth), false, false);
        }
        Ok(())
    }

    fn command_indexes(&self, command: &str) -> Result<()> {
        for index in INDEXES {
            self.run(&format!("INSERT INTO {index} ({index}) VALUES (?)"), [command])?;
        }
        Ok(())
    }
}

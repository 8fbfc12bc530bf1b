//! Where an export's messages go: into one mbox, or into files of their own.

use std::collections::HashMap;
use std::path::PathBuf;

use bridge::Fetched;
use mail::archive::{self, Flags};
use model::transfer::{Export, Form};
use model::{MessageId, Result};

use super::manifest::Manifest;
use super::saving::{self, Unfinished, unwritable};
use super::{Outcome, export};
use crate::gate::Permit;
use crate::object::Object;
use crate::stamp;

/// How many of its files a result names.
const MOST_NAMED: usize = 20;
const SUBJECT_LETTERS: usize = 40;

/// Its methods block.
pub struct Sink<'a> {
    permit: &'a Permit,
    export: &'a Export,
    /// The mbox, or the folder of the files.
    path: PathBuf,
    /// Only an mbox's is kept. Files are their own: one that is there with the same bytes is done.
    manifest: Manifest,
    resumed: usize,
    mbox: Option<Unfinished>,
    /// What is added to the mbox at the next checkpoint.
    pending: Vec<u8>,
    /// The last number that each name got, in lower case as some systems compare names.
    numbers: HashMap<String, usize>,
    names: Vec<String>,
    files: usize,
}

impl<'a> Sink<'a> {
    pub fn open(permit: &'a Permit, export: &'a Export) -> Result<Self> {
        let (path, is_mbox) = (export::path(&permit.view()?, export)?, export.form == Form::Mbox);
        let basis = (&export.messages, export.form, permit.plan().sources.reveals);
        // Several exports may save files in one folder, and only one may write an mbox.
        let mut manifest = Manifest::open(permit, &(&path, (!is_mbox).then_some(basis)), &basis)?;
        let folder = path.parent().filter(|_| is_mbox).unwrap_or(&path);
        std::fs::create_dir_all(folder).map_err(unwritable)?;
        let mut mbox = None;
        if is_mbox {
            let file = mbox.insert(Unfinished::open(folder, &manifest.key).map_err(unwritable)?);
            if file.size().map_err(unwritable)? < manifest.bytes {
                manifest.start_over();
            }
        }
        let (resumed, (pending, numbers, names, files)) = (manifest.count(), Default::default());
        let mut sink =
            Self { permit, export, path, manifest, resumed, mbox, pending, numbers, names, files };
        if is_mbox {
            // Another export's manifest must not outlast its bytes.
            sink.manifest.save(permit)?;
            sink.checkpoint()?;
        }
        Ok(sink)
    }

    /// Whether an earlier run wrote the message at this place.
    pub fn has(&self, place: usize) -> bool {
        self.manifest.has(place)
    }

    pub fn note(&mut self, place: usize, is_done: bool) {
        self.manifest.note(place, is_done);
    }

    /// Writes a message, and says whether anything of it was new.
    pub fn put(&mut self, id: MessageId, date: i64, message: &Fetched) -> Result<bool> {
        let raw = &message.bytes;
        match self.export.form {
            Form::Mbox => {
                let Fetched { seen, answered, flagged: starred, .. } = *message;
                archive::write(&mut self.pending, raw, date, Flags { seen, answered, starred });
                Ok(true)
            }
            Form::Eml => {
                let subject = mail::parse_head(raw).subject.replace(['/', '\\'], " ");
                let subject: String = subject.chars().take(SUBJECT_LETTERS).collect();
                self.save(&format!("{} {subject} {id}.eml", &stamp::date(date)[..10]), raw)
            }
            Form::Attachments(only) => {
                let (listed, mut is_new) = (mail::parse(raw).body.attachments, false);
                for (place, (file, listed)) in mail::files(raw).iter().zip(listed).enumerate() {
                    if only.map_or(!listed.inline, |only| only == place) {
                        is_new |= self.save(&file.name, &file.bytes)?;
                    }
                }
                Ok(is_new)
            }
        }
    }

    /// Puts the mbox on disk, and then the manifest that says so.
    pub fn checkpoint(&mut self) -> Result<()> {
        let Some(mbox) = &mut self.mbox else { return Ok(()) };
        let written = mbox.write(self.manifest.bytes, &self.pending);
        written.and_then(|()| mbox.sync()).map_err(unwritable)?;
        self.manifest.bytes += std::mem::take(&mut self.pending).len() as u64;
        self.manifest.save(self.permit)
    }

    /// Ends the export, whether or not all was `written`, and says what is on disk.
    pub fn close(mut self, mut written: Result<()>, outcome: &mut Outcome) -> Result<()> {
        if let Some(mbox) = self.mbox.take() {
            written = written.and_then(|()| self.finish(mbox));
            if written.is_err() {
                (outcome.changed, self.files) = Default::default();
            }
            written = written.and(self.manifest.close(self.permit));
        }
        if self.files > 0 {
            let made = Object::new()
                .with("total", self.export.messages.len())
                .with("path", self.path.display().to_string())
                .with("files", self.files)
                .with("names", self.names)
                .with("resumed", (self.resumed > 0).then_some(self.resumed));
            outcome.made.push(made);
        }
        written
    }

    fn finish(&mut self, mbox: Unfinished) -> Result<()> {
        export::path(&self.permit.view()?, self.export)?;
        if mbox.size().map_err(unwritable)? != self.manifest.bytes {
            return Err(unwritable(std::io::Error::other("another program has changed it")));
        }
        if self.manifest.count() > 0 {
            mbox.finish(&self.path).map_err(unwritable)?;
            self.files = 1;
        }
        Ok(())
    }

    fn save(&mut self, name: &str, bytes: &[u8]) -> Result<bool> {
        let name = mail::safe_name(name).unwrap_or_else(|| "attachment".to_owned());
        let number = self.numbers.entry(name.to_lowercase()).or_default();
        loop {
            *number += 1;
            let name = saving::numbered(&name, *number);
            let saved = saving::save(&self.path, &self.manifest.key, &name, bytes);
            if let Some(is_new) = saved.map_err(unwritable)? {
                self.files += 1;
                self.names.extend((self.files <= MOST_NAMED).then_some(name));
                return Ok(is_new);
            }
        }
    }
}

//! Mail that is simply there, with its MIME tree and body bytes as given.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use super::{Simulator, remote::label_name};
use crate::{
    clock,
    mail::{Header, Mail},
    state::{Account, Flags, Stored},
};

/// How a loaded message is marked.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Marks {
    /// Its path within the loaded folder.
    pub file: PathBuf,
    pub seen: bool,
    pub flagged: bool,
    pub answered: bool,
    pub labels: Vec<String>,
}

#[derive(Deserialize)]
struct Truth {
    messages: Vec<Marks>,
}

impl Simulator {
    /// Adds one message, visible at once under the next UID, making the mailbox if need be. Returns its ID.
    pub fn load(&self, mailbox: &str, raw: &[u8], seen: bool) -> String {
        let mail = Mail::unchanged(raw, clock::unix_time());
        let id = mail.id.clone();
        let account = &mut *self.account();
        let mut stored = place(account, mail, mailbox, &Marks { seen, ..Marks::default() });
        stored.address = account.addressee(&Header::parse(raw).0);
        account.preload(vec![stored]);
        id
    }

    /// Adds `dir/MAILBOX/*.eml`, numbered like a first sync, and returns how many there were.
    ///
    /// Files directly in `dir` go to INBOX. Mail is unread unless `dir/truth.json` marks it.
    /// The files are read whenever a client asks for them, so they must stay as they are.
    pub fn load_dir(&self, dir: &Path) -> io::Result<usize> {
        let dir = std::path::absolute(dir)?;
        let mut marks = read_marks(&dir.join("truth.json"))?;
        let (mut mailboxes, mut files) = (Vec::new(), Vec::new());
        walk(&dir, "", &mut mailboxes, &mut files)?;
        let mut messages = Vec::new();
        for (mailbox, path) in files {
            let marks = path
                .strip_prefix(&dir)
                .ok()
                .and_then(|file| marks.remove(file))
                .unwrap_or_default();
            messages.push((
                Mail::from_file(path.clone()).map_err(|error| about(&path, error))?,
                mailbox,
                marks,
            ));
        }
        let account = &mut *self.account();
        for mailbox in &mailboxes {
            account.preload_mailbox(mailbox);
        }
        let stored: Vec<_> = messages
            .into_iter()
            .map(|(mail, mailbox, marks)| place(account, mail, &mailbox, &marks))
            .collect();
        let count = stored.len();
        account.preload(stored);
        Ok(count)
    }
}

/// A message for the primary address in this mailbox, with these marks.
pub(super) fn place(account: &mut Account, mail: Mail, mailbox: &str, marks: &Marks) -> Stored {
    let mut stored = Stored::new(mail, account.preload_mailbox(mailbox), 0);
    for (bit, on) in [
        (Flags::SEEN, marks.seen),
        (Flags::FLAGGED, marks.flagged),
        (Flags::ANSWERED, marks.answered),
    ] {
        if on {
            stored.flags.set(bit, true);
        }
    }
    for label in &marks.labels {
        stored.label(account.preload_mailbox(&label_name(label)));
    }
    stored
}

fn read_marks(path: &Path) -> io::Result<HashMap<PathBuf, Marks>> {
    if !path.exists() {
        return Ok(HashMap::new());
    }
    let read = || {
        Ok(serde_json::from_str::<Truth>(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
    };
    let truth = read().map_err(|error| about(path, error))?;
    Ok(truth.messages.into_iter().map(|marks| (marks.file.clone(), marks)).collect())
}

/// Collects the mailboxes at and below `dir`, and each message's mailbox and file.
fn walk(
    dir: &Path,
    mailbox: &str,
    mailboxes: &mut Vec<String>,
    files: &mut Vec<(String, PathBuf)>,
) -> io::Result<()> {
    let entries = fs::read_dir(dir).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| about(dir, error))?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    mailboxes.push(mailbox.to_owned());
    for entry in entries {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.starts_with('.') {
            continue;
        }
        if entry.file_type()?.is_dir() {
            walk(&path, &format!("{mailbox}/{name}"), mailboxes, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("eml")) {
            files.push((mailbox.to_owned(), path));
        }
    }
    Ok(())
}

fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("Could not read {}: {error}", path.display()))
}

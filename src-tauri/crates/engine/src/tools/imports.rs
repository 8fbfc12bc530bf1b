//! Planning to bring files in as mail.

use std::path::{Path, PathBuf};

use model::plan::Work;
use model::transfer::{Import, Source};
use model::{Code, Error, Result};
use policy::Folders;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::task::block_in_place;

use super::Change;
use crate::view::View;
use crate::work::{self, sources};

/// Planning reads an mbox through, and has to end before a client gives up.
const MOST_BYTES: u64 = 16 << 30;
const MOST_FILES: usize = 100_000;

/// Import an EML file, or all under a folder. What the mailbox has already is skipped, so after an
/// interruption, repeat the call to go on.
#[derive(Deserialize, JsonSchema)]
pub struct Eml {
    /// A full path in a folder the owner allowed
    path: String,
    /// INBOX, Archive or an existing folder
    mailbox: String,
}

/// Import an mbox, with its dates and flags. What the mailbox has already is skipped, so after an
/// interruption, repeat the call to go on.
#[derive(Deserialize, JsonSchema)]
pub struct Mbox {
    /// A full path in a folder the owner allowed
    path: String,
    /// INBOX, Archive or an existing folder
    mailbox: String,
}

impl Change for Eml {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        block_in_place(|| {
            let (mailbox, path) = ends(view, &self.mailbox, &self.path)?;
            let found = if path.is_dir() { eml_files(&path)? } else { vec![path.clone()] };
            let files: Vec<_> =
                found.iter().map(|file| source(view, file)).collect::<Result<_>>()?;
            filled(Import { path, messages: files.len(), files, is_mbox: false, mailbox })
        })
    }
}

impl Change for Mbox {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        block_in_place(|| {
            let (mailbox, path) = ends(view, &self.mailbox, &self.path)?;
            // Apple Mail exports a folder, with the file inside.
            let file = source(view, &if path.is_dir() { path.join("mbox") } else { path.clone() })?;
            if file.size > MOST_BYTES {
                let message = format!("An mbox has at most {} GiB; split it up.", MOST_BYTES >> 30);
                return Err(Error::new(Code::LimitExceeded, message));
            }
            let messages = sources::read(view, &file, true)?
                .try_fold(0, |count, message| message.map(|_| count + 1))?;
            filled(Import { path, files: vec![file], is_mbox: true, messages, mailbox })
        })
    }
}

/// The full name of the mailbox, and the real path.
fn ends(view: &View<'_>, mailbox: &str, path: &str) -> Result<(String, PathBuf)> {
    let path = view.allowed_path(Folders::Imports, Path::new(path.trim()));
    let path = path.ok_or_else(|| view.outside(Folders::Imports, ""))?;
    let mailbox = work::import_target(view, mailbox)?;
    Ok((view.catalog().mailbox(mailbox).name.clone(), path))
}

fn filled(import: Import) -> Result<Work> {
    if import.messages == 0 {
        return Err(Error::invalid("There is no mail at that path; name an mbox, or .eml files."));
    }
    Ok(Work::Import(import))
}

fn source(view: &View<'_>, path: &Path) -> Result<Source> {
    let path = view.allowed_path(Folders::Imports, path).filter(|real| real.is_file());
    let path = path.ok_or_else(|| view.outside(Folders::Imports, ""))?;
    if path.to_str().is_none() {
        let name = path.file_name().unwrap_or_default();
        return Err(Error::invalid(format!("The path of {name:?} is not UTF-8; rename it.")));
    }
    let facts = path.metadata().and_then(|facts| Ok((facts.len(), facts.modified()?)));
    let (size, modified) = facts.map_err(sources::unreadable)?;
    Ok(Source { path, size, modified })
}

/// In the order of their names. Hidden files are left out, and links to folders are not followed.
fn eml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().map_err(sources::unreadable)? {
            let entry = entry.map_err(sources::unreadable)?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            seen += 1;
            if seen > MOST_FILES {
                let message =
                    format!("A folder has at most {MOST_FILES} files; import it in parts.");
                return Err(Error::new(Code::LimitExceeded, message));
            }
            match entry.file_type().map_err(sources::unreadable)? {
                _ if name.starts_with('.') => {}
                kind if kind.is_dir() => folders.push(entry.path()),
                _ => files.extend(name.ends_with(".eml").then(|| entry.path())),
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

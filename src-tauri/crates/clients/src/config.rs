//! One configuration file: read, edited in memory, checked and replaced.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use model::{Code, Error, Result};
use serde_json::{Map, Value};

use crate::entry::Entry;
use crate::{App, Change, Launcher, SERVER};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file that parses. One that does not exist is empty.
pub(crate) struct Config {
    app: App,
    file: PathBuf,
    text: String,
    content: Content,
}

/// What a file means, whatever its format.
#[derive(Clone, PartialEq)]
struct Content {
    servers: Map<String, Value>,
    rest: Map<String, Value>,
}

impl Config {
    pub fn read(app: App, file: &Path) -> Result<Self> {
        let text = match fs::read_to_string(file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|cause| refusal(file, &format!("it cannot be read ({cause})")))?,
        };
        Self::parse(app, file, text)
    }

    pub fn parse(app: App, file: &Path, text: String) -> Result<Self> {
        let content = Content::of(app, &text).map_err(|why| refusal(file, &why))?;
        Ok(Self { app, file: file.to_owned(), text, content })
    }

    fn entry(&self) -> Option<&Entry> {
        self.content.servers.get(SERVER)?.as_object()
    }

    pub fn launcher(&self) -> Option<Launcher> {
        Launcher::of(self.entry()?)
    }

    /// The file's text with an entry that starts this launcher, or with none.
    pub fn starting(&self, launcher: Option<&Launcher>) -> Result<String> {
        let Some(launcher) = launcher else { return self.with(None) };
        // What the user has added to an earlier entry, such as a timeout, stays.
        let mut entry = self.launcher().and(self.entry()).cloned().unwrap_or_default();
        entry.extend(launcher.entry(self.app)?);
        self.with(Some(&entry))
    }

    /// The file's text with this entry, or with none. It is read back, and may differ in nothing else.
    fn with(&self, entry: Option<&Entry>) -> Result<String> {
        let mut wanted = self.content.clone();
        match entry {
            Some(entry) => wanted.servers.insert(SERVER.to_owned(), entry.clone().into()),
            None => wanted.servers.remove(SERVER),
        };
        if wanted == self.content {
            return Ok(self.text.clone());
        }
        let edited = self.edit(entry);
        edited.filter(|text| Content::of(self.app, text).as_ref() == Ok(&wanted)).ok_or_else(|| {
            let (file, section, app) = (self.file.display(), self.app.section(), self.app.id());
            let message = format!(
                "{file} was left alone, since the way that {section} is written there cannot be edited safely; \
                 edit it by hand (`drawbridge clients config {app}` prints the entry)."
            );
            Error::new(Code::Conflict, message)
        })
    }

    /// The editors see plain text; a byte order mark and Windows line ends are put back after them.
    fn edit(&self, entry: Option<&Entry>) -> Option<String> {
        let body = self.text.trim_start_matches(BYTE_ORDER_MARK);
        let mark = &self.text[..self.text.len() - body.len()];
        let is_windows = body.contains('\n') && !body.replace("\r\n", "").contains('\n');
        let ending = if is_windows { "\r\n" } else { "\n" };
        let edited =
            self.app.format().set(&body.replace(ending, "\n"), self.app.section(), entry)?;
        Some(format!("{mark}{}", edited.replace('\n', ending)))
    }

    /// The backup's text, if adding the entry to it is all that has happened since.
    pub fn before_install(&self) -> Option<String> {
        let backup = Self::read(self.app, &self.backup()).ok()?;
        let is_origin = backup.file.exists()
            && backup.entry().is_none()
            && backup.with(Some(self.entry()?)).ok()? == self.text;
        is_origin.then_some(backup.text)
    }

    pub fn save(&self, text: &str) -> Result<Change> {
        let changed = text != self.text;
        let backup = (changed && self.file.exists()).then(|| self.backup());
        if changed {
            self.write(text, backup.as_deref()).map_err(|cause| {
                let (file, app) = (self.file.display(), self.app.id());
                let message = format!(
                    "{file} cannot be written ({cause}); make it writable, or edit it by hand \
                     (`drawbridge clients config {app}` prints the entry)."
                );
                Error::new(Code::Storage, message)
            })?;
        }
        Ok(Change { file: self.file.clone(), changed, backup })
    }

    fn write(&self, text: &str, backup: Option<&Path>) -> io::Result<()> {
        let Some(backup) = backup else {
            if self.file.is_symlink() {
                return Err(io::Error::other("it is a link to nothing"));
            }
            return replace(&self.file, text, None);
        };
        // A link into a folder of dotfiles stays a link.
        let target = fs::canonicalize(&self.file)?;
        let permissions = fs::metadata(&target)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        replace(backup, &self.text, None)?;
        replace(&target, text, Some(permissions))
    }

    fn backup(&self) -> PathBuf {
        self.file.with_added_extension("drawbridge-backup")
    }
}

impl Content {
    /// The error completes "The file was left alone, since …".
    fn of(app: App, text: &str) -> Result<Self, String> {
        let table = |value: Value, what: &str| match value {
            Value::Object(table) => Ok(table),
            Value::Null => Ok(Map::new()),
            _ => Err(format!("{what} does not hold named settings")),
        };
        let mut rest = table(app.format().parse(text.trim_start_matches(BYTE_ORDER_MARK))?, "it")?;
        let servers = table(rest.remove(app.section()).unwrap_or_default(), app.section())?;
        Ok(Self { servers, rest })
    }
}

fn refusal(file: &Path, why: &str) -> Error {
    let message = format!("{} was left alone, since {why}; mend it and try again.", file.display());
    Error::new(Code::Conflict, message)
}

/// Replaces a file in one step. Without `permissions`, only its owner can read it.
fn replace(path: &Path, text: &str, permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

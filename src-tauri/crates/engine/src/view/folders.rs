//! The one check of local paths against the folders that the owner allows.

use std::path::{Path, PathBuf};

use model::{Code, Error};
use policy::Folders;

use super::View;

impl View<'_> {
    /// What an absolute path leads to, if that exists and lies in an allowed folder once links are resolved.
    pub fn allowed_path(&self, kind: Folders, path: &Path) -> Option<PathBuf> {
        let folders = self.policy.rules.folders(&self.subject(), kind);
        self.real_path(path).filter(|real| folders.iter().any(|folder| is_under(real, folder)))
    }

    /// The refusal of any other path, with `advice` at its end. It is the same for one that is missing and
    /// one that is elsewhere, so it tells nothing of the disk.
    pub fn outside(&self, kind: Folders, advice: &str) -> Error {
        let (thing, purpose) = match kind {
            Folders::Attachments => ("a file in", "attachment"),
            Folders::Imports => ("mail in", "import"),
            Folders::Exports => ("in", "export"),
        };
        let folders = self.policy.rules.folders(&self.subject(), kind);
        let name = |folder: &PathBuf| {
            let state = if folder.is_dir() { "" } else { " (once the owner has made it)" };
            format!("{}{state}", folder.display())
        };
        let folders: Vec<_> = folders.iter().map(name).collect();
        let next = if folders.is_empty() {
            format!(
                "There is none yet; they can set one with `drawbridge policy constraints set --{purpose}-dirs FOLDER`."
            )
        } else {
            format!("Give a full path in {}, with no link that leads out.", folders.join(" or "))
        };
        let message = format!(
            "That is not {thing} a folder that the owner allows for {purpose}s. {next} {advice}"
        );
        Error::new(Code::Denied, message.trim_end())
    }

    /// What a path that the owner gave leads to, which may be anywhere but in the data folder.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let real = Some(path).filter(|path| path.is_absolute())?.canonicalize().ok()?;
        (!is_under(&real, &self.home.options.home)).then_some(real)
    }
}

fn is_under(real: &Path, folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))
}

//! The one check of local paths against the folders that the owner allows.

use std::path::{Path, PathBuf};

use policy::Folders;

use super::View;

impl View<'_> {
    /// What an absolute path leads to, if that exists and lies in an allowed folder once links are resolved.
    pub fn allowed_path(&self, kind: Folders, path: &Path) -> Option<PathBuf> {
        let folders = self.policy.rules.folders(&self.subject(), kind);
        self.real_path(path).filter(|real| folders.iter().any(|folder| is_under(real, folder)))
    }

    /// The same for a path that the owner gave, which may be anywhere but in the data folder.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let real = Some(path).filter(|path| path.is_absolute())?.canonicalize().ok()?;
        (!is_under(&real, &self.home.options.home)).then_some(real)
    }
}

fn is_under(real: &Path, folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))
}

//! Noticing that the launcher or the app is not the program that the owner set up.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use model::Caller;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::task::block_in_place;

use super::Home;

/// A file's size and time of change.
type Stamp = (u64, Option<SystemTime>);

/// Hashing a program takes far longer than a call, so it is done again only when the file has changed.
static HASHES: Mutex<BTreeMap<PathBuf, (Stamp, String)>> = Mutex::new(BTreeMap::new());

/// The path and hash of the running program and of its sibling, so that one confirmation covers an upgrade.
pub fn installed_programs(running: &Path) -> BTreeMap<String, String> {
    let siblings = ["drawbridge", "drawbridge-app"]
        .map(|name| running.with_file_name(format!("{name}{EXE_SUFFIX}")));
    siblings.iter().map(PathBuf::as_path).chain([running]).filter_map(identify).collect()
}

impl Home {
    /// What the owner has to confirm before this caller is served; nothing if all is as it was.
    pub fn untrusted_programs(&self, caller: Option<&Caller>) -> BTreeMap<String, String> {
        let settings = self.settings();
        if settings.demo.is_some() {
            return BTreeMap::new();
        }
        let is_new = |hash: &String| settings.programs.values().all(|trusted| trusted != hash);
        let launcher = caller.and_then(|caller| caller.peer.as_ref()?.executable.as_deref());
        let in_use = launcher.map(Path::new).into_iter().chain([&*self.options.extractor]);
        let mut programs: BTreeMap<_, _> =
            in_use.filter_map(identify).filter(|(_, hash)| is_new(hash)).collect();
        if !programs.is_empty() {
            programs.extend(
                installed_programs(&self.options.extractor)
                    .into_iter()
                    .filter(|(_, hash)| is_new(hash)),
            );
        }
        programs
    }
}

/// A program that cannot be read is not judged: after an upgrade, running launchers have no file.
fn identify(path: &Path) -> Option<(String, String)> {
    let metadata = std::fs::metadata(path).ok()?;
    let stamp = (metadata.len(), metadata.modified().ok());
    let known =
        HASHES.lock().get(path).filter(|(known, _)| *known == stamp).map(|(_, hash)| hash.clone());
    let hash = known.or_else(|| {
        let hash = block_in_place(|| hash_file(path)).ok()?;
        HASHES.lock().insert(path.to_owned(), (stamp, hash.clone()));
        Some(hash)
    })?;
    Some((path.display().to_string(), hash))
}

fn hash_file(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher) =
        (BufReader::with_capacity(64 << 10, File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}

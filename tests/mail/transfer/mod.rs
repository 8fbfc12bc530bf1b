//! Import and export, with one allowed folder for both.

mod exporting;
mod formats;
mod importing;
mod interruptions;
mod limits;

use std::fs;
use std::path::{Path, PathBuf};

use model::Preset;
use serde_json::{Value, json};

use crate::support::*;

const CODE: &str = "Your verification code is 482913.";

/// The usual world with an empty Folders/Old, and the folder that it may import from and export to.
async fn world(preset: Preset) -> (World, PathBuf) {
    let world = World::new(preset).await;
    let folder = world.folder.path().canonicalize().unwrap().join("files");
    fs::create_dir(&folder).unwrap();
    for key in ["import_dirs", "export_dirs"] {
        world.limit(key, folder.to_str().unwrap()).await;
    }
    world.bridge.remote_create_mailbox("Folders/Old");
    world.sync().await;
    (world, folder)
}

/// The sorted names in a folder, hidden ones too.
fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The sorted subjects that Proton's server has in a mailbox.
fn held(world: &World, mailbox: &str) -> Vec<String> {
    let messages = world.bridge.server_messages().into_iter();
    let held = messages.filter(|message| message.location.as_deref() == Some(mailbox));
    let mut subjects: Vec<_> = held.map(|message| message.subject).collect();
    subjects.sort();
    subjects
}

fn mbox(messages: &[Vec<u8>]) -> Vec<u8> {
    let entry =
        |raw: &Vec<u8>| [b"From - Tue Mar  3 10:00:00 2026\r\n", &raw[..], b"\r\n"].concat();
    messages.iter().flat_map(entry).collect()
}

fn numbered(count: usize) -> Vec<Vec<u8>> {
    (0..count).map(|number| letter("dora@example.net", &format!("N{number:03}"), "Hi.")).collect()
}

/// Writes a file, and gives the arguments that import it into Folders/Old.
fn staged(path: &Path, bytes: &[u8]) -> Value {
    fs::write(path, bytes).unwrap();
    json!({"path": path, "mailbox": "Old"})
}

/// Delivers one of the hard cases, and gives its id.
async fn deliver_case(world: &World, name: &str) -> String {
    let path = format!("{}/../../../tests/mail-cases/{name}.eml", env!("CARGO_MANIFEST_DIR"));
    let raw = fs::read(path).unwrap();
    world.bridge.deliver("Archive", &raw);
    world.sync().await;
    world.id(&mail::parse_head(&raw).subject).await
}

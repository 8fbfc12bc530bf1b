//! The program log.

use std::path::Path;
use std::sync::Mutex;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

const FILE_BYTES: usize = 50_000_000;
const FILES_KEPT: usize = 10;

/// Sends this process's events to `logs/drawbridge.log` in the data folder.
///
/// Only Drawbridge's own crates are heard, because its dependencies log what passes through them.
/// A folder that cannot be written leaves the process without a log; the host reports that fault itself.
pub fn init(home: &Path) {
    let folder = home.join("logs");
    if platform::home::create(home).and_then(|()| platform::home::create(&folder)).is_err() {
        return;
    }
    let file = FileRotate::new(
        folder.join("drawbridge.log"),
        AppendCount::new(FILES_KEPT),
        ContentLimit::BytesSurpassed(FILE_BYTES),
        Compression::None,
        None,
    );
    let subscriber = tracing_subscriber::registry()
        .with(Targets::new().with_target("drawbridge", Level::INFO))
        .with(tracing_subscriber::fmt::layer().with_writer(Mutex::new(file)));
    // A second call leaves the first log in place.
    let _ = tracing::subscriber::set_global_default(subscriber);
}

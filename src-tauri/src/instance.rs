//! One app for each data folder. A second launch knocks, and the first opens its window.
//!
//! A knock carries nothing, so whoever sends one can do no more than that.

use std::path::{Path, PathBuf};

use model::Result;
use platform::socket::{self, Door, Listener};

use crate::desk::{Errand, Errands};

fn porch(home: &Path) -> PathBuf {
    home.join("app")
}

/// Whether an app runs for this data folder, and has been asked to show itself.
pub async fn knock(home: &Path) -> bool {
    socket::connect(&porch(home), Door::Owner).await.is_ok()
}

/// Starts to take knocks. The caller is the folder's host.
pub fn listen(home: &Path) -> Result<Listener> {
    platform::home::create(&porch(home))?;
    Listener::bind(&porch(home), Door::Owner)
}

/// Opens the main window at each knock.
pub async fn answer(mut listener: Listener, errands: Errands) {
    while listener.accept().await.is_ok() {
        errands.send(Errand::Open(None));
    }
}

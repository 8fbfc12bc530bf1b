//! What the owner's pages ask that is not the engine's to answer: MCP clients' own files, and the check-up.

use std::path::PathBuf;

use clients::{App, Launcher};
use model::owner::Overview;
use model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::doctor;

/// One such request. None shows mail or gives an agent access, so none needs proof.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(tag = "call", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Chore {
    /// Every [`Found`](clients::Found) app. It has an entry only if that leads to this very site.
    Apps,
    /// Adds the launcher to an app's configuration, and answers with the [`Change`](clients::Change).
    Connect { app: App },
    /// Takes it out again.
    Disconnect { app: App },
    /// The [`Snippet`](clients::Snippet) for any other client.
    Entry,
    /// The [`Check`](doctor::Check)s.
    Doctor,
}

/// The Drawbridge that the pages are about.
#[derive(Clone, Debug)]
pub struct Site {
    /// Its data folder.
    pub home: PathBuf,
    /// The `drawbridge` program.
    pub launcher: PathBuf,
}

impl Site {
    /// Does a chore. `overview` is asked for only if it is needed.
    pub async fn attend(
        &self,
        chore: Chore,
        overview: impl Future<Output = Result<Overview>>,
    ) -> Result<Value> {
        let ours = self.launcher_of(Launcher::DEFAULT_CLIENT);
        match chore {
            Chore::Apps => {
                on_files(move || {
                    let mut apps = clients::detect()?;
                    for app in &mut apps {
                        app.entry.take_if(|entry| {
                            (&entry.program, &entry.home) != (&ours.program, &ours.home)
                        });
                    }
                    Ok(apps)
                })
                .await
            }
            Chore::Connect { app } => {
                let launcher = self.launcher_of(app.id());
                on_files(move || clients::install(app, &launcher)).await
            }
            Chore::Disconnect { app } => on_files(move || clients::uninstall(app)).await,
            Chore::Entry => on_files(move || clients::snippet(App::Generic, &ours)).await,
            Chore::Doctor => {
                let checks = doctor::examine(&self.home, &overview.await?).await;
                serde_json::to_value(checks).map_err(Error::internal)
            }
        }
    }

    fn launcher_of(&self, client: &str) -> Launcher {
        let is_usual = platform::home::default().is_ok_and(|usual| usual == self.home);
        Launcher {
            program: self.launcher.clone(),
            client: client.to_owned(),
            home: (!is_usual).then(|| self.home.clone()),
            socket: None,
        }
    }
}

async fn on_files<T: Serialize>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Value> {
    let answer = move || serde_json::to_value(work()?).map_err(Error::internal);
    tokio::task::spawn_blocking(answer).await.map_err(Error::internal)?
}

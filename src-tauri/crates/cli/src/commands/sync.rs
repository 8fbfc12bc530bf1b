//! `sync`.

use std::convert::Infallible;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use model::owner::{Overview, Request};
use model::{Code, Result};

use super::accounts;
use crate::options::Options;
use crate::owner::Owner;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
const PROGRESS_WIDTH: usize = 60;

#[derive(Args)]
pub struct Sync {
    /// Return only when all mail is indexed
    #[arg(long)]
    wait: bool,
}

impl Sync {
    pub async fn run(self, options: &Options) -> Result<()> {
        let shows_progress = self.wait && io::stderr().is_terminal();
        let overview: Result<Overview> = Owner::with(options, async |owner| {
            tokio::select! {
                overview = owner.ask(Request::Sync { wait: self.wait }) => overview,
                never = show_progress(owner), if shows_progress => match never {},
            }
        })
        .await;
        if shows_progress {
            overwrite("");
        }
        let overview = overview?;
        // What policy denies to agents does not stop a sync.
        accounts::problems(&overview)
            .find(|problem| problem.code != Code::Denied)
            .map_or(Ok(()), Err)?;
        options.print(&overview.accounts, |_| accounts::states(&overview))
    }
}

async fn show_progress(owner: &Owner) -> Infallible {
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        if let Ok(Overview { accounts, .. }) = owner.overview().await {
            let messages: usize = accounts.iter().map(|state| state.progress.messages).sum();
            let remaining: usize = accounts.iter().map(|state| state.progress.remaining).sum();
            overwrite(&progress(messages, remaining));
        }
    }
}

/// The share is the one that the app's meter shows.
fn progress(messages: usize, remaining: usize) -> String {
    if remaining == 0 {
        return "Looking at Bridge…".to_owned();
    }
    let percent = 100 * messages / (messages + remaining);
    format!("Syncing: {percent}%. Messages so far: {messages}")
}

/// Replaces the last line. The cursor ends up after the text, where ^C or the next output belongs.
fn overwrite(line: &str) {
    let _ = write!(io::stderr(), "\r{line:<PROGRESS_WIDTH$}\r{line}");
}

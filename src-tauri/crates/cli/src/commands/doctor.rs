//! `doctor`.

use std::process::ExitCode;
use std::time::Duration;

use model::Result;
use model::owner::{AccountState, Overview};
use server::doctor::{self, Check, Health};
use tokio::time::{Instant, sleep};

use crate::options::Options;
use crate::owner::Owner;
use crate::terminal::{self, table};

/// How long an engine that has just opened is given to try its logins.
const FIRST_LOGIN: Duration = Duration::from_secs(3);
const NEXT_LOOK: Duration = Duration::from_millis(50);

pub async fn run(options: &Options) -> Result<ExitCode> {
    let overview = Owner::with(options, settled).await;
    let overview =
        overview.unwrap_or_else(|error| Overview { problem: Some(error), ..Overview::default() });
    let checks = doctor::examine(&options.home()?, &overview).await;
    options.print(&checks, |checks| table(["LINK", "STATE", "DETAIL"], checks.iter().map(row)))?;
    let is_broken = checks.iter().any(|check| check.health == Health::Failed);
    Ok(if is_broken { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn settled(owner: &Owner) -> Result<Overview> {
    let deadline = Instant::now() + FIRST_LOGIN;
    let is_known = |state: &AccountState| state.problem.is_some() || state.progress.complete;
    loop {
        let overview = owner.overview().await?;
        if overview.locked || overview.accounts.iter().all(is_known) || Instant::now() > deadline {
            return Ok(overview);
        }
        sleep(NEXT_LOOK).await;
    }
}

fn row(check: &Check) -> [String; 3] {
    [check.title.clone(), terminal::word(&check.health), check.detail.clone()]
}

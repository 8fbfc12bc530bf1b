//! `doctor`.

use std::process::ExitCode;

use model::Result;
use model::owner::{Overview, Request};
use server::doctor::{self, Check, Health};

use crate::options::Options;
use crate::owner::Owner;
use crate::terminal::{self, table};

pub async fn run(options: &Options) -> Result<ExitCode> {
    let overview = Owner::with(options, fresh_overview).await;
    let overview =
        overview.unwrap_or_else(|error| Overview { problem: Some(error), ..Overview::default() });
    let checks = doctor::examine(&options.home()?, &overview).await;
    options.print(&checks, |checks| table(["LINK", "STATE", "DETAIL"], checks.iter().map(row)))?;
    let is_broken = checks.iter().any(|check| check.health == Health::Failed);
    Ok(if is_broken { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The overview after a look at Bridge. A look that cannot be taken leaves its reason in the overview.
async fn fresh_overview(owner: &Owner) -> Result<Overview> {
    match owner.send(Request::Sync { wait: false }, None).await {
        Err(_) => owner.overview().await,
        overview => overview,
    }
}

fn row(check: &Check) -> [String; 3] {
    [check.title.clone(), terminal::word(&check.health), check.detail.clone()]
}

//! Checks every link from a client's configuration to Bridge. It changes nothing and sends no password.

mod account;
mod client;

use std::path::Path;

use model::owner::Overview;
use platform::socket::{self, Door};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How a link is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// It works.
    Ok,
    /// It limits what agents can do, perhaps on purpose.
    Warning,
    /// It is broken.
    Failed,
}

/// One link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Check {
    /// A stable name, such as `host` or `client:cursor`.
    pub id: String,
    /// Its name for people.
    pub title: String,
    /// How it is doing.
    pub health: Health,
    /// What was seen. Where that is not well, it ends with the step that mends it.
    pub detail: String,
}

/// How a link is doing, and what was seen.
type Finding = (Health, String);

impl Check {
    fn new(id: impl Into<String>, title: impl Into<String>, (health, detail): Finding) -> Self {
        Self { id: id.into(), title: title.into(), health, detail }
    }
}

/// The links of one data folder, in the order in which a call passes them.
///
/// A command that opened the engine for the overview closes it first, or it would pass for a host.
pub async fn examine(home: &Path, overview: &Overview) -> Vec<Check> {
    let mut checks = client::examine(home).await;
    checks.push(Check::new("host", "Host", host(home).await));
    checks.push(Check::new("setup", "Data folder", setup(home, overview)));
    for state in &overview.accounts {
        checks.extend(account::examine(state, overview.locked).await);
    }
    checks
}

async fn host(home: &Path) -> Finding {
    match socket::connect(home, Door::Agent).await {
        Ok(_) => ok("It is running."),
        Err(_) => failed("It is not running; open the Drawbridge app, or run `drawbridge serve`."),
    }
}

fn setup(home: &Path, overview: &Overview) -> Finding {
    let home = home.display();
    match &overview.problem {
        Some(problem) => failed(&problem.message),
        None if !overview.configured => {
            failed(format!("{home} is not set up; run `drawbridge init`."))
        }
        None if overview.accounts.is_empty() => failed("It has no account; run `drawbridge init`."),
        None if overview.locked => {
            warning("It is locked, so agents are refused; run `drawbridge unlock`.")
        }
        None => ok(format!("{home} opens, and its policy is valid.")),
    }
}

fn ok(detail: impl Into<String>) -> Finding {
    (Health::Ok, detail.into())
}

fn warning(detail: impl Into<String>) -> Finding {
    (Health::Warning, detail.into())
}

fn failed(detail: impl Into<String>) -> Finding {
    (Health::Failed, detail.into())
}

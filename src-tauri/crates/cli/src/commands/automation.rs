//! `jobs`, `rules`, `searches` and `webhooks`.

use clap::Subcommand;
use model::owner::{Automation, AutomationKind, Request};
use model::{Result, Status};
use serde_json::json;

use super::ask;
use crate::options::Options;
use crate::terminal::{table, word};

#[derive(Subcommand)]
pub enum Orders {
    /// List those of every client
    List,
    /// End one for good
    #[command(visible_alias = "cancel")]
    Delete {
        /// Its id, as `list` shows it
        id: String,
    },
}

impl Orders {
    pub async fn run(self, kind: AutomationKind, options: &Options) -> Result<()> {
        match self {
            Self::List => {
                let mut all: Vec<Automation> = ask(options, Request::Automations).await?;
                all.retain(|one| one.kind == kind);
                options.print(&all, |all| {
                    table(["ID", "CLIENT", "ACCOUNT", "LAST RUN", "WHAT"], all.iter().map(row))
                })
            }
            Self::Delete { id } => {
                let run: Option<Status> =
                    ask(options, Request::EndAutomation { id: id.clone() }).await?;
                let status = run.unwrap_or(Status::Cancelled);
                options.print(&json!({"id": id, "status": status}), |_| match status {
                    Status::Cancelled => "Ended.".to_owned(),
                    _ => format!("It had already run, and ended as {}.", word(&status)),
                })
            }
        }
    }
}

fn row(one: &Automation) -> [String; 5] {
    let facts = one.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.value));
    let what: Vec<_> =
        [one.summary.clone()].into_iter().chain(facts).chain(one.problem.clone()).collect();
    let status = one.status.as_ref().map_or_else(|| "-".to_owned(), word);
    [one.id.clone(), one.client.clone(), one.account.clone(), status, what.join("; ")]
}

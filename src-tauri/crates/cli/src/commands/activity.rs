//! `activity` and `purge`: the record of what was done.

use clap::Args;
use jiff::Timestamp;
use model::owner::{self, ActivityFilter, Request};
use model::{Result, Status};
use serde_json::json;

use super::ask;
use crate::options::{Options, one_of, seconds};
use crate::terminal::{table, time, word};

#[derive(Args)]
pub struct Activity {
    /// Only this client's calls
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
    /// Only this account's
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Only this tool's
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only those that ended so
    #[arg(long, value_parser = one_of::<Status>())]
    status: Option<Status>,
    /// Only those of the last 90m, 12h, 7d and so on
    #[arg(long, value_name = "AGE", value_parser = seconds)]
    since: Option<i64>,
    /// At most this many, newest first [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Check that no row has been changed or taken out, and list none
    #[arg(long, conflicts_with_all = ["client", "account", "tool", "status", "since", "limit"])]
    verify: bool,
}

impl Activity {
    pub async fn run(self, options: &Options) -> Result<()> {
        let Self { client, account, tool, status, since, limit, verify } = self;
        if verify {
            let rows: u64 = ask(options, Request::VerifyActivity).await?;
            return options.print(&json!({"verified": rows}), |_| {
                format!("The record is intact. Rows checked: {rows}.")
            });
        }
        let since = since.map(|age| Timestamp::now().as_second() - age);
        let filter = ActivityFilter { client, account, tool, status, since, limit };
        let rows: Vec<owner::Activity> = ask(options, Request::Activity { filter }).await?;
        options.print(&rows, |rows| match rows.as_slice() {
            [] => "Nothing is on record.".to_owned(),
            _ => table(
                [
                    "TIME",
                    "CLIENT",
                    "ACCOUNT",
                    "TOOL",
                    "STATUS",
                    "MESSAGES",
                    "OPERATION",
                    "DECISION",
                ],
                rows.iter().map(row),
            ),
        })
    }
}

fn row(row: &owner::Activity) -> [String; 8] {
    let client = if row.caller.client.is_empty() { "(you)" } else { &row.caller.client };
    let approval = row.approved_by.as_ref().map(|by| format!("approved: {by}"));
    let decision: Vec<_> = [row.verdict.as_ref().map(word), row.rule.clone(), approval]
        .into_iter()
        .flatten()
        .collect();
    [
        time(row.time),
        client.to_owned(),
        row.account.clone(),
        row.tool.clone(),
        word(&row.status),
        row.messages.len().to_string(),
        row.operation.clone().unwrap_or_default(),
        decision.join("; "),
    ]
}

#[derive(Args)]
pub struct Purge {
    /// Erase what is older than 7d, 12h and so on, and not just what is past its retention
    #[arg(long, value_name = "AGE", value_parser = seconds)]
    older_than: Option<i64>,
}

impl Purge {
    pub async fn run(self, options: &Options) -> Result<()> {
        let erased: u64 =
            ask(options, Request::Purge { older_than_seconds: self.older_than }).await?;
        options.print(&json!({"erased": erased}), |_| format!("Records erased: {erased}."))
    }
}

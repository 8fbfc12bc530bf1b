//! `export` and `import`, which call the `transfer` tools and follow them to their end.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use model::owner::Request;
use model::{Code, Error, Result};
use serde_json::{Value, json};

use crate::options::{DEFAULT_CLIENT, Options, absolute};
use crate::owner::Owner;
use crate::terminal::{self, inert};

#[derive(Args)]
#[command(group(ArgGroup::new("messages").required(true).args(["query", "ids"])))]
pub struct Export {
    /// A file for mbox, otherwise a folder; inside one of the policy's export_dirs
    path: PathBuf,
    /// The messages that match this search
    #[arg(long)]
    query: Option<String>,
    /// These messages
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    ids: Vec<String>,
    /// What to write; mbox if the path ends in .mbox, otherwise eml
    #[arg(long, value_parser = ["eml", "mbox", "attachments"])]
    format: Option<String>,
    /// Ask at once to let out one-time codes and sign-in links
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    route: Route,
}

#[derive(Args)]
pub struct Import {
    /// An mbox, an EML file or a folder of those; inside one of the policy's import_dirs
    path: PathBuf,
    /// INBOX, Archive or an existing folder
    #[arg(long)]
    mailbox: String,
    #[command(flatten)]
    route: Route,
}

#[derive(Args)]
struct Route {
    /// The account, if there are several
    #[arg(long)]
    account: Option<String>,
    /// The client whose policy applies; it needs the transfer tools
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
    client: String,
}

impl Export {
    pub async fn run(self, options: &Options) -> Result<()> {
        let Self { path, query, ids, format, reveal, route } = self;
        let arguments = json!({"query": query, "ids": ids, "format": format, "reveal": reveal});
        route.follow(options, "exports_messages", &path, arguments).await
    }
}

impl Import {
    pub async fn run(self, options: &Options) -> Result<()> {
        let Self { path, mailbox, route } = self;
        let is_eml =
            if path.is_dir() { !path.join("mbox").is_file() } else { ends_in(&path, "eml") };
        let tool = if is_eml { "imports_eml" } else { "imports_mbox" };
        route.follow(options, tool, &path, json!({"mailbox": mailbox})).await
    }
}

impl Route {
    /// Without a host the work runs in this process, so it stays until that has ended.
    async fn follow(
        &self,
        options: &Options,
        tool: &str,
        path: &Path,
        mut arguments: Value,
    ) -> Result<()> {
        let path = absolute(path)?;
        (arguments["path"], arguments["account"]) =
            (json!(path.to_string_lossy()), json!(self.account));
        let follow = async |owner: &Owner| {
            let mut result = match self.call(owner, tool, arguments.clone()).await {
                Err(error) if error.code == Code::Syncing => {
                    terminal::note("Catching up with Bridge…");
                    owner.tell(Request::Sync { wait: true }).await?;
                    self.call(owner, tool, arguments).await?
                }
                result => result?,
            };
            while result["status"] == "running" {
                terminal::note(&format!("{} of {} messages…", result["done"], result["total"]));
                let operation = json!({"operation": result["operation"]});
                result = self.call(owner, "operations_resume", operation).await?;
            }
            Ok(result)
        };
        conclude(options, &Owner::with(options, follow).await?)
    }

    async fn call(&self, owner: &Owner, tool: &str, arguments: Value) -> Result<Value> {
        let arguments = serde_json::from_value(arguments).map_err(Error::internal)?;
        let output = owner.call(&self.client, tool, arguments).await?;
        serde_json::from_str(&output.text).map_err(Error::internal)
    }
}

/// Prints the counts, and fails unless all is done.
fn conclude(options: &Options, result: &Value) -> Result<()> {
    let text = |value: &Value| inert(value.as_str().unwrap_or_default());
    if result["status"] == "approval_pending" {
        let id = text(&result["operation"]);
        let message = format!("It waits for you; run `drawbridge approvals approve {id}`.");
        return Err(Error::new(Code::Denied, message));
    }
    for failed in result["failed"].as_array().into_iter().flatten() {
        let ids: Vec<_> = failed["ids"].as_array().into_iter().flatten().map(text).collect();
        terminal::note(&format!("{}: {}", ids.join(", "), text(&failed["message"])));
    }
    let count = |name: &str| result[name].as_u64().unwrap_or_default();
    let (new, old) = (count("exported") + count("imported"), count("unchanged"));
    let counts = format!("{new} transferred, {old} skipped, {} failed.", count("failed_count"));
    if result["status"] == "done" {
        return options.print(result, |_| counts.clone());
    }
    let message =
        format!("It ended as {}: {counts} {}", text(&result["status"]), text(&result["message"]));
    Err(Error::new(Code::Conflict, message.trim_end()))
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

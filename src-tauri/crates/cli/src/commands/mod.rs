//! The owner's commands, a file to each group.

mod accounts;
mod activity;
mod approvals;
mod automation;
mod call;
mod client_config;
mod clients;
mod doctor;
mod host;
mod init;
mod manual;
mod passphrase;
mod policy;
mod probe;
mod simulate;
mod sync;
mod transfer;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use model::owner::{AutomationKind, Ending, Request};
use model::{Code, Error, Result, Status};

use crate::options::Options;
use crate::owner::Owner;
use crate::terminal;

/// A command that needs a runtime.
#[derive(Subcommand)]
pub enum Command {
    /// Set up Drawbridge, add an account, or change one
    Init(init::Init),
    /// Run the host without a window, until it is signalled
    Serve(host::Serve),
    /// Serve the owner's pages to a browser
    Ui(host::Ui),
    /// Call a tool as an agent would, through the same gate
    Call(call::Call),
    /// Save mail to files, through the same gate
    Export(transfer::Export),
    /// Bring in an mbox or EML files, through the same gate
    Import(transfer::Import),
    /// Pair, configure and revoke MCP clients
    #[command(subcommand)]
    Clients(clients::Clients),
    /// Review and answer the requests that wait for you
    #[command(subcommand)]
    Approvals(approvals::Approvals),
    /// Show and change what agents may do
    #[command(subcommand)]
    Policy(policy::Policy),
    /// List and cancel scheduled sends, snoozes and reminders
    #[command(subcommand)]
    Jobs(automation::Orders),
    /// List and delete the rules that file new mail
    #[command(subcommand)]
    Rules(automation::Orders),
    /// List and delete saved searches
    #[command(subcommand)]
    Searches(automation::Orders),
    /// List and delete webhooks
    #[command(subcommand)]
    Webhooks(automation::Orders),
    /// List and change accounts
    Accounts(accounts::Accounts),
    /// Show what agents have done
    Activity(activity::Activity),
    /// Take back a change that an agent made
    Undo {
        /// The operation, as `drawbridge activity` shows it
        operation: String,
    },
    /// Stop agents from using one account, or all
    Pause {
        /// The account; without one, all
        account: Option<String>,
    },
    /// Let agents use a paused account again
    Resume {
        /// The account; without one, all
        account: Option<String>,
    },
    /// Refuse agents, and drop keys and passwords from memory
    Lock,
    /// Lift the lock
    Unlock,
    /// Set or replace your passphrase
    Passphrase,
    /// Look at Bridge now
    Sync(sync::Sync),
    /// Erase old records for good
    Purge(activity::Purge),
    /// Check every link from your MCP clients to Bridge, and say what mends each
    Doctor,
    /// Print a report that is safe to paste into a bug report
    Diagnostics,
    /// Test how a Bridge behaves, on an account that holds no real mail
    Probe(probe::Probe),
    /// Run a stand-in for Bridge on free loopback ports, until it is signalled
    Simulate(simulate::Simulate),
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the manual pages into a folder
    Man {
        /// The folder, such as ~/.local/share/man/man1
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

impl Command {
    /// Whether its output is JSON even without `--json`.
    pub fn always_prints_json(&self) -> bool {
        matches!(self, Self::Call(_))
    }

    /// Does what the command says.
    pub async fn run(self, options: &Options) -> Result<ExitCode> {
        let done = match self {
            Self::Init(command) => command.run(options).await,
            Self::Serve(command) => command.run(options).await,
            Self::Ui(command) => command.run(options).await,
            Self::Call(command) => command.run(options).await,
            Self::Export(command) => command.run(options).await,
            Self::Import(command) => command.run(options).await,
            Self::Clients(command) => command.run(options).await,
            Self::Approvals(command) => command.run(options).await,
            Self::Policy(command) => command.run(options).await,
            Self::Jobs(command) => command.run(AutomationKind::Job, options).await,
            Self::Rules(command) => command.run(AutomationKind::Rule, options).await,
            Self::Searches(command) => command.run(AutomationKind::Search, options).await,
            Self::Webhooks(command) => command.run(AutomationKind::Webhook, options).await,
            Self::Accounts(command) => command.run(options).await,
            Self::Activity(command) => command.run(options).await,
            Self::Undo { operation } => {
                let ending = ask(options, Request::Undo { operation }).await?;
                conclude(options, &ending, "The undo")
            }
            Self::Pause { account } => {
                change(options, Request::SetPaused { account, paused: true }, "Paused.").await
            }
            Self::Resume { account } => {
                change(options, Request::SetPaused { account, paused: false }, "Resumed.").await
            }
            Self::Lock => change(options, Request::Lock, "Locked.").await,
            Self::Unlock => change(options, Request::Unlock, "Unlocked.").await,
            Self::Passphrase => passphrase::run(options).await,
            Self::Sync(command) => command.run(options).await,
            Self::Purge(command) => command.run(options).await,
            Self::Doctor => return doctor::run(options).await,
            Self::Diagnostics => {
                let report: serde_json::Value = ask(options, Request::Diagnostics).await?;
                options.print(&report, terminal::indented)
            }
            Self::Probe(command) => command.run(options).await,
            Self::Simulate(command) => command.run().await,
            Self::Completions { shell } => manual::completions(shell),
            Self::Man { folder } => manual::pages(&folder),
        };
        done.map(|()| ExitCode::SUCCESS)
    }
}

/// The answer to a command's one request.
async fn ask<T: serde::de::DeserializeOwned>(options: &Options, request: Request) -> Result<T> {
    Owner::with(options, async |owner| owner.ask(request).await).await
}

/// Makes a command's one change, and says so.
async fn change(options: &Options, request: Request, done: &str) -> Result<()> {
    Owner::with(options, async |owner| owner.tell(request).await).await?;
    options.confirm(done)
}

/// Says how `work` went, and fails unless it is done or under way.
fn conclude(options: &Options, ending: &Ending, work: &str) -> Result<()> {
    let state = match ending.status {
        Status::Done => "done",
        Status::Running => "under way",
        status => {
            let advice = ending.message.as_deref().unwrap_or("See `drawbridge activity`.");
            let message = format!("{work} ended as {}. {advice}", terminal::word(&status));
            return Err(Error::new(Code::Conflict, message));
        }
    };
    options.print(ending, |_| format!("{work} is {state}."))
}

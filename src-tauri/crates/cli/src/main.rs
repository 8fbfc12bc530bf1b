//! The `drawbridge` program: the launcher that MCP clients start, the owner's commands and the headless host.

mod commands;
mod launcher;
mod options;
mod owner;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use model::{Code, Error, Result};

use crate::options::{DEFAULT_CLIENT, Options};

/// Lets AI agents use Proton Mail, through Proton Mail Bridge, on your terms
///
/// Start with `drawbridge init`.
#[derive(Parser)]
#[command(name = "drawbridge", version)]
struct Program<C: Subcommand> {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: C,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Owner(Box<commands::Command>),
    #[command(flatten)]
    Child(Child),
}

/// What other programs start, often and in many copies. These need no runtime and no log.
#[derive(Subcommand)]
enum Child {
    /// Serve MCP on standard input and output; this is what MCP clients start
    Mcp {
        /// The client's name, which selects its policy
        #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
        client: String,
        /// The agent socket of a host that runs as another user
        #[arg(long, value_name = "PATH")]
        socket: Option<PathBuf>,
    },
    #[command(hide = true)]
    ExtractText,
}

fn main() -> ExitCode {
    // Trying the small grammar first spares the launcher from building the whole one.
    let (options, command) = match Program::<Child>::try_parse() {
        Ok(Program { options, command }) => (options, Command::Child(command)),
        Err(_) => {
            let Program { options, command } = Program::parse();
            (options, command)
        }
    };
    match command {
        Command::Child(Child::Mcp { client, socket }) => {
            launcher::run(options.home, &client, socket)
        }
        Command::Child(Child::ExtractText) => server::engine::extract_text_main(),
        Command::Owner(command) => {
            let json = options.json || command.always_prints_json();
            run(*command, &options).unwrap_or_else(|error| report(&error, json))
        }
    }
}

/// The whole grammar of the command line.
fn grammar() -> clap::Command {
    Program::<Command>::command()
}

fn run(command: commands::Command, options: &Options) -> Result<ExitCode> {
    let runtime = server::runtime()?;
    let outcome = runtime.block_on(command.run(options));
    // The engine has been shut down. Stopping the runtime too would wait for an unanswered system
    // prompt, and would make a cancelled task panic if it touched a timer on its way out.
    std::mem::forget(runtime);
    outcome
}

fn report(error: &Error, json: bool) -> ExitCode {
    if json {
        let _ = terminal::print_json(error);
    }
    terminal::note(&error.message);
    ExitCode::from(match error.code {
        Code::InvalidArguments | Code::InvalidQuery | Code::UnknownTool => 2,
        Code::Denied | Code::Locked | Code::Paused | Code::ProofRequired => 3,
        Code::BridgeUnreachable | Code::HostUnreachable | Code::Syncing => 4,
        _ => 1,
    })
}

//! `clients`.

use clap::Subcommand;
use model::owner::{Client, Request};
use model::{Result, ToolSet};
use serde_json::json;
use server::clients::App;

use super::client_config::{self, Config};
use super::{ask, change};
use crate::options::{Options, one_of};
use crate::terminal::{self, inert, table, word};

#[derive(Subcommand)]
pub enum Clients {
    /// List the paired and the revoked clients
    List,
    /// Pair a client, or change its tools
    Add {
        /// Its name, which it gives as `mcp --client NAME`
        name: String,
        /// Make a bearer token for HTTP, in place of any earlier one; it is shown once
        #[arg(long)]
        http_token: bool,
        /// The sets of tools that it is offered
        #[arg(long, value_name = "SET,…", value_delimiter = ',', value_parser = one_of::<ToolSet>())]
        tools: Vec<ToolSet>,
    },
    /// Shut a client out, and withdraw what it has waiting
    Revoke {
        /// Its name
        name: String,
    },
    /// Print the entry for an MCP client's configuration file
    Config(Config),
    /// Add Drawbridge to an MCP client's configuration file, and keep a backup of that
    Install(Config),
    /// Take Drawbridge out of an MCP client's configuration file
    Uninstall {
        /// The program
        #[arg(value_parser = one_of::<App>())]
        app: App,
    },
    /// List the MCP clients on this machine, and which of them use Drawbridge
    Detect,
}

impl Clients {
    pub async fn run(self, options: &Options) -> Result<()> {
        match self {
            Self::List => {
                options.print(&ask(options, Request::Clients).await?, |clients: &Vec<Client>| {
                    table(["CLIENT", "STATE", "TOOLS", "HTTP TOKEN"], clients.iter().map(row))
                })
            }
            Self::Add { name, http_token, tools } => {
                let token =
                    ask(options, Request::AddClient { name: name.clone(), tools, http_token })
                        .await?;
                announce(options, &name, token)
            }
            Self::Revoke { name } => {
                let done = format!("Revoked {name}.");
                change(options, Request::RevokeClient { name }, &done).await
            }
            Self::Config(config) => config.print(options),
            Self::Install(config) => config.install(options),
            Self::Uninstall { app } => client_config::uninstall(app, options),
            Self::Detect => client_config::detect(options),
        }
    }
}

fn row(client: &Client) -> [String; 4] {
    [
        client.id.clone(),
        if client.revoked { "revoked" } else { "paired" }.to_owned(),
        client.tools.iter().map(word).collect::<Vec<_>>().join(","),
        if client.http_token { "yes" } else { "no" }.to_owned(),
    ]
}

fn announce(options: &Options, name: &str, token: Option<String>) -> Result<()> {
    options.print(&json!({"id": name, "token": token}), |_| match &token {
        Some(token) => {
            terminal::note(&format!(
                "Paired {name}. This is its bearer token, which is not shown again:"
            ));
            token.clone()
        }
        None => format!("Paired {}.", inert(name)),
    })
}

//! `policy`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, Subcommand};
use model::owner::{self, PolicyEdit, PolicyRow, PolicyView, Request};
use model::{Action, Error, Preset, Result, Verdict};
use policy::CONSTRAINTS;

use super::{ask, change};
use crate::options::{Options, one_of, unreadable};
use crate::owner::Owner;
use crate::terminal::{self, inert, table, word};

#[derive(Subcommand)]
pub enum Policy {
    /// Show what applies, and why
    Show(Place),
    /// Choose the preset
    Preset {
        /// The verdicts that hold wherever no rule says otherwise
        #[arg(value_parser = one_of::<Preset>())]
        preset: Preset,
    },
    /// Allow, ask about or deny one action
    Set {
        /// What an agent does
        #[arg(value_parser = one_of::<Action>())]
        action: Action,
        /// What happens then
        #[arg(value_parser = one_of::<Verdict>())]
        verdict: Verdict,
        #[command(flatten)]
        place: Place,
    },
    /// Allow one action for a while
    Grant {
        /// What an agent does
        #[arg(value_parser = one_of::<Action>())]
        action: Action,
        /// For how long
        #[arg(long, value_name = "N")]
        minutes: u32,
        #[command(flatten)]
        place: Place,
    },
    /// End a grant early
    Revoke {
        /// The action that was granted
        #[arg(value_parser = one_of::<Action>())]
        action: Action,
        #[command(flatten)]
        place: Place,
    },
    /// Take out the rules for exactly this client, account, mailbox or tool
    #[command(arg_required_else_help = true)]
    Remove(Place),
    /// Change limits, guards and settings
    #[command(subcommand)]
    Constraints(Constraints),
    /// Check a policy file, without using it
    Validate {
        /// The file
        file: PathBuf,
    },
    /// Put your edits of the policy file into force
    Reload,
}

#[derive(Subcommand)]
pub enum Constraints {
    /// Set one or more; a list is written with commas, and "" restores the default
    #[command(arg_required_else_help = true)]
    Set {
        #[command(flatten)]
        values: Values,
        #[command(flatten)]
        place: Place,
    },
}

/// Where a verdict or limit applies.
#[derive(Args)]
pub struct Place {
    /// Only for this client
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
    /// Only for this account
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Only for this mailbox and those under it
    #[arg(long, value_name = "NAME")]
    mailbox: Option<String>,
    /// Only for this tool
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
}

impl From<Place> for owner::Place {
    fn from(Place { client, account, mailbox, tool }: Place) -> Self {
        Self { client, account, mailbox, tool }
    }
}

impl Policy {
    pub async fn run(self, options: &Options) -> Result<()> {
        let edit =
            async |edit| change(options, Request::EditPolicy { edit }, "Policy changed.").await;
        match self {
            Self::Show(place) => options
                .print(&ask(options, Request::ShowPolicy { place: place.into() }).await?, view),
            Self::Preset { preset } => edit(PolicyEdit::Preset(preset)).await,
            Self::Set { action, verdict, place } => {
                edit(PolicyEdit::Set { action, verdict, place: place.into() }).await
            }
            Self::Constraints(Constraints::Set { values: Values(values), place }) => {
                if values.is_empty() {
                    return Err(Error::invalid(
                        "Nothing is named to set; see `drawbridge policy constraints set --help`.",
                    ));
                }
                edit(PolicyEdit::Constraints { values, place: place.into() }).await
            }
            Self::Grant { action, minutes, place } => {
                let done = format!("Allowed {} for {minutes} min.", word(&action));
                change(options, Request::Grant { action, minutes, place: place.into() }, &done)
                    .await
            }
            Self::Revoke { action, place } => {
                change(
                    options,
                    Request::EndGrant { action, place: place.into() },
                    "The grant has ended.",
                )
                .await
            }
            Self::Remove(place) => {
                change(options, Request::RemoveRule { place: place.into() }, "Policy changed.")
                    .await
            }
            Self::Validate { file } => options.confirm(validate(&file)?),
            Self::Reload => Owner::with(options, reload)
                .await
                .and_then(|()| options.confirm("Policy reloaded.")),
        }
    }
}

fn view(view: &PolicyView) -> String {
    let row = |row: &PolicyRow| [row.id.clone(), row.value.clone(), row.because.clone()];
    let mut parts = vec![
        table(["ACTION", "VERDICT", "BECAUSE"], view.actions.iter().map(row)),
        table(["CONSTRAINT", "VALUE", "BECAUSE"], view.constraints.iter().map(row)),
    ];
    if !view.unconfirmed.is_empty() {
        let edits = indented(&view.unconfirmed);
        parts.push(format!("These edits of the file wait for `drawbridge policy reload`:{edits}"));
    }
    parts.join("\n\n")
}

fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| format!("\n  {}", inert(line))).collect()
}

/// What there is to say of a file that has no error.
fn validate(file: &Path) -> Result<&'static str> {
    let text = std::fs::read_to_string(file).map_err(|cause| unreadable(file, &cause))?;
    Ok(match server::engine::parse_policy(&text)?.preset() {
        Some(_) => "The policy is valid.",
        None => "The policy names no preset, so it denies everything.",
    })
}

/// Shows what the file would allow, and confirms just that.
async fn reload(owner: &Owner) -> Result<()> {
    let shown: Vec<String> = owner.ask(Request::Widenings).await?;
    if !shown.is_empty() {
        terminal::note(&format!("The policy file allows agents more:{}", indented(&shown)));
    }
    owner.tell(Request::ReloadPolicy { shown }).await
}

/// The keys that were given and their values, from one flag for each key of the policy file.
pub struct Values(Vec<(String, String)>);

impl Args for Values {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(CONSTRAINTS.iter().map(|(key, help)| {
            let flag: &str = key.replace('_', "-").leak();
            Arg::new(key)
                .long(flag)
                .help(help)
                .value_name("VALUE")
                .num_args(1..)
                .action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Values {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(key, _): &(&str, &str)| {
            Some((
                (*key).to_owned(),
                matches.get_many::<String>(key)?.cloned().collect::<Vec<_>>().join(","),
            ))
        };
        Ok(Self(CONSTRAINTS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|values| *self = values)
    }
}

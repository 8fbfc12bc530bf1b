//! `approvals`.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::{Args, Subcommand};
use model::approval::{Approval, Consent};
use model::owner::{Ending, Request};
use model::{Code, Error, Result};

use crate::options::Options;
use crate::owner::Owner;
use crate::terminal::approval::render;
use crate::terminal::{self, prompt, table, time};

#[derive(Subcommand)]
pub enum Approvals {
    /// List the waiting requests, oldest first
    List,
    /// Show everything that a request will do
    Show {
        /// The request's id
        id: String,
    },
    /// Show a request and run it
    Approve(Approve),
    /// Refuse a request, or call back a send during its delay
    Deny {
        /// The request's id
        id: String,
        /// What to tell the agent
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
}

#[derive(Args)]
pub struct Approve {
    /// The request's id
    id: String,
    /// Do not ask for confirmation in a terminal
    #[arg(long, short)]
    yes: bool,
    /// Leave out these mails or lists, by the numbers that are shown
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    skip: Vec<NonZeroUsize>,
    /// Save the mail as a draft, and send nothing
    #[arg(long)]
    keep_as_draft: bool,
    /// Also allow this kind of request for so many minutes; never for sending
    #[arg(long, value_name = "N")]
    grant_minutes: Option<u32>,
    /// The full path of the folder that an export goes to
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
}

impl Approvals {
    pub async fn run(self, options: &Options) -> Result<()> {
        Owner::with(options, async |owner| match self {
            Self::List => list(owner, options).await,
            Self::Show { id } => options.print(&find(owner, &id).await?, render),
            Self::Approve(approve) => approve.run(owner, options).await,
            Self::Deny { id, note } => {
                owner.tell(Request::Deny { id, note }).await?;
                options.confirm("Refused.")
            }
        })
        .await
    }
}

async fn list(owner: &Owner, options: &Options) -> Result<()> {
    let waiting: Vec<Approval> = owner.ask(Request::Approvals).await?;
    options.print(&waiting, |waiting| {
        let row = |one: &Approval| {
            [
                one.id.clone(),
                one.client.clone(),
                one.account.clone(),
                time(one.expires),
                one.summary.clone(),
            ]
        };
        match waiting.as_slice() {
            [] => "Nothing is waiting.".to_owned(),
            _ => table(["ID", "CLIENT", "ACCOUNT", "EXPIRES", "REQUEST"], waiting.iter().map(row)),
        }
    })?;
    for send in owner.overview().await?.delayed {
        let (summary, at, id) = (send.summary, time(send.at), send.id);
        terminal::note(&format!(
            "{summary}: leaves at {at}, unless you run `drawbridge approvals deny {id}`."
        ));
    }
    Ok(())
}

async fn find(owner: &Owner, id: &str) -> Result<Approval> {
    let waiting: Vec<Approval> = owner.ask(Request::Approvals).await?;
    waiting.into_iter().find(|approval| approval.id == id.trim()).ok_or_else(|| {
        Error::new(
            Code::NotFound,
            format!("No request {id:?} is waiting; see `drawbridge approvals list`."),
        )
    })
}

impl Approve {
    async fn run(self, owner: &Owner, options: &Options) -> Result<()> {
        let approval = find(owner, &self.id).await?;
        // It goes where the question goes, so that redirecting the output cannot hide it.
        let _ = writeln!(io::stderr(), "{}\n", render(&approval));
        if self.grant_minutes.is_some() && approval.grantable.is_none() {
            terminal::note("No grant can come with this kind of request; the next one asks again.");
        }
        let verb = if self.keep_as_draft { "Keep as a draft" } else { &approval.verb };
        if !self.yes && prompt::is_possible() && !prompt::yes(&format!("{verb}?"))? {
            let message = format!(
                "The request still waits; refuse it with `drawbridge approvals deny {}`.",
                approval.id
            );
            return Err(Error::new(Code::Denied, message));
        }
        let consent = Consent {
            digest: approval.digest,
            skip: self.skip.iter().map(|number| number.get() - 1).collect(),
            edits: Vec::new(),
            keep_as_draft: self.keep_as_draft,
            grant_minutes: self.grant_minutes,
            folder: self.folder,
        };
        let ending: Ending = owner.ask(Request::Approve { id: approval.id, consent }).await?;
        super::conclude(options, &ending, "The approved request")
    }
}

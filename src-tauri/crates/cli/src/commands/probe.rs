//! `probe`.

use std::path::PathBuf;

use clap::Args;
use model::owner::{Evidence, Finding, Request};
use model::{Account, Code, Error, Result, Secret};

use crate::options::Options;
use crate::owner::Owner;
use crate::terminal::{self, table};

#[derive(Args)]
pub struct Probe {
    /// Confirm that the account holds no mail that matters: the probe tries commands that destroy mail
    #[arg(long, required = true)]
    yes_dedicated_test_account: bool,
    /// The account, where there are several
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Send three short messages to this address; without it, sending is not checked
    #[arg(long, value_name = "ADDRESS")]
    send_to: Option<String>,
    /// Write the findings to this file, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a transcript, which holds no password, to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Probe {
    pub async fn run(self, options: &Options) -> Result<()> {
        let Self { account, send_to, out, record, .. } = self;
        let evidence = Owner::with(options, async |owner| {
            let (account, password): (Account, Secret) =
                owner.ask(Request::Login { account }).await?;
            terminal::note("Probing. On a real Bridge this takes several minutes.");
            let settings = bridge::probe::Options { send_to, record };
            let evidence = bridge::probe::run(&account, &password, settings).await?;
            owner.tell(Request::RecordEvidence { evidence: evidence.clone() }).await?;
            Ok(evidence)
        })
        .await?;
        options.print(&evidence, findings)?;
        if let Some(path) = out {
            let json = serde_json::to_vec_pretty(&evidence).map_err(Error::internal)?;
            platform::home::write_private(&path, &json)?;
        }
        if evidence.findings.iter().any(|finding| finding.holds == Some(false)) {
            let message =
                "This Bridge differs from what Drawbridge expects; please report the findings.";
            return Err(Error::new(Code::UnsupportedSemantics, message));
        }
        Ok(())
    }
}

fn findings(evidence: &Evidence) -> String {
    let row = |finding: &Finding| {
        let holds = finding.holds.map_or("not checked", |holds| if holds { "yes" } else { "NO" });
        [finding.id.clone(), holds.to_owned(), finding.observed.clone()]
    };
    let rows = table(["CAPABILITY", "HOLDS", "OBSERVED"], evidence.findings.iter().map(row));
    format!("Bridge {}\n\n{rows}", terminal::inert(&evidence.bridge_version))
}

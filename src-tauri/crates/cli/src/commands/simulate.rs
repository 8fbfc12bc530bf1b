//! `simulate`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use model::{Error, Result};
use serde_json::json;
use simulator::Simulator;

use super::host::stop_signal;
use crate::terminal;

#[derive(Args)]
pub struct Simulate {
    /// A folder that holds MAILBOX/*.eml; without one, the demo's mailbox
    #[arg(long, value_name = "DIR")]
    mail: Option<PathBuf>,
    /// Speak TLS from the first byte, in place of STARTTLS
    #[arg(long)]
    implicit_tls: bool,
}

impl Simulate {
    pub async fn run(self) -> Result<()> {
        let stop = stop_signal()?;
        let options = simulator::Options { implicit_tls: self.implicit_tls, ..Default::default() };
        let simulator = Simulator::start(options).await.map_err(Error::internal)?;
        match &self.mail {
            Some(folder) => drop(simulator.load_dir(folder).map_err(|cause| {
                Error::invalid(format!("The mail cannot be loaded ({cause}); check --mail."))
            })?),
            None => simulator.load_demo(),
        }
        let login = simulator.login();
        let mut certificate =
            tempfile::NamedTempFile::with_suffix(".pem").map_err(Error::internal)?;
        certificate.write_all(login.certificate_pem.as_bytes()).map_err(Error::internal)?;
        terminal::print_json(&json!({
            "host": login.host,
            "imap_port": login.imap_port,
            "smtp_port": login.smtp_port,
            "username": login.username,
            "password": login.password,
            "certificate": certificate.path().to_string_lossy(),
        }))?;
        stop.await;
        Ok(())
    }
}

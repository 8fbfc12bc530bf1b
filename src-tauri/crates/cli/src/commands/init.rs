//! `init`: the wizard, and the same steps with nothing asked.
//!
//! Certificates are settled before the password is read, so an unexpected server never gets it.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::str::FromStr;

use bridge::Protocol;
use clap::Args;
use model::owner::{Overview, Place, PolicyEdit, Request, Setup};
use model::{
    Account, Code, Depth, Endpoint, Error, Fingerprint, Preset, Result, Secret, SecretRef, Security,
};
use platform::secrets;

use super::client_config::Config;
use super::passphrase;
use crate::options::{DEFAULT_CLIENT, Options, Reference, one_of, unreadable};
use crate::owner::Owner;
use crate::terminal::{note, prompt};

/// What Bridge uses unless it is told otherwise.
const BRIDGE_HOST: &str = "127.0.0.1";
const BRIDGE_IMAP_PORT: u16 = 1143;
const BRIDGE_SMTP_PORT: u16 = 1025;
const FIRST_ACCOUNT: &str = "proton";

const PRESETS: [(Preset, &str); 3] = [
    (Preset::Reader, "reads, and changes nothing"),
    (Preset::Assistant, "organises and drafts; asks before it sends or deletes"),
    (Preset::Autonomous, "acts by itself, but asks before it writes to anyone new"),
];
const DEPTHS: [(Depth, &str); 3] = [
    (Depth::Live, "no mail content; searches are slow"),
    (Depth::Metadata, "headers only"),
    (Depth::Index, "text too, for instant search (recommended)"),
];

#[derive(Args)]
pub struct Init {
    /// Ask nothing. Without --secret-ref, the password is read from standard input
    #[arg(long, short)]
    yes: bool,
    /// Your name for the account; one that exists is changed [default: proton]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Where Bridge runs [default: 127.0.0.1]
    #[arg(long)]
    host: Option<String>,
    /// Bridge's IMAP port [default: 1143]
    #[arg(long, value_name = "N")]
    imap_port: Option<u16>,
    /// Bridge's SMTP port [default: 1025]
    #[arg(long, value_name = "N")]
    smtp_port: Option<u16>,
    /// The user name that Bridge shows
    #[arg(long)]
    username: Option<String>,
    /// Bridge's password, as env:VAR or file:PATH; otherwise it goes into the OS credential store
    #[arg(long, value_name = "REF", value_parser = Reference)]
    secret_ref: Option<SecretRef>,
    /// The SHA-256 fingerprint of Bridge's certificate, which is pinned
    #[arg(long, value_name = "SHA256")]
    fingerprint: Option<Fingerprint>,
    /// The cert.pem that Bridge exports, in place of its fingerprint
    #[arg(long, value_name = "PEM", conflicts_with = "fingerprint")]
    tls_ca_file: Option<PathBuf>,
    /// What agents may do; needed the first time
    #[arg(long, value_parser = one_of::<Preset>())]
    preset: Option<Preset>,
    /// How much mail is kept on disk, encrypted [default: index]
    #[arg(long, value_parser = one_of::<Depth>())]
    storage: Option<Depth>,
    /// The data's key of 64 hex digits, as env:VAR or file:PATH; otherwise one is made in the OS credential store
    #[arg(long, value_name = "REF", value_parser = Reference)]
    key_ref: Option<SecretRef>,
}

impl Init {
    pub async fn run(self, options: &Options) -> Result<()> {
        if !self.yes && !prompt::is_possible() {
            return Err(Error::invalid(
                "The wizard needs a terminal; without one, pass --yes and the settings as flags.",
            ));
        }
        Owner::with(options, async |owner| self.set_up(owner).await).await?;
        Config::standard().print(options)
    }

    async fn set_up(&self, owner: &Owner) -> Result<()> {
        let overview = owner.overview().await?;
        if !self.yes {
            note("Open Proton Mail Bridge, and have the account's mailbox details at hand.\n");
        }
        let mut setup = self.gather(&overview).await?;
        let first_time = !overview.configured;
        if first_time && !self.yes && owner.passphrase().is_none() {
            owner.use_passphrase(passphrase::choose(overview.proof.system)?);
        }
        setup.passphrase = owner.passphrase().filter(|_| first_time);
        self.submit(owner, &mut setup).await?;
        if first_time
            && !self.yes
            && prompt::yes("Keep agents working while your screen is locked?")?
        {
            let values = vec![("lock_on_screen_lock".to_owned(), "false".to_owned())];
            owner
                .tell(Request::EditPolicy {
                    edit: PolicyEdit::Constraints { values, place: Place::default() },
                })
                .await?;
        }
        note(&format!(
            "The account {} is set up. Agents reach it while the app or `drawbridge serve` runs.",
            setup.name
        ));
        Ok(())
    }

    async fn gather(&self, overview: &Overview) -> Result<Setup> {
        let accounts: Vec<&Account> =
            overview.accounts.iter().map(|state| &state.account).collect();
        let (name, username) = self.identity(&accounts)?;
        let earlier = accounts.into_iter().find(|account| account.name == name);
        let (imap, smtp) = self.endpoints(earlier).await?;
        let password_ref = self.secret_ref.clone().or_else(|| {
            let same_login = earlier.filter(|earlier| earlier.username == username);
            same_login
                .map(|earlier| earlier.secret.clone())
                .filter(|secret| !matches!(secret, SecretRef::Keyring(_)))
        });
        Ok(Setup {
            password: password_ref.as_ref().map_or_else(read_password, secrets::read)?,
            preset: self.preset(overview.configured)?,
            storage: self.storage(earlier)?,
            key_ref: self.key_ref.clone(),
            passphrase: None,
            // Pairing it again would undo a revocation.
            client: (!overview.configured).then(|| DEFAULT_CLIENT.to_owned()),
            name,
            username,
            password_ref,
            imap,
            smtp,
        })
    }

    /// The account's name and login. A new login never takes the place of another unless that one is named.
    fn identity(&self, accounts: &[&Account]) -> Result<(String, String)> {
        let meant = match (&self.account, accounts) {
            (Some(name), _) => accounts.iter().find(|account| account.name == name.trim()),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let usual = meant.map(|account| account.username.clone());
        let username =
            self.setting(&self.username, "--username", "User name", usual)?.trim().to_owned();
        let same_login =
            accounts.iter().find(|account| account.username.eq_ignore_ascii_case(&username));
        let usual = same_login.map(|account| account.name.clone());
        let usual = usual.or_else(|| accounts.is_empty().then(|| FIRST_ACCOUNT.to_owned()));
        let name = self.setting(&self.account, "--account", "Your name for this account", usual)?;
        Ok((name.trim().to_owned(), username))
    }

    async fn endpoints(&self, earlier: Option<&Account>) -> Result<(Endpoint, Option<Endpoint>)> {
        let mut trusted = self.expected_certificate()?;
        let (host, port) =
            earlier.map_or((BRIDGE_HOST, BRIDGE_IMAP_PORT), |old| (&old.imap.host, old.imap.port));
        let imap = loop {
            let host = self.setting(&self.host, "--host", "Host", Some(host.to_owned()))?;
            let port = self.setting(&self.imap_port, "--imap-port", "IMAP port", Some(port))?;
            match bridge::detect(&host, port, Protocol::Imap).await {
                Err(error) if !self.yes && self.imap_port.is_none() => note(&error.message),
                found => break found?,
            }
        };
        self.trust(&imap, Protocol::Imap, &mut trusted, earlier)?;

        let port =
            earlier.and_then(|old| old.smtp.as_ref()).map_or(BRIDGE_SMTP_PORT, |smtp| smtp.port);
        let port = self.setting(&self.smtp_port, "--smtp-port", "SMTP port", Some(port))?;
        let smtp = bridge::detect(&imap.host, port, Protocol::Smtp).await;
        match &smtp {
            Ok(smtp) => self.trust(smtp, Protocol::Smtp, &mut trusted, earlier)?,
            Err(error) => note(&format!(
                "Warning: without SMTP this account cannot send, until you run `drawbridge init` again. {error}"
            )),
        }
        Ok((imap, smtp.ok()))
    }

    fn expected_certificate(&self) -> Result<Option<Fingerprint>> {
        let Some(path) = &self.tls_ca_file else { return Ok(self.fingerprint) };
        bridge::fingerprint_of_pem(&std::fs::read(path).map_err(|cause| unreadable(path, &cause))?)
            .map(Some)
    }

    /// Goes on only if the port's certificate was named, is pinned already, or is accepted now.
    fn trust(
        &self,
        endpoint: &Endpoint,
        protocol: Protocol,
        trusted: &mut Option<Fingerprint>,
        earlier: Option<&Account>,
    ) -> Result<()> {
        let Endpoint { port, pin, .. } = endpoint;
        let mode = if endpoint.security == Security::Tls { "TLS" } else { "STARTTLS" };
        let seen = format!(
            "{protocol} port {port} ({mode}) has the certificate with SHA-256 fingerprint {pin}"
        );
        let refusal =
            |advice: &str| Error::new(Code::CertificateChanged, format!("{seen}{advice}"));
        let mut pinned = earlier.iter().flat_map(|old| old.smtp.iter().chain([&old.imap]));
        match *trusted {
            Some(expected) if expected != *pin => {
                return Err(refusal(
                    ", which is not the expected one, so no password was sent; check that it is Bridge.",
                ));
            }
            Some(_) => note(&format!("{seen}.")),
            None if pinned.any(|old| old.pin == *pin) => note(&format!("{seen}.")),
            None if self.yes => {
                return Err(refusal(
                    "; if that is Bridge's, pass it as --fingerprint, or pass --tls-ca-file.",
                ));
            }
            None => {
                note(&format!("{seen}."));
                if !prompt::yes("Trust this certificate, and no other?")? {
                    return Err(refusal(
                        ", which was not trusted; export Bridge's own and pass it as --tls-ca-file.",
                    ));
                }
            }
        }
        *trusted = Some(*pin);
        Ok(())
    }

    fn preset(&self, configured: bool) -> Result<Option<Preset>> {
        match self.preset {
            None if !configured && self.yes => Err(Error::invalid(
                "No preset is chosen; pass --preset reader, assistant or autonomous.",
            )),
            None if !configured => {
                prompt::choice("What may an agent do?", &PRESETS, Preset::Assistant).map(Some)
            }
            given => Ok(given),
        }
    }

    fn storage(&self, earlier: Option<&Account>) -> Result<Depth> {
        let usual = earlier.map_or(Depth::Index, |account| account.storage);
        match self.storage {
            None if !self.yes => {
                prompt::choice("What may be kept on disk, encrypted?", &DEPTHS, usual)
            }
            given => Ok(given.unwrap_or(usual)),
        }
    }

    /// What the flag gave, or else the answer to the question; with `--yes`, the default.
    fn setting<T: FromStr + Display + Clone>(
        &self,
        given: &Option<T>,
        flag: &str,
        question: &str,
        default: Option<T>,
    ) -> Result<T> {
        match given {
            Some(value) => Ok(value.clone()),
            None if self.yes => {
                default.ok_or_else(|| Error::invalid(format!("A setting is missing; pass {flag}.")))
            }
            None => prompt::value(question, default.as_ref()),
        }
    }

    /// Has the engine test the login and keep the account. A mistyped password costs none of the other answers.
    async fn submit(&self, owner: &Owner, setup: &mut Setup) -> Result<()> {
        loop {
            match owner.tell(Request::Init { setup: Box::new(setup.clone()) }).await {
                Err(error)
                    if error.code == Code::LoginRefused
                        && !self.yes
                        && setup.password_ref.is_none() =>
                {
                    note(&error.message);
                    setup.password = read_password()?;
                }
                outcome => return outcome,
            }
        }
    }
}

fn read_password() -> Result<Secret> {
    if io::stdin().is_terminal() {
        return prompt::secret("Password that Bridge shows (not your Proton password)");
    }
    let line = Secret::new(io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default());
    secrets::tidy(line.expose()).ok_or_else(|| {
        Error::invalid("Standard input holds no password; pipe it in, or pass --secret-ref.")
    })
}

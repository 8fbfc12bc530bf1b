//! Setting up a data folder, and adding an account to one. Nothing is kept until the login has been tested.

use bridge::{Imap, Protocol};
use model::owner::{Overview, PolicyEdit, Ports, Proof, ProofMethods, Request, Setup};
use model::{Account, Code, Error, Fingerprint, Result, Secret, SecretRef};
use platform::secrets;
use serde_json::Value;
use tokio::task::block_in_place;

use super::{proof, state};
use crate::home::{Client, Home, Settings, installed_programs, layout};
use crate::object::json;
use crate::{Engine, Options, stamp};

/// Answers for a folder that is not open, because of `problem`.
pub async fn without_home(
    engine: &Engine,
    request: Request,
    proof: Option<Proof>,
    problem: Error,
) -> Result<Value> {
    let is_new = problem.code == Code::NotConfigured;
    let overview = || Overview {
        configured: !is_new,
        problem: Some(problem.clone()).filter(|_| !is_new),
        proof: ProofMethods {
            system: block_in_place(platform::presence::available),
            passphrase: false,
            waived: false,
        },
        ..Overview::default()
    };
    match request {
        Request::Overview => Ok(json(overview())),
        Request::Diagnostics => Ok(state::diagnostics(&overview(), None)),
        Request::Approvals | Request::Clients if is_new => Ok(Value::Array(Vec::new())),
        Request::Detect { .. } | Request::ReadCertificate { .. } | Request::TestLogin { .. }
            if is_new =>
        {
            explore(request, None).await
        }
        Request::TryProof if is_new => {
            let reason = "check that it can ask for you";
            proof::check(proof.ok_or_else(|| proof::missing(reason))?, None, reason)
                .await
                .map(|_| Value::Null)
        }
        Request::Init { setup } if is_new => {
            let opening = engine.0.opening.lock().await;
            create(&engine.0.options, *setup).await?;
            drop(opening);
            engine.home().await.map(|_| Value::Null)
        }
        _ => Err(problem),
    }
}

/// The wizard's looks at Bridge, which keep nothing.
pub async fn explore(request: Request, demo: Option<Fingerprint>) -> Result<Value> {
    match request {
        Request::Detect { host, imap_port, smtp_port } => {
            let imap = bridge::detect(&host, imap_port, Protocol::Imap).await?;
            Ok(json(Ports {
                imap,
                smtp: bridge::detect(&host, smtp_port, Protocol::Smtp).await.ok(),
            }))
        }
        Request::ReadCertificate { pem } => bridge::fingerprint_of_pem(pem.as_bytes()).map(json),
        Request::TestLogin { username, password, ports } => {
            test_login(username.trim(), &password, &ports, demo).await.map(|_| Value::Null)
        }
        _ => Err(Error::internal("not a look at Bridge")),
    }
}

/// Signs in on both ports. Returns the password without what pasting put around it.
pub async fn test_login(
    username: &str,
    password: &Secret,
    ports: &Ports,
    demo: Option<Fingerprint>,
) -> Result<Secret> {
    if demo
        .is_some_and(|pin| [&ports.imap].into_iter().chain(&ports.smtp).any(|port| port.pin != pin))
    {
        return Err(Error::new(
            Code::Denied,
            "The demo asks for no proof, so it takes no real account; quit it, and start Drawbridge itself.",
        ));
    }
    let password = secrets::tidy(password.expose())
        .ok_or_else(|| Error::invalid("The password is empty; copy it from Bridge."))?;
    Imap::connect(&ports.imap, username, &password).await?;
    if let Some(smtp) = &ports.smtp {
        bridge::check_smtp(smtp, username, &password).await?;
    }
    Ok(password)
}

/// Adds or replaces an account of a folder that is set up.
pub async fn add(home: &Home, setup: Setup) -> Result<()> {
    let settings = home.settings();
    let password = tested(&setup, settings.demo).await?;
    let replaced =
        settings.accounts.iter().find(|known| known.name.eq_ignore_ascii_case(setup.name.trim()));
    let mut account = block_in_place(|| account(&setup, &password))?;
    if let Some(replaced) = replaced {
        account.name.clone_from(&replaced.name);
        // Another login is other mail.
        if !replaced.username.eq_ignore_ascii_case(&account.username) {
            super::accounts::remove(home, &replaced.name).await?;
        }
    }
    if let Some(preset) = setup.preset {
        let edited = policy::edit(&settings.policy, &PolicyEdit::Preset(preset))?;
        block_in_place(|| home.adopt_policy(&edited, &edited))?;
    }
    let programs = installed_programs(&home.options.extractor);
    home.configure(|settings| {
        settings.programs.extend(programs);
        setup
            .client
            .into_iter()
            .for_each(|name| settings.clients.entry(name).or_default().revoked = false);
    })?;
    super::accounts::replace(home, account).await
}

async fn create(options: &Options, setup: Setup) -> Result<()> {
    let home = &options.home;
    // Two first calls may have raced to here.
    if layout::key_reference(home).is_ok() {
        return Err(proof::missing("change an account"));
    }
    let preset = setup.preset.ok_or_else(|| {
        Error::invalid("No preset is chosen; choose reader, assistant or autonomous.")
    })?;
    let password = tested(&setup, options.demo).await?;
    block_in_place(|| {
        platform::home::create(home)?;
        let key = match setup.key_ref.clone() {
            Some(reference) => layout::read_key(&reference).map(|_| reference)?,
            None => keep(&Secret::new(stamp::random::<32>()?), "key")?,
        };
        let written = write_folder(options, &setup, &password, policy::template(preset), &key);
        if written.is_err() {
            forget(&key);
            drop(store::mirror::Mirror::erase(&layout::journal(home)));
        }
        written
    })
}

fn write_folder(
    options: &Options,
    setup: &Setup,
    password: &Secret,
    policy: String,
    key: &SecretRef,
) -> Result<()> {
    if setup.passphrase.is_none() && options.demo.is_none() && !platform::presence::available() {
        let message = "This system cannot prove that you are there, so a passphrase is needed; set one, with --passphrase-ref if nothing may be asked.";
        return Err(Error::invalid(message));
    }
    let settings = Settings {
        verifier: setup.passphrase.as_ref().map(platform::passphrase::verifier).transpose()?,
        accounts: vec![account(setup, password)?],
        clients: setup.client.iter().map(|name| (name.clone(), Client::default())).collect(),
        demo: options.demo,
        programs: if options.demo.is_some() {
            Default::default()
        } else {
            installed_programs(&options.extractor)
        },
        policy,
        ..Settings::default()
    };
    platform::home::write_private(&layout::policy(&options.home), settings.policy.as_bytes())?;
    settings.save(&layout::open_journal(&options.home, &layout::read_key(key)?)?)?;
    layout::write_key_reference(&options.home, key.clone())
}

async fn tested(setup: &Setup, demo: Option<Fingerprint>) -> Result<Secret> {
    let name = setup.name.trim();
    if name.is_empty()
        || name.len() > 100
        || name.contains(|letter: char| letter.is_control() || "*,/".contains(letter))
    {
        return Err(Error::invalid(
            "An account's name is a few plain words, such as personal; choose another.",
        ));
    }
    setup.client.as_deref().map(Client::check_name).transpose()?;
    let ports = Ports { imap: setup.imap.clone(), smtp: setup.smtp.clone() };
    test_login(setup.username.trim(), &setup.password, &ports, demo).await
}

fn account(setup: &Setup, password: &Secret) -> Result<Account> {
    Ok(Account {
        name: setup.name.trim().to_owned(),
        username: setup.username.trim().to_owned(),
        secret: setup.password_ref.clone().map_or_else(|| keep(password, "password"), Ok)?,
        imap: setup.imap.clone(),
        smtp: setup.smtp.clone(),
        storage: setup.storage,
    })
}

/// Puts a secret into the credential store, under a name that no other data folder has.
pub fn keep(secret: &Secret, kind: &str) -> Result<SecretRef> {
    let entry = format!("{kind}-{}", stamp::random::<8>()?);
    secrets::store(&entry, secret).map(|()| SecretRef::Keyring(entry))
}

/// Takes a secret that nothing refers to any more out of the credential store.
pub fn forget(reference: &SecretRef) {
    if let SecretRef::Keyring(entry) = reference
        && let Err(error) = secrets::forget(entry)
    {
        tracing::warn!(%error, "an unused secret stays in the credential store");
    }
}

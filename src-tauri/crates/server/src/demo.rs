//! The demo: a host on a simulated Bridge, in a data folder that is made afresh each time.

use std::path::{Path, PathBuf};
use std::{fs, io};

use model::owner::{Call, Request, Setup};
use model::{
    Code, Depth, Endpoint, Error, Fingerprint, Preset, Result, Secret, SecretRef, Security,
};
use platform::home::{self, HostLock};
use simulator::{Login, Simulator};

use crate::{Host, HostOptions, Surface};

/// Only a folder that holds this file is ever wiped.
const MARKER: &str = "this-is-a-demo";

/// The demo's usual data folder, beside the real one.
pub fn default_home() -> Result<PathBuf> {
    let mut folder = home::default()?.into_os_string();
    folder.push("-demo");
    Ok(folder.into())
}

/// Starts the log and a host: the demo's if `demo` is set, whose mailbox lasts as long as the simulator is kept.
pub async fn start_if(demo: bool, options: HostOptions) -> Result<(Host, Option<Simulator>)> {
    if demo {
        return start(options).await.map(|(host, simulator)| (host, Some(simulator)));
    }
    crate::log::init(&options.engine.home);
    Ok((Host::start(options).await?, None))
}

/// Starts a host whose mail is indexed, and in which the client `demo` is paired.
async fn start(mut options: HostOptions) -> Result<(Host, Simulator)> {
    let home = options.engine.home.clone();
    clear(&home)?;
    crate::log::init(&home);

    let simulator =
        Simulator::start(simulator::Options::default()).await.map_err(Error::internal)?;
    simulator.load_demo();
    let login = simulator.login();
    let pin = login.fingerprint.parse()?;
    let setup = Box::new(setup(&home, login, pin)?);

    options.engine.demo = Some(pin);
    let host = Host::start(options).await?;
    for request in [Request::Init { setup }, Request::Sync { wait: true }] {
        host.engine().owner(Call { request, proof: None }, Surface::Window).await?;
    }
    Ok((host, simulator))
}

/// Leaves a folder that holds only the marker.
fn clear(home: &Path) -> Result<()> {
    let refuse = |why: &str| Err(Error::new(Code::Conflict, format!("{} {why}.", home.display())));
    if home.join(MARKER).is_file() {
        if HostLock::try_acquire(home)?.is_none() {
            return refuse("is in use, so the demo is already running; stop that one first");
        }
        fs::remove_dir_all(home).map_err(|cause| uncleared(home, &cause))?;
    } else if is_taken(home) {
        return refuse(
            "is not the demo's folder, so it was left alone; name a new or empty one with --home",
        );
    }
    home::create(home)?;
    home::write_private(
        &home.join(MARKER),
        b"The demo erases this folder each time that it starts.\n",
    )
}

/// Whether the folder holds anything, or is where real mail will be kept.
fn is_taken(home: &Path) -> bool {
    fs::read_dir(home).is_ok_and(|mut entries| entries.next().is_some())
        || home::default().is_ok_and(|real| real == home)
}

fn uncleared(home: &Path, cause: &io::Error) -> Error {
    Error::new(
        Code::Storage,
        format!("{} cannot be emptied ({cause}); name another folder with --home.", home.display()),
    )
}

/// The key and the password go into files, so that the demo leaves nothing in the credential store.
fn setup(home: &Path, login: Login, pin: Fingerprint) -> Result<Setup> {
    let keep = |name: &str, secret: &str| {
        let path = home.join(name);
        home::write_private(&path, secret.as_bytes()).map(|()| Some(SecretRef::File(path)))
    };
    let endpoint =
        |port| Endpoint { host: login.host.clone(), port, security: Security::StartTls, pin };
    Ok(Setup {
        name: "personal".to_owned(),
        imap: endpoint(login.imap_port),
        smtp: Some(endpoint(login.smtp_port)),
        username: login.username,
        password_ref: keep("demo-password", &login.password)?,
        password: Secret::new(login.password),
        storage: Depth::Index,
        preset: Some(Preset::Assistant),
        key_ref: keep("demo-key", &platform::random::<32>()?)?,
        passphrase: None,
        client: Some("demo".to_owned()),
    })
}

//! What is learnt about Bridge, by set-up and by the probe.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Depth, Endpoint, Preset, Secret, SecretRef};

/// What `init` has gathered.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Setup {
    /// The account's name.
    pub name: String,
    /// Its login.
    pub username: String,
    /// Its password.
    pub password: Secret,
    /// Where the password will be found; without this it goes into the OS credential store.
    pub password_ref: Option<SecretRef>,
    /// Its IMAP port.
    pub imap: Endpoint,
    /// Its SMTP port.
    pub smtp: Option<Endpoint>,
    /// How much of its mail to keep.
    pub storage: Depth,
    /// The preset. Needed the first time; later, none leaves policy as it is.
    pub preset: Option<Preset>,
    /// The first time: where the key is found; without this one is made in the OS credential store.
    pub key_ref: Option<SecretRef>,
    /// The first time: the owner's passphrase, needed where the OS offers no proof of presence.
    pub passphrase: Option<Secret>,
    /// A client to pair, so that the configuration printed at the end works at once.
    pub client: Option<String>,
}

/// Where one Bridge listens, and with which certificates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Ports {
    /// Its IMAP port.
    pub imap: Endpoint,
    /// Its SMTP port; without one, the account cannot send.
    pub smtp: Option<Endpoint>,
}

/// What the probe saw on one Bridge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Evidence {
    /// Bridge's version.
    pub bridge_version: String,
    /// When it ran, in Unix seconds.
    pub time: i64,
    /// One finding for each check.
    pub findings: Vec<Finding>,
}

/// One check of the probe.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    /// The capability's name.
    pub id: String,
    /// Whether Bridge behaved as Drawbridge expects; absent if the check could not run.
    pub holds: Option<bool>,
    /// What was seen.
    pub observed: String,
}

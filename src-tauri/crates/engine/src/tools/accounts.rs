//! The accounts, how they are doing, and what their Bridge is known to do.

use std::time::Duration;

use jiff::tz::TimeZone;
use model::owner::Evidence;
use model::{Code, Error, Result, ToolOutput};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Control, Manage, Read, Reply};
use crate::account::Standing;
use crate::object::{Object, json};
use crate::view::View;

const LONGEST_SYNC_WAIT: Duration = Duration::from_secs(30);

/// List the accounts, their own addresses, and the owner's time zone.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

/// Check that Bridge is reachable and mail is synced; says what to do if not.
#[derive(Deserialize, JsonSchema)]
pub struct Health {}

/// Say which changes this Bridge is known to support: available, unavailable or unverified.
#[derive(Deserialize, JsonSchema)]
pub struct Capabilities {}

/// Look at Bridge now, and wait up to 30 s for indexing. Seldom needed: answers are kept current.
#[derive(Deserialize, JsonSchema)]
pub struct Sync {}

impl Control<'_> {
    fn accounts(&self) -> Vec<model::Account> {
        let is_allowed = |account: &&model::Account| {
            self.policy.rules.allows_account(&self.caller.client, &account.name)
        };
        self.home.settings().accounts.iter().filter(is_allowed).cloned().collect()
    }
}

impl Manage for List {
    async fn run(self, control: &Control<'_>) -> Result<ToolOutput> {
        let mut accounts = Vec::new();
        for config in control.accounts() {
            let account = control.home.account(&config.name).await?;
            let own = control.home.own_addresses(&config, &account.learned.lock());
            let addresses: Vec<_> =
                own.into_iter().take(100).map(|address| address.email).collect();
            let listed = Object::new().with("account", &*config.name).with("addresses", addresses);
            accounts.push(
                listed
                    .with("paused", control.home.check_not_paused(&config.name).is_err())
                    .with("cannot_send", config.smtp.is_none()),
            );
        }
        let zone = TimeZone::system();
        Ok(Object::new().with_list("accounts", accounts).with("time_zone", zone.iana_name()).into())
    }
}

impl Manage for Health {
    async fn run(self, control: &Control<'_>) -> Result<ToolOutput> {
        let mut accounts = Vec::new();
        for config in control.accounts() {
            let look = async {
                control.home.check_not_paused(&config.name)?;
                let account = control.home.account(&config.name).await?;
                account.catch_up().await;
                let (status, percent) = match account.standing() {
                    Standing::Offline(error) => return Err(error),
                    Standing::Syncing(percent) => ("syncing", Some(percent)),
                    Standing::Stale(_) => ("slow", None),
                    Standing::Current => ("ok", None),
                };
                let health = Object::new()
                    .with("status", status)
                    .with("percent", percent)
                    .with("storage", json(config.storage));
                let version = account.mirror.catalog().bridge_version().map(str::to_owned);
                Ok(health
                    .with("bridge_version", version)
                    .with("has_unreadable_messages", account.has_unreadable()))
            };
            let health = look.await.unwrap_or_else(|error| {
                Object::new().with("status", json(error.code)).with("message", error.message)
            });
            accounts.push(Object::new().with("account", config.name).and(health));
        }
        Ok(Object::new().with_list("accounts", accounts).into())
    }
}

impl Read for Capabilities {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let capability = |(id, meaning): &(&str, &str)| {
            let state = holds(view, id)
                .map_or("unverified", |holds| if holds { "available" } else { "unavailable" });
            Object::new().with("name", *id).with("state", state).with("meaning", *meaning)
        };
        let capabilities = bridge::probe::CAPABILITIES.iter().map(capability).collect();
        Ok(Object::new()
            .with("bridge_version", view.catalog().bridge_version())
            .with_list("capabilities", capabilities)
            .into())
    }
}

impl Read for Sync {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let synced = tokio::time::timeout(LONGEST_SYNC_WAIT, view.account.sync_fully())
            .await
            .ok()
            .transpose()?;
        Ok(Object::new().with("status", if synced.is_some() { "done" } else { "running" }).into())
    }
}

/// Refuses a change that this Bridge has been seen to get wrong.
pub fn require(view: &View<'_>, capability: &str) -> Result<()> {
    if holds(view, capability) == Some(false) {
        let message = format!(
            "The probe found that {capability:?} does not work as expected on this Bridge; leave this to the owner."
        );
        return Err(Error::new(Code::UnsupportedSemantics, message));
    }
    Ok(())
}

/// The same, for a change that has a meaning only in Proton's model.
pub fn require_of_bridge(view: &View<'_>, capability: &str) -> Result<()> {
    if !view.account.is_bridge() {
        let message = "This server is not Proton Mail Bridge, so what this would do is not established; use another mail program for it.";
        return Err(Error::new(Code::UnsupportedSemantics, message));
    }
    require(view, capability)
}

/// What the owner's probe found for this version of Bridge, or else our recordings.
fn holds(view: &View<'_>, capability: &str) -> Option<bool> {
    let (settings, version) = (view.home.settings(), view.catalog().bridge_version()?.to_owned());
    let finding = |evidence: &Evidence| {
        evidence.findings.iter().find(|finding| finding.id == capability)?.holds
    };
    let probed = settings.evidence.iter().find(|evidence| evidence.bridge_version == version);
    probed.and_then(finding).or_else(|| finding(&bridge::probe::recorded(&version)?))
}

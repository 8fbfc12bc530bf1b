//! Everything that is in force: both policies and the grants.

use std::path::PathBuf;

use model::owner::Grant;
use model::{Action, Verdict};

use crate::Policy;
use crate::key::Key;
use crate::policy::{Ruling, Source};
use crate::reach::{self, Reach};
use crate::value::Value;

/// Everything that is in force. The default denies everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// The policy that the owner last confirmed.
    pub accepted: Policy,
    /// An edited file that widens, and waits for proof. Both apply, so what it tightens acts at once.
    pub proposed: Option<Policy>,
    /// Temporary permissions. Those that have run out are ignored.
    pub grants: Vec<Grant>,
}

/// Who asks, and through what.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The client's name.
    pub client: &'a str,
    /// The account's name; empty where the call is not about one.
    pub account: &'a str,
    /// The tool's name.
    pub tool: &'a str,
}

/// What a local folder is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folders {
    /// Its files may be attached.
    Attachments,
    /// Its files may be imported.
    Imports,
    /// Mail may be exported to it.
    Exports,
}

/// The `[settings]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// How long a call waits for the owner's answer.
    pub approval_wait_seconds: u32,
    /// How long a request can be approved.
    pub approval_expiry_seconds: u32,
    /// How long an approved send can be called back.
    pub send_delay_seconds: u32,
    /// The most requests that one client may have waiting.
    pub pending_per_client: u32,
    /// How long a refused request is refused again without asking.
    pub refusal_memory_seconds: u32,
    /// Whether locking the screen locks.
    pub lock_on_screen_lock: bool,
    /// Whether sleep locks.
    pub lock_on_sleep: bool,
    /// The idle time after which it locks; 0 is never.
    pub lock_after_idle_minutes: u32,
    /// Whether the host starts locked.
    pub start_locked: bool,
    /// How long the audit rows of reads are kept.
    pub keep_reads_days: u32,
    /// How long the audit rows of changes are kept.
    pub keep_changes_days: u32,
    /// How long what is needed to undo a change is kept.
    pub keep_operations_days: u32,
}

impl Rules {
    /// False only if the action is denied in every account and mailbox, so that the tool need not be listed.
    pub fn may_ever(&self, client: &str, tool: &str, action: Action, now: i64) -> bool {
        let caller = Reach::of(&Subject { client, account: "", tool });
        let rules = self
            .policies()
            .flat_map(|policy| &policy.rules)
            .filter(|rule| rule.verdict(action).is_some());
        let granted = self.grants.iter().map(|grant| Reach::at(&grant.place));
        let places = rules.map(|rule| rule.reach.clone()).chain(granted);
        let places: Vec<_> = places.map(|place| place.with_caller(&Reach::default())).collect();
        Reach::cases(places.iter()).is_none_or(|cases| {
            cases
                .into_iter()
                .any(|case| self.ruling(action, &case.with_caller(&caller), now).0 != Verdict::Deny)
        })
    }

    /// Whether the client may use the account at all.
    pub fn allows_account(&self, client: &str, account: &str) -> bool {
        self.admits(
            Key::AllowedAccounts,
            &Reach::of(&Subject { client, account, tool: "" }),
            account,
        )
    }

    /// The local folders that may be used, with all that is under them. Links are not yet resolved.
    pub fn folders(&self, subject: &Subject, kind: Folders) -> Vec<PathBuf> {
        let key = match kind {
            Folders::Attachments => Key::AttachmentDirs,
            Folders::Imports => Key::ImportDirs,
            Folders::Exports => Key::ExportDirs,
        };
        self.value(key, &Reach::of(subject))
            .list
            .into_iter()
            .map(|folder| folder.folded.into())
            .collect()
    }

    /// Whether the owner's own list counts the address as known.
    pub fn lists_as_known(&self, subject: &Subject, address: &str) -> bool {
        self.admits(Key::KnownRecipients, &Reach::of(subject), address)
    }

    /// The settings; where the two policies differ, the stricter.
    pub fn settings(&self) -> Settings {
        let value = |key| self.value(key, &Reach::default());
        Settings {
            approval_wait_seconds: value(Key::ApprovalWaitSeconds).number,
            approval_expiry_seconds: value(Key::ApprovalExpirySeconds).number,
            send_delay_seconds: value(Key::SendDelaySeconds).number,
            pending_per_client: value(Key::PendingPerClient).number,
            refusal_memory_seconds: value(Key::RefusalMemorySeconds).number,
            lock_on_screen_lock: value(Key::LockOnScreenLock).is_on(),
            lock_on_sleep: value(Key::LockOnSleep).is_on(),
            lock_after_idle_minutes: value(Key::LockAfterIdleMinutes).number,
            start_locked: value(Key::StartLocked).is_on(),
            keep_reads_days: value(Key::KeepReadsDays).number,
            keep_changes_days: value(Key::KeepChangesDays).number,
            keep_operations_days: value(Key::KeepOperationsDays).number,
        }
    }

    pub(crate) fn policies(&self) -> impl Iterator<Item = &Policy> {
        [&self.accepted].into_iter().chain(&self.proposed)
    }

    /// The stricter verdict of the two policies, unless a grant lifts it.
    pub(crate) fn ruling(&self, action: Action, at: &Reach, now: i64) -> Ruling {
        if self.policies().any(|policy| policy.preset.is_none()) {
            return (Verdict::Deny, Source::NoPreset);
        }
        let accepted = self.accepted.ruling(action, at);
        let proposed = self.proposed.as_ref().map(|policy| policy.ruling(action, at));
        let ruling = proposed.filter(|proposed| proposed.0 > accepted.0).unwrap_or(accepted);
        match self.grant(action, ruling.0, at, now) {
            Some(grant) if ruling.0 != Verdict::Allow => (Verdict::Allow, grant),
            _ => ruling,
        }
    }

    /// What mailbox rules say against reading here. A grant lifts an Ask, but a Deny is hiding.
    pub(crate) fn veil(&self, at: &Reach, now: i64) -> Option<Ruling> {
        let veil = self
            .policies()
            .filter_map(|policy| policy.veil(at))
            .max_by_key(|(verdict, _)| *verdict)?;
        (veil.0 == Verdict::Deny || self.grant(Action::Read, veil.0, at, now).is_none())
            .then_some(veil)
    }

    fn grant(&self, action: Action, lifted: Verdict, at: &Reach, now: i64) -> Option<Source> {
        let lifts = |grant: &Grant| !(grant.only_asks && lifted == Verdict::Deny);
        let current = self
            .grants
            .iter()
            .filter(|grant| grant.action == action && grant.until > now && lifts(grant));
        let until = current.filter(|grant| covers(grant, at)).map(|grant| grant.until).max()?;
        Some(Source::Grant { minutes_left: until.saturating_sub(now).saturating_add(59) / 60 })
    }

    fn values(&self, key: Key, at: &Reach) -> impl Iterator<Item = &Value> {
        self.policies().flat_map(move |policy| policy.values(key, at))
    }

    /// What holds for a key here, under both policies and all their rules.
    pub(crate) fn value(&self, key: Key, at: &Reach) -> Value {
        self.values(key, at)
            .fold(self.accepted.general(key).clone(), |all, value| key.kind().both(all, value))
    }

    /// Whether every list of what is allowed has the name.
    pub(crate) fn admits(&self, key: Key, at: &Reach, name: &str) -> bool {
        self.listings(key, at, name).all(|listed| listed)
    }

    /// For each list that applies, whether it covers the name.
    pub(crate) fn listings(&self, key: Key, at: &Reach, name: &str) -> impl Iterator<Item = bool> {
        let name = key.kind().noun().map(|noun| (noun, noun.fold(name)));
        let listed = move |value: &Value| {
            name.as_ref().is_some_and(|(noun, name)| noun.any_covers(&value.list, name))
        };
        self.values(key, at).map(listed)
    }
}

fn covers(grant: &Grant, at: &Reach) -> bool {
    let reach = Reach::at(&grant.place);
    // A blank name must not turn a grant for one client into a grant for all.
    let named = reach::names(&grant.place)
        .iter()
        .zip(&reach.0)
        .all(|(name, folded)| name.is_none() == folded.is_empty());
    named && reach.covers(at)
}

//! What applies in one place, and why.

use std::collections::BTreeSet;

use model::owner::{Place, PolicyOutline, PolicyRow, PolicyView};
use model::{Action, Verdict};

use crate::action::{ACTIONS, Word, has_mailbox};
use crate::key::{KEYS, Key};
use crate::reach::Reach;
use crate::{Policy, Rules, widenings};

impl Rules {
    /// Every verdict, limit, guard and setting that holds in a place, with where it comes from.
    pub fn view(&self, place: &Place, now: i64) -> PolicyView {
        let at = Reach::at(place);
        PolicyView {
            actions: ACTIONS.into_iter().map(|action| self.action_row(action, &at, now)).collect(),
            constraints: KEYS.iter().map(|key| self.key_row(*key, &at)).collect(),
            unconfirmed: self
                .proposed
                .iter()
                .flat_map(|proposed| widenings(&self.accepted, proposed))
                .collect(),
        }
    }

    /// The accepted preset, the places that have a rule in either policy, and the current grants.
    pub fn outline(&self, now: i64) -> PolicyOutline {
        let mut seen = BTreeSet::new();
        let rules = self.policies().flat_map(|policy| &policy.rules);
        PolicyOutline {
            preset: self.accepted.preset,
            rules: rules
                .filter(|rule| seen.insert(&rule.reach.0))
                .map(|rule| rule.place.clone())
                .collect(),
            grants: self.grants.iter().filter(|grant| grant.until > now).cloned().collect(),
        }
    }

    fn action_row(&self, action: Action, at: &Reach, now: i64) -> PolicyRow {
        let at = &at.with_mailbox(if has_mailbox(action) { at.mailbox() } else { "" });
        let in_mailbox = !at.mailbox().is_empty();
        let (verdict, because) = if !self.allows_account_at(at) {
            (Verdict::Deny, format!("not among {}", Key::AllowedAccounts.word()))
        } else if in_mailbox && self.hides(at, now) {
            (Verdict::Deny, "hidden mailbox".to_owned())
        } else if in_mailbox && !self.allows_mailbox(at) {
            (Verdict::Deny, format!("not among {}", Key::AllowedMailboxes.word()))
        } else {
            let ruling = self.ruling(action, at, now);
            let (verdict, source) =
                self.veil(at, now).filter(|veil| veil.0 > ruling.0).unwrap_or(ruling);
            (verdict, source.to_string())
        };
        PolicyRow { id: action.word().to_owned(), value: verdict.word().to_owned(), because }
    }

    fn key_row(&self, key: Key, at: &Reach) -> PolicyRow {
        let value = self.value(key, at);
        let mut because = sources(&self.accepted, key, at);
        if value != self.accepted.value(key, at) {
            because.push_str(", tightened by the edited file");
        }
        PolicyRow {
            id: key.word().to_owned(),
            value: key.kind().write(&value).to_string(),
            because,
        }
    }
}

fn sources(policy: &Policy, key: Key, at: &Reach) -> String {
    let is_default = *policy.general(key) == key.kind().default();
    let general =
        if is_default { "default".to_owned() } else { format!("[{}]", key.section().word()) };
    policy
        .tightenings(key, at)
        .fold(general, |sources, (line, _)| format!("{sources}, rule at line {line}"))
}

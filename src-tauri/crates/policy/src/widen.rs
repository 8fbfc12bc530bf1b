//! What one policy allows that another did not.
//!
//! Names that no rule mentions are all treated alike, so comparing the two policies for each
//! combination of mentioned names, and one unmentioned name, covers every request.

use std::collections::BTreeSet;

use model::{Action, Verdict};

use crate::Policy;
use crate::action::{ACTIONS, Word};
use crate::key::{KEYS, Key};
use crate::pattern::Noun;
use crate::policy::Rule;
use crate::reach::Reach;
use crate::value::{Kind, beyond};

/// A line for each thing that `new` allows and `old` did not. Empty only if there is none.
pub fn widenings(old: &Policy, new: &Policy) -> Vec<String> {
    let pair = Pair { old, new };
    let mut lines = Vec::new();
    if let (None, Some(preset)) = (old.preset, new.preset) {
        lines.push(format!(
            "The preset {} replaces a policy that denied everything.",
            preset.word()
        ));
    }
    lines.extend(ACTIONS.into_iter().flat_map(|action| pair.action(action)));
    lines.extend(KEYS.iter().flat_map(|key| pair.key(*key)));
    lines.extend(pair.unpinned());
    lines
}

struct Pair<'a> {
    old: &'a Policy,
    new: &'a Policy,
}

impl Pair<'_> {
    fn action(&self, action: Action) -> Vec<String> {
        let verdicts = |policy: &Policy| {
            let rules = policy
                .rules
                .iter()
                .filter_map(|rule| Some((rule.reach.clone(), rule.verdict(action)?)));
            (policy.preset, policy.actions.verdict(action), rules.collect::<Vec<_>>())
        };
        if verdicts(self.old) == verdicts(self.new) {
            return Vec::new();
        }
        self.compare(
            action.word(),
            |rule| rule.verdict(action).is_some(),
            |at| self.verdict_change(action, at),
        )
    }

    fn verdict_change(&self, action: Action, at: &Reach) -> Option<String> {
        let (old, new) = (self.old.ruling(action, at).0, self.new.ruling(action, at).0);
        let veil = |policy: &Policy| policy.veil(at).map(|(verdict, _)| verdict);
        if new < old {
            Some(format!("goes from {} to {}", old.word(), new.word()))
        } else if action == Action::Read && veil(self.new) < veil(self.old) {
            let was = if veil(self.old) == Some(Verdict::Deny) { "hides" } else { "guards" };
            Some(format!("no longer {was} the mailbox"))
        } else {
            None
        }
    }

    fn key(&self, key: Key) -> Vec<String> {
        self.compare(key.word(), |rule| rule.value(key).is_some(), |at| self.value_change(key, at))
    }

    fn value_change(&self, key: Key, at: &Reach) -> Option<String> {
        let (kind, old, new) = (key.kind(), self.old.value(key, at), self.new.value(key, at));
        let entries = |noun, value, other| {
            beyond(noun, value, other)
                .map(|pattern| format!("{:?}", pattern.text))
                .collect::<Vec<_>>()
                .join(", ")
        };
        kind.widens(&old, &new).then(|| match kind {
            Kind::Hides(noun) => format!("no longer has {}", entries(noun, &old, &new)),
            Kind::Only(noun) | Kind::OnlyOrAll(noun) => {
                format!("now has {}", entries(noun, &new, &old))
            }
            _ => format!("goes from {} to {}", kind.write(&old), kind.write(&new)),
        })
    }

    /// Tells each change once, for the most general case in which it shows.
    fn compare(
        &self,
        name: &str,
        concerns: impl Fn(&Rule) -> bool,
        change: impl Fn(&Reach) -> Option<String>,
    ) -> Vec<String> {
        let rules = self.old.rules.iter().chain(&self.new.rules).filter(|rule| concerns(rule));
        let Some(cases) = Reach::cases(rules.map(|rule| &rule.reach)) else {
            return vec![format!("{name} has too many rules to compare, and may allow more.")];
        };
        let mut found: Vec<(Reach, String)> = Vec::new();
        for at in cases {
            if let Some(change) = change(&at)
                && !found.iter().any(|(wider, told)| *told == change && wider.covers(&at))
            {
                found.push((at, change));
            }
        }
        found.iter().map(|(at, change)| format!("{name}{at} {change}.")).collect()
    }

    /// A name that policy stops mentioning can be renamed or deleted, unless no agent can reach it.
    fn unpinned(&self) -> impl Iterator<Item = String> {
        let allowed = &self.new.general(Key::AllowedMailboxes).list;
        let freed = self
            .old
            .mailboxes()
            .filter(|name| !self.new.pins(name) && Noun::Mailbox.any_covers(allowed, name));
        let freed: BTreeSet<_> = freed.collect();
        freed.into_iter().map(|name| {
            format!("The mailbox {name:?} is no longer safe from renaming and deleting.")
        })
    }
}

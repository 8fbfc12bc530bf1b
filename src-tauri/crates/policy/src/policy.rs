//! One policy file, and what it says in any one place.

use std::fmt;

use model::owner::Place;
use model::{Action, Error, Preset, Result, Verdict};

use crate::action::{Word, preset_verdict};
use crate::key::{KEYS, Key};
use crate::pattern::Noun;
use crate::reach::{Reach, TOOL};
use crate::value::Value;

/// One parsed policy file. The default denies everything.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub(crate) preset: Option<Preset>,
    /// The `[actions]` table.
    pub(crate) actions: Rule,
    /// One value for each of [`KEYS`].
    pub(crate) values: Vec<Value>,
    pub(crate) rules: Vec<Rule>,
}

/// One `[[rule]]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rule {
    pub(crate) line: usize,
    /// As the owner wrote it.
    pub(crate) place: Place,
    pub(crate) reach: Reach,
    pub(crate) verdicts: Vec<(Action, Verdict)>,
    pub(crate) values: Vec<(Key, Value)>,
}

/// Where a verdict comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    NoPreset,
    Preset(Preset, Action),
    Actions(Action),
    Rule { line: usize },
    Grant { minutes_left: i64 },
}

/// A verdict and where it comes from.
pub(crate) type Ruling = (Verdict, Source);

impl Default for Policy {
    fn default() -> Self {
        let values = KEYS.iter().map(|key| key.kind().default()).collect();
        Self { preset: None, actions: Rule::default(), values, rules: Vec::new() }
    }
}

impl Rule {
    pub(crate) fn verdict(&self, action: Action) -> Option<Verdict> {
        self.verdicts.iter().find(|(other, _)| *other == action).map(|(_, verdict)| *verdict)
    }

    pub(crate) fn value(&self, key: Key) -> Option<&Value> {
        self.values.iter().find(|(other, _)| *other == key).map(|(_, value)| value)
    }
}

impl Policy {
    /// The preset. Without one, everything is denied.
    pub fn preset(&self) -> Option<Preset> {
        self.preset
    }

    /// Refuses a rule for a tool that does not exist, which would silently do nothing.
    pub fn check_tools(&self, known: &[&str]) -> Result<()> {
        let unknown = |rule: &&Rule| {
            !rule.reach.0[TOOL].is_empty() && !known.contains(&rule.reach.0[TOOL].as_str())
        };
        self.rules.iter().find(unknown).map_or(Ok(()), |Rule { line, reach, .. }| {
            let (tool, known) = (&reach.0[TOOL], known.join(", "));
            Err(Error::invalid(format!(
                "Policy, line {line}: there is no tool {tool:?}. Use one of: {known}."
            )))
        })
    }

    /// The verdict before grants, limits and guards.
    pub(crate) fn ruling(&self, action: Action, at: &Reach) -> Ruling {
        let Some(preset) = self.preset else { return (Verdict::Deny, Source::NoPreset) };
        self.by_rules(action, at, |_| true)
            .or_else(|| {
                self.actions.verdict(action).map(|verdict| (verdict, Source::Actions(action)))
            })
            .unwrap_or((preset_verdict(preset, action), Source::Preset(preset, action)))
    }

    /// What mailbox rules alone say about reading. Deny hides the mailbox, and Ask veils it.
    pub(crate) fn veil(&self, at: &Reach) -> Option<Ruling> {
        self.by_rules(Action::Read, at, |rule| !rule.reach.mailbox().is_empty())
            .filter(|(verdict, _)| *verdict != Verdict::Allow)
    }

    /// The order of precedence: a rule gives way to a narrower one, and the strictest of the rest wins.
    fn by_rules(
        &self,
        action: Action,
        at: &Reach,
        counts: impl Fn(&Rule) -> bool,
    ) -> Option<Ruling> {
        let matching = self.rules.iter().filter(|rule| counts(rule));
        let matching: Vec<_> = matching
            .filter_map(|rule| {
                rule.verdict(action)
                    .filter(|_| rule.reach.covers(at))
                    .map(|verdict| (rule, verdict))
            })
            .collect();
        let gives_way = |rule: &Rule| {
            matching.iter().any(|(narrower, _)| {
                rule.reach.covers(&narrower.reach) && rule.reach != narrower.reach
            })
        };
        let (rule, verdict) = matching
            .iter()
            .filter(|(rule, _)| !gives_way(rule))
            .max_by_key(|(_, verdict)| verdict)?;
        Some((*verdict, Source::Rule { line: rule.line }))
    }

    /// The value in the key's own table.
    pub(crate) fn general(&self, key: Key) -> &Value {
        &self.values[key as usize]
    }

    /// The rules that tighten a key here, each with its line.
    pub(crate) fn tightenings(
        &self,
        key: Key,
        at: &Reach,
    ) -> impl Iterator<Item = (usize, &Value)> {
        let rules = self.rules.iter();
        rules.filter_map(move |rule| {
            rule.value(key).filter(|_| rule.reach.covers(at)).map(|value| (rule.line, value))
        })
    }

    /// Every value of a key that applies here. All of them hold.
    pub(crate) fn values(&self, key: Key, at: &Reach) -> impl Iterator<Item = &Value> {
        [self.general(key)].into_iter().chain(self.tightenings(key, at).map(|(_, value)| value))
    }

    /// Those values as one.
    pub(crate) fn value(&self, key: Key, at: &Reach) -> Value {
        self.tightenings(key, at)
            .fold(self.general(key).clone(), |all, (_, value)| key.kind().both(all, value))
    }

    /// The folded name of every mailbox that the file mentions, for any client.
    pub(crate) fn mailboxes(&self) -> impl Iterator<Item = &str> {
        let listed = [Key::AllowedMailboxes, Key::HiddenMailboxes].into_iter().flat_map(|key| {
            let values = self
                .rules
                .iter()
                .filter_map(move |rule| rule.value(key))
                .chain([self.general(key)]);
            values.flat_map(|value| &value.list).map(|pattern| pattern.folded.as_str())
        });
        listed
            .chain(self.rules.iter().map(|rule| rule.reach.mailbox()))
            .filter(|name| !name.is_empty())
    }

    /// Whether the file mentions this folded name, or a mailbox under it.
    pub(crate) fn pins(&self, mailbox: &str) -> bool {
        self.mailboxes().any(|named| Noun::Mailbox.covers(mailbox, named))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPreset => formatter.write_str("no preset"),
            Self::Preset(preset, action) => {
                write!(formatter, "preset {}: {}", preset.word(), action.word())
            }
            Self::Actions(action) => write!(formatter, "[actions]: {}", action.word()),
            Self::Rule { line } => write!(formatter, "rule at line {line}"),
            Self::Grant { minutes_left } => write!(formatter, "grant, {minutes_left} min left"),
        }
    }
}

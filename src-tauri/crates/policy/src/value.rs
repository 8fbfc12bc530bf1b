//! The values of limits, guards and settings: how they are read, written and compared.

use crate::pattern::{ALL, Noun, Pattern};

const UNLIMITED: &str = "unlimited";

/// What a key takes, its default, and which way is stricter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    /// A count, or none for no limit. Lower is stricter.
    Quota(Option<u32>),
    /// Lower is stricter.
    AtMost { default: u32, most: u32 },
    /// Higher is stricter.
    AtLeast { default: u32, most: u32 },
    /// Lower is stricter, but 0, the default, is never.
    Period { most: u32 },
    /// A switch that is on by default. Off is stricter.
    Permits,
    /// A switch with its default. On is stricter.
    Protects(bool),
    /// What is allowed; nothing by default.
    Only(Noun),
    /// What is allowed; everything by default.
    OnlyOrAll(Noun),
    /// What is hidden; nothing by default.
    Hides(Noun),
}

/// The value of one key. A switch is 0 or 1, and no limit is `u32::MAX`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) number: u32,
    pub(crate) list: Vec<Pattern>,
}

impl Value {
    fn of(number: u32) -> Self {
        Self { number, list: Vec::new() }
    }

    fn list(list: Vec<Pattern>) -> Self {
        Self { number: 0, list }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.number != 0
    }
}

impl Kind {
    pub(crate) fn default(self) -> Value {
        match self {
            Self::Quota(default) => Value::of(default.unwrap_or(u32::MAX)),
            Self::AtMost { default, .. } | Self::AtLeast { default, .. } => Value::of(default),
            Self::Permits => Value::of(1),
            Self::Protects(default) => Value::of(default.into()),
            Self::OnlyOrAll(_) => Value::list(vec![Pattern::all()]),
            Self::Period { .. } | Self::Only(_) | Self::Hides(_) => Value::default(),
        }
    }

    /// What it is a list of, if it is one.
    pub(crate) fn noun(self) -> Option<Noun> {
        match self {
            Self::Only(noun) | Self::OnlyOrAll(noun) | Self::Hides(noun) => Some(noun),
            _ => None,
        }
    }

    /// Reads a value as it is typed, a list with commas between its entries.
    pub(crate) fn read(self, text: &str) -> Result<Value, String> {
        let word = text.trim().to_lowercase();
        let number = word.parse::<u32>().ok();
        let (number, wanted) = match self {
            Self::Only(noun) | Self::OnlyOrAll(noun) | Self::Hides(noun) => {
                return self
                    .read_list(noun, text.split(',').filter(|entry| !entry.trim().is_empty()));
            }
            Self::Quota(_) => (
                number.or((word == UNLIMITED).then_some(u32::MAX)),
                format!("a whole number, or {UNLIMITED:?}"),
            ),
            Self::AtMost { most, .. } | Self::AtLeast { most, .. } | Self::Period { most } => (
                number.filter(|number| *number <= most),
                format!("a whole number from 0 to {most}"),
            ),
            Self::Permits | Self::Protects(_) => {
                let switch = match word.as_str() {
                    "true" | "yes" | "on" => Some(1),
                    "false" | "no" | "off" => Some(0),
                    _ => None,
                };
                (switch, "true or false".to_owned())
            }
        };
        number.map(Value::of).ok_or_else(|| {
            format!("{:?} is not a value that it takes. Write {wanted}.", text.trim())
        })
    }

    pub(crate) fn read_list<'a>(
        self,
        noun: Noun,
        entries: impl IntoIterator<Item = &'a str>,
    ) -> Result<Value, String> {
        let pattern = |entry: &str| match self {
            Self::OnlyOrAll(_) if entry.trim() == ALL => Ok(Pattern::all()),
            _ => noun.pattern(entry),
        };
        entries.into_iter().map(pattern).collect::<Result<_, _>>().map(Value::list)
    }

    /// The value as it stands in the file.
    pub(crate) fn write(self, value: &Value) -> toml_edit::Value {
        match self {
            Self::Only(_) | Self::OnlyOrAll(_) | Self::Hides(_) => {
                value.list.iter().map(|pattern| pattern.text.as_str()).collect()
            }
            Self::Permits | Self::Protects(_) => value.is_on().into(),
            _ if value.number == u32::MAX => UNLIMITED.into(),
            _ => i64::from(value.number).into(),
        }
    }

    /// Whether `new` allows anything that `old` does not.
    pub(crate) fn widens(self, old: &Value, new: &Value) -> bool {
        match self {
            Self::Quota(_) | Self::AtMost { .. } | Self::Permits => new.number > old.number,
            Self::AtLeast { .. } | Self::Protects(_) => new.number < old.number,
            Self::Period { .. } => old.is_on() && (!new.is_on() || new.number > old.number),
            Self::Only(noun) | Self::OnlyOrAll(noun) => beyond(noun, new, old).next().is_some(),
            Self::Hides(noun) => beyond(noun, old, new).next().is_some(),
        }
    }

    /// What holds when both values apply.
    pub(crate) fn both(self, first: Value, second: &Value) -> Value {
        match self {
            _ if !self.widens(second, &first) => first,
            _ if !self.widens(&first, second) => second.clone(),
            Self::Hides(noun) => Value::list(
                first.list.iter().chain(beyond(noun, second, &first)).cloned().collect(),
            ),
            Self::Only(noun) | Self::OnlyOrAll(noun) => {
                let mut shared = Vec::new();
                for pattern in first.list.iter().chain(&second.list) {
                    let covered = |list: &[Pattern]| noun.any_covers(list, &pattern.folded);
                    if covered(&first.list) && covered(&second.list) && !covered(&shared) {
                        shared.push(pattern.clone());
                    }
                }
                Value::list(shared)
            }
            _ => first,
        }
    }
}

/// The entries of `value` that `other` does not cover.
pub(crate) fn beyond<'a>(
    noun: Noun,
    value: &'a Value,
    other: &'a Value,
) -> impl Iterator<Item = &'a Pattern> {
    value.list.iter().filter(move |pattern| !noun.any_covers(&other.list, &pattern.folded))
}

//! Reads a policy file. Whatever would be ignored or could be misread is an error.

use model::owner::Place;
use model::{Action, Error, Result};
use toml_edit::{Document, Item, TableLike};

use crate::Policy;
use crate::action::{ACTIONS, PRESETS, VERDICTS, Word, has_mailbox, listed, named};
use crate::key::{KEYS, Key, SECTIONS, Section};
use crate::policy::Rule;
use crate::reach::{self, FIELDS, Reach, TOOL};
use crate::value::Value;

const MOST_BYTES: usize = 1 << 18;
const MOST_RULES: usize = 500;

/// The format that this release reads and writes. A file that names none has the first.
pub(crate) const NEWEST_FORMAT: i64 = 1;

pub(crate) const FORMAT: &str = "format";
pub(crate) const PRESET: &str = "preset";
pub(crate) const ACTIONS_TABLE: &str = "actions";
pub(crate) const RULE: &str = "rule";

impl Policy {
    /// Reads a policy file. An error names the line, the cause and the fix.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::invalid(format!(
                "The policy is over {} KB. Shorten it.",
                MOST_BYTES >> 10
            )));
        }
        let document = Document::parse(text).map_err(|error| {
            let fix = "Write each line once, as key = \"value\" in straight quotes; a Windows path takes single quotes.";
            fault(line_at(text, error.span()), format!("this is not valid TOML ({}). {fix}", error.message().trim()))
        })?;
        let mut policy = Self::default();
        let mut entries = entries(text, document.as_table());
        // Another format has other keys, which must not be reported as mistakes.
        entries.sort_by_key(|entry| entry.name != FORMAT);
        for entry in entries {
            policy.read(text, &entry)?;
        }
        Ok(policy)
    }

    fn read(&mut self, text: &str, entry: &Entry) -> Result<()> {
        if entry.name == FORMAT {
            entry.check_format()?;
        } else if entry.name == PRESET {
            self.preset = Some(entry.word(PRESETS)?);
        } else if entry.name == ACTIONS_TABLE {
            for entry in entries(text, entry.table()?) {
                let action =
                    exactly(ACTIONS, entry.name).ok_or_else(|| entry.unknown(&listed(ACTIONS)))?;
                self.actions.verdicts.push((action, entry.word(VERDICTS)?));
            }
        } else if let Some(section) = exactly(SECTIONS, entry.name) {
            for entry in entries(text, entry.table()?) {
                let key = exactly(section.keys(), entry.name)
                    .ok_or_else(|| entry.unknown(&listed(section.keys())))?;
                self.values[key as usize] = entry.value(key)?;
            }
        } else if entry.name == RULE {
            let tables = entry
                .item
                .as_array_of_tables()
                .ok_or_else(|| entry.fault("Begin each one with [[rule]]."))?;
            if tables.len() > MOST_RULES {
                return Err(
                    entry.fault(format!("There are over {MOST_RULES}. Merge or remove some."))
                );
            }
            let rules =
                tables.iter().map(|table| rule(line_at(text, table.span()), &entries(text, table)));
            self.rules = rules.collect::<Result<_>>()?;
        } else {
            return Err(
                entry.unknown(&format!("{PRESET}, {ACTIONS_TABLE}, {}, {RULE}", listed(SECTIONS)))
            );
        }
        Ok(())
    }
}

fn rule(line: usize, entries: &[Entry]) -> Result<Rule> {
    let mut names = [const { None }; FIELDS.len()];
    for (field, name) in FIELDS.iter().enumerate() {
        let Some(entry) = entries.iter().find(|entry| entry.name == *name) else { continue };
        let text = entry
            .item
            .as_str()
            .ok_or_else(|| entry.fault("Give one name in quotes, and a rule for each."))?;
        names[field] =
            Some(reach::noun(field).pattern(text).map_err(|cause| entry.fault(cause))?.text);
    }
    let [client, account, mailbox, tool] = names;
    let place = Place { client, account, mailbox, tool };
    let mut rule = Rule { line, reach: Reach::at(&place), place, ..Rule::default() };
    if rule.reach == Reach::default() {
        return Err(fault(
            line,
            format!("the rule does not say where it applies. Add one of: {}.", FIELDS.join(", ")),
        ));
    }
    for entry in entries.iter().filter(|entry| !FIELDS.contains(&entry.name)) {
        if let Some(action) = exactly(ACTIONS, entry.name) {
            check_action(action, &rule.reach).map_err(|cause| entry.fault(cause))?;
            rule.verdicts.push((action, entry.word(VERDICTS)?));
        } else if let Some(key) = exactly(KEYS.iter().copied(), entry.name) {
            check_key(key, &rule.reach).map_err(|cause| entry.fault(cause))?;
            rule.values.push((key, entry.value(key)?));
        } else {
            let keys = listed(Section::Limits.keys().chain(Section::Guards.keys()));
            return Err(entry.unknown(&format!(
                "{}, {}, {keys}",
                FIELDS.join(", "),
                listed(ACTIONS)
            )));
        }
    }
    Ok(rule)
}

/// Refuses a verdict that could never apply where it is set.
pub(crate) fn check_action(action: Action, reach: &Reach) -> Result<(), &'static str> {
    let applies = has_mailbox(action) || reach.mailbox().is_empty();
    applies
        .then_some(())
        .ok_or("It does not happen in a mailbox. Set it for a client, an account or a tool.")
}

/// Refuses a limit, guard or setting that cannot differ where it is set.
pub(crate) fn check_key(key: Key, reach: &Reach) -> Result<(), &'static str> {
    if key.section() == Section::Settings && *reach != Reach::default() {
        Err("It is the same for all clients and accounts. Set it under [settings].")
    } else if !reach.mailbox().is_empty()
        || (!reach.0[TOOL].is_empty() && key != Key::CallsPerMinute)
    {
        Err("It cannot differ by mailbox or tool. Set it for a client or an account.")
    } else {
        Ok(())
    }
}

/// One key of the file, and what it is set to.
struct Entry<'a> {
    line: usize,
    name: &'a str,
    item: &'a Item,
}

fn entries<'a>(text: &str, table: &'a dyn TableLike) -> Vec<Entry<'a>> {
    let line = |name| line_at(text, table.key(name).and_then(toml_edit::Key::span));
    table.iter().map(|(name, item)| Entry { line: line(name), name, item }).collect()
}

impl<'a> Entry<'a> {
    fn table(&self) -> Result<&'a dyn TableLike> {
        self.item
            .as_table_like()
            .ok_or_else(|| self.fault(format!("Begin it with the line [{}].", self.name)))
    }

    fn check_format(&self) -> Result<()> {
        match self.item.as_integer() {
            Some(1..=NEWEST_FORMAT) => Ok(()),
            Some(format) if format > NEWEST_FORMAT => Err(fault(
                self.line,
                "a newer Drawbridge wrote this file, and it has been left as it is; update Drawbridge.".to_owned(),
            )),
            _ => Err(self.fault(format!("Write {FORMAT} = {NEWEST_FORMAT}, without quotes."))),
        }
    }

    fn word<T: Word, const N: usize>(&self, choices: [T; N]) -> Result<T> {
        let word = self.item.as_str().and_then(|word| named(choices, word));
        word.ok_or_else(|| {
            self.fault(format!("Write one of these, in quotes: {}.", listed(choices)))
        })
    }

    fn value(&self, key: Key) -> Result<Value> {
        let kind = key.kind();
        let value = if let Some(noun) = kind.noun() {
            let list = self
                .item
                .as_array()
                .and_then(|list| list.iter().map(|entry| entry.as_str()).collect());
            let list: Vec<_> =
                list.ok_or_else(|| self.fault("Write a list, such as [\"one\", \"two\"]."))?;
            kind.read_list(noun, list)
        } else {
            kind.read(&match self.item.as_value() {
                Some(toml_edit::Value::String(text)) => text.value().clone(),
                Some(toml_edit::Value::Integer(number)) => number.value().to_string(),
                Some(toml_edit::Value::Boolean(switch)) => switch.value().to_string(),
                _ => self.item.type_name().to_owned(),
            })
        };
        value.map_err(|cause| self.fault(cause))
    }

    fn fault(&self, fix: impl AsRef<str>) -> Error {
        fault(self.line, format!("{} cannot be set like this. {}", self.name, fix.as_ref()))
    }

    fn unknown(&self, known: &str) -> Error {
        let home = match (exactly(KEYS.iter().copied(), self.name), exactly(ACTIONS, self.name)) {
            (Some(key), _) => format!("under [{}]", key.section().word()),
            (_, Some(_)) => format!("under [{ACTIONS_TABLE}]"),
            _ if [FORMAT, PRESET].contains(&self.name) => "to the top of the file".to_owned(),
            _ => {
                return fault(
                    self.line,
                    format!("{:?} is not a key here. Use one of: {known}.", self.name),
                );
            }
        };
        fault(self.line, format!("{} does not belong here. Move it {home}.", self.name))
    }
}

/// Keys keep their case, as in all TOML, so that none can be set twice.
fn exactly<T: Word>(choices: impl IntoIterator<Item = T>, name: &str) -> Option<T> {
    choices.into_iter().find(|choice| choice.word() == name)
}

pub(crate) fn line_at(text: &str, span: Option<std::ops::Range<usize>>) -> usize {
    1 + text.bytes().take(span.map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count()
}

fn fault(line: usize, message: String) -> Error {
    Error::invalid(format!("Policy, line {line}: {message}"))
}

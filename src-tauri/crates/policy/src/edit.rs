//! Changes a policy file, and keeps its comments and layout.

use model::owner::{Place, PolicyEdit};
use model::{Error, Preset, Result};
use toml_edit::{ArrayOfTables, Document, DocumentMut, Item, Table, TableLike};

use crate::Policy;
use crate::action::{ACTIONS, Word, listed, named};
use crate::key::{KEYS, Key};
use crate::parse::{ACTIONS_TABLE, PRESET, RULE, check_action, check_key, line_at};
use crate::reach::{self, FIELDS, Reach};
use crate::value::{Kind, Value};

/// The file after one change. The result parses.
///
/// A list is typed with commas. An empty value restores the default, or takes the key out of its rule.
pub fn edit(text: &str, edit: &PolicyEdit) -> Result<String> {
    let mut file =
        File { policy: Policy::parse(text)?, document: text.parse().map_err(Error::internal)? };
    match edit {
        PolicyEdit::Preset(preset) => file.choose(*preset)?,
        PolicyEdit::Set { action, verdict, place } => {
            check_action(*action, &reach_of(place)?).map_err(|fix| refusal(action.word(), fix))?;
            file.set(ACTIONS_TABLE, place, action.word(), Some(verdict.word().into()))?;
        }
        PolicyEdit::Constraints { values, place } => {
            for (name, typed) in values {
                file.constrain(name, typed, place)?;
            }
        }
    }
    let mut edited = file.document.to_string();
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Policy::parse(&edited).map(|_| edited)
}

/// The file without the rules for exactly this place, and the comments that stand right above them.
pub fn remove_rule(text: &str, place: &Place) -> Result<String> {
    let (policy, reach) = (Policy::parse(text)?, reach_of(place)?);
    let document = Document::parse(text).map_err(Error::internal)?;
    let tables = document.get(RULE).and_then(Item::as_array_of_tables).into_iter().flatten();
    let found: Vec<_> =
        policy.rules.iter().zip(tables).filter(|(rule, _)| rule.reach == reach).collect();
    if found.is_empty() {
        return Err(Error::invalid(format!(
            "The policy file has no rule{reach}. If you took it out, reload the policy."
        )));
    }
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    for (rule, table) in found.into_iter().rev() {
        let last_value =
            table.iter().filter_map(|(_, item)| item.span()).map(|span| span.end).max();
        let end = line_at(text, last_value.map(|end| end..end));
        let above = &lines[..rule.line - 1];
        let comments =
            above.iter().rev().take_while(|line| line.trim_start().starts_with('#')).count();
        let start = above.len() - comments;
        let has_gap = above[..start].last().is_some_and(|line| line.trim().is_empty());
        lines.drain(start - usize::from(has_gap)..end);
    }
    Ok(lines.concat())
}

struct File {
    /// As it was before the change.
    policy: Policy,
    document: DocumentMut,
}

impl File {
    /// A ready-made preset replaces the exceptions to the last one. Custom starts from what holds now.
    fn choose(&mut self, preset: Preset) -> Result<()> {
        for action in ACTIONS {
            let verdict =
                (preset == Preset::Custom).then(|| self.policy.ruling(action, &Reach::default()).0);
            self.set(
                ACTIONS_TABLE,
                &Place::default(),
                action.word(),
                verdict.map(|verdict| verdict.word().into()),
            )?;
        }
        put(self.document.as_table_mut(), PRESET, Some(preset.word().into()));
        Ok(())
    }

    fn constrain(&mut self, name: &str, typed: &str, place: &Place) -> Result<()> {
        let keys = KEYS.iter().copied();
        let key = named(keys.clone(), name).ok_or_else(|| {
            Error::invalid(format!("There is no limit {name:?}. Use one of: {}.", listed(keys)))
        })?;
        let (kind, reach) = (key.kind(), reach_of(place)?);
        check_key(key, &reach).map_err(|fix| refusal(name, fix))?;
        let typed = (!typed.trim().is_empty())
            .then(|| kind.read(typed))
            .transpose()
            .map_err(|fix| refusal(name, &fix))?;
        let value = if reach == Reach::default() {
            Some(typed.unwrap_or_else(|| kind.default()))
        } else {
            typed.map(|value| self.tightening(key, value)).transpose()?
        };
        self.set(key.section().word(), place, key.word(), value.map(|value| kind.write(&value)))
    }

    /// Refuses a value for a rule that would not take effect.
    fn tightening(&self, key: Key, value: Value) -> Result<Value> {
        let (kind, general) = (key.kind(), self.policy.general(key));
        if matches!(kind, Kind::Hides(_)) || !kind.widens(general, &value) {
            return Ok(value);
        }
        let general = kind.write(general);
        let fix = format!(
            "It is {general} for everyone, and a rule can only tighten that. Widen it for everyone first."
        );
        Err(refusal(key.word(), &fix))
    }

    /// Sets or removes a key: in its section where the place is everywhere, and otherwise in the place's rule.
    fn set(
        &mut self,
        section: &str,
        place: &Place,
        name: &str,
        value: Option<toml_edit::Value>,
    ) -> Result<()> {
        let reach = reach_of(place)?;
        if reach == Reach::default() {
            if value.is_some() {
                self.document.entry(section).or_insert_with(toml_edit::table);
            }
            if let Some(table) = self.document.get_mut(section).and_then(Item::as_table_like_mut) {
                put(table, name, value);
            }
            return Ok(());
        }
        if value.is_some() && !self.rules(&reach).any(|_| true) {
            self.add_rule(place);
        }
        // Of several rules for one place the strictest wins, so none may keep the old value.
        let is_set = self.rules(&reach).any(|rule| rule.contains_key(name));
        for (index, rule) in self.rules(&reach).enumerate() {
            if rule.contains_key(name) || (!is_set && index == 0) {
                put(rule, name, value.clone());
            }
        }
        Ok(())
    }

    /// The rules for exactly this place.
    fn rules(&mut self, reach: &Reach) -> impl Iterator<Item = &mut Table> {
        let rules = self.document.get_mut(RULE).and_then(Item::as_array_of_tables_mut);
        rules.into_iter().flat_map(ArrayOfTables::iter_mut).filter(move |rule| {
            Reach::new(
                FIELDS.map(|field| rule.get(field).and_then(Item::as_str).unwrap_or_default()),
            ) == *reach
        })
    }

    /// Adds a rule at the very end, below the closing comments.
    fn add_rule(&mut self, place: &Place) {
        let mut rule = Table::new();
        for (field, name) in FIELDS.into_iter().zip(reach::names(place)) {
            put(&mut rule, field, name.map(|name| name.trim().into()));
        }
        let closing = self.document.trailing().as_str().unwrap_or_default().trim_end();
        rule.decor_mut().set_prefix(if closing.is_empty() {
            "\n".to_owned()
        } else {
            format!("{closing}\n\n")
        });
        rule.set_position(Some(isize::MAX));
        self.document.set_trailing("");
        if let Some(rules) =
            self.document.entry(RULE).or_insert_with(toml_edit::array).as_array_of_tables_mut()
        {
            rules.push(rule);
        }
    }
}

/// Sets or removes one key, and keeps the comments around its value.
fn put(table: &mut dyn TableLike, name: &str, value: Option<toml_edit::Value>) {
    match (table.get_mut(name).and_then(Item::as_value_mut), value) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(name, Item::Value(new))),
        (_, None) => drop(table.remove(name)),
    }
}

/// Refuses a blank name, which would otherwise mean everyone.
fn reach_of(place: &Place) -> Result<Reach> {
    for (field, name) in reach::names(place).into_iter().enumerate() {
        let pattern = name.map(|name| reach::noun(field).pattern(name)).transpose();
        pattern.map_err(|fix| Error::invalid(format!("The {} {fix}", FIELDS[field])))?;
    }
    Ok(Reach::at(place))
}

fn refusal(name: &str, fix: &str) -> Error {
    Error::invalid(format!("{name} cannot be set like this. {fix}"))
}

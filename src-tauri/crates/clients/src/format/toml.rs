//! TOML.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::Line;
use crate::SERVER;
use crate::entry::Entry;

pub fn parse(text: &str) -> Result<Value, Line> {
    toml_edit::de::from_str(text)
        .map_err(|error| Some(text.get(..error.span()?.start)?.split('\n').count()))
}

pub fn set(text: &str, section: &str, entry: Option<&Entry>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let mut headless = Table::new();
    headless.set_implicit(true);
    let servers = document.entry(section).or_insert(Item::Table(headless)).as_table_like_mut()?;
    let old = servers.get(SERVER).and_then(Item::as_table);
    let (decor, position) = (old.map(|old| old.decor().clone()), old.and_then(Table::position));
    let Some(entry) = entry else {
        servers.remove(SERVER);
        // The comments above a table go with it, though they may be about what came before.
        let above = decor.as_ref().and_then(|decor| decor.prefix()?.as_str());
        return Some(format!(
            "{document}{}",
            above.filter(|text| text.contains('#')).unwrap_or_default()
        ));
    };
    let mut table = toml_edit::ser::to_document(entry).ok()?.into_table();
    *table.decor_mut() = decor.unwrap_or_default();
    table.set_position(position);
    servers.insert(SERVER, Item::Table(table));
    Some(document.to_string())
}

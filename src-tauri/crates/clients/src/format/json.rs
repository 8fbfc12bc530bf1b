//! JSON with comments.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::Value;

use super::Line;
use crate::SERVER;
use crate::entry::Entry;

/// What VS Code and Zed read. A file that needs more leniency is broken for its own program.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &str) -> Result<Value, Line> {
    let root = CstRootNode::parse(text, &DIALECT).map_err(|error| error.line_display())?;
    Ok(root.to_serde_value().unwrap_or_default())
}

pub fn set(text: &str, section: &str, entry: Option<&Entry>) -> Option<String> {
    let root = CstRootNode::parse(text, &DIALECT).ok()?;
    let servers = root.object_value_or_set().object_value_or_set(section);
    match (servers.get(SERVER), entry.map(|entry| input(&entry.clone().into()))) {
        (Some(old), Some(new)) => old.set_value(new),
        (None, Some(new)) => drop(servers.append(SERVER, new)),
        (old, None) => old?.remove(),
    }
    Some(root.to_string())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}

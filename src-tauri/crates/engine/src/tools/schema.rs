//! Flat schemas that every client accepts, and arguments as models really send them.

use model::{Error, Hints, Result, Tool, ToolSet};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::object::clipped;

/// The keywords that every client understands.
const KEYWORDS: [&str; 6] = ["type", "description", "enum", "items", "properties", "required"];

/// The only arguments that mean something when they are blank.
const MAY_BE_BLANK: [&str; 2] = ["subject", "body"];

/// The tool whose arguments are a `T`, and those `common` ones that the gate takes for itself.
pub fn tool<T: JsonSchema>(name: &'static str, hints: Hints, common: &[&str]) -> Tool {
    let generator = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let mut schema = flat(generator.into_root_schema_for::<T>().as_value());
    let description = schema
        .shift_remove("description")
        .and_then(|text| Some(text.as_str()?.to_owned()))
        .unwrap_or_default();
    let properties = schema.entry("properties").or_insert_with(|| json!({}));
    for name in common {
        properties[*name] = json!({"type": if *name == "dry_run" { "boolean" } else { "string" }});
    }
    Tool { name, description: description.leak(), set: ToolSet::Mail, schema, hints }
}

/// Without null, formats and alternatives, each of which breaks some client.
fn flat(schema: &Value) -> Map<String, Value> {
    let not_null = |values: &[Value]| {
        values
            .iter()
            .filter(|value| !value.is_null() && *value != "null")
            .cloned()
            .collect::<Vec<_>>()
    };
    let mut flattened = Map::new();
    // An enum with documented variants is a choice of constants.
    if let Some(choices) = schema["oneOf"].as_array().or(schema["anyOf"][0]["oneOf"].as_array()) {
        flattened.insert("type".to_owned(), "string".into());
        flattened.insert(
            "enum".to_owned(),
            choices.iter().map(|choice| choice["const"].clone()).collect(),
        );
    }
    for keyword in KEYWORDS {
        let value = match (keyword, &schema[keyword]) {
            (_, Value::Null) => continue,
            ("type", Value::Array(types)) => not_null(types).swap_remove(0),
            ("enum", Value::Array(values)) => not_null(values).into(),
            ("description", Value::String(text)) => text.replace('\n', " ").into(),
            ("items", items) => undescribed(flat(items)).into(),
            ("properties", Value::Object(fields)) => fields
                .iter()
                .map(|(name, field)| (name.clone(), Value::from(flat(field))))
                .collect(),
            (_, other) => other.clone(),
        };
        flattened.insert(keyword.to_owned(), value);
    }
    if flattened.contains_key("enum") { undescribed(flattened) } else { flattened }
}

/// Such a description is the Rust type's, and not written for a model.
fn undescribed(mut schema: Map<String, Value>) -> Map<String, Value> {
    schema.shift_remove("description");
    schema
}

/// The arguments in the schema's own types. Null is absent, and so is optional text that is blank, since
/// some models fill in every argument. An unknown name is an error.
pub fn coerce(
    schema: &Map<String, Value>,
    arguments: Map<String, Value>,
) -> Result<Map<String, Value>> {
    let empty = Map::new();
    let properties = schema.get("properties").and_then(Value::as_object).unwrap_or(&empty);
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    let required: Vec<_> = required.filter_map(Value::as_str).collect();
    let mut coerced = Map::new();
    // Gemini CLI adds this to every call.
    for (name, value) in arguments
        .into_iter()
        .filter(|(name, value)| !value.is_null() && name != "wait_for_previous")
    {
        let is_singular = name == "id" && properties.contains_key("ids");
        let name = if is_singular { "ids".to_owned() } else { name };
        let Some(property) = properties.get(&name).and_then(Value::as_object) else {
            let known = properties.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let next = if known.is_empty() {
                "this tool takes none".to_owned()
            } else if properties.contains_key("query") {
                format!("use: {known}. Conditions go into query, as in `in:Archive is:unread`")
            } else {
                format!("use: {known}")
            };
            return Err(Error::invalid(format!(
                "There is no argument {:?}; {next}.",
                clipped(&name, 60)
            )));
        };
        let is_blank = property["type"] == "string"
            && value.as_str().is_some_and(|text| text.trim().is_empty());
        if is_blank && !required.contains(&&*name) && !MAY_BE_BLANK.contains(&&*name) {
            continue;
        }
        let value = fit(&name, property, value)?;
        if coerced.insert(name, value).is_some() {
            return Err(Error::invalid("There are both id and ids; give only ids."));
        }
    }
    if let Some(missing) = required.iter().find(|name| !coerced.contains_key(**name)) {
        return Err(Error::invalid(format!("The argument {missing} is missing; add it.")));
    }
    // So that a request's hash does not depend on the order of its arguments.
    coerced.sort_keys();
    Ok(coerced)
}

fn fit(name: &str, schema: &Map<String, Value>, value: Value) -> Result<Value> {
    let kind = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    let parsed = value.as_str().filter(|_| kind != "string").and_then(|text| {
        let text = if kind == "boolean" { text.to_lowercase() } else { text.to_owned() };
        serde_json::from_str::<Value>(&text)
            .ok()
            .filter(|parsed| kind != "array" || parsed.is_array() || parsed.is_object())
    });
    let wrong =
        |wanted: &str| Error::invalid(format!("The argument {name} must be {wanted}; correct it."));
    match (kind, parsed.unwrap_or(value)) {
        ("array", value) => {
            let items = if let Value::Array(items) = value { items } else { vec![value] };
            let item =
                schema.get("items").and_then(Value::as_object).ok_or_else(|| wrong("left out"))?;
            items.into_iter().map(|value| fit(name, item, value)).collect()
        }
        ("object", Value::Object(fields)) => coerce(schema, fields).map(Value::Object),
        ("string", Value::String(text)) => match schema.get("enum").and_then(Value::as_array) {
            Some(choices) => choices
                .iter()
                .find(|choice| **choice == text.trim().to_lowercase())
                .cloned()
                .ok_or_else(|| wrong(&format!("one of {}", json!(choices)))),
            None => Ok(text.into()),
        },
        ("string", Value::Number(number)) => Ok(number.to_string().into()),
        ("boolean", Value::Bool(on)) => Ok(on.into()),
        ("integer", Value::Number(number)) => {
            let whole = number.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0);
            whole
                .map(|number| (number as u32).into())
                .ok_or_else(|| wrong("a whole number, not below 0"))
        }
        ("string", _) => Err(wrong("text")),
        ("boolean", _) => Err(wrong("true or false")),
        _ => Err(wrong(&format!("an {kind}"))),
    }
}

//! The reference page of the tools.

use model::Tool;
use serde_json::Value;

use super::entries;
use crate::object::json;
use crate::resources::{PROMPTS, RESOURCES};

const HEAD: &str = "# Tools

This page is generated from the tools themselves, with the descriptions that a model gets.
[Agents](agents.md) describes what they have in common. A required argument is in bold.
";

/// `docs/tools.md`.
pub fn reference() -> String {
    let mut page = HEAD.to_owned();
    let mut set = None;
    for entry in entries() {
        let Tool { name, description, schema, .. } = &entry.tool;
        if set.replace(entry.tool.set) != Some(entry.tool.set) {
            page += &format!("\n## The {} set\n", word(entry.tool.set));
        }
        page += &format!("\n### `{name}`\n\n{description}\n\n");
        let actions: Vec<String> = entry.actions.iter().map(word).collect();
        if !actions.is_empty() {
            page += &format!("- Action: {}\n", actions.join(" or "));
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = schema
                .get("required")
                .and_then(Value::as_array)
                .is_some_and(|names| names.iter().any(|known| known == name));
            let name = if is_required { format!("**`{name}`**") } else { format!("`{name}`") };
            let help = property["description"]
                .as_str()
                .map(|help| format!(": {help}"))
                .unwrap_or_default();
            page += &format!("- {name} ({}){help}\n", kind(property));
        }
    }
    page += "\n## Resources\n\nEach is read through the gate, as a call of the tool that gives the same.\n\n";
    page.extend(
        RESOURCES
            .iter()
            .map(|resource| format!("- `{}`: {}\n", resource.uri, resource.description)),
    );
    page += "\n## Prompts\n\n";
    page.extend(
        PROMPTS.iter().map(|prompt| format!("- `{}`: {}\n", prompt.name, prompt.description)),
    );
    page.replace("\n\n\n", "\n\n")
}

fn kind(property: &Value) -> String {
    match (property["enum"].as_array(), property["properties"].as_object(), &property["items"]) {
        (Some(choices), ..) => choices.iter().map(word).collect::<Vec<_>>().join(" or "),
        (_, Some(fields), _) => fields.keys().map(word).collect::<Vec<_>>().join(" and "),
        (.., Value::Null) => property["type"].as_str().unwrap_or_default().to_owned(),
        (.., items) => format!("list of {}", kind(items)),
    }
}

fn word(value: impl serde::Serialize) -> String {
    json(value).to_string().replace('"', "`")
}

//! The JSON objects that results are made of.

use serde::Serialize;
use serde_json::{Map, Value};

/// A JSON object that leaves out what is empty or false.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Object(pub Map<String, Value>);

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    /// This object with one more field.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// This object with a list that stays even when empty, so that "none" is said outright.
    #[must_use]
    pub fn with_list(mut self, name: &str, items: Vec<Object>) -> Self {
        self.0.insert(name.to_owned(), items.into());
        self
    }

    /// This object with all the fields of another.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        match value.into() {
            Value::Null | Value::Bool(false) => {}
            Value::String(text) if text.is_empty() => {}
            Value::Array(items) if items.is_empty() => {}
            Value::Object(fields) if fields.is_empty() => {}
            value => drop(self.0.insert(name.to_owned(), value)),
        }
    }

    /// Its compact JSON.
    pub fn text(&self) -> String {
        serde_json::to_string(&self.0).unwrap_or_default()
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.0)
    }
}

/// Our own types always serialise.
pub fn json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// "1 message", "2,000 messages".
pub fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of a text, at most `bytes` long.
pub fn clipped(text: &str, bytes: usize) -> String {
    match text.floor_char_boundary(bytes) {
        end if end == text.len() => text.to_owned(),
        end => format!("{}…", &text[..end]),
    }
}

//! JSON-RPC envelopes: reading just enough of one, and writing the launcher's own.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use server::standby::{ErrorData, ServerResult};
use server::wire;

/// The outside of a request, notification or response.
#[derive(Deserialize)]
pub struct Message<'a> {
    /// Absent in a notification.
    pub id: Option<Value>,
    /// Absent in a response.
    #[serde(borrow)]
    pub method: Option<Cow<'a, str>>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    /// Present in a response that is a failure.
    pub error: Option<IgnoredAny>,
}

impl<'a> Message<'a> {
    /// Reads the envelope, and skips over the rest.
    pub fn parse(line: &'a [u8]) -> Result<Self, ErrorData> {
        serde_json::from_slice(line).map_err(|error| {
            let advice = "The line is not one JSON-RPC message; send one JSON object on each line.";
            if error.is_data() {
                ErrorData::invalid_request(advice, None)
            } else {
                ErrorData::parse_error(advice, None)
            }
        })
    }

    /// The parameters, as they were written.
    pub fn params(&self) -> &'a str {
        self.params.map_or("{}", RawValue::get)
    }

    /// The request that a `notifications/cancelled` names.
    pub fn cancelled_id(&self) -> Option<Value> {
        serde_json::from_str::<Value>(self.params()).ok()?.get_mut("requestId").map(Value::take)
    }
}

#[derive(Serialize)]
struct Response<'a> {
    jsonrpc: &'static str,
    id: &'a Value,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Box<ServerResult>),
    Error(ErrorData),
}

/// Answers one of the client's requests.
pub fn reply(id: &Value, result: Result<ServerResult, ErrorData>) {
    let outcome = result.map(Box::new).map_or_else(Outcome::Error, Outcome::Result);
    send(&Response { jsonrpc: "2.0", id, outcome });
}

/// Notifies the client, within a subscription if it has no session.
pub fn notify(method: &str, mut params: Value, subscription: Option<&Value>) {
    if let Some(id) = subscription {
        params["_meta"] = json!({ "io.modelcontextprotocol/subscriptionId": id });
    }
    send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
}

fn send(message: &impl Serialize) {
    if let Ok(line) = wire::line(message) {
        pass_on(&line);
    }
}

/// Writes a whole line to the client. One that has gone also closes our input, which ends the launcher.
pub fn pass_on(line: &[u8]) {
    let _ = io::stdout().lock().write_all(line);
}

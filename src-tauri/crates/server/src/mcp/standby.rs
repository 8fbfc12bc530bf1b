//! What the launcher can say without a host, in the same words as the host.

use model::{Code, Error, ToolSet};
use rmcp::model::{
    ClientJsonRpcMessage, DiscoverResult, EmptyResult, ProtocolVersion, RequestMetaObject,
    SubscriptionFilter,
};
pub use rmcp::model::{ErrorData, ServerResult};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Reply, offer};

/// The parts of a request's parameters that are read here.
#[derive(Deserialize)]
struct Params {
    #[serde(rename = "_meta", default)]
    meta: RequestMetaObject,
    #[serde(default)]
    notifications: SubscriptionFilter,
}

fn parse<T: DeserializeOwned>(params: &str) -> Reply<T> {
    serde_json::from_str(params).map_err(|error| ErrorData::invalid_params(error.to_string(), None))
}

/// The parameters of a request that has to say by itself which revision it speaks.
fn self_contained(params: &str) -> Reply<Params> {
    let params: Params = parse(params)?;
    let known = ProtocolVersion::KNOWN_VERSIONS;
    if let Some(version) = params.meta.protocol_version().filter(|version| !known.contains(version))
    {
        return Err(ErrorData::unsupported_protocol_version(version, known));
    }
    match params.meta.missing_required_keys(&ProtocolVersion::NO_INITIALIZE).as_slice() {
        [] => Ok(params),
        missing => {
            Err(ErrorData::invalid_params(format!("_meta lacks {}", missing.join(", ")), None))
        }
    }
}

/// Refuses a request that the host cannot read. Its answer, if any, would lack the id that the client waits for.
pub fn check(line: &[u8]) -> Reply<()> {
    if let Ok(ClientJsonRpcMessage::Request(_)) = serde_json::from_slice(line) {
        return Ok(());
    }
    let advice = "The request cannot be read; send JSON-RPC 2.0 with a string or an integer as id and an \
        object as params, nested under 128 deep, with no half of a surrogate pair in a string.";
    Err(ErrorData::invalid_request(advice, None))
}

/// The answer to `initialize`.
pub fn initialize(params: &str) -> Reply<ServerResult> {
    Ok(ServerResult::InitializeResult(offer::initialize(&parse(params)?)))
}

/// The answer to `server/discover`.
pub fn discover(params: &str) -> Reply<ServerResult> {
    self_contained(params)?;
    let versions = ProtocolVersion::KNOWN_VERSIONS.to_vec();
    Ok(ServerResult::DiscoverResult(DiscoverResult::from_server_info(versions, offer::config())))
}

/// The answer to `ping`.
pub fn ping() -> Reply<ServerResult> {
    Ok(ServerResult::EmptyResult(EmptyResult {}))
}

/// The notifications that a `subscriptions/listen` request is granted.
pub fn subscription(params: &str) -> Reply<Value> {
    Ok(json!(offer::subscription(&self_contained(params)?.notifications)))
}

/// The answer to a request that no host will answer, for the reason `why`.
///
/// The lists need no host. Tools are the default set, so that a client that lists only once still works later.
pub fn answer(method: &str, has_session: bool, why: &Error) -> Reply<ServerResult> {
    let default_tools = || engine::catalogue().iter().filter(|tool| tool.set == ToolSet::Mail);
    let mut result = match method {
        "tools/list" => ServerResult::ListToolsResult(offer::tools(default_tools())),
        "prompts/list" => ServerResult::ListPromptsResult(offer::prompts()),
        "resources/list" => ServerResult::ListResourcesResult(offer::resources()),
        "resources/templates/list" => ServerResult::ListResourceTemplatesResult(offer::templates()),
        "tools/call" => ServerResult::CallToolResult(offer::failure(why)),
        _ => return Err(offer::protocol_error(why)),
    };
    if has_session {
        result.strip_result_type_for_legacy_peer();
    } else {
        result.fill_missing_cache_hints();
    }
    Ok(result)
}

/// The error for a request that the host took, and did not live to answer.
pub fn interrupted() -> Error {
    let message = "Drawbridge stopped before it answered, so the outcome is unknown; \
                   before repeating a change, look for it with operations_status.";
    Error::new(Code::HostUnreachable, message)
}

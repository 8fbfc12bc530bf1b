//! The engine's tools, resources, prompts and results, in MCP's words.
//!
//! No cache hints are set here: rmcp then marks each list as private and stale at once.

use std::collections::HashMap;
use std::sync::LazyLock;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use model::{Code, Error, ToolOutput};
use rmcp::ErrorData;
use rmcp::model::{
    CallToolResult, ContentBlock, ErrorCode, GetPromptResult, Implementation,
    InitializeRequestParams, InitializeResult, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, Prompt, PromptMessage, ProtocolVersion, Resource,
    ResourceTemplate, Role, ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
    ToolAnnotations,
};
use serde_json::json;

/// The media type of every resource.
pub(super) const JSON: &str = "application/json";

/// Each tool by its name, converted once; a clone shares the schema.
static TOOLS: LazyLock<HashMap<&str, Tool>> =
    LazyLock::new(|| engine::catalogue().iter().map(|entry| (entry.name, tool(entry))).collect());

/// Does now what the first client would otherwise wait for.
pub(crate) fn prepare() {
    LazyLock::force(&TOOLS);
}

fn tool(entry: &'static model::Tool) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(entry.hints.read_only)
        .destructive(entry.hints.destructive)
        .idempotent(entry.hints.idempotent)
        .open_world(entry.hints.open_world);
    Tool::new(entry.name, entry.description, entry.schema.clone()).with_annotations(annotations)
}

fn capabilities() -> ServerCapabilities {
    ServerCapabilities::builder()
        .enable_prompts()
        .enable_resources()
        .enable_resources_subscribe()
        .enable_tools()
        .enable_tool_list_changed()
        .build()
}

pub(super) fn config() -> ServerConfig {
    let server =
        Implementation::new("drawbridge", env!("CARGO_PKG_VERSION")).with_title("Drawbridge");
    ServerConfig::new(capabilities())
        .with_server_info(server)
        .with_instructions(engine::INSTRUCTIONS)
}

pub(super) fn initialize(request: &InitializeRequestParams) -> InitializeResult {
    let asked = &request.protocol_version;
    let served = asked.has_initialize() && ProtocolVersion::KNOWN_VERSIONS.contains(asked);
    config().with_protocol_version(if served {
        asked.clone()
    } else {
        ProtocolVersion::LATEST_WITH_INITIALIZE
    })
}

pub(super) fn subscription(requested: &SubscriptionFilter) -> SubscriptionFilter {
    requested.supported_by(&capabilities())
}

pub(super) fn tools<'a>(shown: impl IntoIterator<Item = &'a model::Tool>) -> ListToolsResult {
    ListToolsResult::with_all_items(
        shown.into_iter().filter_map(|entry| TOOLS.get(entry.name).cloned()).collect(),
    )
}

pub(super) fn resources() -> ListResourcesResult {
    let fixed = engine::RESOURCES.iter().filter(|entry| !entry.uri.contains('{'));
    let resource = |entry: &engine::Resource| {
        Resource::new(entry.uri, entry.name)
            .with_description(entry.description)
            .with_mime_type(JSON)
    };
    ListResourcesResult::with_all_items(fixed.map(resource).collect())
}

pub(super) fn templates() -> ListResourceTemplatesResult {
    let open = engine::RESOURCES.iter().filter(|entry| entry.uri.contains('{'));
    let template = |entry: &engine::Resource| {
        ResourceTemplate::new(entry.uri, entry.name)
            .with_description(entry.description)
            .with_mime_type(JSON)
    };
    ListResourceTemplatesResult::with_all_items(open.map(template).collect())
}

pub(super) fn prompts() -> ListPromptsResult {
    let prompt = |entry: &engine::Prompt| Prompt::new(entry.name, Some(entry.description), None);
    ListPromptsResult::with_all_items(engine::PROMPTS.iter().map(prompt).collect())
}

pub(super) fn prompt(name: &str) -> Result<GetPromptResult, ErrorData> {
    let unknown = || {
        protocol_error(&Error::invalid("No prompt has that name; choose one from prompts/list."))
    };
    let entry = engine::PROMPTS.iter().find(|entry| entry.name == name).ok_or_else(unknown)?;
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, entry.text)])
        .with_description(entry.description))
}

pub(super) fn success(output: ToolOutput) -> CallToolResult {
    let images = output
        .images
        .into_iter()
        .map(|(kind, bytes)| ContentBlock::image(STANDARD.encode(bytes), kind));
    CallToolResult::success(
        std::iter::once(ContentBlock::text(output.text)).chain(images).collect(),
    )
}

pub(super) fn failure(error: &Error) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(json!(error).to_string())])
}

/// An error for a request that has no `isError` to carry it. The stable code goes in its data.
pub(super) fn protocol_error(error: &Error) -> ErrorData {
    let code = match error.code {
        Code::UnknownTool | Code::InvalidArguments => ErrorCode::INVALID_PARAMS,
        Code::NotFound => ErrorCode::RESOURCE_NOT_FOUND,
        _ => ErrorCode::INTERNAL_ERROR,
    };
    ErrorData::new(code, error.message.clone(), Some(json!({ "error": error.code })))
}

pub(super) fn unread(error: &Error, uri: &str) -> ErrorData {
    ErrorData { data: Some(json!({ "error": error.code, "uri": uri })), ..protocol_error(error) }
}

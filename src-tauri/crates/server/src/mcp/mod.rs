//! MCP in both eras: with `initialize` and a session, and without.

mod call;
mod offer;
mod resources;
pub mod standby;

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};

use engine::Event;
use model::{Caller, Code};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CancelledNotificationParam, GetPromptRequestParams,
    GetPromptResponse, InitializeRequestParams, InitializeResult, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, RequestId,
    ResourceContents, ServerConfig, SubscribeRequestParams, SubscriptionFilter,
    UnsubscribeRequestParams,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::host::{self, Shared};
use crate::wire::MAX_REQUEST;

pub(crate) use offer::prepare;

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Reply<T> = Result<T, ErrorData>;

/// Serves one launcher until it hangs up or the host stops.
pub(crate) async fn serve(
    host: Arc<Shared>,
    caller: Caller,
    stream: impl AsyncRead + AsyncWrite + Send + 'static,
) {
    let (read, write) = tokio::io::split(stream);
    let transport = AsyncRwTransport::new(read, write).with_max_line_length(MAX_REQUEST);
    let stopped = host.stopped.child_token();
    if let Ok(service) = Handler::new(host, caller).serve_with_ct(transport, stopped).await {
        let _ = service.waiting().await;
    }
}

/// Answers one client, on one connection or in one HTTP session or request.
pub(crate) struct Handler {
    host: Arc<Shared>,
    caller: Caller,
    /// The requests that the client has lately cancelled.
    cancelled: watch::Sender<VecDeque<RequestId>>,
    /// Tells a client with a session about changes to its tools.
    announcer: OnceLock<AbortOnDropHandle<()>>,
    /// Tells it about changes to the resources that it has subscribed to.
    followed: parking_lot::Mutex<HashMap<String, AbortOnDropHandle<()>>>,
}

impl Handler {
    pub fn new(host: Arc<Shared>, caller: Caller) -> Self {
        let (cancelled, announcer, followed) = Default::default();
        Self { host, caller, cancelled, announcer, followed }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        offer::config()
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Reply<InitializeResult> {
        self.announcer.get_or_init(|| {
            let mut tools = ToolWatch::new(self);
            AbortOnDropHandle::new(tokio::spawn(async move {
                while tools.changed().await {
                    let _ = context.peer.notify_tool_list_changed().await;
                }
            }))
        });
        Ok(offer::initialize(&request))
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(offer::subscription(requested))
    }

    async fn listen(&self, context: SubscriptionContext) -> Reply<()> {
        let mut tools = ToolWatch::new(self);
        let tell_tools = async {
            while tools.changed().await {
                // The sink refuses this for a subscription that did not ask for it.
                let _ = context.sink().notify_tool_list_changed().await;
            }
        };
        tokio::select! {
            () = context.request_context().ct.cancelled() => {}
            () = tell_tools => {}
            () = self.tell_listener(&context) => {}
        }
        Ok(())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, context: Context) -> Reply<()> {
        self.follow(request.uri, context).await
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Reply<()> {
        self.followed.lock().remove(&request.uri);
        Ok(())
    }

    async fn list_tools(&self, _: Page, _: Context) -> Reply<ListToolsResult> {
        Ok(offer::tools(self.host.engine.tools(&self.caller)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Reply<CallToolResponse> {
        match self.call(request, &context).await {
            Ok(output) => Ok(offer::success(output).into()),
            Err(error) if error.code == Code::UnknownTool => Err(offer::protocol_error(&error)),
            Err(error) => Ok(offer::failure(&error).into()),
        }
    }

    async fn on_cancelled(
        &self,
        notice: CancelledNotificationParam,
        _: NotificationContext<RoleServer>,
    ) {
        if let Some(id) = notice.request_id {
            self.note_cancelled(id);
        }
    }

    async fn list_resources(&self, _: Page, _: Context) -> Reply<ListResourcesResult> {
        Ok(offer::resources())
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Context,
    ) -> Reply<ListResourceTemplatesResult> {
        Ok(offer::templates())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Reply<ReadResourceResponse> {
        let _job =
            self.host.workload.admit().ok_or_else(|| offer::protocol_error(&host::stopping()))?;
        match self.host.engine.read_resource(&self.caller, &request.uri).await {
            Ok(text) => {
                let contents =
                    ResourceContents::text(text, request.uri).with_mime_type(offer::JSON);
                Ok(ReadResourceResult::new(vec![contents]).into())
            }
            Err(error) => Err(offer::unread(&error, &request.uri)),
        }
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Reply<ListPromptsResult> {
        Ok(offer::prompts())
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Reply<GetPromptResponse> {
        offer::prompt(&request.name).map(Into::into)
    }
}

/// Picks out the engine's events that really change one client's tool list.
struct ToolWatch {
    events: broadcast::Receiver<Event>,
    host: Arc<Shared>,
    caller: Caller,
    names: Vec<&'static str>,
}

impl ToolWatch {
    fn new(handler: &Handler) -> Self {
        let (host, caller) = (Arc::clone(&handler.host), handler.caller.clone());
        let mut watch = Self { events: host.engine.events(), host, caller, names: Vec::new() };
        watch.names = watch.look();
        watch
    }

    fn look(&self) -> Vec<&'static str> {
        self.host.engine.tools(&self.caller).iter().map(|tool| tool.name).collect()
    }

    /// Waits for the next change; false once there can be none.
    async fn changed(&mut self) -> bool {
        loop {
            match self.events.recv().await {
                Ok(Event::Tools) | Err(RecvError::Lagged(_)) => {
                    let names = self.look();
                    if names != self.names {
                        self.names = names;
                        return true;
                    }
                }
                Ok(_) => {}
                Err(RecvError::Closed) => return false,
            }
        }
    }
}

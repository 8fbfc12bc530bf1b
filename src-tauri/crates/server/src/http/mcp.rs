//! MCP over Streamable HTTP, at `/mcp`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use model::Caller;
use parking_lot::Mutex;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use crate::host::Shared;
use crate::mcp::Handler;
use crate::wire::{MAX_REQUEST, too_large};

type Service = StreamableHttpService<Handler, LocalSessionManager>;

/// A service for each client, so that one client's session id means nothing under another's token.
struct Services {
    host: Arc<Shared>,
    by_client: Mutex<HashMap<String, Service>>,
}

/// Serves until the host stops.
pub(crate) async fn serve(host: Arc<Shared>, listener: TcpListener) {
    let stopped = host.stopped.clone();
    let services = Arc::new(Services { host, by_client: Mutex::default() });
    super::run(listener, Router::new().route("/mcp", any(answer)).with_state(services), stopped)
        .await;
}

async fn answer(State(services): State<Arc<Services>>, request: Request) -> Response {
    let engine = &services.host.engine;
    let token = super::bearer_token(request.headers());
    let Some(client) = token.and_then(|token| engine.client_for_token(token)) else {
        return super::unauthorized(
            "The bearer token is missing or not valid; get one with `drawbridge clients add NAME --http-token`.",
        );
    };
    let response = services.of(client).handle(request).await;
    match response.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => super::refuse(status, too_large()),
        _ => response.into_response(),
    }
}

impl Services {
    fn of(&self, client: String) -> Service {
        self.by_client.lock().entry(client).or_insert_with_key(|client| self.create(client)).clone()
    }

    fn create(&self, client: &str) -> Service {
        let (host, caller) =
            (Arc::clone(&self.host), Caller { client: client.to_owned(), peer: None });
        let config = StreamableHttpServerConfig::default()
            // Host and Origin have been checked already, before the token.
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MAX_REQUEST)
            .with_cancellation_token(host.stopped.child_token());
        Service::new(
            move || Ok(Handler::new(Arc::clone(&host), caller.clone())),
            Arc::default(),
            config,
        )
    }
}

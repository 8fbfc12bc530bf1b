//! The owner's pages in a browser, and the two endpoints that they call.
//!
//! The token travels in the URL's fragment, which browsers never send, and comes back in a header, which
//! another site cannot set. It is no proof of presence: the engine asks for that itself.

mod chores;
#[cfg(test)]
mod types;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
    X_FRAME_OPTIONS,
};
use axum::http::{StatusCode, Uri};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use include_dir::{Dir, include_dir};
use model::owner::{self, Call};
use model::{Code, Error, Result, Secret};
use serde::de::DeserializeOwned;
use serde_json::Value;
use subtle::ConstantTimeEq;
use tokio_util::sync::{CancellationToken, DropGuard};

pub use self::chores::{Chore, Site};
use super::{bearer_token, refuse, unauthorized};
use crate::Connection;
use crate::wire::{self, MAX_REQUEST};

static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../ui/dist");
const ENTRY: &str = "main.html";
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                              connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The running review page. It is served until this is dropped.
pub struct Review {
    /// The address to open, with the token in its fragment.
    pub url: String,
    shared: Arc<Shared>,
    stop: DropGuard,
}

struct Shared {
    connection: Connection,
    token: Secret,
}

impl Review {
    /// Stops serving, and closes the connection.
    pub async fn close(self) {
        drop(self.stop);
        self.shared.connection.vacate().await;
    }
}

/// Serves the review page at a loopback address, behind a new token.
pub async fn serve(connection: Connection, address: SocketAddr) -> Result<Review> {
    let (listener, address) = super::bind(address).await?;
    let shared = Arc::new(Shared { connection, token: Secret::new(platform::random::<32>()?) });
    let router = Router::new()
        .route("/owner", post(owner))
        .route("/chore", post(chore))
        .fallback(get(page))
        .layer(map_response(harden))
        .with_state(Arc::clone(&shared));
    let stop = CancellationToken::new();
    tokio::spawn(super::run(listener, router, stop.clone()));
    Ok(Review {
        url: format!("http://{address}/#{}", shared.token.expose()),
        shared,
        stop: stop.drop_guard(),
    })
}

/// The pages hold no data, so they need no token.
async fn page(uri: Uri) -> Response {
    let path = match uri.path().trim_start_matches('/') {
        "" => ENTRY,
        path => path,
    };
    let Some(file) = PAGES.get_file(path) else {
        let error = Error::new(
            Code::NotFound,
            "There is no such page; open the address that `drawbridge ui` printed.",
        );
        return refuse(StatusCode::NOT_FOUND, error);
    };
    let media_type = mime_guess::from_path(path).first_or_octet_stream();
    ([(CONTENT_TYPE, media_type.as_ref())], file.contents()).into_response()
}

async fn owner(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    answer(&shared, request, |call| shared.connection.owner_in_browser(call)).await
}

async fn chore(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let engine = &shared.connection.options.engine;
    let site = Site { home: engine.home.clone(), launcher: engine.extractor.clone() };
    let overview = async {
        let call = Call { request: owner::Request::Overview, proof: None };
        serde_json::from_value(shared.connection.owner_in_browser(call).await?)
            .map_err(Error::internal)
    };
    answer(&shared, request, |chore| site.attend(chore, overview)).await
}

/// Checks the token, and has `work` answer the body.
async fn answer<T: DeserializeOwned, F: Future<Output = Result<Value>>>(
    shared: &Shared,
    request: Request,
    work: impl FnOnce(T) -> F,
) -> Response {
    let expected = shared.token.expose().as_bytes();
    if !bearer_token(request.headers()).is_some_and(|token| token.as_bytes().ct_eq(expected).into())
    {
        return unauthorized(
            "This page's token is missing or old; open the address that `drawbridge ui` printed.",
        );
    }
    let Ok(body) = to_bytes(request.into_body(), MAX_REQUEST).await else {
        return refuse(StatusCode::PAYLOAD_TOO_LARGE, wire::too_large());
    };
    let Ok(asked) = serde_json::from_slice(&body) else {
        return refuse(StatusCode::BAD_REQUEST, wire::malformed());
    };
    let answer = work(asked);
    match answer.await {
        Ok(value) => Json(value).into_response(),
        Err(error) => refuse(status(error.code), error),
    }
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::InvalidArguments => StatusCode::BAD_REQUEST,
        Code::ProofRequired | Code::Denied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        _ => StatusCode::CONFLICT,
    }
}

async fn harden(response: Response) -> impl IntoResponse {
    let headers = [
        (CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
    ];
    (headers, response)
}

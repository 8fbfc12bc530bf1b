//! What the two HTTP servers share: both listen on loopback alone, and trust no other site.

pub(crate) mod mcp;
pub mod review;

use std::net::{IpAddr, SocketAddr};

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use model::{Code, Error, Result};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

/// Listens on a loopback address, and says which port that gave.
pub(crate) async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    if !address.ip().is_loopback() {
        let port = address.port();
        return Err(Error::invalid(format!(
            "HTTP is served on loopback only, not on {address}; use 127.0.0.1:{port}."
        )));
    }
    let taken = |error| {
        Error::new(
            Code::Conflict,
            format!("Cannot listen on {address} ({error}); choose another port."),
        )
    };
    let listener = TcpListener::bind(address).await.map_err(taken)?;
    let bound = listener.local_addr().map_err(taken)?;
    Ok((listener, bound))
}

/// Serves `router` behind the guard, until `stop` fires and the open requests have ended.
async fn run(listener: TcpListener, router: Router, stop: CancellationToken) {
    // An event stream is written in small pieces, each of which Nagle's algorithm would hold back.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let server = axum::serve(listener, router.layer(middleware::from_fn(guard)));
    if let Err(error) = server.with_graceful_shutdown(stop.cancelled_owned()).await {
        tracing::error!(%error, "the HTTP server failed");
    }
}

async fn guard(request: Request, next: Next) -> Response {
    if is_local(request.headers()) {
        return next.run(request).await;
    }
    let message = "The request names another site in Host or Origin; use the address that Drawbridge printed.";
    refuse(StatusCode::FORBIDDEN, Error::new(Code::Denied, message))
}

/// A rebound DNS name shows in `Host`, and another site's page in `Origin`. Any port passes, for SSH tunnels.
fn is_local(headers: &HeaderMap) -> bool {
    let Some(host) =
        headers.get(HOST).and_then(|host| host.to_str().ok()?.parse::<Authority>().ok())
    else {
        return false;
    };
    let name = host.host().trim_matches(['[', ']']);
    let loopback = name.eq_ignore_ascii_case("localhost")
        || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    loopback && headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn unauthorized(message: &str) -> Response {
    let refusal = refuse(StatusCode::UNAUTHORIZED, Error::new(Code::Denied, message));
    ([(WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
}

fn refuse(status: StatusCode, error: Error) -> Response {
    (status, Json(error)).into_response()
}

//! The requests that Drawbridge makes to the web: one-click unsubscribing (RFC 8058), and webhooks.
//!
//! A link comes from a stranger's mail. So the request is one fixed POST over HTTPS to a public
//! address, with no redirect, cookie or proxy, and nothing of the answer is kept but its status.

mod address;
pub mod webhook;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use hyper::client::conn::http1;
use hyper::{Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use model::{Code, Error, Result};
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use url::{Position, Url};

pub use address::{check, is_public};

const DEADLINE: Duration = Duration::from_secs(15);
const LARGEST_HEAD: usize = 64 << 10;

/// Unsubscribes with the default [`Client`].
pub async fn one_click(url: &str) -> Result<()> {
    spawn_blocking(Client::default).await.map_err(Error::internal)?.one_click(url).await
}

/// Whom a request trusts, and where it may go.
#[derive(Clone, Debug)]
pub struct Client {
    /// The authorities that may vouch for a host.
    pub roots: Arc<RootCertStore>,
    /// Whether an address may be connected to.
    pub allows: fn(IpAddr) -> bool,
}

/// The platform's roots, which this reads from disk, and public addresses only.
impl Default for Client {
    fn default() -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        Self { roots: Arc::new(roots), allows: is_public }
    }
}

impl Client {
    /// Posts `List-Unsubscribe=One-Click` to the link. Only a 2xx answer is success.
    pub async fn one_click(&self, url: &str) -> Result<()> {
        let url = address::parse(url, self.allows)?;
        let exchange = async {
            let stream = self.connect(&url).await?;
            let form = [("content-type", "application/x-www-form-urlencoded")];
            post(stream, &url, &form, "List-Unsubscribe=One-Click".to_owned())
                .await
                .map_err(|_| failure(&url, "gave no readable answer"))
        };
        let status = timeout(DEADLINE, exchange)
            .await
            .map_err(|_| failure(&url, "did not answer in time"))??;
        match status.as_u16() {
            200..300 => Ok(()),
            300..400 => Err(failure(&url, "answered with a redirect, which is not followed")),
            code => Err(failure(&url, &format!("answered with status {code}"))),
        }
    }

    /// Resolves once and connects to what was checked, so that a name cannot change in between.
    async fn connect(&self, url: &Url) -> Result<TlsStream<TcpStream>> {
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let resolved = lookup_host((host, url.port().unwrap_or(443))).await;
        let resolved = resolved.map_err(|_| failure(url, "cannot be found"))?;
        let allowed: Vec<SocketAddr> =
            resolved.filter(|address| (self.allows)(address.ip())).collect();
        if allowed.is_empty() {
            return Err(address::not_public());
        }
        let socket = TcpStream::connect(allowed.as_slice())
            .await
            .map_err(|_| failure(url, "cannot be reached"))?;
        self.secure(host, socket)
            .await
            .map_err(|_| failure(url, "offers no TLS with a trusted certificate"))
    }

    async fn secure(&self, host: &str, socket: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds everywhere"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let config = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_root_certificates(Arc::clone(&self.roots))
            .with_no_client_auth();
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        TlsConnector::from(Arc::new(config)).connect(name, socket).await
    }
}

/// Hangs up as soon as the answer's head has come.
async fn post(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    url: &Url,
    headers: &[(&str, &str)],
    body: String,
) -> io::Result<StatusCode> {
    let request = Request::post(&url[Position::BeforePath..Position::AfterQuery])
        .header(header::HOST, url.authority())
        .header(header::USER_AGENT, "Drawbridge");
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let request = request.body(body).map_err(io::Error::other)?;
    let handshake =
        http1::Builder::new().max_buf_size(LARGEST_HEAD).handshake(TokioIo::new(stream));
    let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
    // Dropping the answer and the sender is what ends the connection.
    let asking = async move { sender.send_request(request).await.map(|answer| answer.status()) };
    tokio::join!(asking, connection).0.map_err(io::Error::other)
}

fn failure(url: &Url, what: &str) -> Error {
    let host = url.host_str().unwrap_or_default();
    Error::new(
        Code::Conflict,
        format!(
            "Unsubscribing was not confirmed, since {host} {what}; try again later, or unsubscribe by mail."
        ),
    )
}

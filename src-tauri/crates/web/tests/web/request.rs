use std::net::IpAddr;
use std::sync::Arc;

use drawbridge_web::Client;
use model::Result;
use rustls::pki_types::PrivateKeyDer;
use rustls::{RootCertStore, ServerConfig};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

const BODY: &str = "List-Unsubscribe=One-Click";

/// An HTTPS server on a free loopback port, and a client that trusts it.
struct Mock {
    listener: TcpListener,
    acceptor: TlsAcceptor,
    client: Client,
    url: String,
}

impl Mock {
    async fn start(certified_name: &str) -> Self {
        let identity = rcgen::generate_simple_self_signed([certified_name.to_owned()]).unwrap();
        let key = PrivateKeyDer::try_from(identity.signing_key.serialize_der()).unwrap();
        #[expect(deprecated, reason = "ring is the only provider in this build")]
        let config = ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key)
            .unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(identity.cert.der().clone()).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self {
            url: format!("https://{}/leave?token=a b#part", listener.local_addr().unwrap()),
            listener,
            acceptor: TlsAcceptor::from(Arc::new(config)),
            client: Client { roots: Arc::new(roots), allows: |ip: IpAddr| ip.is_loopback() },
        }
    }

    /// The outcome, and the request that arrived. The mock leaves hanging up to the client.
    async fn answer(&self, answer: &str) -> (Result<()>, String) {
        let serving = async {
            let (socket, _) = self.listener.accept().await.unwrap();
            let mut request = Vec::new();
            if let Ok(mut stream) = self.acceptor.accept(socket).await {
                while !request.ends_with(BODY.as_bytes()) {
                    request.push(stream.read_u8().await.unwrap());
                }
                let _ = stream.write_all(answer.as_bytes()).await;
                let _ = stream.read_to_end(&mut request).await;
            }
            String::from_utf8(request).unwrap()
        };
        tokio::join!(self.client.one_click(&self.url), serving)
    }

    fn was_left_alone(self) -> bool {
        self.listener.into_std().unwrap().accept().is_err()
    }
}

#[tokio::test]
async fn the_request_is_the_same_bare_post_every_time() {
    let mock = Mock::start("127.0.0.1").await;
    let expected = format!(
        "POST /leave?token=a%20b HTTP/1.1\r\nhost: {}\r\nuser-agent: Drawbridge\r\n\
         content-type: application/x-www-form-urlencoded\r\ncontent-length: 26\r\n\r\n{BODY}",
        mock.listener.local_addr().unwrap()
    );
    for answer in [
        "HTTP/1.1 200 OK\r\nSet-Cookie: id=1\r\nContent-Length: 0\r\n\r\n",
        "HTTP/1.1 204 No Content\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\na body that never ends",
    ] {
        assert_eq!(mock.answer(answer).await, (Ok(()), expected.clone()));
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (mock, elsewhere) = (Mock::start("127.0.0.1").await, Mock::start("127.0.0.1").await);
    let answer = format!("HTTP/1.1 307 Moved\r\nLocation: {}\r\n\r\n", elsewhere.url);
    assert!(mock.answer(&answer).await.0.unwrap_err().message.contains("redirect"));
    assert!(elsewhere.was_left_alone());
}

#[tokio::test]
async fn other_answers_are_failures_that_quote_nothing() {
    let mock = Mock::start("127.0.0.1").await;
    let oversized = format!("HTTP/1.1 200 OK\r\nX: {}", "token".repeat(100_000));
    for (answer, reason) in [
        ("HTTP/1.1 500 token\r\n\r\ntoken", "status 500"),
        ("token\r\n\r\n", "no readable answer"),
        (&oversized, "no readable answer"),
    ] {
        let message = mock.answer(answer).await.0.unwrap_err().message;
        assert!(message.contains(reason) && !message.contains("token"), "{message}");
    }
}

#[tokio::test]
async fn an_untrusted_or_misnamed_certificate_gets_no_request() {
    let mut untrusted = Mock::start("127.0.0.1").await;
    untrusted.client.roots = Arc::new(RootCertStore::empty());
    for mock in [untrusted, Mock::start("other.example").await] {
        let (outcome, request) = mock.answer("").await;
        assert!(outcome.unwrap_err().message.contains("trusted certificate"));
        assert_eq!(request, "");
    }
}

#[tokio::test]
async fn an_address_that_the_filter_refuses_is_not_contacted() {
    let mut mock = Mock::start("127.0.0.1").await;
    mock.client.allows = drawbridge_web::is_public;
    assert!(mock.client.one_click(&mock.url).await.unwrap_err().message.contains("private"));
    assert!(mock.was_left_alone());
}

#[tokio::test(start_paused = true)]
async fn a_silent_host_runs_into_the_deadline() {
    let mock = Mock::start("127.0.0.1").await;
    assert!(mock.client.one_click(&mock.url).await.unwrap_err().message.contains("in time"));
}

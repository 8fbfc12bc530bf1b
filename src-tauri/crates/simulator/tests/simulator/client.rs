//! A bare client, which shares no code with the simulator.

use std::{io, sync::Arc, time::Duration};

use base64::prelude::*;
use drawbridge_simulator::Simulator;
use rustls::{
    ClientConfig, DigitallySignedStruct, Error, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;

/// After this long a test has hung.
pub const PATIENCE: Duration = Duration::from_secs(60);

trait Stream: AsyncRead + AsyncWrite + Unpin + Send + Sync {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + Sync> Stream for T {}

pub struct Client(BufReader<Box<dyn Stream>>);

impl Client {
    pub async fn connect(port: u16) -> io::Result<Self> {
        let stream = TcpStream::connect(("127.0.0.1", port)).await?;
        stream.set_nodelay(true)?;
        Ok(Self(BufReader::new(Box::new(stream))))
    }

    /// Logged in over IMAP.
    pub async fn imap(simulator: &Simulator) -> Self {
        let login = simulator.login();
        let mut client = Self::connect(login.imap_port).await.unwrap();
        client.ok(&format!("LOGIN {} {}", login.username, login.password)).await;
        client
    }

    /// Logged in over SMTP, with an envelope for carol@other.test.
    pub async fn smtp(simulator: &Simulator) -> Self {
        let login = simulator.login();
        let mut client = Self::connect(login.smtp_port).await.unwrap();
        let secret = BASE64_STANDARD.encode(format!("\0{}\0{}", login.username, login.password));
        let envelope = "MAIL FROM:<owner@example.com>\r\nRCPT TO:<carol@other.test>\r\n";
        client.write(format!("EHLO client.test\r\nAUTH PLAIN {secret}\r\n{envelope}")).await;
        while !client.response().await.unwrap().contains("gets this") {}
        client
    }

    /// Starts TLS, and accepts this certificate alone.
    pub async fn pinned(self, pem: &str) -> io::Result<Self> {
        self.handshake(Arc::new(Pin(certificate(pem)))).await
    }

    async fn handshake(self, verifier: Arc<dyn ServerCertVerifier>) -> io::Result<Self> {
        let config = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .unwrap()
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_no_client_auth();
        let name = ServerName::try_from("127.0.0.1").unwrap();
        let stream =
            TlsConnector::from(Arc::new(config)).connect(name, self.0.into_inner()).await?;
        Ok(Self(BufReader::new(Box::new(stream))))
    }

    /// A closed connection shows at the next read.
    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).await.ok();
        self.0.flush().await.ok();
    }

    /// Whether the server sends nothing, and keeps the line open, for this long.
    pub async fn is_silent_for(&mut self, duration: Duration) -> bool {
        timeout(duration, self.0.fill_buf()).await.is_err()
    }

    /// The next response with its literals, or none once the server has closed.
    pub async fn response(&mut self) -> Option<String> {
        timeout(PATIENCE, read_response(&mut self.0)).await.expect("the server should answer")
    }

    /// All responses to an IMAP command, the tagged one last, unless the server closes first.
    pub async fn command(&mut self, command: &str) -> Vec<String> {
        self.write(format!("t {command}\r\n")).await;
        let mut responses = Vec::new();
        while let Some(response) = self.response().await {
            let tagged = response.starts_with("t ") || response.starts_with(" BAD");
            responses.push(response);
            if tagged {
                break;
            }
        }
        responses
    }

    /// The untagged responses to an IMAP command that must succeed.
    pub async fn ok(&mut self, command: &str) -> String {
        let mut responses = self.command(command).await;
        let last = responses.pop();
        assert!(last.as_ref().is_some_and(|last| last.starts_with("t OK")), "{command}: {last:?}");
        responses.concat()
    }

    /// One number from STATUS.
    pub async fn status(&mut self, mailbox: &str, item: &str) -> u32 {
        let responses = self.ok(&format!("STATUS \"{mailbox}\" ({item})")).await;
        responses.rsplit(' ').next().unwrap().trim_end_matches(['\r', '\n', ')']).parse().unwrap()
    }

    /// The bytes of one section of one message.
    pub async fn section(&mut self, uid: u32, section: &str) -> String {
        let response = self.ok(&format!("UID FETCH {uid} (BODY.PEEK[{section}])")).await;
        response
            .split_once("}\r\n")
            .unwrap()
            .1
            .strip_suffix(&format!(" UID {uid})\r\n"))
            .unwrap()
            .to_owned()
    }
}

pub async fn read_response(reader: &mut (impl AsyncBufReadExt + Unpin)) -> Option<String> {
    let mut response = Vec::new();
    loop {
        let start = response.len();
        reader.read_until(b'\n', &mut response).await.ok()?;
        let line = String::from_utf8_lossy(response[start..].strip_suffix(b"\r\n")?);
        let length = line.strip_suffix('}').and_then(|line| line.rsplit_once('{')?.1.parse().ok());
        let Some(length) = length else {
            return Some(String::from_utf8_lossy(&response).into_owned());
        };
        let mut literal = vec![0; length];
        reader.read_exact(&mut literal).await.ok()?;
        response.extend(literal);
    }
}

pub fn certificate(pem: &str) -> CertificateDer<'static> {
    CertificateDer::from_pem_slice(pem.as_bytes()).unwrap()
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

#[derive(Debug)]
struct Pin(CertificateDer<'static>);

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        (*presented == self.0)
            .then(ServerCertVerified::assertion)
            .ok_or(Error::General("not the pinned one".into()))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &provider().signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &provider().signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        provider().signature_verification_algorithms.supported_schemes()
    }
}

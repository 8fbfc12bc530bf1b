//! TLS that identifies a server by its certificate's fingerprint.

use std::io;
use std::sync::Arc;

use model::{Error, Fingerprint, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, SignatureScheme};
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

/// An encrypted line.
pub type Stream = TlsStream<BufReader<TcpStream>>;

/// The fingerprint of the first certificate in a PEM file, such as Bridge's exported `cert.pem`.
pub fn fingerprint_of_pem(pem: &[u8]) -> Result<Fingerprint> {
    let text = String::from_utf8_lossy(pem);
    let Some(start) = text.find("-----BEGIN CERTIFICATE-----") else {
        return Err(Error::invalid(if text.contains("PRIVATE KEY-----") {
            "This file holds a private key, which should stay with Bridge; give cert.pem instead."
        } else {
            "This file holds no certificate; give the cert.pem that Bridge's settings export."
        }));
    };
    let unindented = text[start..].lines().map(str::trim).collect::<Vec<_>>().join("\n");
    CertificateDer::from_pem_slice(unindented.as_bytes())
        .ok()
        .filter(|certificate| ParsedCertificate::try_from(certificate).is_ok())
        .map(|certificate| Fingerprint::of(&certificate))
        .ok_or_else(|| {
            Error::invalid("The certificate in this file is damaged; export it from Bridge again.")
        })
}

/// Starts TLS, and returns the fingerprint of the certificate whose key the server proved to hold.
/// The caller decides whether that is the right one.
pub async fn handshake(
    host: &str,
    socket: BufReader<TcpStream>,
) -> io::Result<(Stream, Fingerprint)> {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere")]
    let provider = crypto::ring::default_provider();
    let verifier = KeyHolder(provider.signature_verification_algorithms);
    let config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    let stream = TlsConnector::from(Arc::new(config)).connect(name, socket).await?;
    let chain = stream.get_ref().1.peer_certificates().unwrap_or_default();
    let fingerprint = Fingerprint::of(chain.first().ok_or(io::ErrorKind::InvalidData)?);
    Ok((stream, fingerprint))
}

/// Checks the handshake's signature and no chain: Bridge's certificate is self-signed and marked
/// as a CA, which the stock verifier rejects even as a root.
#[derive(Debug)]
struct KeyHolder(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for KeyHolder {
    fn verify_server_cert(
        &self,
        _certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}

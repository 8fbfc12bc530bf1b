//! A self-signed certificate of the kind that Bridge makes.

use std::{error::Error, io, sync::Arc};

use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose, date_time_ymd,
};
use rustls::{ServerConfig, pki_types::PrivatePkcs8KeyDer};
use sha2::{Digest, Sha256};
use tokio_rustls::TlsAcceptor;

use crate::{HOST, ORGANISATION, clock};

/// The certificate for both ports, with its key.
pub struct Certificate {
    pub pem: String,
    pub fingerprint: String,
    pub acceptor: TlsAcceptor,
}

impl Certificate {
    /// Makes one with a new key. Like Bridge's it is a CA, which stock verifiers refuse in a server.
    pub fn generate() -> io::Result<Self> {
        Self::build().map_err(io::Error::other)
    }

    fn build() -> Result<Self, Box<dyn Error + Send + Sync>> {
        let mut parameters = CertificateParams::new([HOST.to_string()])?;
        parameters.distinguished_name = DistinguishedName::new();
        parameters.distinguished_name.push(DnType::OrganizationName, ORGANISATION);
        parameters.distinguished_name.push(DnType::CommonName, HOST.to_string());
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters.key_usages = vec![
            KeyUsagePurpose::DigitalSignature,
            KeyUsagePurpose::KeyEncipherment,
            KeyUsagePurpose::KeyCertSign,
        ];
        parameters.extended_key_usages =
            vec![ExtendedKeyUsagePurpose::ServerAuth, ExtendedKeyUsagePurpose::ClientAuth];
        let last_year =
            i32::from(mail_parser::DateTime::from_timestamp(clock::unix_time()).year) - 1;
        parameters.not_before = date_time_ymd(last_year, 1, 1);
        parameters.not_after = date_time_ymd(last_year + 20, 1, 1);

        let key = KeyPair::generate()?;
        let certificate = parameters.self_signed(&key)?;
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds everywhere"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(
                vec![certificate.der().clone()],
                PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
            )?;
        Ok(Self {
            pem: certificate.pem(),
            fingerprint: hex::encode(Sha256::digest(certificate.der())),
            acceptor: Arc::new(config).into(),
        })
    }
}

use drawbridge_bridge::{Imap, Protocol, check_smtp, detect, fingerprint_of_pem};
use model::{Code, Endpoint, Fingerprint, Secret};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::script::Script;

#[test]
fn a_certificate_is_read_however_it_was_saved() {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (pem, key) = (identity.cert.pem(), identity.signing_key.serialize_pem());
    for saved in [
        pem.trim().to_owned(),
        format!("\u{feff}{}", pem.replace('\n', "\r\n")),
        format!("Bridge's certificate: {pem}\nRegards"),
        format!("  {}", pem.replace('\n', " \n  ")),
        format!("{key}{pem}"),
    ] {
        assert_eq!(fingerprint_of_pem(saved.as_bytes()), Ok(Fingerprint::of(identity.cert.der())));
    }
    for (saved, reason) in [
        (key.as_str(), "private key"),
        ("", "no certificate"),
        (&pem[..200], "damaged"),
        (&key.replace("PRIVATE KEY", "CERTIFICATE"), "damaged"),
    ] {
        assert!(fingerprint_of_pem(saved.as_bytes()).unwrap_err().message.contains(reason));
    }
}

#[tokio::test]
async fn another_certificate_hears_nothing_and_is_named() {
    let password = Secret::new("password");
    for (protocol, greeting) in [(Protocol::Imap, "S: * OK"), (Protocol::Smtp, "S: 220 ready")] {
        let script = Script::play(greeting).await;
        let endpoint = Endpoint { pin: Fingerprint::of(b"another"), ..script.endpoint.clone() };
        let outcome = match protocol {
            Protocol::Imap => Imap::connect(&endpoint, "user", &password).await.map(drop),
            Protocol::Smtp => check_smtp(&endpoint, "user", &password).await,
        };
        let error = outcome.unwrap_err();
        assert_eq!(error.code, Code::CertificateChanged);
        assert!(error.message.contains(&format!("--fingerprint {}", script.endpoint.pin)));
        script.finish(()).await;
    }
}

#[tokio::test]
async fn a_port_without_tls_is_an_error() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let _ = socket.write_all(b"* OK plain\r\n").await;
            let _ = BufReader::new(&mut socket).read_until(b'\n', &mut Vec::new()).await;
            let _ = socket.write_all(b"a0 BAD unknown\r\n").await;
        }
    });
    let error = detect("127.0.0.1", port, Protocol::Imap).await.unwrap_err();
    assert!(error.message.contains("offers no TLS"), "{error}");
}

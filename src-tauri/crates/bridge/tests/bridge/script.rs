//! A TLS server that plays one exchange, and fails on any command that is not in it.

use std::sync::Arc;

use drawbridge_bridge::Imap;
use model::{Endpoint, Fingerprint, Secret, Security};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_rustls::TlsAcceptor;

pub struct Script {
    pub endpoint: Endpoint,
    playing: JoinHandle<()>,
}

impl Script {
    /// `C:` lines are expected, `S:` lines are sent, and `CLOSE` hangs up.
    /// A `$` in an `S:` line is the last tag, and in a `C:` line any tag.
    pub async fn play(script: &str) -> Self {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::try_from(identity.signing_key.serialize_der()).unwrap();
        #[expect(deprecated, reason = "ring is the only provider in this build")]
        let config = ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key)
            .unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = Endpoint {
            host: "127.0.0.1".to_owned(),
            port: listener.local_addr().unwrap().port(),
            security: Security::Tls,
            pin: Fingerprint::of(identity.cert.der()),
        };
        let script = script.to_owned();
        let playing = tokio::spawn(async move {
            let (socket, _) = listener.accept().await.unwrap();
            socket.set_nodelay(true).unwrap();
            let stream = TlsAcceptor::from(Arc::new(config)).accept(socket).await.unwrap();
            let mut stream = BufReader::new(stream);
            let (mut tag, mut heard) = (String::new(), String::new());
            for line in script.lines().map(str::trim_start).filter(|line| !line.is_empty()) {
                let Some((side, text)) = line.split_once(':') else { return };
                let text = format!("{}\r\n", text.strip_prefix(' ').unwrap_or(text));
                if side == "S" {
                    stream.write_all(text.replace('$', &tag).as_bytes()).await.unwrap();
                    stream.flush().await.unwrap();
                } else {
                    stream.read_line(&mut heard).await.unwrap();
                    if text.starts_with('$') {
                        tag = heard.split(' ').next().unwrap().to_owned();
                    }
                    assert_eq!(std::mem::take(&mut heard), text.replace('$', &tag));
                }
            }
            let _ = stream.read_to_string(&mut heard).await;
            assert_eq!(heard, "", "sent after the end of the script");
        });
        Self { endpoint, playing }
    }

    /// Logs in to a server that is not Bridge and selects INBOX, before `script` begins.
    pub async fn selected(capabilities: &str, script: &str) -> (Self, Imap) {
        let script = Self::play(&format!(
            r#"S: * OK ready
            C: $ LOGIN "user" "pass \"\\word"
            S: $ OK
            C: $ CAPABILITY
            S: * CAPABILITY IMAP4rev1 {capabilities}
            S: $ OK
            C: $ SELECT "INBOX"
            S: * OK [UIDVALIDITY 7] valid
            S: $ OK
            {script}"#
        ))
        .await;
        let password = Secret::new(r#"pass "\word"#);
        let mut imap = Imap::connect(&script.endpoint, "user", &password).await.unwrap();
        imap.select("INBOX").await.unwrap();
        (script, imap)
    }

    /// Hangs up by dropping `client`, and checks that exactly the script was said.
    pub async fn finish<T>(self, client: T) {
        drop(client);
        self.playing.await.unwrap();
    }
}

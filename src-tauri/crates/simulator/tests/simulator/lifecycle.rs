//! Starting, stopping, polling, syncing, and the certificate.

use std::time::Duration;

use drawbridge_simulator::{ORGANISATION, Options, Simulator};
use rustls::{
    RootCertStore,
    client::{WebPkiServerVerifier, danger::ServerCertVerifier},
    pki_types::{ServerName, UnixTime},
};
use sha2::{Digest, Sha256};

use crate::{
    client::{Client, certificate, provider},
    mail, recordings, start,
};

#[tokio::test]
async fn a_stock_verifier_refuses_the_certificate_as_it_does_bridges() {
    let ours = start().await.login().certificate_pem;
    for pem in [ours, std::fs::read_to_string(recordings().join("certificate.pem")).unwrap()] {
        let mut roots = RootCertStore::empty();
        roots.add(certificate(&pem)).unwrap();
        let verifier =
            WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build().unwrap();
        let in_2030 = UnixTime::since_unix_epoch(Duration::from_secs(1_900_000_000));
        let name = ServerName::try_from("127.0.0.1").unwrap();
        let verdict = verifier.verify_server_cert(&certificate(&pem), &[], &name, &[], in_2030);
        assert!(format!("{verdict:?}").contains("CaUsedAsEndEntity"), "{verdict:?}");
    }
}

#[tokio::test]
async fn the_certificate_names_the_simulator_and_can_be_replaced() {
    let simulator =
        Simulator::start(Options { implicit_tls: true, ..Options::default() }).await.unwrap();
    let old = simulator.login();
    let der = certificate(&old.certificate_pem);
    assert_eq!(old.fingerprint, hex::encode(Sha256::digest(&der)));
    assert!(String::from_utf8_lossy(&der).contains(ORGANISATION));
    simulator.replace_certificate();
    for (pem, accepted) in [(old.certificate_pem, false), (simulator.login().certificate_pem, true)]
    {
        assert_eq!(
            Client::connect(old.imap_port).await.unwrap().pinned(&pem).await.is_ok(),
            accepted
        );
    }
}

#[tokio::test]
async fn a_new_password_drops_connections_and_replaces_the_old() {
    let simulator = start().await;
    let (old, mut client) = (simulator.login(), Client::imap(&simulator).await);
    simulator.set_password("another");
    assert_eq!(client.response().await, None);
    let mut client = Client::connect(old.imap_port).await.unwrap();
    assert!(
        client.command(&format!("LOGIN owner@example.com {}", old.password)).await[1]
            .starts_with("t NO")
    );
    client.ok("LOGIN owner@example.com another").await;
}

#[tokio::test]
async fn dropping_it_ends_connections() {
    let simulator = start().await;
    let mut client = Client::imap(&simulator).await;
    drop(simulator);
    assert_eq!(client.response().await, None);
}

#[tokio::test]
async fn an_account_needs_an_address() {
    assert!(
        Simulator::start(Options { addresses: Vec::new(), ..Options::default() }).await.is_err()
    );
}

#[tokio::test]
async fn by_default_it_polls_by_itself() {
    let simulator = Simulator::start(Options::default()).await.unwrap();
    let mut client = Client::imap(&simulator).await;
    client.ok("SELECT INBOX").await;
    client.write("t IDLE\r\n").await;
    simulator.deliver("INBOX", &mail("new"));
    assert_eq!(client.response().await.unwrap(), "+ Ready\r\n");
    assert_eq!(client.response().await.unwrap(), "* 1 EXISTS\r\n");
}

#[tokio::test]
async fn a_half_synced_bridge_shows_the_newest_mail_under_a_new_uidvalidity() {
    let simulator = start().await;
    for (subject, time) in [("oldest", 1), ("newest", 4), ("newer", 3), ("older", 2)] {
        simulator.deliver_at("INBOX", &mail(subject), time);
    }
    let validity = Client::imap(&simulator).await.status("INBOX", "UIDVALIDITY").await;
    simulator.begin_resync(0.5);
    let mut client = Client::imap(&simulator).await;
    assert_ne!(client.status("INBOX", "UIDVALIDITY").await, validity);
    assert_eq!(client.status("INBOX", "MESSAGES").await, 2);
    simulator.finish_resync();
    client.ok("EXAMINE INBOX").await;
    for (uid, subject) in (1..).zip(["newest", "newer", "older", "oldest"]) {
        assert_eq!(
            client.section(uid, "HEADER.FIELDS (Subject)").await,
            format!("Subject: {subject}\r\n\r\n")
        );
    }
}

#[tokio::test]
async fn what_another_app_does_shows_after_the_poll() {
    let simulator = start().await;
    let id = simulator.load("Folders/A/B", &mail("one"), false);
    let mut client = Client::imap(&simulator).await;
    assert!(simulator.remote_star(&id, true) && simulator.remote_delete_mailbox("Folders/A"));
    assert_eq!(
        (
            client.status("Starred", "MESSAGES").await,
            client.status("Folders/A/B", "MESSAGES").await
        ),
        (0, 1)
    );
    simulator.poll();
    assert_eq!(client.status("Starred", "MESSAGES").await, 1);
    assert_eq!(client.ok("LIST \"\" Folders/*").await, "");
    assert_eq!(simulator.server_messages()[0].location, None);
    assert!(!simulator.remote_seen("unknown", true) && !simulator.remote_delete_mailbox("Trash"));
}

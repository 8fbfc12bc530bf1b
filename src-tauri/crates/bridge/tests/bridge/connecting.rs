use drawbridge_bridge::{Protocol, check_smtp, detect, fingerprint_of_pem};
use model::{Code, Secret, Security};
use simulator::Options;

use crate::fixture::Bridge;

/// How logging in fails over IMAP and over SMTP.
async fn failures(bridge: &Bridge) -> [Option<Code>; 2] {
    let endpoint = bridge.account.smtp.as_ref().unwrap();
    let smtp = check_smtp(endpoint, &bridge.account.username, &bridge.password).await;
    [bridge.connect().await.err(), smtp.err()].map(|error| error.map(|error| error.code))
}

#[tokio::test]
async fn both_modes_are_detected_pinned_and_logged_in_to() {
    for (implicit_tls, security) in [(false, Security::StartTls), (true, Security::Tls)] {
        let bridge = Bridge::with(Options { implicit_tls, ..Options::default() }).await;
        let login = bridge.simulator.login();
        let logins = || {
            bridge
                .simulator
                .commands()
                .iter()
                .filter(|line| ["LOGIN", "AUTH"].contains(&line.as_str()))
                .count()
        };
        assert_eq!(logins(), 0);
        assert_eq!(bridge.account.imap.security, security);
        assert_eq!(
            fingerprint_of_pem(login.certificate_pem.as_bytes()),
            Ok(bridge.account.imap.pin)
        );
        assert_eq!(failures(&bridge).await, [None; 2]);
        assert_eq!(bridge.connect().await.unwrap().bridge_version(), Some("3.21.1"));

        let swapped = detect(&login.host, login.smtp_port, Protocol::Imap).await.unwrap_err();
        assert!(swapped.message.contains("does not greet as IMAP"), "{swapped}");

        bridge.simulator.replace_certificate();
        bridge.simulator.clear_commands();
        assert_eq!(failures(&bridge).await, [Some(Code::CertificateChanged); 2]);
        assert_eq!(logins(), 0);
    }
}

#[tokio::test]
async fn a_wrong_password_and_a_stopped_bridge_are_told_apart() {
    let mut bridge = Bridge::start().await;
    let right = std::mem::replace(&mut bridge.password, Secret::new("wrong"));
    assert_eq!(failures(&bridge).await, [Some(Code::LoginRefused); 2]);
    bridge.password = right;
    bridge.simulator.go_offline().await;
    assert_eq!(failures(&bridge).await, [Some(Code::BridgeUnreachable); 2]);
    bridge.simulator.go_online().await;
    assert_eq!(failures(&bridge).await, [None; 2]);
}

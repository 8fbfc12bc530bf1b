use drawbridge_bridge::{Delivery, submit};
use simulator::{Action, Options, Protocol, When};

use crate::fixture::{Bridge, letter};

const OWNER: &str = "owner@example.com";
const FRIEND: &str = "friend@other.test";

async fn send(bridge: &Bridge, from: &str, to: &[&str], raw: &[u8]) -> Delivery {
    let recipients: Vec<String> = to.iter().map(|&address| address.to_owned()).collect();
    submit(bridge.account.smtp.as_ref().unwrap(), OWNER, &bridge.password, from, &recipients, raw)
        .await
}

#[tokio::test]
async fn the_bytes_arrive_unchanged_in_both_modes() {
    for implicit_tls in [false, true] {
        let bridge = Bridge::with(Options { implicit_tls, ..Options::default() }).await;
        let raw = [letter("dots"), ".\r\n..\r\nGr\u{fc}\u{df}e\r\n".into()].concat();
        let recipients = [FRIEND, "hidden@other.test"];
        assert_eq!(send(&bridge, OWNER, &recipients, &raw).await, Delivery::Accepted);
        let [sent] = bridge.simulator.outbox().try_into().unwrap();
        assert_eq!((sent.recipients, sent.submitted), (recipients.map(String::from).to_vec(), raw));
    }
}

#[tokio::test]
async fn a_bad_envelope_or_a_foreign_sender_sends_nothing() {
    let bridge = Bridge::start().await;
    for (from, to, reason) in [
        (OWNER, &[][..], "no recipient"),
        (OWNER, &["a@other.test>\r\nRCPT TO:<b@other.test"], "name@domain"),
        (OWNER, &["j\u{f6}rg@other.test"], "ASCII"),
        ("stranger@other.test", &[FRIEND], "From must be one of"),
    ] {
        let delivery = send(&bridge, from, to, &letter("bad")).await;
        assert!(
            matches!(&delivery, Delivery::NotSent(error) if error.message.contains(reason)),
            "{delivery:?}"
        );
    }
    assert_eq!(bridge.simulator.outbox(), []);
}

#[tokio::test]
async fn mail_that_went_out_is_never_reported_as_not_sent() {
    let bridge = Bridge::start().await;
    for command in ["GREETING", "AUTH", "MAIL", "RCPT", "DATA"] {
        bridge.fault(Protocol::Smtp, command, When::Before, Action::Drop);
        let delivery = send(&bridge, OWNER, &[FRIEND], &letter("early")).await;
        assert!(matches!(delivery, Delivery::NotSent(_)), "{command}");
    }
    assert_eq!(bridge.simulator.outbox(), []);

    bridge.fault(Protocol::Smtp, ".", When::After, Action::Drop);
    assert!(matches!(send(&bridge, OWNER, &[FRIEND], &letter("cut")).await, Delivery::Unknown(_)));
    bridge.simulator.lose_next_send_answer();
    assert!(matches!(send(&bridge, OWNER, &[FRIEND], &letter("lost")).await, Delivery::Unknown(_)));
    assert_eq!(bridge.simulator.outbox().len(), 2);
}

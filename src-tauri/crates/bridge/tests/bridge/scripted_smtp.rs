use drawbridge_bridge::{Delivery, submit};
use model::Secret;

use crate::script::Script;

const ENVELOPE: &str = "S: 220 ready
    C: EHLO localhost
    S: 250-hello
    S: 250 AUTH PLAIN
    C: AUTH PLAIN AHVzZXIAcGFzcw==
    S: 235 welcome
    C: MAIL FROM:<a@example.com>
    S: 250 ok
    C: RCPT TO:<b@example.com>";

async fn deliver(rest: &str) -> Delivery {
    let script = Script::play(&format!("{ENVELOPE}\n{rest}")).await;
    let recipients = ["b@example.com".to_owned()];
    let raw = b".\r\nQUIT\r\n";
    let delivery =
        submit(&script.endpoint, "user", &Secret::new("pass"), "a@example.com", &recipients, raw)
            .await;
    script.finish(()).await;
    assert!(!format!("{delivery:?}").contains("private"));
    delivery
}

async fn after_the_dot(answer: &str) -> Delivery {
    let quit = if answer == "CLOSE" { "" } else { "C: QUIT\nS: 221 bye" };
    deliver(&format!("S: 250 ok\nC: DATA\nS: 354 go\nC: ..\nC: QUIT\nC: .\n{answer}\n{quit}")).await
}

#[tokio::test]
async fn whatever_fails_before_the_dot_was_not_sent() {
    for rest in [
        "S: 550 private",
        "CLOSE",
        "S: 250 ok\nC: DATA\nS: 451 private",
        "S: 250 ok\nC: DATA\nS: 250 odd",
    ] {
        assert!(matches!(deliver(rest).await, Delivery::NotSent(_)), "{rest}");
    }
}

#[tokio::test]
async fn after_the_dot_only_bridges_own_refusals_are_certain() {
    assert_eq!(after_the_dot("S: 250 queued").await, Delivery::Accepted);
    for words in ["invalid return path", "too many failed requests, please try again later"] {
        let delivery = after_the_dot(&format!("S: 554 5.0.0 Error: {words}")).await;
        assert!(matches!(delivery, Delivery::NotSent(_)), "{words}");
    }
    for answer in [
        "CLOSE",
        "S: 554 5.0.0 Error: failed to send message: private",
        "S: 554 5.0.0 Error: failed to send draft: invalid return path",
        "S: 451 private",
    ] {
        assert!(matches!(after_the_dot(answer).await, Delivery::Unknown(_)), "{answer}");
    }
}

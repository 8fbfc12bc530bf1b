use std::time::Duration;

use drawbridge_bridge::{Flag, Part, Search, Transfer};
use model::{Code, Role};
use tokio::time::timeout;

use crate::script::Script;

const FETCH: &str = "C: $ UID FETCH 1:3 (UID FLAGS INTERNALDATE RFC822.SIZE BODY.PEEK[])";

#[tokio::test]
async fn other_servers_get_roles_by_attribute_and_then_by_name() {
    let (script, mut imap) = Script::selected(
        "IDLE",
        r#"C: $ LIST "" "*"
        S: * LIST (\HasChildren) "." inbox
        S: * LIST (\Sent) "." Gesendet
        S: * LIST () "." Sent
        S: * LIST () "." INBOX.trash
        S: * LIST () "." Junk
        S: * LIST () "." Labels/x
        S: * LIST (\Noselect) "." Parent
        S: * LIST () "." "a \"b\" \\ &- &AOTYPd4A-"
        S: * LIST () "." {3}
        S: c\d
        S: $ OK"#,
    )
    .await;
    let listed = imap.list().await.unwrap();
    let roles: Vec<_> =
        listed.iter().map(|mailbox| (mailbox.name.as_str(), mailbox.role)).collect();
    let expected = [
        ("Gesendet", Role::Sent),
        ("INBOX", Role::Inbox),
        ("INBOX.trash", Role::Trash),
        ("Junk", Role::Spam),
        ("Labels/x", Role::Folder),
        ("Sent", Role::Folder),
        ("a \"b\" \\ & \u{e4}\u{1f600}", Role::Folder),
        ("c\\d", Role::Folder),
    ];
    assert_eq!(roles, expected);
    assert_eq!(imap.bridge_version(), None);
    script.finish(imap).await;
}

#[tokio::test]
async fn fetch_takes_any_order_and_ignores_what_was_not_asked_for() {
    let (script, mut imap) = Script::selected(
        "IDLE",
        &format!(
            r#"{FETCH}
            S: * OK Still working {{5}}
            S: * 3 FETCH (BODY[] {{12}}
            S: a4 OK {{99}}
            S:  RFC822.SIZE 12 INTERNALDATE " 2-Jan-1970 01:00:00 +0100" FLAGS (\seen \Draft) UID 3)
            S: * 1 FETCH (UID 1 FLAGS (\Flagged))
            S: * 2 FETCH (UID 2 RFC822.SIZE 0 BODY[] NIL)
            S: * 1 FETCH (UID 1 RFC822.SIZE 2 INTERNALDATE "never" FLAGS () BODY[] "hi")
            S: $ OK
            C: $ NOOP
            S: $ OK"#
        ),
    )
    .await;
    let mut got = Vec::new();
    imap.fetch(&[3, 1, 2, 3], Part::Whole, |message| {
        got.push((message.uid, message.seen, message.received, message.bytes))
    })
    .await
    .unwrap();
    assert_eq!(got, [(3, true, 86_400, b"a4 OK {99}\r\n".to_vec()), (1, false, 0, b"hi".to_vec())]);
    assert_eq!(imap.idle(Duration::ZERO).await, Ok(true));
    script.finish(imap).await;
}

#[tokio::test]
async fn only_the_tagged_ok_is_success_and_errors_quote_nothing() {
    for (answer, code) in [
        ("S: $ NO private words", Code::BridgeRefused),
        ("S: * 1 FETCH (BODY[] {99}\nS: private words\nCLOSE", Code::BridgeUnreachable),
        ("S: * 1 FETCH (BODY[] {4000000000}", Code::BridgeUnreachable),
        ("S: * 1 FETCH private words", Code::BridgeUnreachable),
        ("S: * BYE private words", Code::BridgeUnreachable),
        ("S: other OK", Code::BridgeUnreachable),
        ("S: + more", Code::BridgeUnreachable),
        ("S:  BAD [Error offset=16]: expected CR", Code::BridgeUnreachable),
        ("CLOSE", Code::BridgeUnreachable),
    ] {
        let (script, mut imap) = Script::selected("IDLE", &format!("{FETCH}\n{answer}")).await;
        let error = imap.fetch(&[1, 2, 3], Part::Whole, drop).await.unwrap_err();
        assert_eq!((error.code, imap.is_broken()), (code, code != Code::BridgeRefused), "{answer}");
        assert!(!error.message.contains("private"));
        script.finish(imap).await;
    }
}

#[tokio::test]
async fn silence_and_cancellation_break_the_connection_for_good() {
    for patience in [Duration::from_secs(1), Duration::from_secs(3600)] {
        let (script, mut imap) = Script::selected("IDLE", "C: $ NOOP").await;
        tokio::time::pause();
        let outcome = timeout(patience, imap.noop()).await;
        tokio::time::resume();
        assert_eq!(outcome.is_ok_and(|noop| noop.is_err()), patience.as_secs() > 30);
        assert!(imap.is_broken());
        assert_eq!(imap.uids(Search::All).await.unwrap_err().code, Code::BridgeUnreachable);
        script.finish(imap).await;
    }
}

#[tokio::test]
async fn text_never_becomes_a_command() {
    let (script, mut imap) = Script::selected(
        "IDLE",
        r#"C: $ UID SEARCH HEADER Message-Id "<a\" ALL \\>"
        S: $ OK
        C: $ EXAMINE "x&AA0ACg-z LOGOUT"
        S: $ NO"#,
    )
    .await;
    for id in ["a\r\nz LOGOUT", "a\0", "<>", &"x".repeat(70_000)] {
        assert!(imap.message_id_uids(id).await.is_err());
    }
    assert!(imap.create("x\r\nz LOGOUT").await.is_err());
    assert_eq!(imap.message_id_uids(r#"a" ALL \"#).await, Ok(Vec::new()));
    assert_eq!(imap.examine("x\r\nz LOGOUT").await.unwrap_err().code, Code::NotFound);
    script.finish(imap).await;
}

#[tokio::test]
async fn a_move_follows_a_noop_and_looks_again_only_after_an_expunge() {
    let (script, mut imap) = Script::selected(
        "MOVE",
        r#"C: $ UID SEARCH ALL
        S: * SEARCH 9 1 2 3 5
        S: $ OK
        C: $ NOOP
        S: $ OK
        C: $ UID COPY 1:3,9 "A"
        S: $ OK [COPYUID 8 1:3,9 4:6] one was stale
        C: $ NOOP
        S: * 2 EXPUNGE
        S: $ OK
        C: $ UID SEARCH ALL
        S: * SEARCH 1 3 5 9
        S: $ OK
        C: $ NOOP
        S: $ OK
        C: $ UID MOVE 1,3,9 "A"
        S: * OK [COPYUID 8 1,3 10:11]
        S: * OK [COPYUID 8 9 12]
        S: $ OK"#,
    )
    .await;
    assert_eq!(imap.uids(Search::All).await.unwrap(), [1, 2, 3, 5, 9]);
    let untrusted = Transfer { uid_validity: Some(8), ..Transfer::default() };
    assert_eq!(imap.copy_to(&[9, 3, 2, 1, 2], "A").await, Ok(untrusted));
    let moved = Transfer { uid_validity: Some(8), pairs: vec![(1, 10), (3, 11), (9, 12)] };
    assert_eq!(imap.move_to(&[9, 3, 2, 1], "A").await, Ok(moved));
    script.finish(imap).await;
}

#[tokio::test]
async fn a_server_without_move_or_uidplus_is_sent_neither() {
    let (script, mut imap) = Script::selected("IDLE", "").await;
    assert_eq!(imap.move_to(&[1], "A").await.unwrap_err().code, Code::UnsupportedSemantics);
    assert_eq!(imap.expunge(&[1]).await.unwrap_err().code, Code::UnsupportedSemantics);
    assert_eq!(imap.store(&[], Flag::Seen, true).await, Ok(()));
    script.finish(imap).await;
}

#[tokio::test]
async fn a_refused_idle_falls_back_to_polling() {
    let (script, mut imap) = Script::selected(
        "IDLE",
        "C: $ NOOP
        S: $ OK
        C: $ IDLE
        S: $ NO switched off
        C: $ NOOP
        S: $ OK
        C: $ NOOP
        S: * 1 EXISTS
        S: $ OK",
    )
    .await;
    assert_eq!(imap.idle(Duration::MAX).await, Ok(true));
    script.finish(imap).await;
}

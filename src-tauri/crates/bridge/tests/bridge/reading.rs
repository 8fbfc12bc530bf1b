use std::time::Duration;

use drawbridge_bridge::{Fetched, Flag, Part, Search};
use model::{Code, Role};
use simulator::{Action, Protocol, When};
use tokio::time::sleep;

use crate::fixture::{Bridge, letter};

const LONG: Duration = Duration::from_secs(60);

#[tokio::test]
async fn mailboxes_have_protons_roles() {
    let bridge = Bridge::start().await;
    bridge.simulator.remote_create_mailbox("Folders/Trash");
    bridge.simulator.remote_create_mailbox("Labels/Caf\u{e9} & co");
    bridge.deliver("Scheduled", 1);
    let listed = bridge.connect().await.unwrap().list().await.unwrap();
    let roles: Vec<_> =
        listed.iter().map(|mailbox| (mailbox.name.as_str(), mailbox.role)).collect();
    let expected = [
        ("All Mail", Role::All),
        ("Archive", Role::Archive),
        ("Drafts", Role::Drafts),
        ("Folders/Trash", Role::Folder),
        ("INBOX", Role::Inbox),
        ("Labels/Caf\u{e9} & co", Role::Label),
        ("Scheduled", Role::Scheduled),
        ("Sent", Role::Sent),
        ("Spam", Role::Spam),
        ("Starred", Role::Starred),
        ("Trash", Role::Trash),
    ];
    assert_eq!(roles, expected);
}

#[tokio::test]
async fn fetching_gives_each_part_and_marks_nothing_read() {
    let bridge = Bridge::start().await;
    assert_eq!(bridge.select("INBOX").await.1, [0; 0]);
    bridge.deliver("INBOX", 12);
    let (mut imap, uids) = bridge.select("INBOX").await;
    for (part, ending) in
        [(Part::Facts, ""), (Part::Header, "\r\n\r\n"), (Part::Whole, "Hello.\r\n")]
    {
        let mut fetched = Vec::new();
        imap.fetch(&uids, part, |message| fetched.push(message)).await.unwrap();
        assert_eq!(fetched.len(), 12);
        for message in fetched {
            assert!(message.bytes.ends_with(ending.as_bytes()));
            assert_eq!(message.bytes.len() == message.size as usize, part == Part::Whole);
            assert_eq!(message.received, 1_704_103_200);
        }
    }
    imap.noop().await.unwrap();
    assert_eq!(imap.uids(Search::Unseen).await.unwrap(), uids);
    assert_eq!(imap.message_id_uids("mail1@example.com").await.unwrap().len(), 1);
    assert_eq!(imap.message_id_uids("1@example.com").await.unwrap(), [0; 0]);
}

#[tokio::test]
async fn a_large_set_is_split_over_bounded_commands() {
    let bridge = Bridge::start().await;
    bridge.deliver("INBOX", 4);
    let (mut imap, _) = bridge.select("INBOX").await;
    let odd: Vec<u32> = (1..60_000).step_by(2).chain([u32::MAX, 0]).rev().collect();
    bridge.simulator.clear_commands();
    let mut count = 0;
    imap.fetch(&odd, Part::Facts, |_| count += 1).await.unwrap();
    assert_eq!((count, bridge.simulator.commands().len()), (2, 3));
}

#[tokio::test]
async fn a_fetch_that_is_cut_off_or_refused_is_an_error() {
    let bridge = Bridge::start().await;
    bridge.deliver("INBOX", 5);
    for (when, action, code) in [
        (When::Midway, Action::Drop, Code::BridgeUnreachable),
        (When::Before, Action::Refuse, Code::BridgeRefused),
    ] {
        let (mut imap, uids) = bridge.select("INBOX").await;
        bridge.fault(Protocol::Imap, "UID FETCH", when, action);
        assert_eq!(imap.fetch(&uids, Part::Whole, drop).await.unwrap_err().code, code);
        assert_eq!(imap.is_broken(), action == Action::Drop);
    }
}

#[tokio::test]
async fn idle_ends_at_a_change_at_its_limit_or_with_the_line() {
    let bridge = Bridge::start().await;
    let (mut imap, _) = bridge.select("INBOX").await;
    let soon = || sleep(Duration::from_millis(50));
    assert_eq!(imap.idle(Duration::from_millis(50)).await, Ok(false));

    let arrival = async {
        soon().await;
        bridge.simulator.deliver("INBOX", &letter("new"));
        bridge.simulator.poll();
    };
    assert_eq!(tokio::join!(imap.idle(LONG), arrival).0, Ok(true));
    assert_eq!(imap.idle(Duration::ZERO).await, Ok(false));

    let (mut other, uids) = bridge.select("INBOX").await;
    other.store(&uids, Flag::Seen, true).await.unwrap();
    assert_eq!(imap.idle(LONG).await, Ok(true));

    let waiting = tokio::spawn(async move { (imap.idle(LONG).await.is_err(), imap.is_broken()) });
    soon().await;
    bridge.simulator.go_offline().await;
    assert_eq!(waiting.await.unwrap(), (true, true));
}

#[tokio::test]
async fn a_message_past_the_limit_is_refused_and_the_others_still_come() {
    let bridge = Bridge::start().await;
    let huge = [&b"Subject: Huge\r\n\r\n"[..], &vec![b'a'; Fetched::MAX_BYTES as usize]].concat();
    bridge.simulator.load("INBOX", &huge, false);
    bridge.deliver("INBOX", 2);
    let ((mut imap, uids), mut count) = (bridge.select("INBOX").await, 0);
    assert_eq!(imap.fetch(&uids, Part::Whole, |_| count += 1).await, Err(Fetched::too_large()));
    assert_eq!((count, imap.uids(Search::All).await), (2, Ok(uids)));
}

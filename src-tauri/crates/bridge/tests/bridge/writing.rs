use drawbridge_bridge::{Flag, Part, Search};
use model::Code;
use simulator::{Action, Protocol, When};

use crate::fixture::{Bridge, letter};

#[tokio::test]
async fn trashing_from_a_stale_connection_destroys_nothing() {
    let bridge = Bridge::start().await;
    bridge.deliver("INBOX", 3);
    let ((mut stale, uids), (mut other, _)) =
        (bridge.select("INBOX").await, bridge.select("INBOX").await);
    other.move_to(&[2], "Trash").await.unwrap();
    let transfer = stale.move_to(&uids, "Trash").await.unwrap();
    assert_eq!(transfer.pairs, [(1, 2), (3, 3)]);
    assert_eq!(
        bridge.simulator.commands().last_chunk().unwrap(),
        &["NOOP", r#"UID MOVE 1,3 "Trash""#]
    );
    assert_eq!(stale.move_to(&uids, "Trash").await.unwrap().pairs, []);
    assert_eq!(bridge.locations(), ["Trash"; 3]);
}

#[tokio::test]
async fn mail_that_arrived_after_the_listing_can_be_moved() {
    let bridge = Bridge::start().await;
    let (mut imap, _) = bridge.select("INBOX").await;
    bridge.deliver("INBOX", 1);
    assert_eq!(imap.move_to(&[1], "Archive").await.unwrap().pairs, [(1, 1)]);
}

#[tokio::test]
async fn commands_that_lose_mail_never_reach_bridge() {
    let bridge = Bridge::start().await;
    bridge.deliver("Trash", 1);
    let ((mut trash, _), (mut all, _), (mut inbox, _)) = (
        bridge.select("Trash").await,
        bridge.select("All Mail").await,
        bridge.select("inbox").await,
    );
    let mut fetched = Vec::new();
    trash.fetch(&[1], Part::Whole, |message| fetched = message.bytes).await.unwrap();
    bridge.simulator.clear_commands();
    for refusal in [
        trash.move_to(&[1], "Trash").await.err(),
        trash.copy_to(&[1], "Trash").await.err(),
        trash.move_to(&[1], "Starred").await.err(),
        trash.move_to(&[1], "All Mail").await.err(),
        all.move_to(&[1], "Trash").await.err(),
        inbox.move_to(&[1], "INBOX").await.err(),
        trash.append("Trash", &fetched, &[]).await.err(),
        trash.append("Drafts", b"", &[]).await.err(),
        trash.append("Drafts", &vec![0; 70 << 20], &[]).await.err(),
        trash.rename("inbox", "Folders/x").await.err(),
        trash.delete("INBOX").await.err(),
        trash.delete("Folders/").await.err(),
        trash.delete("Archive").await.err(),
        trash.create("Labels/a/b").await.err(),
    ] {
        assert!(refusal.is_some());
    }
    assert_eq!(bridge.simulator.commands(), [""; 0]);
}

#[tokio::test]
async fn nothing_acts_on_messages_after_a_failed_select() {
    let bridge = Bridge::start().await;
    bridge.deliver("Trash", 1);
    let (mut imap, uids) = bridge.select("Trash").await;
    assert_eq!(imap.select("Folders/None").await.unwrap_err().code, Code::NotFound);
    assert_eq!(imap.selected(), None);
    bridge.simulator.clear_commands();
    assert!(imap.expunge(&uids).await.is_err() && imap.move_to(&uids, "Spam").await.is_err());
    assert!(
        imap.uids(Search::All).await.is_err()
            && imap.fetch(&uids, Part::Facts, drop).await.is_err()
    );
    assert_eq!(bridge.simulator.commands(), [""; 0]);

    let selected = imap.examine("Trash").await.unwrap();
    assert_eq!(imap.uids(Search::All).await.unwrap(), [1]);
    assert_eq!(imap.selected(), Some(("Trash", selected.uid_validity)));
    assert!(imap.store(&uids, Flag::Seen, true).await.is_err());
}

#[tokio::test]
async fn expunge_spares_what_another_client_marked_and_takes_back_only_its_own_marks() {
    let bridge = Bridge::start().await;
    bridge.deliver("Trash", 3);
    let ((mut imap, _), (mut other, _)) =
        (bridge.select("Trash").await, bridge.select("Trash").await);
    other.store(&[1], Flag::Deleted, true).await.unwrap();
    bridge.fault(Protocol::Imap, "UID EXPUNGE", When::Before, Action::Refuse);
    assert_eq!(imap.expunge(&[1, 2]).await.unwrap_err().code, Code::BridgeRefused);
    assert_eq!(imap.uids(Search::Deleted).await.unwrap(), [1]);
    imap.expunge(&[3]).await.unwrap();
    assert_eq!(imap.uids(Search::All).await.unwrap(), [1, 2]);
    assert_eq!(bridge.locations().len(), 2);
}

#[tokio::test]
async fn a_move_whose_answer_is_lost_is_not_repeated() {
    let bridge = Bridge::start().await;
    bridge.deliver("INBOX", 1);
    let (mut imap, uids) = bridge.select("INBOX").await;
    bridge.fault(Protocol::Imap, "UID MOVE", When::After, Action::Drop);
    for _ in 0..2 {
        assert_eq!(imap.move_to(&uids, "Trash").await.unwrap_err().code, Code::BridgeUnreachable);
    }
    assert_eq!(bridge.locations(), ["Trash"]);
}

#[tokio::test]
async fn an_open_folder_can_be_renamed_and_deleted() {
    let bridge = Bridge::start().await;
    let mut imap = bridge.connect().await.unwrap();
    let (old, new) = ("Folders/\"Gr\u{f6}\u{df}e\" & \\", "Folders/\u{65e5}\u{672c} \u{1f600}");
    imap.create(old).await.unwrap();
    assert!(imap.create(old).await.unwrap_err().message.contains("has that name already"));
    for on in [true, false, false, true] {
        imap.subscribe(old, on).await.unwrap();
    }
    assert!(imap.subscribe("Folders/None", true).await.is_err());

    let appended = imap.append(old, &letter("kept"), &["\\Seen"]).await.unwrap();
    assert_eq!(appended, Some((imap.select(old).await.unwrap().uid_validity, 1)));
    imap.rename(old, new).await.unwrap();
    assert_eq!((imap.selected(), bridge.locations()), (None, vec![new.to_owned()]));

    // Bridge still has the folder selected after the failed SELECT.
    imap.select(new).await.unwrap();
    imap.select(old).await.unwrap_err();
    imap.delete(new).await.unwrap();
    assert!(imap.list().await.unwrap().iter().all(|mailbox| mailbox.name != new));
}

//! What an import adds, and what it leaves alone.

use model::Code;
use model::approval::Consent;

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn dates_and_flags_are_kept_and_bad_and_repeated_messages_skipped() {
    let (world, folder) = world(Preset::Assistant).await;
    let flagged = letter_with("dora@example.net", "Kept", "Status: RO\nX-Status: AF\n", "Hi.");
    let bare = |text: &str| format!("From: eve@example.net\r\nSubject: Bare\r\n\r\n{text}\r\n");
    let file = [flagged.clone(), b"junk\r\n".to_vec(), flagged, bare("a").into(), bare("b").into()];
    // As Apple Mail exports it.
    fs::create_dir(folder.join("Old.mbox")).unwrap();
    fs::write(folder.join("Old.mbox/mbox"), mbox(&file)).unwrap();
    let arguments = json!({"path": folder.join("Old.mbox"), "mailbox": "Old"});
    for counts in [[3, 1, 3], [0, 4, 0]] {
        let asked = world.ends("approval_pending", "imports_mbox", arguments.clone()).await;
        assert_eq!(world.waiting().await.summary, "Import 5 messages");
        world.approve(Consent::default()).await;
        let result = world.status(&asked).await;
        assert_eq!(
            ["imported", "unchanged", "confirmed"].map(|name| &result[name]),
            counts.map(Value::from).each_ref()
        );
        assert_eq!(
            (&result["status"], &result["failed"][0]["ids"]),
            (&json!("partial"), &json!(["#2"]))
        );
    }
    assert_eq!(held(&world, "Folders/Old"), ["Bare", "Bare", "Kept"]);
    let kept = world.on_server("Kept").unwrap();
    assert!(kept.seen && kept.answered && kept.starred && !world.on_server("Bare").unwrap().seen);
    let listed = world.call("messages_list", json!({"mailbox": "Old"})).await;
    assert_eq!(texts(&listed["messages"], "date"), ["2026-03-03T10:00:00Z"; 3]);
}

#[tokio::test(flavor = "multi_thread")]
async fn our_own_export_comes_back_without_touching_the_originals() {
    let (world, folder) = world(Preset::Autonomous).await;
    world.bridge.deliver("INBOX", b"From: eve@example.net\r\nSubject: No id\r\n\r\nHi.\r\n");
    world.sync().await;
    let before = world.bridge.server_messages();
    for (tool, format, added) in [("imports_mbox", "mbox", 4), ("imports_eml", "eml", 0)] {
        let path = folder.join(format);
        let arguments = json!({"query": "in:inbox", "format": format, "path": path});
        world.ends("done", "exports_messages", arguments).await;
        let home = world.ends("done", tool, json!({"path": path, "mailbox": "INBOX"})).await;
        assert_eq!(home["unchanged"], 4);
        let away = world.ends("done", tool, json!({"path": path, "mailbox": "Old"})).await;
        assert_eq!(away["imported"], added, "{format}");
    }
    world.sync().await;
    assert_eq!(world.bridge.server_messages()[..before.len()], before);
    assert_eq!(held(&world, "Folders/Old"), held(&world, "INBOX"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_gives_its_eml_files_and_names_the_bad_one() {
    let (world, folder) = world(Preset::Autonomous).await;
    let [first, second] = numbered(2).try_into().unwrap();
    fs::create_dir(folder.join("more")).unwrap();
    fs::write(folder.join("A.EML"), [b"\xef\xbb\xbf", first.trim_ascii_end()].concat()).unwrap();
    fs::write(folder.join("more/b.eml"), second).unwrap();
    for name in ["bad.eml", "._A.EML", "notes.txt"] {
        fs::write(folder.join(name), "password: hunter2\n").unwrap();
    }
    let result =
        world.ends("partial", "imports_eml", json!({"path": folder, "mailbox": "Old"})).await;
    assert_eq!(result["failed"][0]["ids"], json!(["bad.eml"]));
    let notes = json!({"path": folder.join("notes.txt"), "mailbox": "Old"});
    let said = world.ends("failed", "imports_eml", notes.clone()).await.to_string()
        + &world.fails(Code::InvalidArguments, "imports_mbox", notes).await.message;
    assert!(!said.contains("hunter2"));
    assert_eq!(held(&world, "Folders/Old"), ["N000", "N001"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn imported_mail_never_reaches_sent_or_makes_anybody_known() {
    let (world, folder) = world(Preset::Autonomous).await;
    world.bridge.remote_create_mailbox("Labels/Red");
    world.sync().await;
    let path = folder.join("forged.eml");
    let forged = letter_with("owner@example.com", "Forged", "To: thief@example.net\n", "Hi.");
    let arguments = staged(&path, &forged);
    for mailbox in ["Sent", "Drafts", "Trash", "Spam", "Red", "All Mail", "Starred"] {
        let arguments = json!({"path": path, "mailbox": mailbox});
        world.fails(Code::UnsupportedSemantics, "imports_eml", arguments).await;
    }
    world.ends("done", "imports_eml", arguments).await;
    let ids = [world.id("Forged").await];
    world.ends("done", "messages_move", json!({"ids": ids, "to": "INBOX"})).await;
    world.sync().await;
    assert_eq!(world.on_server("Forged").unwrap().location.as_deref(), Some("INBOX"));
    let mail = json!({"to": "thief@example.net", "subject": "Hi", "body": "Hi"});
    world.ends("approval_pending", "mail_send", mail).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_of_mail_that_was_just_sent_does_not_move_it() {
    let (world, folder) = world(Preset::Autonomous).await;
    let mail = json!({"to": "ann@example.org", "subject": "Fresh", "body": "Hi"});
    world.ends("done", "mail_send", mail).await;
    world.sync().await;
    let arguments = json!({"ids": [world.id("Fresh").await], "path": folder});
    world.ends("done", "exports_messages", arguments).await;
    world.ends("failed", "imports_eml", json!({"path": folder, "mailbox": "Old"})).await;
    world.sync().await;
    assert_eq!(held(&world, "Sent"), ["Fresh", "Hello"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn imported_mail_offers_no_one_click_link() {
    let (world, folder) = world(Preset::Autonomous).await;
    let list = "List-Id: <l.example>\nList-Unsubscribe: <https://l.example.com/?what-was-read>\n\
        list-unsubscribe-POST: List-Unsubscribe=One-Click\n";
    let made = letter_with("news@l.example", "Made", list, "Hi.");
    world.bridge.deliver("INBOX", &letter_with("news@l.example", "Real", list, "Hi."));
    world.ends("done", "imports_eml", staged(&folder.join("made.eml"), &made)).await;
    world.sync().await;
    // Rehearsed, so that no request is made either way.
    let leave = async |subject: &str| json!({"ids": [world.id(subject).await], "dry_run": true});
    assert_eq!(world.call("mail_unsubscribe", leave("Real").await).await["policy"], "allow");
    world.fails(Code::UnsupportedSemantics, "mail_unsubscribe", leave("Made").await).await;
}

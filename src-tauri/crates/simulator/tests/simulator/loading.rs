//! Mail that is loaded, from memory, from files and from the demo.

use std::{fs, path::Path, time::Duration};

use mail_parser::{MessageParser, MimeHeaders};

use crate::{client::Client, mail, start};

const ALTERNATIVE: &str = "Subject: =?iso-8859-1?q?Caf=E9?=\nReferences: <a@other.test>\nX-Pm-Internal-Id: forged\n\
    Content-Type: multipart/alternative; boundary=b\n\n--b\n\nplain\n--b\nContent-Type: text/html\n\n<p>rich\n--b--\n";

fn write(dir: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(dir.join(file).parent().unwrap()).unwrap();
    fs::write(dir.join(file), bytes).unwrap();
}

#[tokio::test]
async fn loaded_mail_gains_bridges_fields_and_keeps_its_body() {
    let (simulator, dir) = (start().await, tempfile::tempdir().unwrap());
    write(
        dir.path(),
        "INBOX/saved.eml",
        format!("\u{feff}From sender Mon Jan  1 10:00:00 2024\n{ALTERNATIVE}"),
    );
    simulator.load_dir(dir.path()).unwrap();
    simulator.load("INBOX", ALTERNATIVE.as_bytes(), true);
    let mut client = Client::imap(&simulator).await;
    client.ok("EXAMINE INBOX").await;
    for (uid, message) in (1..).zip(simulator.server_messages()) {
        let own = format!("<{}@protonmail.internalid>", message.id);
        assert_eq!((&*message.subject, &message.message_id), ("Café", &own));
        let expected = format!(
            "References: <a@other.test>\r\n {own}\r\nX-Pm-Internal-Id: {}\r\nMessage-Id: {own}\r\n\
             Subject: =?iso-8859-1?q?Caf=E9?=\r\nContent-Type: multipart/alternative; boundary=b\r\n\r\n",
            message.id
        );
        assert_eq!(
            client.section(uid, "HEADER.FIELDS.NOT (X-Pm-Gluon-Id X-Pm-Date)").await,
            expected
        );
        assert_eq!(client.section(uid, "TEXT").await, ALTERNATIVE.split_once("\n\n").unwrap().1);
        assert_eq!(client.section(uid, "2").await, "<p>rich");
        let size = client.section(uid, "").await.len();
        assert!(
            client
                .ok(&format!("UID FETCH {uid} RFC822.SIZE"))
                .await
                .contains(&format!("SIZE {size} "))
        );
    }
}

#[tokio::test]
async fn a_folder_is_loaded_like_a_first_sync() {
    let (simulator, dir) = (start().await, tempfile::tempdir().unwrap());
    write(dir.path(), "INBOX/1.eml", mail("old"));
    write(dir.path(), "INBOX/2.eml", "Subject: undated\r\n\r\n");
    write(dir.path(), "Folders/Ä/B/3.EML", mail("filed"));
    write(dir.path(), "INBOX/notes.txt", "not mail");
    write(
        dir.path(),
        "truth.json",
        r#"{"messages": [{"file": "INBOX/1.eml", "seen": true, "flagged": true, "labels": ["Red"]}]}"#,
    );
    let in_2025 = std::time::UNIX_EPOCH + Duration::from_secs(1_735_689_600);
    fs::File::options()
        .write(true)
        .open(dir.path().join("INBOX/2.eml"))
        .unwrap()
        .set_modified(in_2025)
        .unwrap();
    assert_eq!(simulator.load_dir(dir.path()).unwrap(), 3);

    let mut client = Client::imap(&simulator).await;
    for (mailbox, count) in [
        ("Folders/&AMQ-", 0),
        ("Folders/&AMQ-/B", 1),
        ("Labels/Red", 1),
        ("Starred", 1),
        ("All Mail", 3),
    ] {
        assert_eq!(client.status(mailbox, "MESSAGES").await, count, "{mailbox}");
    }
    client.ok("EXAMINE INBOX").await;
    assert!(
        client
            .ok("FETCH 1 FAST")
            .await
            .contains(r#"FLAGS (\Recent) INTERNALDATE "01-Jan-2025 00:00:00"#)
    );
    assert!(
        client
            .ok("FETCH 2 FAST")
            .await
            .contains(r#"(\Flagged \Recent \Seen) INTERNALDATE "01-Jan-2024 10:00:00"#)
    );
    drop(dir);
    assert!(client.command("FETCH 1 BODY.PEEK[]").await[0].starts_with("t NO"));
}

#[tokio::test]
async fn a_folder_that_cannot_be_read_is_named_and_nothing_is_loaded() {
    let (simulator, dir) = (start().await, tempfile::tempdir().unwrap());
    assert!(
        simulator.load_dir(&dir.path().join("absent")).unwrap_err().to_string().contains("absent")
    );
    write(dir.path(), "INBOX/1.eml", mail("one"));
    write(dir.path(), "truth.json", "{");
    assert!(simulator.load_dir(dir.path()).unwrap_err().to_string().contains("truth.json"));
    assert!(simulator.server_messages().is_empty());
}

#[tokio::test]
async fn broken_mail_is_served_whether_loaded_or_delivered() {
    let simulator = start().await;
    let nested = "Content-Type: message/rfc822\r\n\r\n".repeat(500);
    let mut samples = vec![
        Vec::new(),
        b" \r\n".to_vec(),
        b"no header".to_vec(),
        b"Subject: \xff".to_vec(),
        nested.into_bytes(),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    samples.extend((0..200).map(|_| {
        let mut raw = [&mail("broken")[..80], ALTERNATIVE.as_bytes()].concat();
        for _ in 0..8 {
            let at = random.usize(..raw.len());
            raw[at] = *random.choice(b"\r\n \t:;=?\"<>@-\0\xff").unwrap();
        }
        raw
    }));
    for raw in &samples {
        simulator.load("INBOX", raw, false);
        simulator.deliver("INBOX", raw);
    }
    simulator.poll();
    let mut client = Client::imap(&simulator).await;
    client.ok("EXAMINE INBOX").await;
    let answer = client.ok("FETCH 1:* (ENVELOPE BODYSTRUCTURE BODY.PEEK[1] BODY.PEEK[HEADER.FIELDS (X-Pm-Internal-Id)])").await;
    for message in simulator.server_messages() {
        assert!(
            answer.contains(&format!("}}\r\nX-Pm-Internal-Id: {}\r\n\r\n)", message.id)),
            "{message:?}"
        );
    }
}

#[tokio::test]
async fn the_demo_mailbox_has_what_the_demo_shows() {
    let simulator = start().await;
    simulator.load_demo();
    let messages = simulator.server_messages();
    assert_eq!(messages.len(), 40);
    let mut client = Client::imap(&simulator).await;
    for mailbox in
        ["Sent", "Drafts", "Spam", "Starred", "Labels/Work", "Folders/Clients/Harbourlight"]
    {
        assert!(client.status(mailbox, "MESSAGES").await > 0, "{mailbox}");
    }
    client.ok("EXAMINE \"All Mail\"").await;
    assert_eq!(
        client.ok("UID SEARCH UNSEEN FROM \"Maya Lindqvist\" SUBJECT Lisbon TO owner@").await,
        "* SEARCH 1\r\n"
    );
    let mut pdfs = 0;
    for uid in 1..=40 {
        let raw = client.section(uid, "").await;
        let parsed = MessageParser::new().parse(&raw).unwrap();
        assert!(
            parsed.from().is_some() && parsed.to().is_some() && parsed.subject().is_some(),
            "{raw}"
        );
        if let Some(parent) = parsed.in_reply_to().as_text() {
            assert!(
                messages.iter().any(|message| message.message_id == format!("<{parent}>")),
                "{parent}"
            );
        }
        let files =
            parsed.attachments().filter(|file| file.attachment_name().unwrap().ends_with(".pdf"));
        pdfs += files.filter(|file| file.contents().starts_with(b"%PDF")).count();
    }
    assert_eq!(pdfs, 7);
}

#[tokio::test]
async fn many_changes_in_any_order_leave_a_client_with_the_right_numbers() {
    let simulator = start().await;
    let mut ids: Vec<_> = (0..600).map(|_| simulator.load("INBOX", &mail("many"), false)).collect();
    let mut client = Client::imap(&simulator).await;
    client.ok("SELECT INBOX").await;
    fastrand::Rng::with_seed(1).shuffle(&mut ids);
    for id in &ids[..400] {
        assert!(simulator.remote_delete(id));
        simulator.deliver("INBOX", &mail("more"));
    }
    simulator.poll();
    let (mut uids, mut next) = (Vec::from_iter(1..=600), 601..);
    for response in client.ok("NOOP").await.lines() {
        let [_, number, word] = response.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let number: usize = number.parse().unwrap();
        match word {
            "EXPUNGE" => drop(uids.remove(number - 1)),
            "EXISTS" => uids.resize_with(number, || next.next().unwrap()),
            _ => assert_eq!((word, number), ("RECENT", uids.len())),
        }
    }
    assert_eq!(uids.len(), 600);
    let uids: Vec<_> = uids.iter().map(u32::to_string).collect();
    assert_eq!(client.ok("UID SEARCH ALL").await, format!("* SEARCH {}\r\n", uids.join(" ")));
}

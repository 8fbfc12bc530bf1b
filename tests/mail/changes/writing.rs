//! What goes into a mail: replies, forwards, invitations, bodies and files.

use model::approval::{Consent, Details};
use model::owner::Request;
use model::{Code, Preset};

use super::*;

async fn trusting() -> World {
    let world = World::new(Preset::Autonomous).await;
    world.limit("ask_unknown_recipients", "false").await;
    world.bridge.load("Archive", &brochure(), true);
    world
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reply_leaves_from_the_address_written_to_and_threads() {
    let world = trusting().await;
    let headers = "To: alias@example.com, \"Lee, Ann\" <ann@example.org>\nCc: Team: OWNER@example.com, carl@example.net;\n\
        Reply-To: desk@example.net\nReferences: <root@test.example> <second@test.example>\n";
    world.bridge.load(
        "Folders/Work",
        &letter_with("bob@example.net", "Plan", headers, "What now?"),
        false,
    );
    world.bridge.load(
        "Sent",
        &letter_with("Desk <alias@example.com>", "Earlier", "To: ann@example.org\n", "Hi"),
        true,
    );
    world.sync().await;
    let id = world.id("Plan").await;

    world.done("mail_reply", json!({"id": id, "body": "This."})).await;
    world.done("mail_reply", json!({"id": id, "body": "This.", "all": true})).await;
    let [one, all] = world.bridge.outbox().try_into().unwrap();
    assert_eq!(
        (&*one.from, one.recipients),
        ("alias@example.com", vec!["desk@example.net".to_owned()])
    );
    assert_eq!(all.recipients, ["desk@example.net", "ann@example.org", "carl@example.net"]);
    let raw = &all.submitted;
    assert_eq!(
        [header(raw, "Subject"), header(raw, "In-Reply-To")],
        ["Re: Plan", "<Plan@test.example>"]
    );
    assert_eq!(
        mail::parse_head(raw).ancestors,
        ["root@test.example", "second@test.example", "Plan@test.example"]
    );
    assert!(body(raw).starts_with("This.") && body(raw).contains("> What now?"));

    // Bridge files the copies itself.
    world.sync().await;
    assert_eq!(world.subjects("in:sent subject:Plan").await.len(), 2);
    assert!(!world.bridge.commands().iter().any(|line| line.starts_with("APPEND")));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sender_must_be_the_owners_and_one_that_bridge_rejects_is_explained() {
    let world = trusting().await;
    let mail =
        json!({"from": "old@example.com", "to": "ann@example.org", "subject": "Hi", "body": "Hi"});
    let error = world.call_as(AGENT, "mail_send", mail.clone()).await.unwrap_err();
    assert!(error.message.contains("owner@example.com"), "{error}");
    let add = vec!["old@example.com".to_owned()];
    world.owner::<Value>(Request::Addresses { account: None, add, remove: Vec::new() }).await;
    let refused = world.ends("failed", "mail_send", mail).await;
    assert!(
        refused["message"].as_str().unwrap().contains("own addresses")
            && world.bridge.outbox().is_empty()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_invitation_is_answered_to_its_organizer() {
    let world = trusting().await;
    let event = "BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nUID:party-1\nSUMMARY:Party\nDTSTART:20260310T180000Z\n\
        ORGANIZER:mailto:dora@example.net\nATTENDEE:mailto:owner@example.com\nEND:VEVENT\nEND:VCALENDAR";
    let kind = "Content-Type: text/calendar; method=REQUEST\n";
    world.bridge.load("INBOX", &letter_with("calendar@example.net", "Party", kind, event), false);
    world.sync().await;
    let id = world.id("Party").await;
    for (answer, status) in [("accept", "ACCEPTED"), ("decline", "DECLINED")] {
        world.done("mail_reply", json!({"id": id, "invitation": answer})).await;
        let sent = world.bridge.outbox().pop().unwrap();
        let text = String::from_utf8(files(&sent.submitted).remove(0).1).unwrap();
        assert!(
            text.contains("UID:party-1") && text.contains(&format!("PARTSTAT={status}")),
            "{text}"
        );
        assert_eq!(sent.recipients, ["dora@example.net"]);
    }
    let plain = json!({"id": world.id("Lunch").await, "invitation": "accept"});
    assert!(world.call_as(AGENT, "mail_reply", plain).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_forward_is_faithful_and_an_agents_html_loads_nothing() {
    let world = trusting().await;
    world.sync().await;
    let note = "<b>See</b><img src=\"https://tracker.example/p\"><p style=\"background:url(https://tracker.example/q)\">this</p>";
    let forward = json!({"id": world.id("Brochure").await, "to": "ann@example.org", "body": note, "format": "html"});
    world.done("mail_forward", forward).await;
    let sent = world.last_sent();
    assert_eq!((&*header(&sent, "Subject"), files(&sent)), ("Fwd: Brochure", files(&brochure())));
    assert_eq!(mail::files(&sent)[0].content_id.as_deref(), Some("logo"));
    let html = body(&sent);
    assert!(
        html.contains("<b>See</b>")
            && html.contains(body(&brochure()).trim())
            && !html.contains("tracker")
    );
    assert!(!String::from_utf8_lossy(&sent).contains("multipart/alternative"));
}

#[tokio::test(flavor = "multi_thread")]
async fn files_come_from_mail_text_and_allowed_folders_and_are_frozen() {
    let world = World::new(Preset::Assistant).await;
    world.bridge.load("Archive", &brochure(), true);
    world.sync().await;
    let folder = world.folder.path().join("shared");
    let (inside, outside) = (folder.join("notes.txt"), world.folder.path().join("elsewhere"));
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(&inside, "first").unwrap();
    std::fs::write(&outside, "private").unwrap();
    let with = |attachments: Value| json!({"to": "ann@example.org", "subject": "Files", "body": "Here.", "attachments": attachments});
    world.fails(Code::Denied, "mail_send", with(json!([inside]))).await;

    world.limit("attachment_dirs", folder.to_str().unwrap()).await;
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.join("link")).unwrap();
    for path in [outside, folder.join("../elsewhere"), folder.join("link"), folder.clone()] {
        world.fails(Code::Denied, "mail_send", with(json!([path]))).await;
    }
    std::fs::File::create(folder.join("huge")).unwrap().set_len(25_000_001).unwrap();
    world.fails(Code::LimitExceeded, "mail_send", with(json!([folder.join("huge")]))).await;
    world.fails(Code::LimitExceeded, "drafts_create", with(json!([folder.join("huge")]))).await;
    assert!(world.approvals().await.is_empty() && world.on_server("Files").is_none());

    let mut mail = with(json!([format!("{}.2", world.id("Brochure").await), inside]));
    mail["text_files"] = json!([{"name": "sums.csv", "text": "1,2"}]);
    world.ends("approval_pending", "mail_send", mail).await;
    std::fs::write(&inside, "second").unwrap();
    let Details::Mails { mails, .. } = world.waiting().await.details else { panic!() };
    assert_eq!(mails[0].files.iter().map(|file| file.size).collect::<Vec<_>>(), [5, 5, 3]);
    world.approve(Consent::default()).await;
    let expected = [
        files(&brochure()).remove(1),
        ("notes.txt".into(), "first".into()),
        ("sums.csv".into(), "1,2".into()),
    ];
    assert_eq!(files(&world.last_sent()), expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn bad_input_is_an_error_and_changes_nothing() {
    let world = trusting().await;
    let stale = world.id("Report").await;
    world.bridge.remote_delete(&world.proton_id("Report"));
    world.sync().await;
    let before = world.bridge.server_messages();
    let faults = [
        ("to", json!(["ann"])),
        ("to", json!(["ann@example.org bob@example.net"])),
        ("cc", json!(["Lee, Ann <ann@example.org>"])),
        ("bcc", json!(["ann@example.org\r\nBcc: eve@example.net"])),
        ("from", json!("Me\n<owner@example.com>")),
        ("subject", json!("Hi\r\nBcc: eve@example.net")),
        ("text_files", json!([{"name": "a\nb.txt", "text": "x"}])),
        ("attachments", json!([format!("{stale}.1")])),
    ];
    for (field, value) in faults {
        let mut mail = json!({"to": ["ann@example.org"], "subject": "Hi", "body": "Hi"});
        mail[field] = value;
        for tool in ["mail_send", "drafts_create"] {
            let error = world.call_as(AGENT, tool, mail.clone()).await.expect_err(field);
            assert_ne!(error.code, Code::Internal, "{mail}");
        }
    }
    assert!(
        world
            .call_as(AGENT, "mail_send", json!({"subject": "Hi", "body": "To nobody"}))
            .await
            .is_err()
    );
    world.fails(Code::NotFound, "mail_reply", json!({"id": stale, "body": "Hi"})).await;
    world
        .fails(Code::NotFound, "mail_forward", json!({"id": stale, "to": "ann@example.org"}))
        .await;
    assert!(world.bridge.outbox().is_empty() && world.bridge.server_messages() == before);
}

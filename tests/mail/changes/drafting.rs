//! Drafts: saving, changing, discarding and sending them.

use model::approval::{Consent, Details};
use model::{Code, Preset};

use super::*;

fn draft(subject: &str) -> Value {
    json!({"to": ["ann@example.org"], "subject": subject, "body": "Grüße"})
}

async fn stored(world: &World) -> Vec<u8> {
    let (mut imap, mut raw) = (world.other_program("Drafts").await, Vec::new());
    let uids = imap.uids(bridge::Search::All).await.unwrap();
    imap.fetch(&uids, bridge::Part::Whole, |message| raw.push(message.bytes)).await.unwrap();
    let [only] = raw.try_into().unwrap();
    only
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draft_is_saved_changed_and_discarded_and_each_is_undone() {
    let world = World::new(Preset::Assistant).await;
    let first = json!({"to": "\"Lee, Änn\" <ann@example.org>", "subject": "Größe 旅", "format": "markdown",
        "body": "**Grüße** ![](https://tracker.example/p.png)", "text_files": [{"name": "Übersicht.txt", "text": "ä"}]});
    world.drop_line("APPEND", When::After);
    let created = world.done("drafts_create", first).await;
    let raw = stored(&world).await;
    assert_eq!(
        (mail::parse_head(&raw).subject, &*mail::parse_head(&raw).to[0].name),
        ("Größe 旅".into(), "Lee, Änn")
    );
    assert!(body(&raw).contains("<strong>Grüße</strong>") && !body(&raw).contains("tracker"));
    assert_eq!(files(&raw), [("Übersicht.txt".into(), "ä".into())]);

    let updated =
        world.done("drafts_update", json!({"id": created["id"], "subject": "Second"})).await;
    let changed = stored(&world).await;
    assert_eq!((body(&changed), files(&changed)), (body(&raw), files(&raw)));
    assert_eq!([world.filed("Größe 旅"), world.filed("Second")], ["Trash read", "Drafts read"]);
    world.fails(Code::Conflict, "drafts_send", json!({"ids": [created["id"]]})).await;
    world.take_back("done", &updated).await;
    assert_eq!([world.filed("Größe 旅"), world.filed("Second")], ["Drafts read", "Trash read"]);

    let deleted = world.done("drafts_delete", json!({"ids": [created["id"]]})).await;
    assert_eq!(world.filed("Größe 旅"), "Trash read");
    world.take_back("done", &deleted).await;
    world.take_back("done", &created).await;
    assert_eq!(world.filed("Größe 旅"), "Trash read");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reply_saved_as_a_draft_still_threads_and_a_forward_keeps_its_parts() {
    let mut world = World::new(Preset::Autonomous).await;
    world.bridge.load("Archive", &brochure(), true);
    world.sync().await;
    let reply = world
        .done("drafts_create", json!({"reply_to_id": world.id("Lunch").await, "body": "Maybe."}))
        .await;
    let reply = world.done("drafts_update", json!({"id": reply["id"], "body": "Yes."})).await;
    world.restart().await;
    let ids = json!({"ids": [reply["id"]]});
    world.done("drafts_send", ids.clone()).await;
    assert_eq!(world.done("drafts_send", ids).await["repeat"], true);
    let sent = world.last_sent();
    assert_eq!(header(&sent, "In-Reply-To"), "<Lunch@test.example>");
    assert!(body(&sent).starts_with("Yes.") && body(&sent).matches("> Shall we meet").count() == 1);
    assert!(
        world.on_server("Lunch").unwrap().answered && world.subjects("in:drafts").await.is_empty()
    );

    let forward = json!({"forward_id": world.id("Brochure").await, "to": "ann@example.org", "body": "Old note"});
    let forward = world.done("drafts_create", forward).await;
    let forward =
        world.done("drafts_update", json!({"id": forward["id"], "body": "New note"})).await;
    world.done("drafts_send", json!({"ids": [forward["id"]]})).await;
    let sent = world.last_sent();
    assert_eq!(files(&sent), files(&brochure()));
    assert!(body(&sent).contains(body(&brochure()).trim()) && body(&sent).contains("New note"));
    assert_eq!(header(&sent, "In-Reply-To"), "");
}

#[tokio::test(flavor = "multi_thread")]
async fn several_drafts_go_under_one_approval_as_they_were_shown() {
    let world = World::new(Preset::Assistant).await;
    let mut ids = Vec::new();
    for subject in ["Sent", "Unticked", "Edited"] {
        ids.push(world.done("drafts_create", draft(subject)).await["id"].clone());
    }
    let asked = world.ends("approval_pending", "drafts_send", json!({"ids": ids})).await;
    let Details::Mails { mails, .. } = world.waiting().await.details else { panic!() };
    assert_eq!(mails.len(), 3);
    let edit = letter_with("owner@example.com", "Edited", "To: eve@example.net\n", "Other text");
    world.bridge.remote_edit_draft(&world.proton_id("Edited"), &edit);
    world.bridge.poll();
    world.approve(Consent { skip: vec![1], ..Consent::default() }).await;

    let result = world.status(&asked).await;
    assert_eq!((&result["status"], &result["sent"]), (&json!("partial"), &json!(1)));
    assert_eq!(
        (&result["left_out_by_owner"][0], &result["failed"][0]["ids"][0]),
        (&ids[1], &ids[2])
    );
    assert_eq!((world.bridge.outbox().len(), &*header(&world.last_sent(), "Subject")), (1, "Sent"));
    assert_eq!(world.subjects("in:drafts").await, ["Edited", "Unticked"]);
    world.ends("approval_pending", "drafts_send", json!({"ids": [ids[2]]})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn of_several_drafts_the_one_in_doubt_is_named() {
    let world = World::new(Preset::Autonomous).await;
    let ids = [
        world.done("drafts_create", draft("One")).await["id"].clone(),
        world.done("drafts_create", draft("Two")).await["id"].clone(),
    ];
    world.bridge.lose_next_send_answer();
    let result = world.ends("delivery_unknown", "drafts_send", json!({"ids": ids})).await;
    assert_eq!((&result["sent"], &result["unknown"]), (&json!(1), &json!([ids[0]])));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_owners_draft_stays_theirs() {
    let world = World::new(Preset::Assistant).await;
    // With no Message-ID it goes by Proton's own id, and mail that names that id deletes the draft.
    world.bridge.deliver(
        "Drafts",
        b"From: owner@example.com\r\nTo: ann@example.org\r\nSubject: Mine\r\n\r\nText\r\n",
    );
    world.sync().await;
    let (id, before) = (world.id("Mine").await, world.on_server("Mine"));
    world.call("mail_forward", json!({"id": id, "to": "ann@example.org"})).await;
    world.approve(Consent::default()).await;
    assert_eq!(world.bridge.outbox().len(), 1);

    world.call("drafts_send", json!({"ids": [id]})).await;
    world.approve(Consent { keep_as_draft: true, ..Consent::default() }).await;
    world.ends("approval_pending", "drafts_update", json!({"id": id, "body": "Other"})).await;
    world.ends("approval_pending", "drafts_delete", json!({"ids": [id]})).await;
    world.ends("approval_pending", "messages_trash", json!({"ids": [id]})).await;
    world.ends("failed", "messages_archive", json!({"ids": [id]})).await;
    assert_eq!(world.on_server("Mine"), before);
}

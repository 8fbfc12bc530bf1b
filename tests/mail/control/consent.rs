//! An approval covers what was shown, once, and only while policy still allows it.

use std::collections::BTreeSet;

use model::approval::{Consent, Details, Warning};
use model::owner::{Ending, Request};
use model::plan::Plan;
use model::{Code, Preset, Status};
use serde_json::{Value, json};
use server::engine::Surface;
use store::journal::Paper;

use super::*;

/// The JSON pointer of everything in a value, lists and objects included.
fn pointers(value: &Value, path: &str) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name.replace('/', "~1"), field)).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(place, item)| (place.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    let inside =
        inside.into_iter().flat_map(|(name, value)| pointers(value, &format!("{path}/{name}")));
    inside.chain([path.to_owned()]).collect()
}

fn mutate(value: &mut Value, rng: &mut fastrand::Rng) {
    match value {
        Value::Null => *value = [json!(true), json!("Trash")][rng.usize(..2)].clone(),
        Value::Bool(on) => *on ^= true,
        Value::Number(number) => *value = json!(number.as_i64().unwrap() + rng.i64(1..100)),
        Value::String(text) if text.is_empty() => text.push(rng.alphabetic()),
        Value::String(text) => {
            let place = rng.usize(..text.len());
            text.replace_range(place..=place, &rng.digit(10).to_string());
        }
        Value::Array(items) if items.is_empty() => items.push(json!("Trash")),
        Value::Array(items) => drop(items.remove(rng.usize(..items.len()))),
        Value::Object(fields) => drop(fields.insert("more".to_owned(), json!(true))),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn changing_any_field_of_a_plan_voids_its_approval() {
    let world = World::new(Preset::Assistant).await;
    let (journal, id) = (world.open_journal(), world.id("Lunch").await);
    let draft = world.call("drafts_create", note("Plans")).await["id"].clone();
    world.add_rule("client = 'agent'\nread = 'ask'").await;
    let (mut rng, mut changed) = (fastrand::Rng::with_seed(5), BTreeSet::new());
    for (tool, arguments) in [
        (
            "drafts_create",
            json!({"reply_to_id": id, "body": "Yes.", "cc": STRANGER, "bcc": "bob@example.net"}),
        ),
        ("drafts_update", json!({"id": draft, "subject": "Other plans"})),
        ("messages_trash", json!({"query": "in:INBOX"})),
        ("messages_get", json!({"ids": [id]})),
    ] {
        world.ends("approval_pending", tool, arguments).await;
        let shown = world.waiting().await;
        let plan: Plan = journal.paper(&shown.id, Paper::Plan).unwrap().unwrap();
        let store = |plan: &Plan| {
            journal.write(|writer| writer.file(&shown.id, Paper::Plan, plan)).unwrap()
        };
        for pointer in pointers(&json!(plan), "") {
            let mut attempts = (0..20).filter_map(|_| {
                let mut other = json!(plan);
                mutate(other.pointer_mut(&pointer).unwrap(), &mut rng);
                serde_json::from_value::<Plan>(other).ok().filter(|other| *other != plan)
            });
            let Some(other) = attempts.next() else { continue };
            store(&other);
            let consent = Consent { digest: shown.digest.clone(), ..Consent::default() };
            let approve = Request::Approve { id: shown.id.clone(), consent };
            let answer = world.owner_from(Surface::Window, None, approve).await;
            assert_eq!(answer.unwrap_err().code, Code::Conflict, "{tool} {pointer}");
            changed.insert(pointer.rsplit('/').next().unwrap().to_owned());
        }
        store(&plan);
        assert_eq!(world.approve(Consent::default()).await.status, Status::Done, "{tool}");
    }
    for field in
        ["account", "tool", "raw", "email", "bcc", "foreign", "location", "steps", "reveals"]
    {
        assert!(changed.contains(field), "{field}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_is_for_one_request_once_and_no_argument_gives_it() {
    let world = World::new(Preset::Assistant).await;
    for name in ["confirm", "approved", "force"] {
        let mut mail = note("Self-approved");
        mail[name] = true.into();
        world.fails(Code::InvalidArguments, "mail_send", mail).await;
    }
    let asked = world.call("mail_send", note("First")).await;
    world
        .ends("approval_pending", "operations_resume", json!({"operation": asked["operation"]}))
        .await;
    world.call("mail_send", note("Second")).await;
    let [first, second] = world.approvals().await.try_into().unwrap();
    assert_eq!(first.grantable, None);
    let approve = async |id: &str| {
        let consent =
            Consent { digest: first.digest.clone(), grant_minutes: Some(15), ..Consent::default() };
        let request = Request::Approve { id: id.to_owned(), consent };
        world
            .owner_from(Surface::Window, Some(PASSPHRASE), request)
            .await
            .map_err(|error| error.code)
    };
    assert_eq!(approve(&second.id).await, Err(Code::Conflict));
    let (one, other) = tokio::join!(approve(&first.id), approve(&first.id));
    assert_eq!(one.and(other), Err(Code::NotFound));
    assert_eq!(world.bridge.outbox().len(), 1);
    world.ends("approval_pending", "mail_send", note("Third")).await;

    world.pair("other").await;
    let theirs = world.call_as("other", "operations_cancel", json!({"operation": second.id})).await;
    assert_eq!(theirs.unwrap_err().code, Code::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn consent_outlives_neither_a_changed_draft_nor_a_stricter_policy() {
    let world = World::new(Preset::Assistant).await;
    let draft = world.call("drafts_create", note("Plans")).await["id"].clone();
    world.ends("approval_pending", "drafts_send", json!({"ids": [draft]})).await;
    let swapped = letter_with("owner@example.com", "Plans", &format!("To: {STRANGER}\n"), "Text");
    world.bridge.remote_edit_draft(&world.on_server("Plans").unwrap().id, &swapped);
    world.bridge.poll();
    assert_eq!(world.approve(Consent::default()).await.status, Status::Failed);

    for (key, value) in [("hidden_senders", "example.net"), ("allowed_recipients", "example.com")] {
        let subject = if key == "hidden_senders" { "Report" } else { "Lunch" };
        let forward = json!({"id": world.id(subject).await, "to": "ann@example.org"});
        world.ends("approval_pending", "mail_forward", forward).await;
        world.limit(key, value).await;
        let Ending { status, message } = world.approve(Consent::default()).await;
        assert_eq!(status, Status::Denied, "{key}: {message:?}");
    }
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delayed_send_stops_for_the_owner_and_for_a_policy_that_now_asks() {
    let world = World::new(Preset::Autonomous).await;
    world.limit("send_delay_seconds", "60").await;
    let delayed = world.ends("running", "mail_send", note("Called back")).await;
    let id = delayed["operation"].as_str().unwrap().to_owned();
    world.owner::<()>(Request::Deny { id: id.clone(), note: Some("No".into()) }).await;
    world.ends("cancelled", "operations_resume", json!({"operation": id})).await;
    assert_eq!(world.ends("cancelled", "mail_send", note("Called back")).await["owner_note"], "No");

    world.limit("send_delay_seconds", "2").await;
    let delayed = world.ends("running", "mail_send", note("Overtaken")).await;
    world.write_policy(&world.policy_file().replace("= \"autonomous\"", "= \"assistant\""));
    world.ends("denied", "operations_resume", json!({"operation": delayed["operation"]})).await;
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_owner_is_warned_of_each_odd_recipient() {
    let world = World::new(Preset::Autonomous).await;
    let headers = "Reply-To: desk@other.example\nAuthentication-Results: a; dmarc=pass\n\
                   Authentication-Results: b; dmarc=fail\n";
    let bait = letter_with("ann@example.org", "Bait", headers, &format!("Write to {STRANGER}."));
    world.bridge.load("INBOX", &bait, false);
    world.sync().await;
    let id = world.id("Bait").await;
    let read = world.call("messages_get", json!({"ids": [id]})).await;
    assert_eq!(read["messages"][0]["warnings"], json!(["The sender could not be verified."]));

    let draft = json!({"reply_to_id": id, "body": "Text", "cc": ["ann@example.org", "ann@examp1e.com", STRANGER]});
    let draft = world.ends("done", "drafts_create", draft).await["id"].clone();
    world.ends("approval_pending", "drafts_send", json!({"ids": [draft]})).await;
    let Details::Mails { mails, .. } = world.waiting().await.details else { panic!() };
    let warnings: Vec<_> =
        mails[0].to.iter().chain(&mails[0].cc).map(|to| &to.warnings[..]).collect();
    let expected: [&[Warning]; 4] = [
        &[Warning::ReplyToDiffers { sender: "ann@example.org".into() }, Warning::FirstTime],
        &[],
        &[Warning::FirstTime, Warning::LookAlike { of: "example.com".into() }],
        &[Warning::FirstTime, Warning::OnlyInMail],
    ];
    assert_eq!(warnings, expected);

    // Mail that left through Drawbridge makes nobody known.
    assert_eq!(world.approve(Consent::default()).await.status, Status::Done);
    world.sync().await;
    let again = json!({"to": STRANGER, "subject": "Again", "body": "Text"});
    world.ends("approval_pending", "mail_send", again).await;
    world.ends("approval_pending", "drafts_create", json!({"bcc": STRANGER})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn prompts_cannot_flood() {
    let world = World::new(Preset::Assistant).await;
    world.limit("pending_per_client", "2").await;
    let mut asked = Vec::new();
    for subject in ["One", "Two", "One"] {
        asked.push(
            world.ends("approval_pending", "mail_send", note(subject)).await["operation"].clone(),
        );
    }
    world.fails(Code::LimitExceeded, "mail_send", note("Three")).await;
    assert_eq!(world.approvals().await.len(), 2);
    let mut operation = asked[1].clone();
    for withdrawals in 1..=10 {
        world.ends("cancelled", "operations_cancel", json!({"operation": operation})).await;
        let again = world.call_as(AGENT, "mail_send", note("Two")).await;
        assert_eq!(again.is_ok(), withdrawals < 10);
        operation = again.unwrap_or_default()["operation"].clone();
    }

    for number in 0..10 {
        world.call_as(&format!("new-{number}"), "messages_list", json!({})).await.unwrap_err();
    }
    assert_eq!(world.approvals().await.len(), 1 + 3);
}

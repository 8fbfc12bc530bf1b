//! Limits, grants, and edits of the policy file.

use std::sync::Arc;

use model::approval::{Consent, Details};
use model::owner::{Place, PolicyOutline, PolicyView, Request};
use model::{Action, Code, Preset};
use serde_json::{Value, json};
use server::engine::{Event, Surface};

use super::*;

/// How many of twelve calls at once are no error.
async fn race(world: &Arc<World>, tool: &'static str, arguments: fn(&str) -> Value) -> usize {
    let mut calls = tokio::task::JoinSet::new();
    for number in 0..12 {
        let world = Arc::clone(world);
        calls
            .spawn(async move { world.call_as(AGENT, tool, arguments(&number.to_string())).await });
    }
    let results = calls.join_all().await;
    assert!(
        results
            .iter()
            .filter_map(|result| result.as_ref().err())
            .all(|error| error.code == Code::LimitExceeded)
    );
    results.iter().flatten().count()
}

#[tokio::test(flavor = "multi_thread")]
async fn rates_hold_under_concurrent_calls_and_across_a_restart() {
    let world = Arc::new(World::new(Preset::Autonomous).await);
    world.limit("sends_per_hour", "3").await;
    world.add_rule("tool = 'stats_get'\ncalls_per_minute = 4").await;
    assert_eq!(race(&world, "mail_send", note).await, 3);
    assert_eq!(race(&world, "stats_get", |_| json!({})).await, 4);

    let mut world = Arc::into_inner(world).unwrap();
    world.restart().await;
    world.fails(Code::LimitExceeded, "stats_get", json!({})).await;
    world.fails(Code::LimitExceeded, "mail_send", note("Hourly")).await;
    world.limit("sends_per_hour", "").await;
    world.limit("sends_per_day", "4").await;
    world.ends("done", "mail_send", note("Fourth")).await;
    world.fails(Code::LimitExceeded, "mail_send", note("Daily")).await;
    assert_eq!(world.bridge.outbox().len(), 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn recipient_limits_hold_on_every_route_that_sends() {
    let world = World::new(Preset::Autonomous).await;
    let both = "ann@example.org, bob@example.net";
    world.bridge.load(
        "INBOX",
        &letter_with("ann@example.org", "Both", &format!("Cc: {both}\n"), "Hi"),
        false,
    );
    world.sync().await;
    let id = world.id("Both").await;
    let draft =
        world.call("drafts_create", json!({"to": both, "subject": "Hi", "body": "Hi"})).await;
    for (key, value, code) in [
        ("recipients_per_message", "1", Code::LimitExceeded),
        ("allowed_recipients", "example.org", Code::Denied),
    ] {
        world.limit(key, value).await;
        for (tool, arguments) in [
            ("mail_send", json!({"to": [both], "subject": "Hi", "body": "Hi"})),
            (
                "mail_send",
                json!({"to": "ann@example.org", "bcc": "bob@example.net", "subject": "Hi"}),
            ),
            ("mail_reply", json!({"id": id, "all": true, "body": "Hi"})),
            ("mail_forward", json!({"id": id, "cc": both})),
            ("drafts_send", json!({"ids": [draft["id"]]})),
        ] {
            world.fails(code, tool, arguments).await;
        }
    }
    assert!(world.bridge.outbox().is_empty() && world.approvals().await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn limits_on_batches_discards_folders_mailboxes_and_accounts_hold() {
    let world = World::new(Preset::Autonomous).await;
    world.limit("messages_per_change", "2").await;
    world.fails(Code::LimitExceeded, "messages_archive", json!({"query": "in:INBOX"})).await;
    world.limit("bulk_discards_per_hour", "1").await;
    world.ends("done", "messages_trash", json!({"query": "subject:Report"})).await;
    world.ends("approval_pending", "messages_mark_spam", json!({"query": "subject:Tickets"})).await;

    let shared = world.folder.path().join("shared");
    std::fs::create_dir(&shared).unwrap();
    std::fs::write(shared.join("a.txt"), "Text").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(world.folder.path().join("password"), shared.join("link")).unwrap();
    let attach = |name| json!({"attachments": [shared.join(name)]});
    world.fails(Code::Denied, "drafts_create", attach("a.txt")).await;
    world.limit("attachment_dirs", shared.to_str().unwrap()).await;
    world.ends("done", "drafts_create", attach("a.txt")).await;
    for name in ["link", "../password"] {
        world.fails(Code::Denied, "drafts_create", attach(name)).await;
    }

    world.limit("allowed_mailboxes", "INBOX").await;
    assert_eq!(world.subjects("in:anywhere").await, ["Lunch", "Tickets"]);
    world.fails(Code::Denied, "messages_archive", json!({"query": "subject:Lunch"})).await;
    world.limit("allowed_accounts", "work").await;
    assert_eq!(world.call("accounts_list", json!({})).await["accounts"], json!([]));
    world.fails(Code::NotFound, "messages_list", json!({"account": "personal"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_grant_covers_its_client_lifts_no_guard_and_ends_at_a_lock() {
    let mut world = World::new(Preset::Assistant).await;
    world.pair("other").await;
    world.add_rule("account = 'personal'\norganize = 'ask'").await;
    let archive = |subject| json!({"query": format!("subject:{subject}")});
    world.ends("approval_pending", "messages_archive", archive("Lunch")).await;
    let shown = world.waiting().await;
    for (minutes, proof, code) in
        [(15, None, Code::ProofRequired), (9999, Some(PASSPHRASE), Code::InvalidArguments)]
    {
        let consent = Consent {
            digest: shown.digest.clone(),
            grant_minutes: Some(minutes),
            ..Consent::default()
        };
        let approve = Request::Approve { id: shown.id.clone(), consent };
        assert_eq!(world.owner_from(Surface::Window, proof, approve).await.unwrap_err().code, code);
    }
    world.approve(Consent { grant_minutes: Some(15), ..Consent::default() }).await;
    world.restart().await;
    world.ends("done", "messages_archive", archive("Report")).await;
    let theirs = world.call_as("other", "messages_archive", archive("Tickets")).await.unwrap();
    assert_eq!(theirs["status"], "approval_pending");

    world
        .owner::<()>(Request::Grant { action: Action::Send, minutes: 5, place: Place::default() })
        .await;
    let view: PolicyView = world.owner(Request::ShowPolicy { place: Place::default() }).await;
    assert!(view.actions.iter().any(|row| row.id == "send" && row.because.contains("grant")));
    world.ends("done", "mail_send", note("Granted")).await;
    world.ends("approval_pending", "mail_send", json!({"to": STRANGER, "subject": "Hi"})).await;

    world.owner::<()>(Request::Lock).await;
    world.owner::<()>(Request::Unlock).await;
    assert!(world.owner::<PolicyOutline>(Request::OutlinePolicy).await.grants.is_empty());
    world.ends("approval_pending", "mail_send", note("Too late")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_that_tightens_applies_at_once_and_one_that_widens_waits() {
    let mut world = World::new(Preset::Assistant).await;
    let (assistant, mut events) = (world.policy_file(), world.engine.events());
    world.write_policy(&assistant.replace("= \"assistant\"", "= \"reader\""));
    world.fails(Code::Denied, "mail_send", note("Hi")).await;
    assert!(std::iter::from_fn(|| events.try_recv().ok()).any(|event| event == Event::Tools));

    // Putting the old file back is a widening too. What the same edit tightens holds meanwhile.
    world.write_policy(
        &assistant.replace("hidden_senders = []", "hidden_senders = ['example.net']"),
    );
    world.restart().await;
    world.fails(Code::Denied, "mail_send", note("Hi")).await;
    assert_eq!(world.subjects("in:INBOX").await, ["Lunch"]);
    let reload = Request::ReloadPolicy { shown: world.owner(Request::Widenings).await };
    let refusal = world.owner_from(Surface::Terminal, None, reload).await.unwrap_err();
    assert!(refusal.code == Code::ProofRequired && refusal.message.contains("send"), "{refusal}");

    eventually("a request", async || !world.approvals().await.is_empty()).await;
    let shown = world.waiting().await;
    let Details::Change { facts, .. } = &shown.details else { panic!() };
    assert!(shown.needs_proof && facts.iter().any(|fact| fact.value.contains("send")));
    // The approval covers the text that was shown, and not what the file has become since.
    let confirmed = world.policy_file();
    world.approve(Consent::default()).await;
    world.write_policy(&confirmed.replace("= \"assistant\"", "= \"autonomous\""));
    world.ends("approval_pending", "mail_send", note("Hi")).await;

    for broken in ["preset = 'reader'\nsned = 'allow'", ""] {
        world.write_policy(broken);
        world.fails(Code::Denied, "messages_list", json!({})).await;
        let error =
            world.owner_from(Surface::Terminal, None, Request::Widenings).await.unwrap_err();
        assert!(
            error.message.to_lowercase().contains(if broken.is_empty() {
                "empty"
            } else {
                "line 2"
            }),
            "{error}"
        );
    }
    world.write_policy(&confirmed);
    world.ends("approval_pending", "mail_send", note("Hi")).await;
}

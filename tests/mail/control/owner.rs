//! Proof of presence, pairing, pausing, revoking and locking.

use model::approval::Consent;
use model::owner::{Overview, Place, PolicyEdit, Request};
use model::{Action, Caller, Code, Peer, Preset, Status, Verdict};
use serde_json::{Map, json};
use server::engine::Surface;

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn each_owner_call_needs_the_proof_that_its_surface_calls_for() {
    let world = World::new(Preset::Assistant).await;
    world.add_rule("client = 'agent'\norganize = 'ask'").await;
    world.call("mail_send", note("Hi")).await;
    world.call("messages_archive", json!({"query": "noon"})).await;
    let [send, archive] = world.approvals().await.try_into().unwrap();
    let approve = |shown: &model::approval::Approval| json!({"call": "approve", "id": shown.id, "consent": {"digest": shown.digest}});
    let set = |verdict| {
        let edit = PolicyEdit::Set { action: Action::Send, verdict, place: Place::default() };
        json!(Request::EditPolicy { edit })
    };
    let (setup, account) = (world.setup("second"), "personal");
    let ports = json!({"imap": setup.imap, "smtp": setup.smtp});
    let always = [
        approve(&send),
        set(Verdict::Allow),
        json!({"call": "remove_rule", "place": {"client": AGENT}}),
        json!({"call": "grant", "action": "send", "minutes": 5, "place": {}}),
        json!({"call": "add_client", "name": "new", "tools": [], "http_token": true}),
        json!({"call": "addresses", "add": [STRANGER], "remove": []}),
        json!({"call": "init", "setup": setup}),
        json!({"call": "set_passphrase", "passphrase": "another one"}),
        json!({"call": "reconnect", "account": account}),
        json!({"call": "remove_account", "account": account}),
        json!({"call": "login"}),
        json!({"call": "purge"}),
        json!({"call": "unlock"}),
        json!({"call": "try_proof"}),
    ];
    let outside_the_window = [
        approve(&archive),
        json!({"call": "approvals"}),
        json!({"call": "show_policy", "place": {}}),
        json!({"call": "outline_policy"}),
        json!({"call": "activity", "filter": {}}),
        json!({"call": "search_activity", "filter": {}, "words": []}),
        json!({"call": "inspect", "row": 1}),
        json!({"call": "verify_activity"}),
        json!({"call": "usage"}),
        json!({"call": "automations"}),
        json!({"call": "undo", "operation": archive.id}),
        json!({"call": "addresses", "add": [], "remove": []}),
        json!({"call": "test_login", "username": setup.username, "password": setup.password, "ports": ports}),
        json!({"call": "set_paused", "paused": false}),
        json!({"call": "set_storage", "storage": "metadata"}),
    ];
    let never = [
        json!({"call": "overview"}),
        json!({"call": "clients"}),
        json!({"call": "diagnostics"}),
        json!({"call": "deny", "id": send.id}),
        set(Verdict::Deny),
        json!({"call": "widenings"}),
        json!({"call": "reload_policy", "shown": []}),
        json!({"call": "end_grant", "action": "send", "place": {}}),
        json!({"call": "revoke_client", "name": AGENT}),
        json!({"call": "set_paused", "paused": true}),
        json!({"call": "lock"}),
    ];
    let surfaces = [Surface::Terminal, Surface::Browser, Surface::Window];
    for (requests, refused) in [(&always[..], 3), (&outside_the_window, 2), (&never, 0)] {
        for request in requests {
            let ask = async |surface| {
                let parsed = serde_json::from_value(request.clone()).unwrap();
                world.owner_from(surface, None, parsed).await.err().map(|error| error.code)
            };
            for surface in &surfaces[..refused] {
                assert_eq!(ask(*surface).await, Some(Code::ProofRequired), "{surface:?} {request}");
            }
            if let Some(surface) = surfaces.get(refused) {
                assert_eq!(ask(*surface).await, None, "{surface:?} {request}");
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_client_asks_to_pair_once_and_so_does_a_changed_program() {
    let world = World::new(Preset::Reader).await;
    let list = async |client| world.call_as(client, "messages_list", json!({})).await.is_ok();
    assert!(!list("new").await && !list("new").await);
    assert!(world.waiting().await.needs_proof);
    world.approve(Consent::default()).await;
    assert!(list("new").await && !list("unwanted").await);
    world.owner::<()>(Request::Deny { id: world.waiting().await.id, note: None }).await;
    assert!(!list("unwanted").await && world.approvals().await.is_empty());

    let launcher = world.folder.path().join("launcher");
    let peer = Peer { executable: Some(launcher.display().to_string()), ..Peer::default() };
    let caller = Caller { peer: Some(peer), ..caller(AGENT) };
    let list =
        async || world.engine.call(&caller, "messages_list", Map::new(), Default::default()).await;
    for version in ["one", "another"] {
        std::fs::write(&launcher, version).unwrap();
        assert!(list().await.is_err() && list().await.is_err());
        assert_eq!(world.waiting().await.verb, "Trust");
        world.approve(Consent::default()).await;
        list().await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn pause_and_revoke_end_what_waits_and_refuse_what_follows() {
    let world = World::new(Preset::Assistant).await;
    world.limit("approval_wait_seconds", "45").await;
    let add = Request::AddClient { name: AGENT.to_owned(), tools: Vec::new(), http_token: true };
    let token: String = world.owner(add).await;
    assert_eq!(world.engine.client_for_token(&token).as_deref(), Some(AGENT));
    for (request, code) in [
        (Request::SetPaused { account: None, paused: true }, Code::Paused),
        (Request::RevokeClient { name: AGENT.to_owned() }, Code::Denied),
    ] {
        world.owner::<()>(Request::SetPaused { account: None, paused: false }).await;
        tokio::join!(world.ends("cancelled", "mail_send", note("Hi")), async {
            eventually("a request", async || !world.approvals().await.is_empty()).await;
            world.owner::<()>(request).await;
        });
        world.fails(code, "messages_list", json!({})).await;
        assert!(world.approvals().await.is_empty());
    }
    assert!(world.engine.tools(&caller(AGENT)).is_empty());
    assert_eq!(world.engine.client_for_token(&token), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lock_survives_a_restart_shows_no_mail_and_asks_once() {
    let mut world = World::new(Preset::Assistant).await;
    world.call("mail_send", note("Waits")).await;
    let send = world.waiting().await;
    world.owner::<()>(Request::Lock).await;
    world.restart().await;
    world.bridge.clear_commands();
    for tool in ["messages_list", "accounts_health", "operations_status"] {
        world.fails(Code::Locked, tool, json!({})).await;
    }
    let consent = Consent { digest: send.digest, ..Consent::default() };
    let approved = world.owner_from(
        Surface::Window,
        Some(PASSPHRASE),
        Request::Approve { id: send.id, consent },
    );
    assert_eq!(approved.await.unwrap_err().code, Code::Locked);
    assert!(world.bridge.commands().is_empty() && world.waiting().await.verb == "Unlock");

    world.approve(Consent::default()).await;
    assert_eq!(world.subjects("noon").await, ["Lunch"]);
    assert_eq!(world.approve(Consent::default()).await.status, Status::Done);

    world.limit("start_locked", "true").await;
    world.restart().await;
    assert!(world.owner::<Overview>(Request::Overview).await.locked);
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_locks_and_policy_edits_at_once_never_hang() {
    let world = std::sync::Arc::new(World::new(Preset::Autonomous).await);
    let (mut tasks, policy) = (tokio::task::JoinSet::new(), world.policy_file());
    for task in 0..6 {
        let (world, policy) = (world.clone(), policy.clone());
        tasks.spawn(async move {
            for round in 0..6 {
                let name = format!("{task}.{round}");
                match task {
                    0 => {
                        world.owner::<()>([Request::Lock, Request::Unlock][round % 2].clone()).await
                    }
                    1 => world.write_policy(&format!("{policy}# {name}")),
                    _ => {}
                }
                for (tool, arguments) in [
                    ("mail_send", note(&name)),
                    ("messages_set_flags", json!({"query": "in:INBOX", "read": round % 2 == 0})),
                    ("messages_search", json!({"query": "noon"})),
                ] {
                    assert!(!world.heard(tool, arguments).await.contains("internal"));
                }
            }
        });
    }
    tokio::time::timeout(std::time::Duration::from_secs(120), tasks.join_all()).await.unwrap();
    assert!(world.bridge.outbox().len() <= 20);
    assert!(world.owner::<usize>(Request::VerifyActivity).await > 100);
    assert_eq!(world.subjects("noon").await, ["Lunch"]);
}

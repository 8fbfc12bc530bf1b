//! Hidden mail shows nowhere, and a mailbox that asks gives nothing away unasked.

use model::approval::Consent;
use model::owner::Request;
use model::{Code, Depth, Preset};
use serde_json::{Value, json};

use super::*;

/// One thread of four, of which only "Open" will show. Returns the ids of the others.
async fn with_hidden_mail(depth: Depth) -> (World, Vec<String>) {
    let bridge = bridge().await;
    let reply =
        |from, subject| letter_with(from, subject, "References: <Open@test.example>\n", "walrus");
    let loaded = [
        bridge.load("INBOX", &letter("ann@example.org", "Open", "walrus"), false),
        bridge.load("Folders/Private/Deep", &reply("doc@clinic.example", "Secret folder"), false),
        bridge.load("INBOX", &reply("Teller <a@mail.Bank.example>", "Secret sender"), false),
        bridge.load("INBOX", &reply("doc@clinic.example", "Secret label"), false),
    ];
    for id in &loaded {
        assert!(bridge.remote_label(id, "Red", true) && bridge.remote_star(id, true));
    }
    bridge.remote_label(&loaded[3], "Health", true);
    let (world, mut ids) = (World::on(bridge, Preset::Autonomous, depth).await, Vec::new());
    for subject in ["Secret folder", "Secret sender", "Secret label"] {
        ids.push(world.id(subject).await);
    }
    world.limit("hidden_mailboxes", "Folders/Private, Labels/Health").await;
    world.limit("hidden_senders", "bank.example").await;
    (world, ids)
}

#[tokio::test(flavor = "multi_thread")]
async fn hidden_mail_is_in_no_list_thread_search_count_or_error_at_any_depth() {
    for depth in [Depth::Live, Depth::Metadata, Depth::Index] {
        let (world, hidden) = with_hidden_mail(depth).await;
        let lists = ["INBOX", "All Mail", "Starred", "Labels/Red"]
            .map(|mailbox| ("messages_list", json!({"mailbox": mailbox, "snippets": true})));
        let counts = ["sender", "mailbox", "month"].map(|by| ("stats_get", json!({"by": by})));
        let others = [
            ("messages_search", json!({"query": "in:anywhere walrus"})),
            ("messages_search", json!({"query": "walrus", "sort": "relevance"})),
            ("messages_search", json!({"query": "is:needs-reply"})),
            ("messages_digest", json!({})),
            ("conversations_get", json!({"id": world.id("Open").await})),
            ("messages_trash", json!({"query": "in:anywhere walrus", "dry_run": true})),
            ("mailboxes_delete", json!({"mailbox": "Labels/Red", "dry_run": true})),
        ];
        for (tool, arguments) in lists.into_iter().chain(counts).chain(others) {
            let answer = world.call(tool, arguments).await;
            assert_eq!(answer["total"], 1, "{depth:?} {tool}: {answer}");
            for word in ["Secret", "clinic", "Bank", "Private", "Health"] {
                assert!(!answer.to_string().contains(word), "{depth:?} {tool}: {answer}");
            }
        }
        let listed = world.call("mailboxes_list", json!({})).await["mailboxes"].clone();
        assert!(!listed.to_string().contains("Private") && !listed.to_string().contains("Health"));
        assert!(listed.as_array().unwrap().iter().all(|row| row["total"].as_u64() <= Some(1)));

        // What is hidden gets the very answer of what never was.
        let never = model::MessageId::from_bits(7).to_string();
        for tool in ["messages_get", "attachments_get", "messages_archive"] {
            let unknown = world.heard(tool, json!({"ids": [never]})).await;
            for id in &hidden {
                assert_eq!(
                    world.heard(tool, json!({"ids": [id]})).await,
                    unknown.replace(&never, id)
                );
            }
        }
        let search = async |name| {
            world.heard("messages_search", json!({"query": format!("-in:{name}")})).await
        };
        assert_eq!(search("Health").await, search("Wealth").await.replace("Wealth", "Health"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_agent_moves_nothing_into_or_out_of_hiding() {
    let (world, hidden) = with_hidden_mail(Depth::Index).await;
    let open = world.id("Open").await;
    world
        .fails(Code::NotFound, "messages_move", json!({"ids": [open], "to": "Folders/Private"}))
        .await;
    world.fails(Code::NotFound, "labels_apply", json!({"ids": [open], "add": ["Health"]})).await;
    world.fails(Code::Denied, "mailboxes_create", json!({"name": "Folders/Private/New"})).await;
    world.fails(Code::Denied, "mailboxes_rename", json!({"mailbox": "Red", "to": "Health"})).await;
    world.ends("partial", "mailboxes_delete", json!({"mailbox": "Red"})).await;
    assert_eq!(world.on_server("Secret folder").unwrap().labels, ["Labels/Red"]);

    world.bridge.remote_move(&world.on_server("Secret folder").unwrap().id, "Trash");
    world.sync().await;
    world.fails(Code::NotFound, "messages_restore", json!({"ids": [hidden[0]]})).await;

    world.bridge.remote_delete_mailbox("Labels/Health");
    world.sync().await;
    world.fails(Code::Denied, "messages_list", json!({})).await;
    let overview: model::owner::Overview = world.owner(Request::Overview).await;
    assert!(overview.problem.unwrap().message.starts_with("Policy hides a mailbox that personal"));
}

#[tokio::test(flavor = "multi_thread")]
async fn hiding_does_not_get_in_the_way_of_drafts() {
    let (world, _) = with_hidden_mail(Depth::Index).await;
    let mut ids = Vec::new();
    for subject in ["One", "Two"] {
        let draft = json!({"to": "alias@example.com", "subject": subject, "body": "Text"});
        ids.push(world.ends("done", "drafts_create", draft).await["id"].clone());
    }
    world.limit("known_recipients", "alias@example.com").await;
    world.ends("done", "drafts_send", json!({"ids": ids})).await;
    assert_eq!(world.bridge.outbox().len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mailbox_that_asks_is_read_only_with_approval_and_cannot_be_guessed_at() {
    let world = World::new(Preset::Autonomous).await;
    world.bridge.load("Folders/Taxes", &letter("tax@example.net", "Refund", "walrus"), false);
    world.sync().await;
    world.add_rule("mailbox = 'Folders/Taxes'\nread = 'ask'").await;
    assert!(world.subjects("walrus").await.is_empty());
    let preview = async |word| {
        let rule = json!({"name": "a", "query": format!("in:Taxes {word}"), "read": true, "dry_run": true});
        world.call("rules_create", rule).await
    };
    assert_eq!(preview("walrus").await, preview("narwhal").await);
    for tool in ["messages_expunge", "messages_archive", "mail_unsubscribe"] {
        let guess =
            async |word| world.heard(tool, json!({"query": format!("in:Taxes {word}")})).await;
        assert_eq!(guess("walrus").await, guess("narwhal").await);
    }

    let search = json!({"query": "in:Taxes walrus"});
    let asked = world.ends("approval_pending", "messages_search", search.clone()).await;
    world.approve(Consent::default()).await;
    assert_eq!(texts(&world.status(&asked).await["messages"], "subject"), ["Refund"]);

    world.owner::<()>(Request::SetPaused { account: None, paused: true }).await;
    assert_eq!(world.status(&asked).await["messages"], Value::Null);
    world.owner::<()>(Request::SetPaused { account: None, paused: false }).await;
    world.limit("hidden_senders", "bank.example").await;
    assert_eq!(world.status(&asked).await["messages"], Value::Null);
    world.ends("approval_pending", "messages_search", search).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn hidden_mail_stays_hidden_in_trash_and_shows_once_filed_elsewhere() {
    let (mut world, _) = with_hidden_mail(Depth::Index).await;
    let id = world.on_server("Secret folder").unwrap().id;
    for (mailbox, shown) in [("Trash", &["Open"][..]), ("Archive", &["Open", "Secret folder"])] {
        world.bridge.remote_move(&id, mailbox);
        world.sync().await;
        assert_eq!(world.subjects("in:anywhere").await, shown);
        world.lose_mirror().await;
        world.restart().await;
        world.sync().await;
        assert_eq!(world.subjects("in:anywhere").await, shown, "in a mirror that is built again");
    }
}

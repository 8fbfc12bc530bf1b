//! The query language, ranking, snippets and counts.

use model::{Code, Depth};
use serde_json::json;

use super::{across, dated, pages, reader, text, with_files};
use crate::support::{World, bridge, letter_with, texts};

async fn world() -> World {
    let bridge = bridge().await;
    let load = |mailbox, from, subject, minutes, headers: &str, body: &str| {
        let raw = letter_with(from, subject, &(dated(minutes) + headers), body);
        bridge.load(mailbox, &raw, mailbox != "INBOX")
    };
    let ann = "Ann Lée <ann@example.org>";
    let id = load("INBOX", ann, "A", 0, "Cc: bob@example.net\n", "Grüße from the Café. Red tea.");
    bridge.remote_star(&id, true);
    bridge.remote_label(&id, "To do", true);
    load("Archive", "jo.ann@example.org", "B", 1440, "", "来週の会議の資料。Tea, red. Invoices");
    load("Sent", "owner@example.com", "C", 2880, "To: ann@example.org\n", "Invoice at 10:30");
    load("INBOX", "news@paper.example", "D", 2881, "List-Id: <daily.paper.example>\n", "Hi");
    load("Trash", ann, "E", 2882, "", "tea");
    let terms = "Payable in zlotys. ".repeat(99);
    bridge.load(
        "Folders/Work",
        &with_files("F", &dated(2883), &[("terms.txt", terms.as_bytes())]),
        true,
    );
    reader(bridge, Depth::Index).await
}

#[tokio::test(flavor = "multi_thread")]
async fn every_operator_finds_exactly_its_mail() {
    let world = world().await;
    for (query, expected) in [
        ("tea", "AB"),
        ("tea in:anywhere", "ABE"),
        ("\"red tea\"", "A"),
        ("GRUSSE cafe", "A"),
        ("会議", "B"),
        ("議会", ""),
        ("invoice", "C"),
        ("invoice*", "BC"),
        ("10:30", "C"),
        ("tea -cafe", "B"),
        ("red cafe OR invoices", "AB"),
        ("-(tea OR invoice)", "DF"),
        ("{cafe hi}", "AD"),
        ("from:ann", "AB"),
        ("from:lee", "A"),
        ("from:ANN@example.org", "A"),
        ("from:@paper.example", "D"),
        ("from:me", "C"),
        ("to:ann@example.org", "C"),
        ("-to:me", "C"),
        ("cc:bob", "A"),
        ("subject:(a OR d)", "AD"),
        ("body:ann", ""),
        ("body:tea", "AB"),
        ("in:inbox", "AD"),
        ("in:trash", "E"),
        ("in:work", "F"),
        ("label:to-do", "A"),
        ("list:daily", "D"),
        ("list:<daily.paper.example>", "D"),
        ("is:list", "D"),
        ("filename:txt", "F"),
        ("has:attachment", "F"),
        ("zlotys", "F"),
        ("is:unread", "AD"),
        ("is:read", "BCF"),
        ("is:starred", "A"),
        ("after:2026-03-02 before:2026/03/03", "B"),
        ("before:2026-03-02T02:00:00+02:00", "A"),
        ("older_than:1d newer_than:99y", "ABCDF"),
        ("newer_than:1h", ""),
        ("larger:4K", "F"),
        ("smaller:4K", "ABCD"),
    ] {
        assert_eq!(world.subjects(query).await.concat(), expected, "{query}");
    }
    for query in [
        "is:unread is:read",
        "in:inbox in:archive",
        "after:2026-03-02 before:2026-03-01",
        "larger:1M smaller:1K",
        "from:ann@example.org from:bob@example.net",
        "after:03/01/2026",
        "\"tea",
    ] {
        world.fails(Code::InvalidQuery, "messages_search", json!({"query": query})).await;
    }
    let error =
        world.fails(Code::InvalidQuery, "messages_search", json!({"query": "sender:x"})).await;
    assert!(error.message.contains("from: to:"), "{error}");
    world.fails(Code::NotFound, "messages_search", json!({"query": "in:nowhere"})).await;
    let unknown = json!({"query": "tea", "unread": false});
    world.fails(Code::InvalidArguments, "messages_search", unknown).await;

    let found = world.call("messages_search", json!({"query": "tea", "limit": "1"})).await;
    assert!(found["total"] == 2 && text(&found["left_out"]).starts_with("1 message in"), "{found}");
    let found = world.call("messages_search", json!({"query": "zlotys"})).await;
    assert!(text(&found["messages"][0]["snippet"]).starts_with("Payable in zlotys"), "{found}");
}

#[tokio::test(flavor = "multi_thread")]
async fn stats_count_by_each_kind_of_group() {
    let world = world().await;
    let groups = async |query: &str, by: &str| {
        let stats = world.call("stats_get", json!({"query": query, "by": by})).await;
        let groups = stats["groups"].as_array().unwrap().iter();
        groups.map(|group| format!("{} {}", text(&group[by]), group["count"])).collect::<Vec<_>>()
    };
    assert_eq!(
        groups("from:ann in:anywhere", "sender").await,
        ["Ann Lée <ann@example.org> 2", "jo.ann@example.org 1"]
    );
    assert_eq!(groups("", "list").await, ["daily.paper.example 1"]);
    assert_eq!(groups("is:unread", "mailbox").await, ["INBOX 2", "Labels/To do 1"]);
    assert_eq!(groups("", "month").await, ["2026-03 5"]);
    let all = world.call("stats_get", json!({"by": "sender", "limit": 2})).await;
    assert_eq!([&all["total"], &all["unread"], &all["more_groups"]], [5, 2, 3]);
    assert!(all["size"].as_u64().unwrap() > 6000);
}

#[tokio::test(flavor = "multi_thread")]
async fn relevance_ranks_and_a_snippet_shows_the_match() {
    let (bridge, filler) = (bridge().await, "Über allen Gipfeln ist Ruh. ".repeat(40));
    for (minutes, subject, body) in [
        (0, "Budget", "The budget.".to_owned()),
        (1, "Often", "Budget here, budget there, and budget again.".to_owned()),
        (2, "Once", format!("{filler}\nthe Budget is late.\n{filler}")),
        (3, "Kanji", format!("{}予算{}", "あ".repeat(200), "ん".repeat(200))),
    ] {
        bridge.load(
            "INBOX",
            &letter_with("ann@example.org", subject, &dated(minutes), &body),
            true,
        );
    }
    let world = reader(bridge, Depth::Index).await;
    let ranked = json!({"query": "budget", "sort": "relevance", "limit": 2});
    let ranked = pages(&world, "messages_search", ranked).await;
    assert_eq!(across(&ranked, "messages", "subject"), ["Budget", "Often", "Once"]);
    let found = world.call("messages_search", json!({"query": "budget OR 予算"})).await;
    assert_eq!(texts(&found["messages"], "subject"), ["Kanji", "Once", "Often", "Budget"]);
    for (snippet, part) in
        texts(&found["messages"], "snippet").iter().zip(["あ予算ん", "the Budget is late"])
    {
        assert!(snippet.contains(part) && snippet.len() < 170, "{snippet}");
    }
}

//! The three depths: they agree, and each keeps no more than it says.

use fastrand::Rng;
use model::{Code, Depth};
use serde_json::json;

use super::{DEPTHS, dated, items, reader, switch, with_files};
use crate::support::{AGENT, World, bridge, eventually, letter, letter_with};

const WORDS: [&str; 10] = [
    "invoice",
    "invoices",
    "Café",
    "cafe",
    "Straße",
    "会議",
    "来週の会議です",
    "счёт",
    "e-mail",
    "42",
];
const PEOPLE: [&str; 4] = [
    "Zoë Ng <zoe@example.org>",
    "jo.zoe@example.org",
    "Café <bar@example.net>",
    "owner@example.com",
];
const TERMS: &str = "from:zoe from:zoe@example.org from:me to:me to:zoe@example.org cc:example.net \
    in:inbox in:trash in:anywhere label:Red list:news list:news.example.org is:list is:unread \
    is:starred is:needs-reply is:awaiting-reply has:attachment filename:cafe after:2026-03-02 \
    before:2026-03-03 larger:700 invoic* subject:stras* zoe";

fn words(random: &mut Rng, most: usize) -> String {
    let count = random.usize(1..=most);
    (0..count).map(|_| random.choice(WORDS).unwrap()).collect::<Vec<_>>().join(" ")
}

fn query(random: &mut Rng, depth: usize) -> String {
    let part = |random: &mut Rng| query(random, depth + 1);
    match random.usize(if depth < 2 { 0..6 } else { 3..6 }) {
        0 => format!("({} {})", part(random), part(random)),
        1 => format!("({} OR {})", part(random), part(random)),
        2 => format!("-({})", part(random)),
        3 => {
            format!("{}\"{}\"", random.choice(["", "subject:", "body:"]).unwrap(), words(random, 2))
        }
        _ => random.choice(TERMS.split(' ').collect::<Vec<_>>()).unwrap().to_owned(),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_depths_agree_on_random_queries() {
    let (bridge, random) = (bridge().await, &mut Rng::with_seed(3));
    for number in 0..24 {
        let [from, to, cc] = [(); 3].map(|()| random.choice(PEOPLE).unwrap());
        let mut headers = format!(
            "{}To: {to}\nCc: {cc}\nMessage-ID: <{number}@x>\nReferences: <{}@x>\n",
            dated(random.usize(..6) * 720),
            random.usize(..60)
        );
        if number % 5 == 0 {
            headers += "List-Id: <news.example.org>\n";
        }
        let subject = words(random, 3);
        let raw = match number % 4 {
            0 => with_files(&subject, &headers, &[("café menu.bin", b"\0")]),
            _ => letter_with(from, &subject, &headers, &words(random, 6)),
        };
        let mailbox = ["INBOX", "INBOX", "Archive", "Trash", "Folders/Work"][number % 5];
        let id = bridge.load(mailbox, &raw, random.bool());
        bridge.remote_star(&id, random.bool());
        bridge.remote_label(&id, "Red", random.bool());
    }
    let calls: Vec<_> = (0..80)
        .map(|number| {
            let sort = ["date", "date", "relevance"][number % 3];
            json!({"query": query(random, 0), "sort": sort, "limit": 6})
        })
        .collect();
    let (world, mut answers) = (reader(bridge, Depth::Live).await, Vec::new());
    for depth in DEPTHS {
        switch(&world, depth).await;
        for (number, call) in calls.iter().enumerate() {
            let answer = world.call_as(AGENT, "messages_search", call.clone()).await;
            let answer = answer
                .map(|found| ["messages", "total", "cursor"].map(|field| found[field].clone()))
                .map_err(|error| assert_eq!(error.code, Code::InvalidQuery, "{call}: {error}"));
            match answers.get(number) {
                Some(first) => assert_eq!(&answer, first, "{depth:?}: {call}"),
                None => answers.push(answer),
            }
        }
    }
    let finding = answers.iter().flatten().filter(|[rows, ..]| !items(rows).is_empty()).count();
    assert!(finding > calls.len() / 2, "only {finding} queries found anything");
}

/// What can be had with Bridge gone: a subject, a body, and a word in a file.
async fn kept(world: &World, id: &str) -> [bool; 3] {
    world.bridge.go_offline().await;
    let is_offline = async || world.call("mailboxes_list", json!({})).await["offline"].is_string();
    eventually("offline", is_offline).await;
    let shows = async |tool, arguments, word| match world.call_as(AGENT, tool, arguments).await {
        Ok(answer) => answer["offline"].is_string() && answer.to_string().contains(word),
        Err(error) => {
            assert_eq!(error.code, Code::BridgeUnreachable);
            false
        }
    };
    let kept = [
        shows("messages_list", json!({}), "Quince").await,
        shows("messages_get", json!({"ids": [id]}), "see the file").await,
        shows("messages_search", json!({"query": "medlar"}), "medlar").await,
    ];
    world.bridge.go_online().await;
    kept
}

#[tokio::test(flavor = "multi_thread")]
async fn going_shallower_forgets_and_going_deeper_refills_under_the_same_ids() {
    let bridge = bridge().await;
    bridge.load("INBOX", &with_files("Quince", "", &[("fruit.txt", b"medlar")]), false);
    let world = reader(bridge, Depth::Index).await;
    let id = world.id("Quince").await;
    for (depth, expected) in [
        (Depth::Metadata, [true, false, false]),
        (Depth::Live, [false; 3]),
        (Depth::Index, [true; 3]),
    ] {
        switch(&world, depth).await;
        assert_eq!(world.id("Quince").await, id);
        assert_eq!(kept(&world, &id).await, expected, "{depth:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_without_an_index_says_what_it_did_not_cover() {
    let bridge = bridge().await;
    bridge.load("Trash", &letter("ann@example.org", "Old", "medlar"), true);
    bridge.load("INBOX", &with_files("Quince", "", &[("fruit.txt", b"medlar")]), false);
    let world = reader(bridge, Depth::Live).await;
    let found = world.call("messages_search", json!({"query": "medlar"})).await;
    assert_eq!(found["messages"], json!([]));
    assert!(found["left_out"].is_string() && found["not_searched"].is_string(), "{found}");
}

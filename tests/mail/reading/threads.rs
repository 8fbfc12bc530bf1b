//! Conversations, who owes whom a reply, and the digest.

use model::Depth;
use serde_json::json;

use super::{DEPTHS, across, dated, items, pages, reader, switch, text};
use crate::support::{bridge, letter_with, texts};

const ANN: &str = "Ann Lee <ann@example.org>";
const OWNER: &str = "owner@example.com";

/// A message that answers the one with the subject `parent`, if that is not empty.
fn reply(from: &str, subject: &str, parent: &str, headers: &str, body: &str) -> Vec<u8> {
    let mut headers = headers.to_owned();
    if !parent.is_empty() {
        headers += &format!("In-Reply-To: <{parent}@test.example>\n");
    }
    if from == OWNER {
        headers += "To: ann@example.org\n";
    }
    letter_with(from, subject, &headers, body)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conversation_spans_folders_and_gives_each_text_once() {
    let bridge = bridge().await;
    let question = "Shall we paint the boat green this spring?";
    let answer = format!("Blue, please.\n\nOn Monday, {ANN} wrote:\n> {question}");
    bridge.deliver("Archive", &reply(ANN, "One", "", &dated(0), question));
    bridge.load("Sent", &reply(OWNER, "Two", "One", &dated(1), &answer), true);
    bridge.deliver("INBOX", &reply(ANN, "Three", "Two", &dated(2), "Blue it is."));
    for body in ["No id.", "No id either."] {
        bridge.load("INBOX", format!("From: {ANN}\r\nSubject: One\r\n\r\n{body}").as_bytes(), true);
    }
    let world = reader(bridge, Depth::Live).await;
    for depth in DEPTHS {
        switch(&world, depth).await;
        let thread = world.call("conversations_get", json!({"id": world.id("Two").await})).await;
        assert_eq!(texts(&thread["messages"], "mailbox"), ["Archive", "Sent", "INBOX"]);
        assert_eq!(texts(&thread["messages"], "body"), [question, "Blue, please.", "Blue it is."]);
    }
    let strays = world.call("messages_search", json!({"query": "\"no id\""})).await;
    assert_eq!(strays["total"], 2);
    let alone = world.call("conversations_get", json!({"id": strays["messages"][0]["id"]})).await;
    assert_eq!(alone["total"], 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_conversation_starts_with_its_newest_and_a_new_answer_shifts_no_page() {
    let bridge = bridge().await;
    let body = |number: usize| {
        format!("{number} {}", "会😀é".repeat(if number == 100 { 4000 } else { 3 }))
    };
    let message = |number| reply(ANN, &format!("N{number}"), "root", &dated(number), &body(number));
    (0..120).for_each(|number| drop(bridge.load("INBOX", &message(number), true)));
    let world = reader(bridge, Depth::Index).await;
    let id = world.id("N0").await;
    let first = world.call("conversations_get", json!({"id": id})).await;
    assert_eq!(items(&first["messages"]).last().unwrap()["subject"], "N119");
    world.bridge.deliver("INBOX", &message(120));
    world.sync().await;
    let mut all =
        pages(&world, "conversations_get", json!({"id": id, "cursor": first["cursor"]})).await;
    all.insert(0, first);
    let newest_first = all.iter().flat_map(|page| items(&page["messages"]).iter().rev());
    let read: String = newest_first.map(|message| text(&message["body"])).collect();
    assert!(read == (0..120).rev().map(body).collect::<String>());
}

#[tokio::test(flavor = "multi_thread")]
async fn replies_are_judged_by_the_whole_thread() {
    let bridge = bridge().await;
    let report = "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n";
    let mail = [
        ("INBOX", ANN, "Open", "", ""),
        ("INBOX", ANN, "Answered", "", ""),
        ("Sent", OWNER, "Answer", "Answered", ""),
        ("Sent", OWNER, "Asked", "", ""),
        ("Sent", OWNER, "Nudge", "Asked", ""),
        ("INBOX", ANN, "Away", "Nudge", "Auto-Submitted: auto-replied\n"),
        ("Sent", OWNER, "Lost", "", ""),
        ("INBOX", "MAILER-DAEMON@example.org", "Bounce", "Lost", report),
        ("Sent", OWNER, "Settled", "", ""),
        ("Folders/Work", ANN, "Filed", "Settled", ""),
        ("Drafts", OWNER, "Unsent", "Open", ""),
        ("INBOX", "news@paper.example", "News", "", "List-Id: <daily.paper.example>\n"),
    ];
    for (minutes, (mailbox, from, subject, parent, headers)) in mail.into_iter().enumerate() {
        bridge.load(
            mailbox,
            &reply(from, subject, parent, &(dated(minutes) + headers), "Text"),
            true,
        );
    }
    let world = reader(bridge, Depth::Live).await;
    assert_eq!(world.subjects("is:needs-reply").await, ["Filed", "Open"]);
    assert_eq!(world.subjects("is:awaiting-reply").await, ["Answer", "Lost", "Nudge"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_digest_gives_each_client_what_is_new_to_it() {
    let bridge = bridge().await;
    for number in 0..110 {
        bridge.load(
            "INBOX",
            &reply(ANN, &format!("N{number}"), "", &dated(number), "Text"),
            number < 5,
        );
    }
    let world = reader(bridge, Depth::Index).await;
    let first = pages(&world, "messages_digest", json!({})).await;
    assert_eq!((first.len(), across(&first, "people", "id").len()), (2, 105));
    assert_eq!(world.call("messages_digest", json!({})).await["total"], 0);

    let now = format!("Date: {}\n", jiff::Timestamp::now().strftime("%d %b %Y %T +0000"));
    let list = format!("{now}List-Id: <daily.paper.example>\n");
    world.bridge.deliver("INBOX", &reply(ANN, "Fresh", "", &now, "Can you come?"));
    world.bridge.deliver("Folders/News", &reply("news@paper.example", "News", "", &list, "Text"));
    world.bridge.deliver("Spam", &reply("x@example.net", "Junk", "", &now, "Text"));
    world.bridge.deliver("INBOX", &reply(ANN, "SyncedLate", "", &dated(0), "Text"));
    world.sync().await;
    let next = world.call("messages_digest", json!({})).await;
    assert_eq!(texts(&next["people"], "snippet"), ["Can you come?"]);
    assert_eq!(texts(&next["lists"], "subject"), ["News"]);
    assert!(next["people"][0]["needs_reply"] == true && next["since"].is_string());
    world.pair("second").await;
    assert_eq!(world.call_as("second", "messages_digest", json!({})).await.unwrap()["total"], 107);
}

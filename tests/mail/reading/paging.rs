//! Results that are too long: nothing is lost, repeated or cut inside a character.

use model::{Code, Depth};
use serde_json::json;

use super::{across, dated, items, pages, reader, switch, text, with_files};
use crate::support::{bridge, letter, letter_with};

/// Characters of every width, and those that JSON escapes.
fn long_text(lines: usize) -> String {
    (0..lines).map(|line| format!("{line} é\"会\\😀議😀会😀議😀")).collect::<Vec<_>>().join("\n")
}

#[tokio::test(flavor = "multi_thread")]
async fn a_listing_pages_at_every_limit() {
    let bridge = bridge().await;
    for number in 0..9 {
        // Equal dates, and subjects so long that a page is also cut by size.
        let subject = format!("{}{}", "a".repeat(number), "\"😀\"".repeat(330));
        let body = format!("{} tea {}", "a".repeat(number + 1), "😀会é".repeat(40));
        let from = format!("{} <ann@example.org>", "é".repeat(150));
        bridge.load("INBOX", &letter_with(&from, &subject, &dated(number / 3), &body), false);
    }
    let world = reader(bridge, Depth::Index).await;
    let whole = pages(&world, "messages_list", json!({})).await;
    let (ids, dates) = (across(&whole, "messages", "id"), across(&whole, "messages", "date"));
    assert!(whole.len() > 1 && ids.len() == 9 && dates.is_sorted_by(|first, next| first >= next));
    for depth in [Depth::Index, Depth::Live] {
        switch(&world, depth).await;
        for limit in 1..=10 {
            for (tool, arguments) in [
                ("messages_list", json!({"limit": limit, "snippets": true})),
                ("messages_search", json!({"limit": limit, "query": "tea"})),
            ] {
                let paged = pages(&world, tool, arguments).await;
                assert_eq!(across(&paged, "messages", "id"), ids, "{depth:?} {tool} {limit}");
            }
        }
    }
    world.fails(Code::InvalidArguments, "messages_list", json!({"cursor": "page 2"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn long_bodies_and_files_come_whole_wherever_they_are_cut() {
    let (bridge, long) = (bridge().await, long_text(700));
    // Each subject moves the cut by one byte.
    for length in 1..=8 {
        bridge.load("INBOX", &letter("ann@example.org", &"a".repeat(length), &long), true);
    }
    bridge.load("Archive", &with_files("File", "", &[("long.txt", long.as_bytes())]), true);
    let world = reader(bridge, Depth::Index).await;
    let listed = pages(&world, "messages_list", json!({})).await;
    let ids = across(&listed, "messages", "id");
    for id in &ids {
        let read = pages(&world, "messages_get", json!({"ids": [id]})).await;
        assert!(read.len() > 1 && read[0]["messages"][0]["cut"] == true);
        assert_eq!(across(&read, "messages", "body").concat(), long);
    }
    let read = pages(&world, "messages_get", json!({"ids": ids})).await;
    assert_eq!(across(&read, "messages", "body").concat(), long.repeat(8));
    let read = pages(&world, "attachments_get", json!({"ids": [world.id("File").await]})).await;
    assert_eq!(across(&read, "attachments", "text").concat(), long);
    for cursor in 0..12 {
        let arguments = json!({"ids": [ids[0]], "cursor": format!("0.{cursor}")});
        let read = world.call("messages_get", arguments).await;
        assert!(long.contains(text(&read["messages"][0]["body"])));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn enormous_headers_leave_a_message_readable() {
    let people: Vec<_> = (0..300).map(|number| format!("person{number}@example.org")).collect();
    let headers =
        ["To", "Cc", "Bcc", "Reply-To"].map(|name| format!("{name}: {}\n", people.join(",\n ")));
    let files = [("a-file-with-a-name-of-some-length.bin", &b"x"[..]); 80];
    let bridge = bridge().await;
    bridge.load("INBOX", &with_files(&"\"".repeat(3000), &headers.concat(), &files), true);
    let world = reader(bridge, Depth::Index).await;
    let id = &world.call("messages_list", json!({})).await["messages"][0]["id"];
    let message = &world.call("messages_get", json!({"ids": [id]})).await["messages"][0];
    assert_eq!(message["body"], "Please see the file.");
    let to = items(&message["to"]);
    assert_eq!(to[to.len() - 1], format!("and {} more", 301 - to.len()));
    let files = pages(&world, "attachments_get", json!({"ids": [id]})).await;
    assert_eq!(across(&files, "attachments", "id").len(), 80);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_a_read_shortens_can_be_had_in_full() {
    let link = format!("https://example.org/{}", "a".repeat(90));
    let body = format!("See {link}\n\nOn Monday, Bob <bob@example.net> wrote:\n> An earlier word.");
    let bridge = bridge().await;
    bridge.load(
        "INBOX",
        &letter_with("ann@example.org", "Re: Link", "X-Mailer: Quill\n", &body),
        true,
    );
    let world = reader(bridge, Depth::Index).await;
    let id = world.id("Re: Link").await;
    let show = async |show: &str| {
        world.call("messages_get", json!({"ids": id, "show": show})).await["messages"][0].clone()
    };
    let short = show("text").await;
    assert!(
        short["quotes_folded"] == true && text(&short["body"]).contains("<link:1 example.org>")
    );
    assert!(!text(&short["body"]).contains("earlier word"));
    let full = show("full").await;
    assert!(text(&full["body"]).contains("earlier word") && text(&full["body"]).ends_with(&link));
    assert!(text(&show("headers").await["headers"]).contains("X-Mailer: Quill\n"));
    assert!(text(&show("raw").await["raw"]).contains(&link));
}

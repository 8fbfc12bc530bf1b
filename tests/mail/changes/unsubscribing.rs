//! Leaving lists by mail. A one-click request is only ever shown here, and never made.

use model::approval::{Consent, Details};
use model::{Code, Depth, Preset};

use super::*;

fn issue(list: &str, subject: &str, exit: &str) -> Vec<u8> {
    let headers = format!("List-Id: <{list}.lists.example>\nList-Unsubscribe: {exit}\n");
    letter_with(&format!("The {list} letter <news@{list}.example>"), subject, &headers, "News")
}

#[tokio::test(flavor = "multi_thread")]
async fn forty_lists_and_their_mail_take_four_calls_and_one_approval() {
    let bridge = bridge().await;
    for number in 0..2000 {
        let list = format!("weekly{}", number % 40);
        let exit = format!("<mailto:leave@{list}.example?subject=Stop>");
        bridge.load("INBOX", &issue(&list, &format!("Issue {number}"), &exit), false);
    }
    bridge.load("INBOX", &letter("ann@example.org", "Lunch", "Noon?"), false);
    let world = World::on(bridge, Preset::Assistant, Depth::Metadata).await;
    let mut bytes = 0;
    let mut call = async |tool, arguments: Value| {
        let result = world.call(tool, arguments.clone()).await;
        bytes += arguments.to_string().len() + result.to_string().len();
        result
    };

    let lists = call("stats_get", json!({"by": "list"})).await["groups"].clone();
    let asked = call("mail_unsubscribe", json!({"ids": texts(&lists, "newest")})).await;
    world.approve(Consent::default()).await;
    let left = call("operations_resume", json!({"operation": asked["operation"]})).await;
    let query: Vec<_> = texts(&lists, "list").iter().map(|list| format!("list:{list}")).collect();
    let filed = call("messages_archive", json!({"query": query.join(" OR ")})).await;

    assert_eq!(
        (&left["unsubscribed"], &filed["changed"]),
        (&json!(40), &json!(2000)),
        "{left} {filed}"
    );
    assert_eq!((world.bridge.outbox().len(), &*world.filed("Lunch")), (40, "INBOX"));
    println!("{bytes} bytes of arguments and results");
    assert!(bytes < 20_000);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_owner_sees_each_exit_and_ticks_the_lists() {
    let world = World::new(Preset::Assistant).await;
    let one_click = "\nList-Unsubscribe-Post: List-Unsubscribe=One-Click";
    let exits = [
        ("a", "<mailto:leave@a.example?subject=Stop%20it&cc=eve@example.net>".to_owned()),
        ("b", format!("<https://b.example.com/leave>{one_click}")),
        ("c", format!("<http://c.example.com/leave>{one_click}")),
    ];
    for (list, exit) in exits {
        world.bridge.load("INBOX", &issue(list, &format!("Issue {list}"), &exit), false);
    }
    world.sync().await;
    for subject in ["Lunch", "Issue c"] {
        world
            .fails(
                Code::UnsupportedSemantics,
                "mail_unsubscribe",
                json!({"ids": [world.id(subject).await]}),
            )
            .await;
    }

    let asked = world.call("mail_unsubscribe", json!({"query": "in:inbox"})).await;
    let Details::Lists { lists } = world.waiting().await.details else { panic!() };
    let shown: Vec<_> = lists.iter().map(|list| (list.one_click, &*list.target)).collect();
    assert_eq!(shown, [(false, "leave@a.example"), (true, "b.example.com")]);
    world.bridge.lose_next_send_answer();
    world.approve(Consent { skip: vec![1], ..Consent::default() }).await;

    let result = world.status(&asked).await;
    assert_eq!(
        [&result["unknown"][0], &result["left_out_by_owner"][0]],
        ["a.lists.example", "b.lists.example"]
    );
    assert_eq!(failed(&result), [world.id("Issue c").await]);
    let [sent] = world.bridge.outbox().try_into().unwrap();
    assert_eq!(
        (&*header(&sent.submitted, "Subject"), sent.recipients),
        ("Stop it", vec!["leave@a.example".to_owned()])
    );
    world.bridge.poll();
    assert_eq!(
        world.call("mail_reconcile", json!({"operation": asked["operation"]})).await["found"],
        1
    );
}

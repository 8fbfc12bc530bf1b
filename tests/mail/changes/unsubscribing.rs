//! Leaving lists by mail. A one-click request is only ever shown here, and never made.

use model::approval::{Consent, Details};
use model::{Code, Preset};

use super::*;

fn issue(list: &str, subject: &str, exit: &str) -> Vec<u8> {
    let headers = format!("List-Id: <{list}.lists.example>\nList-Unsubscribe: {exit}\n");
    letter_with(&format!("The {list} letter <news@{list}.example>"), subject, &headers, "News")
}

#[tokio::test(flavor = "multi_thread")]
async fn a_list_that_knows_only_an_alias_never_hears_from_another_address() {
    let world = World::new(Preset::Assistant).await;
    let exit = "<mailto:leave@a.example>\nTo: alias@example.com\nX-Original-To: alias@example.com";
    world.bridge.load("INBOX", &issue("a", "Issue", exit), false);
    world.sync().await;
    let error =
        world.fails(Code::InvalidArguments, "mail_unsubscribe", json!({"query": "is:list"})).await;
    assert!(error.message.contains("accounts addresses --add"), "{error}");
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

//! Faults on the line, the command log, and input that no recording has.

use std::time::Duration;

use drawbridge_simulator::{Action, Fault, Protocol, Simulator, When};

use crate::{client::Client, mail, recordings, start};

const MOMENT: Duration = Duration::from_millis(50);

fn lay(simulator: &Simulator, protocol: Protocol, command: &str, when: When, action: Action) {
    simulator.fault(Fault { protocol, command: command.into(), skip: 0, when, action });
}

async fn inbox_of(count: usize) -> (Simulator, Client) {
    let simulator = start().await;
    (0..count).for_each(|number| drop(simulator.load("INBOX", &mail(&number.to_string()), false)));
    let mut client = Client::imap(&simulator).await;
    client.ok("SELECT INBOX").await;
    (simulator, client)
}

async fn submit(client: &mut Client, data: &[u8]) -> Option<String> {
    client.write([b"DATA\r\n", data, b".\r\n"].concat()).await;
    assert!(client.response().await.unwrap().starts_with("354"));
    client.response().await
}

#[tokio::test]
async fn a_move_takes_effect_unless_the_fault_comes_before_it() {
    for (when, location) in [(When::Before, "INBOX"), (When::After, "Archive")] {
        for (action, answer) in [(Action::Drop, ""), (Action::Refuse, "t NO simulated failure\r\n")]
        {
            let (simulator, mut client) = inbox_of(1).await;
            lay(&simulator, Protocol::Imap, "uid move", when, action);
            assert_eq!(client.command("UID MOVE 1 Archive").await.concat(), answer);
            assert_eq!(simulator.server_messages()[0].location.as_deref(), Some(location));
        }
    }
}

#[tokio::test]
async fn a_fault_midway_gives_part_of_the_answer() {
    for (action, responses) in [(Action::Drop, 5), (Action::Refuse, 6)] {
        let (simulator, mut client) = inbox_of(10).await;
        lay(&simulator, Protocol::Imap, "UID FETCH", When::Midway, action);
        let answer = client.command("UID FETCH 1:* (BODY.PEEK[])").await;
        assert_eq!(answer.len(), responses);
        assert!(!answer.concat().contains("t OK"));
    }
}

#[tokio::test]
async fn a_fault_skips_commands_strikes_once_and_can_be_cleared() {
    let (simulator, mut client) = inbox_of(0).await;
    let fault = Fault {
        protocol: Protocol::Imap,
        command: "NOOP".into(),
        skip: 1,
        when: When::Before,
        action: Action::Refuse,
    };
    simulator.fault(fault.clone());
    for status in ["t OK", "t NO", "t OK"] {
        assert!(client.command("NOOP").await[0].starts_with(status));
    }
    simulator.fault(Fault { skip: 0, ..fault });
    simulator.clear_faults();
    client.ok("NOOP").await;
}

#[tokio::test]
async fn a_stall_keeps_the_line_open_and_others_working() {
    let (simulator, mut client) = inbox_of(0).await;
    lay(&simulator, Protocol::Imap, "NOOP", When::Before, Action::Stall);
    client.write("t NOOP\r\nu CAPABILITY\r\n").await;
    assert!(client.is_silent_for(MOMENT).await);
    assert_eq!(Client::imap(&simulator).await.status("INBOX", "MESSAGES").await, 0);
}

#[tokio::test]
async fn a_greeting_can_be_refused() {
    let simulator = start().await;
    lay(&simulator, Protocol::Smtp, "GREETING", When::Before, Action::Refuse);
    let mut client = Client::connect(simulator.login().smtp_port).await.unwrap();
    assert!(client.response().await.unwrap().starts_with("421"));
    assert_eq!(client.response().await, None);
}

#[tokio::test]
async fn a_line_dropped_at_the_final_dot_may_or_may_not_have_sent() {
    for (when, sent) in [(When::Before, 0), (When::After, 1)] {
        let simulator = start().await;
        lay(&simulator, Protocol::Smtp, ".", when, Action::Drop);
        assert_eq!(submit(&mut Client::smtp(&simulator).await, &mail("one")).await, None);
        assert_eq!(simulator.outbox().len(), sent);
    }
}

#[tokio::test]
async fn the_outbox_has_the_real_recipients_and_the_data_as_given() {
    let simulator = start().await;
    let data = "From: ALIAS@example.com\r\nTo: carol@other.test, dropped@other.test\r\nCc: owner@example.com\r\n\r\n..dot\r\n";
    assert!(
        submit(&mut Client::smtp(&simulator).await, data.as_bytes())
            .await
            .unwrap()
            .starts_with("250")
    );
    let [sent] = &simulator.outbox()[..] else { panic!("one message should go out") };
    assert_eq!(sent.recipients, ["carol@other.test", "owner@example.com"]);
    assert_eq!(sent.from, "alias@example.com");
    assert_eq!(sent.submitted, data.replace("..", ".").as_bytes());
    let locations: Vec<_> =
        simulator.server_messages().into_iter().filter_map(|message| message.location).collect();
    assert_eq!(locations, ["Sent", "INBOX"]);
}

#[tokio::test]
async fn a_duplicate_goes_out_again_after_half_an_hour() {
    let simulator = start().await;
    for (minutes, sent) in [(0, 1), (20, 1), (11, 2)] {
        simulator.skip_time(Duration::from_secs(minutes * 60));
        assert!(
            submit(&mut Client::smtp(&simulator).await, &mail("same"))
                .await
                .unwrap()
                .starts_with("250")
        );
        assert_eq!(simulator.outbox().len(), sent);
    }
}

#[tokio::test]
async fn chunks_are_sent_and_an_overlong_line_is_not() {
    let simulator = start().await;
    let mut client = Client::smtp(&simulator).await;
    client.write("BDAT 12\r\nSubject: x\r\nBDAT 5 LAST\r\n\r\nx\r\n").await;
    assert!(client.response().await.unwrap().starts_with("250"));
    assert!(client.response().await.unwrap().contains("queued"));
    let long = mail(&"x".repeat(70_000));
    assert!(submit(&mut Client::smtp(&simulator).await, &long).await.unwrap().starts_with("554"));
    assert_eq!(
        simulator.outbox().iter().map(|sent| &sent.submitted[..]).collect::<Vec<_>>(),
        [b"Subject: x\r\n\r\nx\r\n"]
    );
}

#[tokio::test]
async fn a_slow_write_says_that_it_is_still_working() {
    let (simulator, mut client) = inbox_of(1).await;
    simulator.set_api_delay(Duration::from_secs(3600));
    client.write("t UID MOVE 1 Archive\r\n").await;
    while client.is_silent_for(MOMENT).await {
        simulator.skip_time(Duration::from_secs(5));
    }
    assert_eq!(client.response().await.unwrap(), "* OK Still working ...\r\n");
    assert_eq!(simulator.server_messages()[0].location.as_deref(), Some("INBOX"));
}

#[tokio::test]
async fn the_log_has_no_passwords_or_literals() {
    let (simulator, mut client) = inbox_of(0).await;
    client.ok("UID SEARCH TEXT {6}\r\nsecret").await;
    Client::smtp(&simulator).await;
    let expected = ["LOGIN", "SELECT INBOX", "UID SEARCH TEXT {6}", "EHLO client.test", "AUTH"];
    assert_eq!(simulator.commands()[..5], expected);
    simulator.clear_commands();
    assert!(simulator.commands().is_empty());
}

#[tokio::test]
async fn fetch_answers_out_of_order() {
    let (_simulator, mut client) = inbox_of(2).await;
    assert_eq!(client.ok("FETCH 1:2 UID").await, "* 2 FETCH (UID 2)\r\n* 1 FETCH (UID 1)\r\n");
}

#[tokio::test]
async fn garbled_commands_are_answered() {
    let (_simulator, mut client) = inbox_of(5).await;
    let files = ["06-create", "07-rename", "12-mime-fetch", "15-ranges", "26-search-dates-flags"];
    let text = files
        .map(|name| {
            std::fs::read_to_string(recordings().join(format!("transcripts/{name}.txt"))).unwrap()
        })
        .concat();
    let commands =
        text.lines().filter_map(|line| Some(line.strip_prefix("C: a")?.split_once(' ')?.1));
    let commands: Vec<_> = commands.filter(|command| !command.contains('{')).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut command: Vec<_> = random.choice(&commands).unwrap().chars().collect();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..command.len());
            command[at] =
                random.choice("0129*:,.()[]<>\"\\&-/% é".chars().collect::<Vec<_>>()).unwrap();
        }
        let command = String::from_iter(command);
        client.command(&command).await;
        assert!(!client.command("NOOP").await.is_empty(), "{command}");
    }
}

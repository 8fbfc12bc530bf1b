//! Every recorded MOVE, COPY and expunge, each on a message of its own.

use drawbridge_simulator::Simulator;

use crate::{client::Client, mail, recordings, start};

/// In the order in which the table lists them.
const MAILBOXES: &str = "INBOX,Archive,Spam,Trash,Sent,Drafts,Scheduled,Folders/A,Folders/B,Labels/L,Labels/M,Starred,All Mail";

#[tokio::test]
async fn every_recorded_effect_matches() {
    let simulator = start().await;
    MAILBOXES.split(',').for_each(|mailbox| simulator.remote_create_mailbox(mailbox));
    let mut client = Client::imap(&simulator).await;
    let table = std::fs::read_to_string(recordings().join("effects.tsv")).unwrap();
    let recorded: Vec<_> = table.lines().skip(1).collect();
    assert_eq!(recorded.len(), 313);
    for row in recorded {
        assert_eq!(observe(&simulator, &mut client, row).await, row);
    }
}

/// Runs a row's case, and writes the row anew from what happens.
async fn observe(simulator: &Simulator, client: &mut Client, row: &str) -> String {
    let [command, selected, target, before, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
        panic!("{row}")
    };
    let mut holders = before.split(',');
    let id = simulator.deliver(holders.next().unwrap(), &mail("case"));
    holders.for_each(|mailbox| assert!(simulator.remote_move(&id, mailbox)));
    simulator.poll();
    let before = showing(client).await;

    client.ok(&format!("SELECT \"{selected}\"")).await;
    let responses = if command == "EXPUNGE" {
        client.ok("UID STORE * +FLAGS (\\Deleted)").await;
        client.command("UID EXPUNGE *").await
    } else {
        client.command(&format!("UID {command} * \"{target}\"")).await
    };
    let reply = responses.last().unwrap().split(' ').nth(1).unwrap();
    let at_once = showing(client).await;
    simulator.poll();
    let after_event = showing(client).await;
    let on_server = if simulator.remote_delete(&id) { "kept" } else { "DESTROYED" };
    [command, selected, target, &before, reply, &at_once, &after_event, on_server].join("\t")
}

async fn showing(client: &mut Client) -> String {
    let mut holders = Vec::new();
    for mailbox in MAILBOXES.split(',') {
        holders.extend(vec![mailbox; client.status(mailbox, "MESSAGES").await as usize]);
    }
    if holders.is_empty() { "-".into() } else { holders.join(",") }
}

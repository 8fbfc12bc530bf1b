use std::env;
use std::time::Duration;

use drawbridge_bridge::probe::{self, CAPABILITIES, Options};
use model::owner::Evidence;
use model::{Code, Secret};
use simulator::{Action, Fault, Protocol, ServerMessage, When};

use crate::fixture::{self, Bridge, letter};

/// A Bridge with mail of the owner's in every kind of place.
async fn lived_in() -> Bridge {
    let poll = Some(Duration::from_millis(100));
    let bridge = Bridge::with(simulator::Options { poll, ..simulator::Options::default() }).await;
    for mailbox in ["INBOX", "Trash", "Drafts", "Spam", "Folders/Own", "Labels/Mine"] {
        bridge.simulator.deliver(mailbox, &letter("private"));
    }
    bridge.simulator.poll();
    bridge
}

async fn contents(bridge: &Bridge) -> (Vec<ServerMessage>, Vec<drawbridge_bridge::Listed>) {
    (bridge.simulator.server_messages(), bridge.connect().await.unwrap().list().await.unwrap())
}

fn ids(evidence: &Evidence, holds: Option<bool>) -> Vec<&str> {
    let findings = evidence.findings.iter().filter(|finding| finding.holds == holds);
    findings.map(|finding| finding.id.as_str()).collect()
}

/// Runs on a real Bridge if the `DRAWBRIDGE_LIVE_*` variables name a dedicated account.
#[tokio::test]
async fn every_capability_holds() {
    let live = |name: &str| env::var(format!("DRAWBRIDGE_LIVE_{name}")).ok();
    let needed = |name: &str| live(name).unwrap_or_else(|| panic!("set DRAWBRIDGE_LIVE_{name}"));
    let simulated = lived_in().await;
    let (account, password, send_to) = match live("TEST_ACCOUNT") {
        Some(username) => {
            let [imap, smtp] = ["IMAP_PORT", "SMTP_PORT"].map(|name| needed(name).parse().unwrap());
            let account =
                fixture::account(username, imap, smtp, needed("FINGERPRINT").parse().unwrap())
                    .await;
            (account, Secret::new(needed("PASSWORD")), live("SEND_TO"))
        }
        None => (simulated.account, simulated.password, Some(" owner@example.com\n".to_owned())),
    };
    let sends = send_to.is_some();
    let to_itself = send_to.as_deref().is_some_and(|to| to.trim() == account.username);
    let options = Options { send_to, record: None };
    let probing = tokio::spawn(async move { probe::run(&account, &password, options).await });
    let evidence = probing.await.unwrap().unwrap();
    println!("{evidence:#?}");
    let threading = evidence.findings.iter().find(|finding| finding.id == "send_threading");
    assert!(!to_itself || threading.unwrap().observed.contains("checked as delivered"));
    let all = CAPABILITIES.iter().map(|&(id, _)| id).chain(["cleanup"]);
    assert_eq!(
        ids(&evidence, Some(true)),
        Vec::from_iter(all.filter(|id| sends || !id.starts_with("send")))
    );
}

#[tokio::test]
async fn it_leaves_the_account_as_it_was_and_records_nothing_private() {
    let bridge = lived_in().await;
    bridge.simulator.show_all_mail(false);
    let before = contents(&bridge).await;
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("transcript.txt");
    let options =
        Options { send_to: Some("friend@other.test".to_owned()), record: Some(record.clone()) };
    let evidence = probe::run(&bridge.account, &bridge.password, options).await.unwrap();
    assert_eq!(ids(&evidence, Some(true)).len(), evidence.findings.len());
    assert_eq!(contents(&bridge).await, before);
    assert_eq!(bridge.simulator.outbox().len(), 3);
    let transcript = std::fs::read_to_string(record).unwrap();
    assert!(transcript.contains("UID MOVE") && transcript.contains("COPYUID"));
    assert!(!transcript.contains(bridge.password.expose()) && !transcript.contains("private"));
}

#[tokio::test]
async fn a_refusal_fails_one_finding_and_sending_needs_an_address() {
    let bridge = lived_in().await;
    bridge.fault(Protocol::Imap, "RENAME", When::Before, Action::Refuse);
    let evidence = probe::run(&bridge.account, &bridge.password, Options::default()).await.unwrap();
    assert_eq!(ids(&evidence, Some(false)), ["mailbox_rename"]);
    assert_eq!(
        ids(&evidence, None),
        ["send", "send_threading", "send_message_id", "send_deletes_named_draft"]
    );
    assert_eq!(bridge.simulator.outbox(), []);
}

#[tokio::test]
async fn it_cleans_up_after_a_dropped_line() {
    let bridge = lived_in().await;
    let before = contents(&bridge).await;
    for (command, skip) in [("UID MOVE", 20), ("DELETE", 2)] {
        let command = command.to_owned();
        bridge.simulator.fault(Fault {
            protocol: Protocol::Imap,
            command,
            skip,
            when: When::After,
            action: Action::Drop,
        });
    }
    let error =
        probe::run(&bridge.account, &bridge.password, Options::default()).await.unwrap_err();
    assert_eq!(error.code, Code::BridgeUnreachable);
    assert_eq!(contents(&bridge).await, before);
}

#[tokio::test]
async fn bad_options_fail_before_anything_is_made() {
    let bridge = Bridge::start().await;
    let folder = tempfile::tempdir().unwrap();
    bridge.simulator.clear_commands();
    for (send_to, record, code) in [
        (Some("nobody".to_owned()), None, Code::InvalidArguments),
        (None, Some(folder.path().to_owned()), Code::Storage),
    ] {
        let outcome =
            probe::run(&bridge.account, &bridge.password, Options { send_to, record }).await;
        assert_eq!(outcome.unwrap_err().code, code);
    }
    assert_eq!(bridge.simulator.commands(), [""; 0]);
}

#[test]
fn the_recordings_vouch_for_what_the_manual_calls_observed() {
    assert_eq!(probe::recorded("3.22.0"), None);
    let manual = include_str!("../../../../../docs/compatibility.md");
    for version in ["3.15.1", "3.21.1"] {
        for finding in probe::recorded(version).unwrap().findings {
            let row =
                manual.lines().find(|line| line.contains(&format!("`{}`", finding.id))).unwrap();
            assert_eq!(finding.holds, row.ends_with("Observed |").then_some(true), "{row}");
        }
    }
}

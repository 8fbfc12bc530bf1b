//! Hosts that start at the same moment, while commands would each stand in for one.

use std::process::Stdio;

use model::Preset;
use serde_json::json;
use tokio::time::timeout;

use super::{Errand, Step};
use crate::is_full_run;
use crate::rig::{PATIENCE, Rig};
use crate::support::{AGENT, eventually};

#[tokio::test(flavor = "multi_thread")]
async fn of_hosts_that_start_at_once_one_serves_and_a_mail_leaves_once() {
    let rig = Rig::new(Preset::Autonomous).await;
    for round in 0..if is_full_run() { 20 } else { 1 } {
        let errand = Errand::new(&rig, Step::Move).await;
        if round % 2 == 0 {
            rig.kill().await
        } else {
            rig.stop().await
        }
        let spawn = |arguments: &[&str]| {
            let mut program = rig.program();
            program.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        let mail = json!({"to": ["ann@example.org"], "subject": errand.subject, "body": "Hi."});
        let send = ["call", "mail_send", &mail.to_string(), "--client", AGENT];
        let [first, mut one, mut other, second] =
            [&send[..], &["serve"], &["serve"], &send].map(spawn);

        let mut has_ended = [false; 2];
        eventually("one host gives way", async || {
            has_ended = [&mut one, &mut other].map(|host| host.try_wait().unwrap().is_some());
            has_ended.contains(&true)
        })
        .await;
        let (loser, winner) = if has_ended[0] { (one, other) } else { (other, one) };
        *rig.host.lock().await = Some(winner);
        let loser = loser.wait_with_output().await.unwrap();
        let told = String::from_utf8_lossy(&loser.stderr);
        assert!(!loser.status.success() && told.contains("already running"), "{told}");
        let mut firsts = 0;
        for command in [first, second] {
            let output = timeout(PATIENCE, command.wait_with_output()).await.unwrap().unwrap();
            let said: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(said["status"], "done", "{said}");
            firsts += usize::from(said["repeat"] != true);
        }
        assert_eq!((firsts, rig.bridge.outbox().len()), (1, round + 1));
        errand.finish(&rig).await;
    }
}

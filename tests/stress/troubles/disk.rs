//! The data folder's disk fills up: a small tmpfs, in a mount namespace that ends with the test.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::process::Command;
use std::time::Duration;

use model::approval::Approval;
use model::owner::{Overview, Request};
use model::{Code, Preset};
use serde_json::json;

use super::{Errand, STEPS, Step, assert_refused, errands, finish_all};
use crate::rig::Rig;
use crate::support::{AGENT, World, eventually, letter};

const INSIDE: &str = "DRAWBRIDGE_STRESS_NAMESPACE";

/// A host on a small disk. Outside a namespace there is none: the calling test is run again inside one.
async fn on_small_disk() -> Option<Rig> {
    if std::env::var_os(INSIDE).is_none() {
        let mut test = Command::new("unshare");
        test.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
        test.args(["--exact", std::thread::current().name().unwrap(), "--nocapture", "--ignored"]);
        let output = test.env(INSIDE, "1").output().unwrap();
        let has_passed = String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
        assert!(has_passed, "in a user namespace: {}", String::from_utf8_lossy(&output.stderr));
        return None;
    }
    let rig = Rig::after(World::new(Preset::Autonomous).await).await;
    // The shell stays in the folder that the mount covers.
    let script = r#"mount -t tmpfs -o size=16m,mode=700 disk "$PWD" && cp -a . "$PWD""#;
    let mounted = Command::new("sh").args(["-c", script]).current_dir(rig.home()).status();
    assert!(mounted.unwrap().success());
    rig.start().await;
    Some(rig)
}

fn fill(rig: &Rig) {
    let mut filler = File::create(rig.home().join("filler")).unwrap();
    // Bounded, so that no other disk could be filled.
    let filled = io::copy(&mut io::Read::take(io::repeat(0), 32 << 20), &mut filler);
    assert_eq!(filled.unwrap_err().kind(), ErrorKind::StorageFull);
}

async fn free(rig: &Rig) {
    fs::remove_file(rig.home().join("filler")).unwrap();
    eventually("the journal catches up", async || overview(rig).await.problem.is_none()).await;
}

async fn overview(rig: &Rig) -> Overview {
    rig.owner(Request::Overview).await
}

async fn end(rig: Rig) {
    rig.stop().await;
    assert!(Command::new("umount").arg("--lazy").arg(rig.home()).status().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs user namespaces: `cargo xtask stress` runs it"]
async fn a_disk_that_fills_during_a_change_loses_nothing() {
    let Some(rig) = on_small_disk().await else { return };
    for step in STEPS {
        let errand = Errand::new(&rig, step).await;
        rig.bridge.set_api_delay(Duration::from_millis(500));
        let first = errand.call_amid(&rig, async { fill(&rig) }).await;
        rig.bridge.set_api_delay(Duration::ZERO);
        if step == Step::Dot {
            assert_eq!(first.unwrap()["status"], "done", "the agent hears that its mail has left");
        }
        rig.bridge.skip_time(Duration::from_secs(31 * 60));
        drop(errand.call(&rig).await);
        free(&rig).await;
        rig.settle().await;
        errand.finish(&rig).await;
    }
    end(rig).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs user namespaces: `cargo xtask stress` runs it"]
async fn on_a_full_disk_nothing_happens_off_the_record_even_in_a_new_host() {
    let Some(rig) = on_small_disk().await else { return };
    for is_new in [false, true] {
        let errands = errands(&rig).await;
        if is_new {
            rig.stop().await;
            fill(&rig);
            rig.start().await;
        } else {
            fill(&rig);
        }
        let subject = format!("Meanwhile{is_new}");
        rig.bridge.deliver("INBOX", &letter("bob@example.net", &subject, "Hi."));
        rig.bridge.poll();
        // A read's row is written after its answer, so reads stop once that has failed.
        eventually("reads stop", async || errands[0].call(&rig).await.is_err()).await;
        assert_refused(&rig, &errands, "storage").await;
        let advice = overview(&rig).await.problem.unwrap().message;
        assert!(advice.contains("space"), "{advice}");
        free(&rig).await;
        finish_all(&rig, &errands).await;
        rig.sync().await;
        assert_eq!(
            rig.call("messages_search", json!({"query": subject})).await.unwrap()["total"],
            1
        );
    }
    end(rig).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs user namespaces: `cargo xtask stress` runs it"]
async fn what_the_owner_forbids_on_a_full_disk_holds_and_is_saved_later() {
    let Some(rig) = on_small_disk().await else { return };
    let mail = json!({"to": ["stranger@example.net"], "subject": "Asked", "body": "Hello."});
    let id = rig.call("mail_send", mail).await.unwrap()["operation"].as_str().unwrap().to_owned();
    fill(&rig);
    rig.owner::<()>(Request::Deny { id, note: None }).await;
    for request in [
        Request::SetPaused { account: None, paused: true },
        Request::RevokeClient { name: AGENT.to_owned() },
        Request::Lock,
    ] {
        let error = rig.try_owner(request).await.unwrap().unwrap_err();
        assert!(error.code == Code::Storage && error.message.starts_with("That holds"), "{error}");
    }
    let assert_holds = async || {
        let state = overview(&rig).await;
        assert!(state.locked && state.accounts[0].paused && state.waiting == 0, "{state:?}");
        assert!(rig.owner::<Vec<model::owner::Client>>(Request::Clients).await[0].revoked);
    };
    assert_holds().await;
    free(&rig).await;
    eventually("the refusal is written", async || {
        rig.journal().open_operations().unwrap().is_empty()
    })
    .await;
    // Only a new host shows what was saved.
    rig.kill().await;
    rig.start().await;
    assert_holds().await;
    rig.owner::<()>(Request::Unlock).await;
    assert!(rig.owner::<Vec<Approval>>(Request::Approvals).await.is_empty());
    end(rig).await;
}

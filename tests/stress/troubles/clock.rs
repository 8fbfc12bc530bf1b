//! The host's wall clock jumps, by libfaketime.

use std::ffi::OsString;
use std::time::{SystemTime, UNIX_EPOCH};

use model::approval::Approval;
use model::owner::{Activity, ActivityFilter, Place, PolicyOutline, Request};
use model::{Action, Preset};
use serde_json::{Value, json};
use simulator::When;

use super::{Errand, STEPS, Step};
use crate::rig::Rig;
use crate::support::{World, eventually};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
const YEARS: i64 = 3000 * DAY;

/// The environment of a program under libfaketime.
pub fn faked(settings: &[(&str, &str)]) -> Vec<(String, OsString)> {
    let always = [
        ("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1"),
        ("FAKETIME_DISABLE_SHM", "1"),
        ("NO_FAKE_STAT", "1"),
    ];
    always.iter().chain(settings).map(|(name, value)| ((*name).to_owned(), value.into())).collect()
}

async fn start(limits: &[(&str, &str)]) -> Rig {
    let world = World::new(Preset::Autonomous).await;
    for (key, value) in limits {
        world.limit(key, value).await;
    }
    let mut rig = Rig::after(world).await;
    set_clock(&rig, 0);
    rig.env = faked(&[
        ("FAKETIME_TIMESTAMP_FILE", rig.folder.path().join("clock").to_str().unwrap()),
        ("FAKETIME_NO_CACHE", "1"),
        ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
    ]);
    rig.start().await;
    rig
}

/// Puts the host's clock this many seconds from the real one.
fn set_clock(rig: &Rig, offset: i64) {
    let text = format!("{offset:+}");
    platform::home::write_private(&rig.folder.path().join("clock"), text.as_bytes()).unwrap();
}

async fn send(rig: &Rig, to: &str, subject: &str) -> Value {
    let mail = json!({"to": [to], "subject": subject, "body": "Hello."});
    rig.call("mail_send", mail).await.unwrap_or_else(|error| error)
}

/// Leaves a request waiting and a grant running, jumps, and sees both end.
async fn assert_permissions_end(rig: &Rig, offset: i64) {
    let asked = send(rig, "stranger@example.net", &format!("Asked {offset}")).await;
    assert_eq!(asked["status"], "approval_pending", "{asked}");
    let (action, place) = (Action::Reveal, Place::default());
    rig.owner::<()>(Request::Grant { action, minutes: 15, place }).await;
    set_clock(rig, offset);
    assert!(rig.owner::<Vec<Approval>>(Request::Approvals).await.is_empty());
    eventually("the grant ends", async || {
        rig.owner::<PolicyOutline>(Request::OutlinePolicy).await.grants.is_empty()
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_jump_lengthens_no_permission_erases_no_record_and_repeats_no_mail() {
    let rig = start(&[]).await;
    let trashed = rig.call("messages_trash", json!({"query": "subject:Lunch"})).await.unwrap();
    assert_eq!(send(&rig, "ann@example.org", "Once").await["status"], "done");
    let purged_at = || rig.journal().setting::<Value>("retention_clock").unwrap();
    eventually("the first upkeep", async || purged_at().is_some()).await;

    let before = purged_at();
    assert_permissions_end(&rig, YEARS).await;
    eventually("upkeep after the jump", async || purged_at() != before).await;
    rig.bridge.restart().await;
    rig.sync().await;
    send(&rig, "ann@example.org", "Once").await;
    assert_permissions_end(&rig, 0).await;
    assert_permissions_end(&rig, -2 * HOUR).await;

    let filter = ActivityFilter { tool: Some("messages_trash".to_owned()), ..Default::default() };
    assert_eq!(rig.owner::<Vec<Activity>>(Request::Activity { filter }).await.len(), 2);
    let undone = rig.call("operations_undo", json!({"operation": trashed["operation"]})).await;
    assert_eq!(undone.unwrap()["changed"], 1);
    rig.check().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn limits_hold_through_a_small_jump_back_and_are_not_used_up_by_a_large_one() {
    let rig = start(&[("sends_per_hour", "1"), ("calls_per_minute", "3")]).await;
    let list = async || rig.call("messages_list", json!({})).await.is_ok();
    set_clock(&rig, YEARS);
    assert_eq!(send(&rig, "ann@example.org", "Ahead").await["status"], "done");
    assert_eq!([list().await, list().await, list().await, list().await], [true, true, true, false]);
    set_clock(&rig, YEARS - HOUR / 2);
    assert_eq!(send(&rig, "ann@example.org", "Too soon").await["error"], "limit_exceeded");
    set_clock(&rig, 0);
    assert!(list().await);
    assert_eq!(send(&rig, "ann@example.org", "Today").await["status"], "done");
    rig.check().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn a_job_runs_once_and_a_late_send_asks_however_the_clock_jumps() {
    let rig = start(&[]).await;
    let schedule = async |subject: &str, offset: i64| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() as i64;
        let date = ["-Iseconds", "-u", "-d", &format!("@{}", now + offset)];
        let at = std::process::Command::new("date").args(date).output().unwrap().stdout;
        let at = str::from_utf8(&at).unwrap().trim();
        let mail = json!({"at": at, "to": ["ann@example.org"], "subject": subject, "body": "Hi."});
        rig.call("jobs_send", mail).await.unwrap()["job"].clone()
    };
    let stands = async |job: &Value, field: &str| {
        let jobs = rig.call("jobs_list", json!({})).await.unwrap();
        let mut jobs = jobs["items"].as_array().unwrap().iter();
        jobs.find(|item| item["id"] == *job).unwrap()[field].clone()
    };
    let (due, late) = (schedule("Due", DAY).await, schedule("Late", 2 * DAY).await);

    // Its first attempt fails years ahead, and must not wait for those years.
    rig.bridge.go_offline().await;
    set_clock(&rig, YEARS);
    eventually("an attempt", async || stands(&due, "message").await.is_string()).await;
    rig.bridge.go_online().await;
    set_clock(&rig, DAY + 60);
    eventually("the job runs", async || stands(&due, "status").await == "done").await;
    set_clock(&rig, 0);
    rig.bridge.restart().await;
    rig.sync().await;
    set_clock(&rig, 3 * DAY);
    eventually("it asks", async || stands(&late, "status").await == "approval_pending").await;
    assert_eq!(rig.bridge.outbox().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn a_jump_during_a_call_whose_answer_is_lost_loses_nothing() {
    let rig = start(&[]).await;
    for step in STEPS {
        for offset in [YEARS, -YEARS] {
            let errand = Errand::new(&rig, step).await;
            errand.stall(&rig, When::After);
            let jump = async {
                set_clock(&rig, offset);
                rig.bridge.restart().await;
            };
            let first = errand.call_amid(&rig, jump).await;
            assert!(step != Step::Dot || first.unwrap()["status"] == "delivery_unknown");
            errand.finish(&rig).await;
            set_clock(&rig, 0);
        }
    }
}

//! Scheduled sends, snoozes and reminders.

use model::approval::{Consent, Edit};
use model::owner::Overview;
use model::{Code, Status};
use serde_json::json;
use server::engine::Surface;

use super::*;

/// Nine in Lisbon, on the first morning of summer time.
const DUE: &str = "2030-03-31T08:00:00Z";

fn at_nine(mut arguments: Value) -> Value {
    arguments["at"] = "2030-03-31T09:00".into();
    arguments["zone"] = "Europe/Lisbon".into();
    arguments
}

fn mail(to: &str) -> Value {
    at_nine(json!({"to": to, "subject": "Morning", "body": "Good morning."}))
}

async fn scheduled() -> (World, Arc<Clock>, Value) {
    let (world, clock) = automated(Preset::Autonomous).await;
    let job = world.ends("done", "jobs_send", mail("ann@example.org")).await["job"].take();
    (world, clock, job)
}

async fn reaches(world: &World, job: &Value, status: Status) -> Automation {
    until(world, job, |job| job.status == Some(status)).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_keeps_its_local_time_across_daylight_saving_and_a_restart_and_leaves_once() {
    let (mut world, clock, job) = scheduled().await;
    let again = world.ends("done", "jobs_send", mail("ann@example.org")).await;
    assert_eq!((&again["job"], &again["repeat"]), (&job, &json!(true)));
    assert_eq!(again["at"], "Sun 2030-03-31 at 09:00 Europe/Lisbon");
    assert!(again["note"].as_str().unwrap().contains("not Proton's"));

    world.restart().await;
    clock.set("2030-03-31T07:59:59Z");
    clock.drive(&world);
    clock.turn().await;
    assert!(world.bridge.outbox().is_empty());
    clock.set(DUE);
    reaches(&world, &job, Status::Done).await;
    assert_eq!(world.call("jobs_list", json!({})).await["items"][0]["status"], "done");
    world.owner::<Value>(Request::Purge { older_than_seconds: Some(0) }).await;
    assert_eq!(orders(&world).await, []);
    assert_eq!(world.bridge.outbox().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_time_that_is_not_one_instant_ahead_is_refused() {
    let (world, _) = automated(Preset::Autonomous).await;
    let id = world.id("Lunch").await;
    for (at, zone) in [
        ("2030-03-31T01:30", "Europe/Lisbon"),
        ("2030-10-27T01:30", "Europe/Lisbon"),
        ("2030-03-30T11:00", "Europe/Lisbon"),
        ("2032-03-30T11:00", "Europe/Lisbon"),
        ("2030-04-02", "Europe/Lisbon"),
        ("2030-04-02T09:00[Asia/Tokyo]", "Europe/Lisbon"),
        ("2030-04-02T09:00", "Lisbon"),
    ] {
        let arguments = json!({"id": id, "at": at, "zone": zone});
        world.fails(Code::InvalidArguments, "jobs_remind", arguments).await;
    }
    world.ends("done", "jobs_remind", json!({"id": id, "at": "2030-10-27T01:30:00+01:00"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_to_a_stranger_is_approved_when_it_is_scheduled_and_leaves_while_locked() {
    let (world, clock) = automated(Preset::Autonomous).await;
    let asked = world.ends("approval_pending", "jobs_send", mail("new@example.net")).await;
    let approval = world.waiting().await;
    assert!(approval.needs_proof && approval.summary.contains("2030-03-31 at 09:00 Europe/Lisbon"));
    assert_eq!(orders(&world).await, []);
    let edit = Edit { mail: 0, subject: "Reworded".into(), text: "By the owner.".into() };
    world.approve(Consent { edits: vec![edit], ..Consent::default() }).await;
    let job = world.status(&asked).await["job"].take();

    world.owner::<()>(Request::Lock).await;
    let listed = world.owner_from(Surface::Window, None, Request::Automations).await;
    assert_eq!(listed.unwrap_err().code, Code::Locked);
    clock.set(DUE);
    eventually("the send", async || world.bridge.outbox().len() == 1).await;
    assert!(String::from_utf8_lossy(&world.bridge.outbox()[0].submitted).contains("Reworded"));
    let overview: Overview = world.owner(Request::Overview).await;
    assert!(overview.locked && overview.accounts[0].progress.messages == 0);
    world.owner::<()>(Request::Unlock).await;
    reaches(&world, &job, Status::Done).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_long_sleep_a_send_asks_again() {
    let (world, clock, job) = scheduled().await;
    clock.set("2030-03-31T09:00:01Z");
    reaches(&world, &job, Status::ApprovalPending).await;
    assert!(world.waiting().await.reasons[0].contains("was due on"));
    assert!(world.bridge.outbox().is_empty());
    assert_eq!(world.approve(Consent::default()).await.status, Status::Done);
    assert_eq!(world.bridge.outbox().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_weeks_of_locked_sleep_a_send_waits_for_the_owner_and_a_reminder_runs() {
    let (world, clock, job) = scheduled().await;
    world.ends("done", "jobs_remind", at_nine(json!({"id": world.id("Report").await}))).await;
    world.owner::<()>(Request::Lock).await;
    clock.set("2030-04-21T08:00:00Z");
    eventually("the reminder", async || world.on_server("Report").unwrap().starred).await;
    world.owner::<()>(Request::Unlock).await;
    clock.set("2030-04-21T08:00:30Z");
    reaches(&world, &job, Status::ApprovalPending).await;
    assert!(world.bridge.outbox().is_empty());
    assert_eq!(world.approve(Consent::default()).await.status, Status::Done);
    assert_eq!(world.bridge.outbox().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn policy_is_asked_again_when_a_job_runs() {
    for (action, verdict, status) in [
        (Action::Send, Verdict::Ask, Status::ApprovalPending),
        (Action::Automate, Verdict::Deny, Status::Denied),
    ] {
        let (world, clock, job) = scheduled().await;
        set(&world, action, verdict).await;
        clock.set(DUE);
        reaches(&world, &job, status).await;
        assert!(world.bridge.outbox().is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_waits_while_the_limit_on_sends_is_used_up() {
    let (world, clock, job) = scheduled().await;
    world.limit("sends_per_hour", "1").await;
    let now = json!({"to": "ann@example.org", "subject": "Now", "body": "Now."});
    world.ends("done", "mail_send", now).await;
    clock.set(DUE);
    let held = until(&world, &job, |job| job.problem.is_some()).await;
    assert!(held.problem.unwrap().contains("1 sends an hour"));
    assert_eq!(world.bridge.outbox().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_forward_of_mail_that_has_been_hidden_since_does_not_leave() {
    let (world, clock) = automated(Preset::Autonomous).await;
    let forward = at_nine(json!({"forward_id": world.id("Report").await, "to": "ann@example.org"}));
    let job = world.ends("done", "jobs_send", forward).await["job"].take();
    world.limit("hidden_senders", "bob@example.net").await;
    assert!(!world.call("jobs_list", json!({})).await.to_string().contains("Report"));
    clock.set(DUE);
    reaches(&world, &job, Status::Denied).await;
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn pausing_holds_a_job_and_revoking_or_cancelling_ends_it() {
    let (world, clock, job) = scheduled().await;
    world.pair("other").await;
    let foreign = world.call_as("other", "jobs_cancel", json!({"id": job})).await;
    assert_eq!(foreign.unwrap_err().code, Code::NotFound);
    world.ends("cancelled", "jobs_cancel", json!({"id": job})).await;

    world.ends("done", "jobs_send", mail("ann@example.org")).await;
    world.owner::<()>(Request::SetPaused { account: None, paused: true }).await;
    clock.set(DUE);
    clock.turn().await;
    assert_eq!(orders(&world).await[0].status, None);
    world.owner::<()>(Request::RevokeClient { name: AGENT.into() }).await;
    assert_eq!(orders(&world).await, []);
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn locking_during_its_delay_does_not_call_a_job_back() {
    let (world, clock, job) = scheduled().await;
    world.limit("send_delay_seconds", "3").await;
    clock.set(DUE);
    reaches(&world, &job, Status::Running).await;
    world.owner::<()>(Request::Lock).await;
    eventually("the send", async || world.bridge.outbox().len() == 1).await;
    world.owner::<()>(Request::Unlock).await;
    reaches(&world, &job, Status::Done).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delay_that_begins_while_locked_holds_up_no_unlocking_and_can_be_called_back() {
    let (world, clock, job) = scheduled().await;
    world.limit("send_delay_seconds", "600").await;
    world.owner::<()>(Request::Lock).await;
    clock.set(DUE);
    let is_delayed = async || !world.owner::<Overview>(Request::Overview).await.delayed.is_empty();
    eventually("the delay", is_delayed).await;
    world.owner::<()>(Request::Unlock).await;
    world.ends("cancelled", "jobs_cancel", json!({"id": job})).await;
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn locking_while_snoozed_mail_comes_back_lets_it_finish() {
    let (world, clock) = automated(Preset::Autonomous).await;
    let snooze = at_nine(json!({"ids": [world.id("Tickets").await]}));
    let job = world.ends("done", "jobs_snooze", snooze).await["job"].take();
    world.sync().await;
    world.bridge.set_api_delay(std::time::Duration::from_millis(500));
    clock.set(DUE);
    reaches(&world, &job, Status::Running).await;
    world.owner::<()>(Request::Lock).await;
    let back = world.on_server("Tickets").unwrap();
    assert_eq!((back.location.as_deref(), back.seen), (Some("INBOX"), false));
    world.owner::<()>(Request::Unlock).await;
    reaches(&world, &job, Status::Done).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn snoozed_mail_comes_back_unread_and_a_reminder_heeds_a_reply() {
    let (world, clock) = automated(Preset::Autonomous).await;
    let snooze = at_nine(json!({"ids": [world.id("Tickets").await]}));
    let snoozed = world.ends("done", "jobs_snooze", snooze).await;
    assert_eq!(world.subjects("in:Archive").await, ["Tickets"]);
    let mut jobs = vec![snoozed["job"].clone()];
    for subject in ["Hello", "Report"] {
        let remind = at_nine(json!({"id": world.id(subject).await, "unless_replied": true}));
        jobs.push(world.ends("done", "jobs_remind", remind).await["job"].take());
    }
    arrives(&world, "ann@example.org", "Re: Hello", "In-Reply-To: <Hello@test.example>\n").await;
    clock.set("2030-04-09T08:00:00Z");
    for job in &jobs {
        reaches(&world, job, Status::Done).await;
    }
    assert_eq!(world.subjects("in:INBOX is:unread subject:Tickets").await, ["Tickets"]);
    assert_eq!(world.subjects("is:starred").await, ["Report"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approved_reminder_takes_nothing_out_of_a_mailbox_that_asks() {
    let (world, clock) = automated(Preset::Assistant).await;
    let remind = at_nine(json!({"id": world.id("Report").await}));
    let asked = world.ends("approval_pending", "jobs_remind", remind).await;
    world.approve(Consent::default()).await;
    let job = world.status(&asked).await["job"].take();
    let place = Place { mailbox: Some("Archive".into()), ..Place::default() };
    let edit = PolicyEdit::Set { action: Action::Read, verdict: Verdict::Ask, place };
    world.owner::<()>(Request::EditPolicy { edit }).await;
    world.bridge.remote_move(&world.on_server("Report").unwrap().id, "Archive");
    world.sync().await;
    clock.set(DUE);
    reaches(&world, &job, Status::ApprovalPending).await;
}

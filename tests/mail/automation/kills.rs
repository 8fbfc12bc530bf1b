//! A kill at each step of a job. None runs twice, and the owner is told of one that is not done.

use std::fs;
use std::path::Path;

use model::Status;
use model::owner::Overview;
use serde_json::json;
use server::engine::{Engine, Options};
use simulator::{Fault, Protocol, When};

use super::jobs::{DUE, at_nine, reaches, scheduled};
use super::*;

fn copy(from: &Path, to: &Path) {
    platform::home::create(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &to);
        } else if !to.to_string_lossy().ends_with("-shm") {
            fs::copy(entry.path(), to).unwrap();
        }
    }
}

/// Goes on from the data folder as it is on disk now. The old engine ends with Bridge out of reach.
async fn kill(world: &mut World, clock: &Arc<Clock>) {
    let home = world.folder.path().join("killed");
    copy(&world.home(), &home);
    world.bridge.go_offline().await;
    world.engine.shutdown().await;
    world.bridge.go_online().await;
    world.bridge.poll();
    let extractor = std::env::var_os("CARGO_BIN_EXE_drawbridge").unwrap().into();
    world.engine = Engine::open(Options { home, extractor, demo: None }).await;
    clock.drive(world);
}

fn stall(world: &World, protocol: Protocol, command: &str, when: When) {
    let (command, action) = (command.to_owned(), simulator::Action::Stall);
    world.bridge.clear_commands();
    world.bridge.fault(Fault { protocol, command, skip: 0, when, action });
}

fn has_seen(world: &World, command: &str) -> bool {
    world.bridge.commands().iter().any(|line| line.starts_with(command))
}

async fn is_told(world: &World, job: &Value, status: Status) {
    reaches(world, job, status).await;
    let finished = async || world.owner::<Overview>(Request::Overview).await.finished;
    eventually("the news", async || finished().await.is_some()).await;
    assert!(finished().await.is_some_and(|told| *job == told.id && told.status == status));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_killed_before_it_begins_or_after_it_ends_leaves_once() {
    let (mut world, clock, job) = scheduled().await;
    world.bridge.go_offline().await;
    clock.set(DUE);
    until(&world, &job, |job| job.problem.is_some()).await;
    kill(&mut world, &clock).await;
    clock.set("2030-03-31T08:00:30Z");
    reaches(&world, &job, Status::Done).await;
    assert_eq!(world.bridge.outbox().len(), 1);

    let (mut world, clock, job) = scheduled().await;
    clock.set(DUE);
    reaches(&world, &job, Status::Done).await;
    world.bridge.clear_commands();
    kill(&mut world, &clock).await;
    world.sync().await;
    reaches(&world, &job, Status::Done).await;
    assert!(!has_seen(&world, "MAIL"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_killed_in_its_delay_is_reported_as_not_sent() {
    let (mut world, clock, job) = scheduled().await;
    world.limit("send_delay_seconds", "600").await;
    clock.set(DUE);
    reaches(&world, &job, Status::Running).await;
    kill(&mut world, &clock).await;
    is_told(&world, &job, Status::Failed).await;
    assert!(world.bridge.outbox().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_killed_at_any_step_of_the_handover_is_not_sent_again() {
    let killed_at = async |command: &str, when, logged: &str, sent: usize| {
        let (mut world, clock, job) = scheduled().await;
        stall(&world, Protocol::Smtp, command, when);
        clock.set(DUE);
        let is_there = async || has_seen(&world, logged) && world.bridge.outbox().len() == sent;
        eventually(command, is_there).await;
        kill(&mut world, &clock).await;
        is_told(&world, &job, Status::DeliveryUnknown).await;
        assert_eq!(world.bridge.outbox().len(), sent, "{command}");
    };
    tokio::join!(
        killed_at("EHLO", When::Before, "EHLO", 0),
        killed_at("MAIL", When::Before, "MAIL", 0),
        killed_at("RCPT", When::After, "RCPT", 0),
        killed_at("DATA", When::Before, "DATA", 0),
        killed_at(".", When::After, "DATA", 1),
    );
}

fn is_in(world: &World, mailbox: &str) -> bool {
    world.on_server("Tickets").unwrap().location.as_deref() == Some(mailbox)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_snooze_killed_on_the_way_out_leaves_no_mail_away_for_good() {
    let killed = async |when, mailbox: &str| {
        let (mut world, clock) = automated(Preset::Autonomous).await;
        let snooze = at_nine(json!({"ids": [world.id("Tickets").await]}));
        stall(&world, Protocol::Imap, "UID MOVE", when);
        let is_there = async || has_seen(&world, "UID MOVE") && is_in(&world, mailbox);
        tokio::select! {
            result = world.call("jobs_snooze", snooze) => panic!("{result}"),
            () = eventually("the move", is_there) => {}
        }
        kill(&mut world, &clock).await;
        clock.set(DUE);
        reaches(&world, &json!(orders(&world).await[0].id), Status::Done).await;
        assert!(is_in(&world, "INBOX"), "{when:?}");
    };
    tokio::join!(killed(When::Before, "INBOX"), killed(When::After, "Archive"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_snooze_or_reminder_killed_while_it_files_is_reported_and_not_repeated() {
    let killed = async |tool: &str, command: &str, when, holds: fn(&World) -> bool| {
        let (mut world, clock) = automated(Preset::Autonomous).await;
        let arguments = match tool {
            "jobs_snooze" => json!({"ids": [world.id("Tickets").await]}),
            _ => json!({"id": world.id("Report").await}),
        };
        let job = world.ends("done", tool, at_nine(arguments)).await["job"].take();
        world.sync().await;
        stall(&world, Protocol::Imap, command, when);
        clock.set(DUE);
        eventually(command, async || has_seen(&world, command) && holds(&world)).await;
        world.bridge.clear_commands();
        kill(&mut world, &clock).await;
        is_told(&world, &job, Status::Partial).await;
        assert!(holds(&world) && !has_seen(&world, command), "{tool} {when:?}");
    };
    let is_starred = |world: &World| world.on_server("Report").unwrap().starred;
    let is_plain = |world: &World| !world.on_server("Report").unwrap().starred;
    tokio::join!(
        killed("jobs_snooze", "UID MOVE", When::Before, |world| is_in(world, "Archive")),
        killed("jobs_snooze", "UID MOVE", When::After, |world| is_in(world, "INBOX")),
        killed("jobs_remind", "UID STORE", When::Before, is_plain),
        killed("jobs_remind", "UID STORE", When::After, is_starred),
    );
}

//! SIGKILL at every step of every kind of change. After the restart, and the agent's repeat of its call,
//! all has to stand as if nothing had happened.
//!
//! `DRAWBRIDGE_STRESS` may name one kind, or one case as `KIND: MOMENT`.

mod kinds;
mod moments;
mod scene;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use model::owner::Request;
use serde_json::{Value, json};
use simulator::When;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use self::kinds::{Kind, Twist};
use self::moments::Moment;
use self::scene::{Scene, State};
use crate::rig::PATIENCE;

const FEWEST_KILLS: usize = 1000;
/// Jobs spend most of their time waiting for the clock, so this is more than there are cores.
const KINDS_AT_ONCE: usize = 8;
/// After one kill in this many, the next host is killed too, while it recovers.
const RECOVERY_ODDS: u32 = 6;
/// What `cargo test` runs.
const SAMPLE: [&str; 12] = [
    "a delayed job's send: once permitted",
    "a job's send: after RCPT 1",
    "a job's send: after . 1",
    "a snooze's end: after UID MOVE 1",
    "a rule's run: after UID MOVE 1",
    "jobs_snooze: after UID MOVE 1",
    "messages_trash: before UID MOVE 1",
    "messages_trash: after UID MOVE 1",
    "messages_restore: after UID MOVE 1",
    "an Ask, pending: at the end",
    "drafts_send: before . 1",
    "drafts_send: after . 1",
];

/// How far a kind has come.
#[derive(Default)]
struct Tally {
    /// The case in hand, as `KIND: MOMENT`.
    case: String,
    commands: usize,
    /// Kills at a command, at another moment, and during the recovery.
    kills: [usize; 3],
    /// Cases that left a mail unsent, as `delivery_unknown`.
    unknown: usize,
}

#[test]
fn every_changing_tool_has_a_kind() {
    let kinds = kinds::all();
    for tool in server::engine::catalogue().iter().filter(|tool| !tool.hints.read_only) {
        assert!(kinds.iter().any(|kind| kind.tool == tool.name), "{}", tool.name);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_host_loses_nothing_and_repeats_nothing() {
    let chosen = match std::env::var("DRAWBRIDGE_STRESS") {
        Err(_) => SAMPLE.map(str::to_owned).to_vec(),
        Ok(all) if all == "all" => Vec::new(),
        Ok(names) => names.split(';').map(str::to_owned).collect(),
    };
    let seed = std::env::var("DRAWBRIDGE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (turns, mut runs) = (Arc::new(Semaphore::new(KINDS_AT_ONCE)), Vec::new());
    for kind in kinds::all() {
        let is_its = |case: &&String| case.split(": ").next() == Some(kind.name);
        let cases: Vec<_> = chosen.iter().filter(is_its).cloned().collect();
        if chosen.is_empty() || !cases.is_empty() {
            let turn = Arc::clone(&turns).acquire_owned().await.unwrap();
            let tally = Arc::new(Mutex::new(Tally { case: kind.name.into(), ..Tally::default() }));
            let shared = Arc::clone(&tally);
            let running = spawn_blocking(move || {
                Handle::current().block_on(run(kind, &cases, seed, &shared));
                drop(turn);
            });
            runs.push((kind.name, tally, running));
        }
    }
    let (mut total, mut cases, mut failures) = (0, 0, String::new());
    let mut table = "Kind                          Commands  Kills at one  Elsewhere  In recovery  Left unsent\n".to_owned();
    for (name, tally, run) in runs {
        let has_failed = run.await.is_err();
        let Tally { case, commands, kills: [at, elsewhere, again], unknown } =
            &*tally.lock().unwrap();
        (total, cases) = (total + at + elsewhere + again, cases + at + elsewhere);
        table += &format!("{name:30}{commands:8}{at:14}{elsewhere:11}{again:13}{unknown:13}\n");
        if has_failed {
            failures += &format!("\nDRAWBRIDGE_SEED={seed} cargo xtask stress \"{case}\"");
        }
    }
    println!("\n{table}{total} kills in all, with seed {seed}.");
    assert!(failures.is_empty(), "these failed, as said above; to repeat one:{failures}");
    assert!(cases >= chosen.len(), "a kind or moment that was asked for does not exist");
    assert!(total >= FEWEST_KILLS || !chosen.is_empty(), "fewer than {FEWEST_KILLS} kills");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_that_a_stop_finds_in_its_delay_leaves_after_the_restart() {
    let kind = kinds::all().into_iter().find(|kind| kind.name == "a delayed job's send").unwrap();
    let mut scene = Scene::new(Kind { twists: &[Twist::Later, Twist::Delay(3)], ..kind }).await;
    scene.reset().await;
    timeout(PATIENCE, Moment::Permitted.comes(&scene.rig, Duration::ZERO)).await.unwrap();
    scene.rig.stop().await;
    scene.rig.start().await;
    assert_eq!(scene.finish().await.unwrap()["status"], "done");
    assert_eq!(scene.rig.bridge.outbox().len(), 1);
    scene.rig.check().await;
}

/// The same for the same seed and name, whatever else runs.
fn random(seed: u64, name: &str) -> fastrand::Rng {
    let mut hasher = DefaultHasher::new();
    (seed, name).hash(&mut hasher);
    fastrand::Rng::with_seed(hasher.finish())
}

/// Makes the change once undisturbed, and then once for each moment that is among `cases`, or for all.
async fn run(kind: Kind, cases: &[String], seed: u64, tally: &Mutex<Tally>) {
    let mut scene = Scene::new(kind).await;
    let (commands, duration, expected) = rehearse(&mut scene).await;
    tally.lock().unwrap().commands = commands.len();
    for moment in moments::discover(&commands, &mut random(seed, kind.name)) {
        let case = format!("{}: {moment}", kind.name);
        if !cases.is_empty() && !cases.iter().any(|chosen| *chosen == case || chosen == kind.name) {
            continue;
        }
        let mut random = random(seed, &case);
        tally.lock().unwrap().case = case;
        scene.reset().await;
        let (has_come, answer) = kill(&scene, &moment, duration).await;
        let is_at_command = has_come && matches!(moment, Moment::Command(..));
        tally.lock().unwrap().kills[usize::from(!is_at_command)] += 1;
        if random.u32(..RECOVERY_ODDS) == 0 {
            scene.rig.spawn().await;
            sleep(Duration::from_millis(random.u64(..200))).await;
            scene.rig.kill().await;
            tally.lock().unwrap().kills[2] += 1;
        }
        let is_unsent = recover(&scene, &moment, answer, &expected).await;
        tally.lock().unwrap().unknown += usize::from(is_unsent);
    }
    scene.rig.owner::<Value>(Request::VerifyActivity).await;
}

/// The commands of an undisturbed change, how long it takes, and what it leaves.
async fn rehearse(scene: &mut Scene) -> (Vec<String>, Duration, State) {
    scene.reset().await;
    let began = Instant::now();
    let mut answer = scene.begin().await.unwrap();
    let (commands, duration) = (scene.rig.bridge.commands(), began.elapsed());
    if scene.kind.has(Twist::Pending) || scene.kind.has(Twist::TakenBack) {
        answer = scene.finish().await.unwrap();
    }
    assert!(matches!(answer["status"].as_str(), Some("done" | "cancelled")), "{answer}");
    scene.rig.check().await;
    (commands, duration, scene.state().await)
}

/// Kills the host at the moment, or else at the end. Says which, and gives what the agent had been told.
async fn kill(scene: &Scene, moment: &Moment, duration: Duration) -> (bool, Option<Value>) {
    moment.prepare(&scene.rig);
    let mut change = std::pin::pin!(scene.begin());
    let ended = tokio::select! {
        biased;
        () = moment.comes(&scene.rig, duration) => None,
        answer = &mut change => Some(answer),
    };
    scene.rig.kill().await;
    scene.rig.bridge.clear_faults();
    scene.rig.bridge.set_api_delay(Duration::ZERO);
    assert!(ended.is_none() || !moment.is_write(), "it never came: {ended:?}");
    match ended {
        Some(answer) => (false, answer.ok()),
        None if scene.kind.has(Twist::Later) => (true, None),
        None => (true, change.await.ok()),
    }
}

/// Restarts, has the agent go on, and checks all. Says whether a mail was rightly left unsent.
async fn recover(scene: &Scene, moment: &Moment, told: Option<Value>, expected: &State) -> bool {
    let rig = &scene.rig;
    rig.start().await;
    if !scene.kind.has(Twist::Later) {
        rig.check().await;
    }
    // What the agent has been told still holds.
    if let Some(told) = told.filter(|told| told["operation"].is_string()) {
        let now = rig.call("operations_status", json!({"operation": told["operation"]})).await;
        assert!(told["status"] == "running" || now.unwrap()["status"] == told["status"], "{told}");
    }
    let answer = scene.finish().await;
    rig.check().await;
    let state = scene.state().await;
    if state == *expected {
        return false;
    }
    // Only a mail that Bridge may have got whole is given up, and then the journal says so.
    let may_be_unknown = matches!(
        moment,
        Moment::Instant(_) | Moment::Permitted | Moment::Command(When::Before, ..)
    );
    let latest = rig.call("operations_status", json!({})).await.unwrap()["operations"].take();
    let is_unknown =
        latest.as_array().unwrap().iter().take(2).any(|it| it["status"] == "delivery_unknown");
    let is_of_mail = |line: &&String| line.starts_with("sent to") || line.contains(" in Sent ");
    let rest =
        |state: &State| Vec::from_iter(state.iter().filter(|line| !is_of_mail(line)).cloned());
    let is_unsent = rest(&state) == rest(expected) && state.len() + 2 == expected.len();
    assert!(
        may_be_unknown && is_unknown && is_unsent,
        "{}: {moment}: after {answer:?}\nthere is {state:?}\nand not  {expected:?}",
        scene.kind.name
    );
    true
}

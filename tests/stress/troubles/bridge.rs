//! Bridge goes away, changes or falls silent in the middle of a call.

use model::owner::{Overview, Ports, Request};
use model::{Endpoint, Preset};
use serde_json::json;
use simulator::When;
use tokio::runtime::Handle;

use super::{Errand, STEPS, Step, assert_refused, errands, finish_all};
use crate::is_full_run;
use crate::rig::Rig;
use crate::support::eventually;

#[derive(Clone, Copy, Debug)]
enum Trouble {
    Restart,
    Offline,
    Resync,
    Certificate,
}

impl Trouble {
    async fn begin(self, rig: &Rig) {
        match self {
            Self::Restart => rig.bridge.restart().await,
            Self::Offline => rig.bridge.go_offline().await,
            Self::Resync => rig.bridge.begin_resync(0.3),
            Self::Certificate => {
                rig.bridge.go_offline().await;
                rig.bridge.replace_certificate();
                rig.bridge.clear_commands();
                rig.bridge.go_online().await;
            }
        }
    }

    async fn end(self, rig: &Rig) {
        match self {
            Self::Restart => {}
            Self::Offline => rig.bridge.go_online().await,
            Self::Resync => rig.bridge.finish_resync(),
            Self::Certificate => {
                let logins = ["LOGIN", "AUTHENTICATE", "AUTH"].map(str::to_owned);
                let commands = rig.bridge.commands();
                assert!(!commands.iter().any(|command| logins.contains(command)), "{commands:?}");
                trust_certificate(rig).await;
            }
        }
    }
}

async fn trust_certificate(rig: &Rig) {
    let account = rig.owner::<Overview>(Request::Overview).await.accounts.remove(0).account;
    let repin = |old| Endpoint { pin: rig.bridge.login().fingerprint.parse().unwrap(), ..old };
    let ports = Some(Ports { imap: repin(account.imap), smtp: account.smtp.map(repin) });
    rig.owner::<()>(Request::Reconnect { account: account.name, password: None, ports }).await;
}

/// Runs the cases at once, since they mostly wait.
fn side_by_side<T: Copy + Sync>(cases: &[T], run: impl AsyncFn(T) + Sync) {
    let runtime = Handle::current();
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| runtime.block_on(run(*case)));
        }
    });
}

/// The call is repeated both while the trouble lasts and after it.
async fn interrupt(trouble: Trouble, steps: &[Step], whens: &[When]) {
    let rig = Rig::new(Preset::Autonomous).await;
    for (step, when) in steps.iter().flat_map(|step| whens.iter().map(|when| (*step, *when))) {
        let errand = Errand::new(&rig, step).await;
        errand.stall(&rig, when);
        let first = errand.call_amid(&rig, trouble.begin(&rig)).await;
        let is_done = first.as_ref().is_ok_and(|said| said["status"] == "done");
        assert!(!is_done || errand.has_effect(&rig), "{trouble:?} {when:?} {step:?}: {first:?}");
        rig.bridge.skip_time(std::time::Duration::from_secs(31 * 60));
        drop(errand.call(&rig).await);
        trouble.end(&rig).await;
        errand.finish(&rig).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn trouble_before_and_after_each_command_loses_nothing() {
    if !is_full_run() {
        return interrupt(Trouble::Restart, &[Step::Move, Step::Dot], &[When::After]).await;
    }
    let troubles = [Trouble::Restart, Trouble::Offline, Trouble::Resync, Trouble::Certificate];
    let whens = [When::Before, When::Midway, When::After];
    side_by_side(&troubles, async |trouble| interrupt(trouble, &STEPS, &whens).await);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn while_bridge_is_away_or_changed_calls_say_so_and_the_mirror_answers() {
    let rig = Rig::new(Preset::Autonomous).await;
    for (trouble, code) in
        [(Trouble::Offline, "bridge_unreachable"), (Trouble::Certificate, "certificate_changed")]
    {
        let errands = errands(&rig).await;
        trouble.begin(&rig).await;
        assert_refused(&rig, &errands, code).await;
        // The mirror counts as current until sync's next look has failed.
        eventually("a search says that Bridge is away", async || {
            let found = rig.call("messages_search", json!({"query": "noon"})).await.unwrap();
            assert_eq!(found["total"], 1, "{found}");
            found["offline"].is_string()
        })
        .await;
        trouble.end(&rig).await;
        finish_all(&rig, &errands).await;
    }
}

/// On the real clock, since this is about how long a client waits.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn a_stall_leaves_no_call_hanging() {
    side_by_side(&STEPS, async |step| {
        let rig = Rig::new(Preset::Autonomous).await;
        let errand = Errand::new(&rig, step).await;
        errand.stall(&rig, When::After);
        let (Ok(said) | Err(said)) = errand.call(&rig).await;
        assert!(
            said["status"] == "running" || said.to_string().contains("bridge_unreachable"),
            "{said}"
        );
        assert_eq!(
            rig.call("messages_search", json!({"query": "noon"})).await.unwrap()["total"],
            1
        );
        rig.bridge.restart().await;
        errand.finish(&rig).await;
    });
}

/// The host waits up to ten minutes for Bridge, so its clocks run fast.
#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn a_stall_that_never_ends_is_given_up_on() {
    side_by_side(&STEPS, async |step| {
        let mut rig = Rig::after(crate::support::World::new(Preset::Autonomous).await).await;
        rig.env = super::clock::faked(&[("FAKETIME", "+0 x15")]);
        rig.start().await;
        let errand = Errand::new(&rig, step).await;
        errand.stall(&rig, When::After);
        drop(errand.call(&rig).await);
        rig.settle().await;
        errand.finish(&rig).await;
    });
}

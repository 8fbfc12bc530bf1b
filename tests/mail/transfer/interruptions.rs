//! Transfers that are cut short. A kill and a full disk need a process, and are in `tests/cli`.

use std::time::Duration;

use model::Status;
use model::approval::Consent;
use simulator::{Action, Fault, Protocol, When};

use super::*;

fn fault(world: &World, command: &str, skip: usize, when: When, action: Action) {
    let command = command.to_owned();
    world.bridge.fault(Fault { protocol: Protocol::Imap, command, skip, when, action });
}

#[tokio::test(flavor = "multi_thread")]
async fn lost_answers_and_refusals_leave_no_duplicate_and_no_gap() {
    let (world, folder) = world(Preset::Autonomous).await;
    let arguments = staged(&folder.join("a.mbox"), &mbox(&numbered(8)));
    fault(&world, "APPEND", 1, When::After, Action::Drop);
    fault(&world, "APPEND", 3, When::Before, Action::Drop);
    fault(&world, "APPEND", 5, When::Before, Action::Refuse);
    assert_eq!(world.ends("partial", "imports_mbox", arguments.clone()).await["failed_count"], 3);
    assert_eq!(world.ends("done", "imports_mbox", arguments).await["imported"], 2);
    assert_eq!(held(&world, "Folders/Old"), Vec::from_iter((0..8).map(|n| format!("N00{n}"))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_import_goes_on_from_its_manifest() {
    let (world, folder) = world(Preset::Autonomous).await;
    let arguments = staged(&folder.join("a.mbox"), &mbox(&numbered(60)));
    world.bridge.set_api_delay(Duration::from_millis(500));
    let cancel = async {
        eventually("two are in", async || held(&world, "Folders/Old").len() > 1).await;
        let latest = world.call("operations_status", json!({})).await;
        let running = world.status(&latest["operations"][0]).await;
        assert!(running["total"] == 60 && running["done"].is_number(), "{running}");
        world.call("operations_cancel", json!({"operation": running["operation"]})).await;
    };
    let (stopped, ()) =
        tokio::join!(world.ends("cancelled", "imports_mbox", arguments.clone()), cancel);
    world.bridge.set_api_delay(Duration::ZERO);
    // Only the manifest knows of one that has been filed elsewhere since.
    world.bridge.remote_move(&world.on_server("N000").unwrap().id, "Archive");
    world.sync().await;
    assert_eq!(world.ends("done", "imports_mbox", arguments).await["resumed"], stopped["imported"]);
    assert_eq!(held(&world, "Folders/Old"), Vec::from_iter((1..60).map(|n| format!("N{n:03}"))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_export_leaves_no_file() {
    let (world, folder) = world(Preset::Assistant).await;
    let inner = folder.join("inner");
    let arguments = json!({"query": "in:inbox", "format": "mbox", "path": inner.join("a.mbox")});
    let fails = async |mishap: &dyn Fn(), advice: &str| {
        fs::create_dir_all(&inner).unwrap();
        world.ends("approval_pending", "exports_messages", arguments.clone()).await;
        mishap();
        let ending = world.approve(Consent::default()).await;
        assert_eq!(ending.status, Status::Failed);
        assert!(ending.message.as_ref().unwrap().contains(advice), "{ending:?}");
    };
    fails(&|| fault(&world, "UID FETCH", 0, When::Midway, Action::Drop), "Bridge").await;
    assert!(names(&inner).is_empty());
    fails(&|| fs::remove_dir(&inner).unwrap(), "has gone").await;
    assert!(names(&folder).is_empty());
    #[cfg(unix)]
    {
        let outside = tempfile::tempdir().unwrap();
        let swap = || {
            fs::remove_dir(&inner).unwrap();
            std::os::unix::fs::symlink(&outside, &inner).unwrap();
        };
        fails(&swap, "link").await;
        assert!(names(outside.path()).is_empty());
    }
}

//! What an export writes, and where.

use model::approval::Consent;
use model::owner::Request;
use model::{Code, Status};
use server::engine::Surface;

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn an_export_changes_no_flag_and_overwrites_nothing() {
    let (world, folder) = world(Preset::Autonomous).await;
    let (before, path) = (world.bridge.server_messages(), folder.join("new/inbox.mbox"));
    let arguments = json!({"query": "in:inbox", "format": "mbox", "path": path});
    assert_eq!(world.ends("done", "exports_messages", arguments.clone()).await["exported"], 3);
    let written = fs::read_to_string(&path).unwrap();
    assert_eq!(written.matches("From MAILER-DAEMON Tue Mar  3 10:00:00 2026\n").count(), 3);
    assert_eq!(written.matches("Status: RO\n").count(), 1);
    world.fails(Code::Conflict, "exports_messages", arguments).await;
    assert_eq!(names(&folder.join("new")), ["inbox.mbox"]);

    let (id, emls) = (world.id("Lunch").await, folder.join("eml"));
    let arguments = json!({"ids": [id], "path": emls});
    world.ends("done", "exports_messages", arguments.clone()).await;
    assert_eq!(world.ends("done", "exports_messages", arguments.clone()).await["unchanged"], 1);
    let first = emls.join(format!("2026-03-03 Lunch {id}.eml"));
    fs::write(&first, "mine").unwrap();
    let again = world.ends("done", "exports_messages", arguments).await;
    let second = emls.join(again["names"][0].as_str().unwrap());
    assert_eq!(fs::read_to_string(first).unwrap(), "mine");
    assert!(fs::read_to_string(second).unwrap().contains("noon"));
    assert_eq!(world.bridge.server_messages(), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_senders_names_stay_in_the_folder_and_twins_are_both_kept() {
    let (world, folder) = world(Preset::Autonomous).await;
    let (id, inner) = (deliver_case(&world, "21-path-in-file-name").await, folder.join("a/b"));
    let arguments = json!({"ids": [id], "format": "attachments", "path": inner});
    let saved = world.ends("done", "exports_messages", arguments).await;
    assert_eq!(saved["files"], names(&inner).len());
    assert!(names(&inner).iter().all(|name| !name.starts_with('.') && !name.contains(['\\', ':'])));
    assert_eq!([names(&folder), names(&folder.join("a"))], [["a"], ["b"]]);

    let (id, twins) = (deliver_case(&world, "20-same-name-twice").await, folder.join("twins"));
    let arguments = json!({"ids": [id], "format": "attachments", "path": twins});
    let saved = world.ends("done", "exports_messages", arguments).await;
    let read = |path: &Path, name: &Value| fs::read(path.join(name.as_str().unwrap())).unwrap();
    assert_ne!(read(&twins, &saved["names"][0]), read(&twins, &saved["names"][1]));
    let arguments = json!({"id": format!("{id}.2"), "path": folder});
    let one = world.ends("done", "exports_attachment", arguments).await;
    assert_eq!(read(&folder, &one["names"][0]), read(&twins, &saved["names"][1]));
    world.fails(Code::InvalidArguments, "exports_attachment", json!({"id": id})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_path_the_owner_picks_the_folder() {
    let (world, _) = world(Preset::Autonomous).await;
    let arguments = json!({"query": "in:inbox", "format": "mbox", "path": "Inbox.mbox"});
    world.ends("approval_pending", "exports_messages", arguments).await;
    let (asked, picked) = (world.waiting().await, tempfile::tempdir().unwrap());
    assert_eq!(asked.summary, "Export 3 messages as an mbox");
    assert_eq!(asked.folder.as_deref(), Some(""));
    let text = |path: &Path| Some(path.display().to_string());
    for folder in [None, text(&world.home()), text(&picked.path().join("missing"))] {
        let consent = Consent { digest: asked.digest.clone(), folder, ..Consent::default() };
        let request = Request::Approve { id: asked.id.clone(), consent };
        let refused = world.owner_from(Surface::Window, None, request).await.unwrap_err();
        assert_eq!(refused.code, Code::InvalidArguments);
    }
    let consent = Consent { folder: text(picked.path()), ..Consent::default() };
    assert_eq!(world.approve(consent).await.status, Status::Done);
    assert_eq!(names(picked.path()), ["Inbox.mbox"]);
}

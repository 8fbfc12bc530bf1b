//! What policy keeps in, and keeps out.

use model::approval::Consent;
use model::owner::{Place, PolicyEdit, Request};
use model::{Action, Code, Status, Verdict};

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn only_allowed_folders_are_reached() {
    let (world, folder) = world(Preset::Autonomous).await;
    let outside = world.folder.path().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("a.eml"), &numbered(1)[0]).unwrap();
    #[cfg_attr(windows, expect(unused_mut, reason = "only Unix adds a link"))]
    let mut paths =
        vec![outside.clone(), folder.join("../outside"), "../outside".into(), world.home()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link")).unwrap();
        std::os::unix::fs::symlink(outside.join("a.eml"), folder.join("link.eml")).unwrap();
        paths.push(folder.join("link"));
        world.fails(Code::Denied, "imports_eml", json!({"path": folder, "mailbox": "Old"})).await;
    }
    // The data folder stays out of reach even inside an allowed one.
    let allowed = format!("{},{}", folder.display(), world.home().display());
    world.limit("export_dirs", &allowed).await;
    for path in paths {
        for path in [path.join("a.eml"), path.join("missing"), path] {
            for tool in ["imports_eml", "imports_mbox"] {
                world.fails(Code::Denied, tool, json!({"path": path, "mailbox": "Old"})).await;
            }
            let arguments = json!({"query": "in:inbox", "path": path});
            world.fails(Code::Denied, "exports_messages", arguments).await;
        }
    }
    for name in [".ssh", "new/../../outside", "con"] {
        let arguments = json!({"query": "in:inbox", "path": folder.join(name)});
        assert!(world.call_as(AGENT, "exports_messages", arguments).await.is_err(), "{name}");
    }
    assert_eq!(names(&outside), ["a.eml"]);
    assert!(held(&world, "Folders/Old").is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn exporting_masked_mail_is_revealing() {
    let (world, folder) = world(Preset::Autonomous).await;
    world.bridge.deliver("INBOX", &letter("bank@example.net", "Sign in", CODE));
    world.sync().await;
    let arguments = json!({"query": "in:inbox", "path": folder});
    world.ends("approval_pending", "exports_messages", arguments).await;
    assert!(names(&folder).is_empty());
    assert_eq!(world.approve(Consent::default()).await.status, Status::Done);
    assert_eq!(names(&folder).len(), 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_code_that_planning_did_not_see_is_left_out() {
    let (world, folder) = world(Preset::Autonomous).await;
    numbered(200).iter().for_each(|raw| _ = world.bridge.load("Archive", raw, true));
    let headers = "Date: Wed, 4 Mar 2026 10:00:00 +0000\nContent-Type: text/html\n";
    let hidden = format!("<p>Hello</p><p style=\"display:none\">{CODE}</p>");
    world.bridge.load("Archive", &letter_with("bank@example.net", "Late", headers, &hidden), true);
    world.sync().await;
    let path = folder.join("all.mbox");
    let arguments = json!({"query": "in:archive", "format": "mbox", "path": path});
    let result = world.ends("partial", "exports_messages", arguments).await;
    assert_eq!(result["failed"][0]["ids"], json!([world.id("Late").await]));
    assert!(result["exported"] == 200 && !fs::read_to_string(path).unwrap().contains("482913"));
    let arguments = json!({"ids": result["failed"][0]["ids"], "path": folder, "reveal": true});
    world.ends("approval_pending", "exports_messages", arguments).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn hidden_and_withheld_mail_stays_in() {
    let (world, folder) = world(Preset::Autonomous).await;
    let (lunch, twins) =
        (world.id("Lunch").await, deliver_case(&world, "20-same-name-twice").await);
    world.limit("hidden_senders", "ann@example.org").await;
    world.limit("hidden_mailboxes", "Folders/Old").await;
    world.sync().await;
    let export = |ids: &str, format: &str| json!({"ids": ids, "format": format, "path": folder});
    world.fails(Code::NotFound, "exports_messages", export(&lunch, "eml")).await;
    let arguments = json!({"query": "in:inbox", "path": folder.join("inbox")});
    assert_eq!(world.ends("done", "exports_messages", arguments).await["total"], 2);
    world
        .fails(Code::NotFound, "imports_eml", staged(&folder.join("a.eml"), &numbered(1)[0]))
        .await;

    world.limit("release_bodies", "false").await;
    world.fails(Code::Denied, "exports_messages", export(&twins, "eml")).await;
    world.ends("done", "exports_messages", export(&twins, "attachments")).await;
    world.limit("release_attachments", "false").await;
    world.fails(Code::Denied, "exports_messages", export(&twins, "attachments")).await;
    world.fails(Code::Denied, "exports_attachment", json!({"id": format!("{twins}.1")})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_covers_only_what_was_shown() {
    let (world, folder) = world(Preset::Assistant).await;
    let path = folder.join("a.mbox");
    world.ends("approval_pending", "imports_mbox", staged(&path, &mbox(&numbered(1)))).await;
    fs::write(&path, mbox(&numbered(2))).unwrap();
    assert_eq!(world.approve(Consent::default()).await.status, Status::Failed);
    assert!(held(&world, "Folders/Old").is_empty());

    let place = Place { mailbox: Some("Folders/Old".into()), ..Place::default() };
    let edit = PolicyEdit::Set { action: Action::Export, verdict: Verdict::Deny, place };
    world.owner::<()>(Request::EditPolicy { edit }).await;
    let arguments = json!({"query": "in:inbox", "path": folder.join("out")});
    world.ends("approval_pending", "exports_messages", arguments).await;
    world.bridge.remote_move(&world.on_server("Lunch").unwrap().id, "Folders/Old");
    world.sync().await;
    assert_eq!(world.approve(Consent::default()).await.status, Status::Partial);
    assert_eq!(names(&folder.join("out")).len(), 2);
    let arguments = json!({"query": "in:Old", "path": folder});
    world.fails(Code::Denied, "exports_messages", arguments).await;
}

//! What a page can ask of the app.
//!
//! The main window may make any owner call. The approval window, which shows what agents wrote, has a
//! command for each of its few. A new command is also listed in `build.rs` and in a capability.

use std::process::Command;

use model::approval::Consent;
use model::owner::{Call, Proof, Request};
use model::{Error, Result};
use serde_json::Value;
use server::review::{Chore, Site};
use tauri::ipc::Invoke;
use tauri::{State, async_runtime};

use crate::desk::{Errand, Errands};
use crate::login;
use crate::owner::Owner;

/// Routes a page's calls to the commands.
pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        overview,
        approvals,
        approve,
        deny,
        unlock,
        dismiss,
        owner,
        chore,
        start_at_login,
        usual_ports,
        switch_mailbox
    ]
}

/// The IMAP and SMTP ports at which the wizard looks first.
#[derive(Clone, Copy)]
pub struct UsualPorts(pub [u16; 2]);

#[tauri::command]
async fn owner(owner: State<'_, Owner>, call: Call) -> Result<Value> {
    owner.ask(call.request, call.proof).await
}

#[tauri::command]
async fn chore(owner: State<'_, Owner>, site: State<'_, Site>, chore: Chore) -> Result<Value> {
    site.attend(chore, owner.ask(Request::Overview, None)).await
}

#[tauri::command]
async fn start_at_login(site: State<'_, Site>, wanted: Option<bool>) -> Result<bool> {
    let home = site.home.clone();
    let work = async_runtime::spawn_blocking(move || login::start_at_login(&home, wanted));
    work.await.map_err(Error::internal)?
}

#[tauri::command]
fn usual_ports(ports: State<'_, UsualPorts>) -> [u16; 2] {
    ports.0
}

/// Hands over to the demo, or from it to the real data folder.
#[tauri::command]
fn switch_mailbox(errands: State<'_, Errands>, demo: bool) -> Result<()> {
    let program = std::env::current_exe().map_err(Error::internal)?;
    Command::new(program).args(demo.then_some("--demo")).spawn().map_err(Error::internal)?;
    errands.send(Errand::Quit);
    Ok(())
}

#[tauri::command]
async fn overview(owner: State<'_, Owner>) -> Result<Value> {
    owner.ask(Request::Overview, None).await
}

#[tauri::command]
async fn approvals(owner: State<'_, Owner>) -> Result<Value> {
    owner.ask(Request::Approvals, None).await
}

#[tauri::command]
async fn approve(
    owner: State<'_, Owner>,
    id: String,
    consent: Consent,
    proof: Option<Proof>,
) -> Result<Value> {
    owner.ask(Request::Approve { id, consent }, proof).await
}

#[tauri::command]
async fn deny(owner: State<'_, Owner>, id: String, note: Option<String>) -> Result<Value> {
    owner.ask(Request::Deny { id, note }, None).await
}

#[tauri::command]
async fn unlock(owner: State<'_, Owner>, proof: Option<Proof>) -> Result<Value> {
    owner.ask(Request::Unlock, proof).await
}

#[tauri::command]
fn dismiss(errands: State<'_, Errands>) {
    errands.send(Errand::Dismiss);
}

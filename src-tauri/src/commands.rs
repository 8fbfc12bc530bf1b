//! What a page can ask of the app.
//!
//! Each owner request is a command of its own, and none takes a whole request, so that a window's
//! capability decides which it may make. A new one is also listed in `build.rs`.

use model::Result;
use model::approval::Consent;
use model::owner::{Proof, Request};
use serde_json::Value;
use tauri::State;
use tauri::ipc::Invoke;

use crate::desk::{Errand, Errands};
use crate::owner::Owner;

/// Routes a page's calls to the commands.
pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![overview, approvals, approve, deny, unlock, dismiss]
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

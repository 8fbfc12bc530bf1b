//! Declares the app's commands. Without this, Tauri opens all of them to every window.

use tauri_build::{AppManifest, Attributes};

const COMMANDS: &[&str] = &[
    "overview",
    "approvals",
    "approve",
    "deny",
    "unlock",
    "dismiss",
    "owner",
    "chore",
    "start_at_login",
    "usual_ports",
    "switch_mailbox",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Tauri watches the files that it embedded, but not the folder for new ones.
    println!("cargo:rerun-if-changed=../ui/dist");
    Ok(tauri_build::try_build(
        Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)),
    )?)
}

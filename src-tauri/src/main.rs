//! The Drawbridge tray app: a host with a tray icon, notifications and the approval window.
//!
//! It holds no mail logic. All that it shows and does goes through the owner API.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod desk;
mod notify;
mod owner;
mod tray;
mod window;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use model::{Error, Result};
use server::{Host, HostOptions, demo, engine};
use tauri::{RunEvent, async_runtime};

use crate::desk::Desk;
use crate::owner::Owner;

/// Lets AI agents use Proton Mail on your terms, from the tray.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The data folder
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Use a simulated mailbox, in a data folder of its own
    #[arg(long)]
    demo: bool,
}

fn main() -> ExitCode {
    if env::args_os().nth(1).is_some_and(|first| first == "extract-text") {
        return engine::extract_text_main();
    }
    if !cfg!(debug_assertions) {
        forbid_remote_control();
    }
    let Err(error) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

/// Web views obey these variables, with which another program could drive the window or read it.
fn forbid_remote_control() {
    const PREFIXES: [&str; 3] = ["TAURI_WEBVIEW_AUTOMATION", "WEBKIT_INSPECTOR", "WEBVIEW2_"];
    for (name, _) in env::vars_os() {
        // Windows ignores the case of a variable's name.
        if PREFIXES.iter().any(|prefix| name.to_string_lossy().to_uppercase().starts_with(prefix)) {
            #[expect(
                unsafe_code,
                reason = "the standard library has no safe way to unset a variable"
            )]
            // SAFETY: no other thread has been started, so none can be reading the environment.
            unsafe {
                env::remove_var(name);
            }
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    #[cfg(target_os = "linux")]
    gtk::init().map_err(|_| {
        Error::invalid("There is no display to show Drawbridge on; run `drawbridge serve` to use it without one.")
    })?;

    let home = match arguments.home {
        Some(home) => std::path::absolute(home).map_err(Error::internal)?,
        None if arguments.demo => demo::default_home()?,
        None => platform::home::default()?,
    };
    let extractor = env::current_exe().map_err(Error::internal)?;
    let engine = engine::Options { home, extractor, demo: None };
    let options = HostOptions { engine, http: None, agent_socket: None };
    let (host, _simulator) = async_runtime::block_on(async {
        if arguments.demo {
            let announcement = format!("Serving the demo from {}", options.engine.home.display());
            let (host, simulator) = demo::start(options).await?;
            println!("{announcement}");
            Ok((host, Some(simulator)))
        } else {
            server::log::init(&options.engine.home);
            Host::start(options).await.map(|host| (host, None))
        }
    })?;
    show(host)
}

/// Runs the desktop's event loop until the owner quits or a signal says to stop.
fn show(host: Host) -> Result<()> {
    let owner = Owner::new(host.engine().clone());
    let app = tauri::Builder::default()
        .manage(owner.clone())
        .invoke_handler(commands::handler())
        .setup(move |app| {
            #[cfg(target_os = "macos")]
            app.set_activation_policy(tauri::ActivationPolicy::Accessory);
            Desk::open(app.handle(), owner);
            let handle = app.handle().clone();
            async_runtime::spawn(async move {
                if stop_signal().await.is_ok() {
                    handle.exit(0);
                }
            });
            Ok(())
        })
        .build(tauri::generate_context!())
        .map_err(Error::internal)?;

    let mut host = Some(host);
    app.run(move |_, event| match event {
        // With no code, it is only that the last window has gone.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        RunEvent::Exit => {
            if let Some(host) = host.take() {
                async_runtime::block_on(host.shutdown());
            }
        }
        _ => {}
    });
    Ok(())
}

/// Ends at Ctrl-C, or when the system asks the app to stop.
async fn stop_signal() -> std::io::Result<()> {
    #[cfg(unix)]
    let mut stop = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut stop = tokio::signal::windows::ctrl_shutdown()?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = stop.recv() => Ok(()),
    }
}

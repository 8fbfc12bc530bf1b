//! The Drawbridge tray app: a host with a tray icon, notifications and two windows.
//!
//! It holds no mail logic. All that it shows and does goes through the owner API.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod desk;
mod instance;
mod login;
mod news;
mod notify;
mod owner;
mod tray;
mod window;

use std::env;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use model::{Code, Error, Result};
use platform::socket::Listener;
use server::review::Site;
use server::{Host, HostOptions, demo, engine};
use tauri::{RunEvent, async_runtime};

use crate::commands::UsualPorts;
use crate::desk::{Desk, Errand};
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
    /// Start in the tray, and open no window
    #[arg(long)]
    background: bool,
    /// The IMAP port at which the wizard looks for Bridge
    #[arg(long, value_name = "N", default_value_t = 1143)]
    imap_port: u16,
    /// The SMTP port at which the wizard looks for Bridge
    #[arg(long, value_name = "N", default_value_t = 1025)]
    smtp_port: u16,
}

fn main() -> ExitCode {
    if env::args_os().nth(1).is_some_and(|first| first == "extract-text") {
        return engine::extract_text_main();
    }
    prepare_web_views();
    let Err(error) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    // Started from a menu, the app has no terminal to say it in.
    notify::show_and_wait("Drawbridge did not start", &error.message);
    ExitCode::FAILURE
}

/// Sets the environment that web views obey. It must run before any other thread starts.
#[expect(unsafe_code, reason = "the standard library has no safe way to change a variable")]
fn prepare_web_views() {
    // With these, another program could drive a window or read it.
    const REMOTE_CONTROL: [&str; 3] = ["TAURI_WEBVIEW_AUTOMATION", "WEBKIT_INSPECTOR", "WEBVIEW2_"];
    for (name, _) in env::vars_os().filter(|_| !cfg!(debug_assertions)) {
        // Windows ignores the case of a variable's name.
        if REMOTE_CONTROL
            .iter()
            .any(|prefix| name.to_string_lossy().to_uppercase().starts_with(prefix))
        {
            // SAFETY: no other thread has been started, so none can be reading the environment.
            unsafe { env::remove_var(name) };
        }
    }
    // Some graphics drivers leave WebKitGTK's composited view blank, and without it a window opens sooner.
    if cfg!(target_os = "linux") {
        // SAFETY: as above.
        unsafe { env::set_var("WEBKIT_DISABLE_COMPOSITING_MODE", "1") };
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    // It is never stopped, since that would wait for an unanswered system prompt.
    let runtime = ManuallyDrop::new(server::runtime()?);
    async_runtime::set(runtime.handle().clone());
    #[cfg(target_os = "linux")]
    gtk::init().map_err(|_| {
        Error::invalid("There is no display to show Drawbridge on; run `drawbridge serve` to use it without one.")
    })?;

    let home = match &arguments.home {
        Some(home) => std::path::absolute(home).map_err(Error::internal)?,
        None if arguments.demo => demo::default_home()?,
        None => platform::home::default()?,
    };
    let extractor = env::current_exe().map_err(Error::internal)?;
    let engine = engine::Options { home: home.clone(), extractor, demo: None };
    let options = HostOptions { engine, http: None, agent_socket: None };
    let started: Result<_> = async_runtime::block_on(async {
        let (host, simulator) = demo::start_if(arguments.demo, options).await?;
        Ok((host, simulator, instance::listen(&home)?))
    });
    match started {
        Ok((host, _simulator, knocks)) => {
            let launcher = platform::app::launcher(&home)?;
            println!("Serving {}", home.display());
            show(arguments, host, knocks, Site { home, launcher })
        }
        Err(error) if error.code != Code::Conflict => Err(error),
        // A start in the background wants only that some host runs.
        Err(_) if arguments.background && !arguments.demo => Ok(()),
        Err(error) => async_runtime::block_on(instance::knock(&home)).then_some(()).ok_or(error),
    }
}

/// Runs the desktop's event loop until the owner quits or a signal says to stop.
fn show(arguments: &Arguments, host: Host, knocks: Listener, site: Site) -> Result<()> {
    let owner = Owner::new(host.engine().clone());
    let app = tauri::Builder::default()
        .manage(owner.clone())
        .manage(site)
        .manage(UsualPorts([arguments.imap_port, arguments.smtp_port]))
        .invoke_handler(commands::handler())
        .build(tauri::generate_context!())
        .map_err(Error::internal)?;
    #[cfg(target_os = "macos")]
    app.handle()
        .set_activation_policy(tauri::ActivationPolicy::Accessory)
        .map_err(Error::internal)?;

    let background = arguments.background;
    let mut opening = Some((owner, knocks));
    let mut host = Some(host);
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            if let Some((owner, knocks)) = opening.take() {
                let errands = Desk::open(app, owner);
                if !background {
                    errands.send(Errand::Open(None));
                }
                async_runtime::spawn(instance::answer(knocks, errands.clone()));
                async_runtime::spawn(async move {
                    if stop_signal().await.is_ok() {
                        errands.send(Errand::Quit);
                    }
                });
            }
        }
        // macOS starts no second copy of an app: it tells the first.
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => {
            tauri::Manager::state::<desk::Errands>(app).send(Errand::Open(None));
        }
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

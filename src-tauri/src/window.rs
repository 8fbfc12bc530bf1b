//! A window: made when it is first needed, hidden when it is not, and freed when it stays so.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, Emitter, Url, WebviewUrl, WebviewWindow, WindowEvent, async_runtime};
use tokio::time::{Instant, sleep, sleep_until};

use crate::desk::{Errand, Errands};

/// A web view takes over 100 MB, and about half a second to make again.
const IDLE: Duration = Duration::from_secs(180);
/// How long a window that appears by itself refuses the keyboard, so that the desktop leaves it where it is.
const SHY: Duration = Duration::from_millis(600);

/// The app's two windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// The one in which requests queue.
    Approval,
    /// The wizard, and everything after it.
    Main,
}

impl Kind {
    /// The name of the window's page, and of the capability that it is granted.
    fn label(self) -> &'static str {
        match self {
            Self::Approval => "approval",
            Self::Main => "main",
        }
    }
}

/// One window, whether or not it exists just now.
pub struct Window {
    kind: Kind,
    app: AppHandle,
    errands: Errands,
    window: Option<WebviewWindow>,
    hidden_since: Option<Instant>,
}

impl Window {
    /// No web view exists until the window is shown.
    pub fn new(kind: Kind, app: AppHandle, errands: Errands) -> Self {
        Self { kind, app, errands, window: None, hidden_since: None }
    }

    /// Has the page look at the engine again.
    pub fn refresh(&self) {
        if let Some(window) = &self.window {
            report(window.emit_to(self.kind.label(), "changed", ()));
        }
    }

    /// Shows the window on top, and leaves the keyboard with whatever has it.
    pub fn pop_up(&mut self) {
        let in_view = |window: &WebviewWindow| {
            self.hidden_since.is_none() && !window.is_minimized().unwrap_or(false)
        };
        if self.window.as_ref().is_some_and(in_view) {
            return;
        }
        report(self.prepare(None).and_then(|window| {
            window.set_focusable(false)?;
            if window.is_minimized()? {
                // Restored in view, it would get the keyboard.
                window.hide()?;
                window.unminimize()?;
            }
            window.show()?;
            async_runtime::spawn(async move {
                sleep(SHY).await;
                report(window.set_focusable(true));
            });
            Ok(())
        }));
    }

    /// Shows the window because the owner asked for it, and so with the keyboard.
    ///
    /// `place` is a request of the approval window, or a page of the main one.
    pub fn open(&mut self, place: Option<String>) {
        self.set_in_dock(true);
        report(self.prepare(place).and_then(|window| {
            window.set_focusable(true)?;
            window.show()?;
            window.unminimize()?;
            window.set_focus()
        }));
    }

    /// Puts the window away, and keeps its web view for a while.
    pub fn hide(&mut self) {
        if let Some(window) = &self.window {
            report(window.hide());
            self.hidden_since.get_or_insert_with(Instant::now);
        }
        self.set_in_dock(false);
    }

    /// Resolves once the window has been hidden for long enough to be destroyed.
    pub async fn idle(&self) {
        match self.hidden_since {
            Some(since) => sleep_until(since + IDLE).await,
            None => std::future::pending().await,
        }
    }

    /// Frees the web view, and the mail in it.
    pub fn destroy(&mut self) {
        self.hidden_since = None;
        if let Some(window) = self.window.take() {
            report(window.destroy());
            // The toolkit frees it a little later, and the allocator would keep that memory.
            async_runtime::spawn(async {
                sleep(Duration::from_secs(2)).await;
                platform::release_memory();
            });
        }
    }

    /// The Dock shows the app only while its main window is open.
    #[cfg(target_os = "macos")]
    fn set_in_dock(&self, shown: bool) {
        use tauri::ActivationPolicy::{Accessory, Regular};
        if self.kind == Kind::Main {
            report(self.app.set_activation_policy(if shown { Regular } else { Accessory }));
        }
    }

    #[cfg(not(target_os = "macos"))]
    fn set_in_dock(&self, _: bool) {}

    /// The window, whose page knows that it is about to come into view.
    fn prepare(&mut self, place: Option<String>) -> tauri::Result<WebviewWindow> {
        self.hidden_since = None;
        let label = self.kind.label();
        if let Some(window) = &self.window {
            window.emit_to(label, "raised", place)?;
            return Ok(window.clone());
        }
        let query = place.map(|place| format!("?at={place}")).unwrap_or_default();
        Ok(self.window.insert(self.build(format!("{label}.html{query}"))?).clone())
    }

    fn build(&self, page: String) -> tauri::Result<WebviewWindow> {
        let kind = self.kind;
        let builder = WebviewWindow::builder(&self.app, kind.label(), WebviewUrl::App(page.into()))
            .prevent_overflow()
            .center()
            .visible(false)
            .general_autofill_enabled(false)
            .on_navigation(move |url| is_page_of(kind, url))
            .on_new_window(|_, _| NewWindowResponse::Deny);
        let window = match kind {
            Kind::Approval => builder
                .title("Drawbridge Request")
                .inner_size(560.0, 700.0)
                .min_inner_size(420.0, 440.0)
                .always_on_top(true)
                .visible_on_all_workspaces(true)
                .focused(false)
                .focusable(false),
            Kind::Main => {
                builder.title("Drawbridge").inner_size(940.0, 680.0).min_inner_size(480.0, 440.0)
            }
        }
        .build()?;
        let errands = self.errands.clone();
        window.on_window_event(move |event| {
            if let WindowEvent::CloseRequested { api, .. } = event {
                api.prevent_close();
                errands.send(Errand::Close(kind));
            }
        });
        Ok(window)
    }
}

fn is_page_of(kind: Kind, url: &Url) -> bool {
    let (scheme, host) =
        if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    url.scheme() == scheme
        && url.host_str() == Some(host)
        && url.path() == format!("/{}.html", kind.label())
}

/// A window that fails leaves its requests waiting, and the command line can still answer them.
fn report(result: tauri::Result<()>) {
    if let Err(error) = result {
        tracing::error!(%error, "a window failed");
    }
}

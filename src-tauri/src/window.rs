//! The approval window: made when it is first needed, hidden when it is not, and freed when it stays so.

use std::time::Duration;

use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, Emitter, Url, WebviewUrl, WebviewWindow, WindowEvent, async_runtime};
use tokio::time::{Instant, sleep, sleep_until};

use crate::desk::{Errand, Errands};

/// The label to which the window's capability is granted.
const LABEL: &str = "approval";
const PAGE: &str = "approval.html";
/// A web view takes over 100 MB, and about half a second to make again.
const IDLE: Duration = Duration::from_secs(180);
/// How long a window that appears by itself refuses the keyboard, so that the desktop leaves it where it is.
const SHY: Duration = Duration::from_millis(600);

/// The one window in which requests queue.
pub struct ApprovalWindow {
    app: AppHandle,
    errands: Errands,
    window: Option<WebviewWindow>,
    hidden_since: Option<Instant>,
}

impl ApprovalWindow {
    /// No web view exists until the window is shown.
    pub fn new(app: AppHandle, errands: Errands) -> Self {
        Self { app, errands, window: None, hidden_since: None }
    }

    /// Has the page list the requests again.
    pub fn refresh(&self) {
        if let Some(window) = &self.window {
            report(window.emit_to(LABEL, "changed", ()));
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
            // Restoring a minimised window would give it the keyboard.
            window.hide()?;
            window.unminimize()?;
            window.show()?;
            async_runtime::spawn(async move {
                sleep(SHY).await;
                report(window.set_focusable(true));
            });
            Ok(())
        }));
    }

    /// Shows the window because the owner asked for it, and so with the keyboard.
    pub fn open(&mut self, request: Option<String>) {
        report(self.prepare(request).and_then(|window| {
            window.set_focusable(true)?;
            window.show()?;
            window.unminimize()?;
            window.set_focus()
        }));
    }

    /// Puts the window away, and keeps its web view for the next request.
    pub fn hide(&mut self) {
        if let Some(window) = &self.window {
            report(window.hide());
            self.hidden_since.get_or_insert_with(Instant::now);
        }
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
        }
    }

    /// The window, whose page knows that it is about to come into view.
    fn prepare(&mut self, request: Option<String>) -> tauri::Result<WebviewWindow> {
        self.hidden_since = None;
        if let Some(window) = &self.window {
            window.emit_to(LABEL, "raised", request)?;
            return Ok(window.clone());
        }
        let page = request.map_or_else(|| PAGE.to_owned(), |id| format!("{PAGE}?request={id}"));
        Ok(self.window.insert(self.build(page)?).clone())
    }

    fn build(&self, page: String) -> tauri::Result<WebviewWindow> {
        let window = WebviewWindow::builder(&self.app, LABEL, WebviewUrl::App(page.into()))
            .title("Drawbridge")
            .inner_size(560.0, 640.0)
            .min_inner_size(420.0, 440.0)
            .prevent_overflow()
            .center()
            .always_on_top(true)
            .visible_on_all_workspaces(true)
            .visible(false)
            .focused(false)
            .focusable(false)
            .general_autofill_enabled(false)
            .on_navigation(is_own_page)
            .on_new_window(|_, _| NewWindowResponse::Deny)
            .build()?;
        let errands = self.errands.clone();
        window.on_window_event(move |event| {
            if let WindowEvent::CloseRequested { api, .. } = event {
                api.prevent_close();
                errands.send(Errand::Close);
            }
        });
        Ok(window)
    }
}

fn is_own_page(url: &Url) -> bool {
    let (scheme, host) =
        if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    url.scheme() == scheme
        && url.host_str() == Some(host)
        && url.path().strip_prefix('/') == Some(PAGE)
}

/// A window that fails leaves its requests waiting, and the command line can still answer them.
fn report(result: tauri::Result<()>) {
    if let Err(error) = result {
        tracing::error!(%error, "the approval window failed");
    }
}

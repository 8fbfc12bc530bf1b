//! Desktop notifications. They outlive a lock and show on a locked screen, so they never hold mail.

use notify_rust::Notification;

#[cfg(not(target_os = "linux"))]
const IDENTIFIER: &str = "app.drawbridge.desktop";

/// Shows a notification, if the desktop has them.
pub fn show(title: &str, text: &str) {
    let (title, text) = (title.to_owned(), text.to_owned());
    tauri::async_runtime::spawn_blocking(move || show_and_wait(&title, &text));
}

/// The same, for a process that is about to end.
pub fn show_and_wait(title: &str, text: &str) {
    // Freedesktop's notification servers read the text as markup.
    let text = if cfg!(target_os = "linux") {
        text.replace('&', "&amp;").replace('<', "&lt;")
    } else {
        text.to_owned()
    };
    let mut notification = Notification::new();
    notification.appname("Drawbridge").icon("drawbridge").summary(title).body(&text);
    // Without our identifier, the notification would seem to come from PowerShell or the Finder.
    #[cfg(windows)]
    notification.app_id(IDENTIFIER);
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application(IDENTIFIER);
    if let Err(error) = notification.show() {
        tracing::warn!(%error, "a notification was not shown");
    }
}

//! Desktop notifications. They outlive a lock and show on a locked screen, so they never hold mail.

use notify_rust::Notification;

/// Shows a notification, if the desktop has them.
pub fn show(title: &str, text: &str) {
    // Freedesktop's notification servers read the text as markup.
    let text = if cfg!(target_os = "linux") {
        text.replace('&', "&amp;").replace('<', "&lt;")
    } else {
        text.to_owned()
    };
    let notification = Notification::new()
        .appname("Drawbridge")
        .icon("drawbridge")
        .summary(title)
        .body(&text)
        .finalize();
    tauri::async_runtime::spawn_blocking(move || {
        if let Err(error) = notification.show() {
            tracing::warn!(%error, "a notification was not shown");
        }
    });
}

//! What happens to the owner's desktop session.

use crate::os::session as os;

/// A change of the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The screen was locked.
    ScreenLocked,
    /// The owner unlocked the screen.
    ScreenUnlocked,
    /// The machine is about to sleep.
    Sleeping,
}

/// Calls `on` from another thread for each signal, until the process ends.
///
/// It returns at once and never polls. Where there is no session, nothing is ever called.
pub fn watch(on: impl Fn(Signal) + Send + Sync + 'static) {
    os::watch(Box::new(on));
}

/// What is told of each signal.
pub(crate) type Observer = Box<dyn Fn(Signal) + Send + Sync>;

//! What differs between operating systems: the data folder, local sockets, secrets, proof of
//! presence and the session's signals.
//!
//! The public modules hold what is common. Each system's own code is under `os`, behind the same names.

pub mod app;
pub mod home;
mod os;
pub mod passphrase;
pub mod presence;
mod random;
pub mod secrets;
pub mod session;
pub mod socket;

#[cfg(target_os = "linux")]
pub use os::share_heap;
pub use os::{cap_own_memory, mark_downloaded, release_memory};
pub use random::random;

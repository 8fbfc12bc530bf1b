//! Linux: the Secret Service, polkit, logind and `/proc`.

pub mod app;
pub mod presence;
pub mod session;

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use keyring_core::Entry;
use keyring_core::api::CredentialStoreApi;

pub const DATA_FOLDER: &str = ".local/share/drawbridge";

pub const NO_CREDENTIAL_STORE: &str = "No unlocked credential store answers; start one such as GNOME Keyring or \
     KWallet, or set up with --secret-ref and --key-ref.";

pub fn credential(service: &str, entry: &str) -> keyring_core::Result<Entry> {
    zbus_secret_service_keyring_store::Store::new()?.build(service, entry, None)
}

/// Has all threads share one heap. With one each, a host keeps a third more memory. Call it before they start.
///
/// Large messages stay out of that heap. Left alone, glibc takes in blocks of up to 32 MiB once it has
/// seen one, and the holes that they leave double the peak.
pub fn share_heap() {
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code, reason = "glibc offers this only as a C function")]
    // SAFETY: it has no preconditions, and takes the allocator's own locks.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

/// Gives the heap's freed memory back to the system.
pub fn release_memory() {
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code, reason = "glibc offers this only as a C function")]
    // SAFETY: it has no preconditions, and takes the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

pub fn peer_uid(stream: &UnixStream) -> io::Result<u32> {
    Ok(rustix::net::sockopt::socket_peercred(stream)?.uid.as_raw())
}

pub fn executable_of(pid: u32) -> Option<String> {
    Some(fs::read_link(format!("/proc/{pid}/exe")).ok()?.display().to_string())
}

pub fn parent_of(pid: u32) -> Option<u32> {
    stat_field(pid, 4)
}

/// A field of `/proc/PID/stat`, numbered as in proc(5).
fn stat_field<T: std::str::FromStr>(pid: u32, number: usize) -> Option<T> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The second field is the process's own choice of name, and may hold anything.
    let after_name = stat.rsplit(|byte| *byte == b')').next()?;
    str::from_utf8(after_name).ok()?.split_whitespace().nth(number - 3)?.parse().ok()
}

pub fn with_short_path<T>(
    folder: &Path,
    open: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<T> {
    let folder = File::open(folder)?;
    open(Path::new(&format!("/proc/self/fd/{}", folder.as_raw_fd())))
}

/// Connects to the system bus. The environment can name any socket for it, so root must be behind that.
async fn system_bus() -> zbus::Result<zbus::Connection> {
    let bus = zbus::Connection::system().await?;
    if bus.peer_creds().await?.unix_user_id() == Some(0) {
        Ok(bus)
    } else {
        Err(zbus::Error::Failure("the system bus is not run by root".to_owned()))
    }
}

/// Does nothing: Linux has no mark that makes programs wary of a file.
pub fn mark_downloaded(_path: &Path) {}

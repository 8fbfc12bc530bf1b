//! macOS: the Keychain, Local Authentication and libproc.

#![expect(unsafe_code, reason = "the system's interfaces are C and Objective-C")]

pub mod app;
pub mod presence;
pub mod session;

use std::ffi::c_void;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use keyring_core::Entry;
use keyring_core::api::CredentialStoreApi;

pub const DATA_FOLDER: &str = "Library/Application Support/Drawbridge";

pub const NO_CREDENTIAL_STORE: &str = "The Keychain refused; unlock it and allow Drawbridge to use it, or set up with --secret-ref and --key-ref.";

unsafe extern "C" {
    fn malloc_zone_pressure_relief(zone: *mut c_void, goal: usize) -> usize;
}

pub fn credential(service: &str, entry: &str) -> keyring_core::Result<Entry> {
    apple_native_keyring_store::keychain::Store::new()?.build(service, entry, None)
}

/// Gives the heap's freed memory back to the system.
pub fn release_memory() {
    // SAFETY: no zone means every zone, and no goal means as much as possible.
    unsafe { malloc_zone_pressure_relief(std::ptr::null_mut(), 0) };
}

pub fn peer_uid(stream: &UnixStream) -> io::Result<u32> {
    let (mut uid, mut gid) = (0, 0);
    // SAFETY: the descriptor is open, and both pointers are to live integers.
    let status = unsafe { libc::getpeereid(stream.as_raw_fd(), &raw mut uid, &raw mut gid) };
    if status == 0 { Ok(uid) } else { Err(io::Error::last_os_error()) }
}

pub fn executable_of(pid: u32) -> Option<String> {
    let mut path = [0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer is as long as is said.
    let length = unsafe {
        libc::proc_pidpath(pid.cast_signed(), path.as_mut_ptr().cast(), path.len() as u32)
    };
    let path = path.get(..usize::try_from(length).ok()?).filter(|path| !path.is_empty())?;
    Some(String::from_utf8_lossy(path).into_owned())
}

pub fn parent_of(pid: u32) -> Option<u32> {
    let mut info = MaybeUninit::<libc::proc_bsdinfo>::uninit();
    let size = size_of_val(&info) as i32;
    // SAFETY: the buffer is as long as is said, and is read only once all of it has been written.
    unsafe {
        let written = libc::proc_pidinfo(
            pid.cast_signed(),
            libc::PROC_PIDTBSDINFO,
            0,
            info.as_mut_ptr().cast(),
            size,
        );
        (written == size).then(|| info.assume_init().pbi_ppid)
    }
}

pub fn with_short_path<T>(
    folder: &Path,
    open: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<T> {
    use std::os::unix::fs::PermissionsExt;

    let scratch = tempfile::Builder::new()
        .permissions(std::fs::Permissions::from_mode(0o700))
        .tempdir_in("/tmp")?;
    let link = scratch.path().join("home");
    std::os::unix::fs::symlink(std::path::absolute(folder)?, &link)?;
    open(&link)
}

/// Quarantines a file, where its volume can hold that.
pub fn mark_downloaded(path: &Path) {
    let Ok(file) = std::fs::File::open(path) else { return };
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let (name, mark) = (c"com.apple.quarantine", format!("0081;{now:x};Drawbridge;"));
    // SAFETY: the descriptor is open, the name ends in a zero, and the value is as long as is said.
    unsafe {
        libc::fsetxattr(file.as_raw_fd(), name.as_ptr(), mark.as_ptr().cast(), mark.len(), 0, 0)
    };
}

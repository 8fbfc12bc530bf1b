//! What Linux and macOS share.

pub mod socket;

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::Command;

use rustix::process::{self, Resource, Rlimit};

/// Limits the memory of this process, as far as the system allows. Past it, allocation fails.
pub fn cap_own_memory(bytes: u64) {
    // Unlike the address space, this leaves out the program's code and what is merely reserved.
    let _ =
        process::setrlimit(Resource::Data, Rlimit { current: Some(bytes), maximum: Some(bytes) });
    // Running into the limit aborts, and a core file would hold mail.
    let _ = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

pub fn is_private(metadata: &Metadata) -> bool {
    metadata.mode() & 0o077 == 0
}

pub fn is_private_folder(path: &Path) -> io::Result<bool> {
    own_folder(path).map(|metadata| is_private(&metadata))
}

pub fn make_folder_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// Describes a folder, unless it is another user's or one that all users share.
fn own_folder(path: &Path) -> io::Result<Metadata> {
    const STICKY: u32 = 0o1000;
    let metadata = fs::metadata(path)?;
    if metadata.uid() == own_uid() && metadata.mode() & STICKY == 0 {
        Ok(metadata)
    } else {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "the folder is not this user's own"))
    }
}

pub fn own_uid() -> u32 {
    process::geteuid().as_raw()
}

/// Runs a command to its end, away from this process's input and output, which may be speaking MCP.
pub fn run_quietly(command: &mut Command) -> io::Result<()> {
    let output = command.output()?;
    let complaint = || io::Error::other(String::from_utf8_lossy(&output.stderr).trim());
    output.status.success().then_some(()).ok_or_else(complaint)
}

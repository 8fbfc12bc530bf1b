//! Windows: Credential Manager, Hello, named pipes and job objects.

#![expect(unsafe_code, reason = "the system's interfaces are C")]

pub mod app;
mod identity;
pub mod presence;
pub mod session;
pub mod socket;

use std::collections::HashMap;
use std::io;
use std::path::Path;

use keyring_core::Entry;
use keyring_core::api::CredentialStoreApi;
use windows::Win32::Security::{
    DACL_SECURITY_INFORMATION, PROTECTED_DACL_SECURITY_INFORMATION, SetFileSecurityW,
};
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows::Win32::System::Memory::{GetProcessHeap, HEAP_NONE, HeapCompact};
use windows::Win32::System::Threading::GetCurrentProcess;
use windows::core::HSTRING;

use self::identity::OwnerOnly;

pub const DATA_FOLDER: &str = r"AppData\Local\Drawbridge";

pub const NO_CREDENTIAL_STORE: &str = "Credential Manager refused; sign in to Windows as this user, or set up with --secret-ref and --key-ref.";

pub fn credential(service: &str, entry: &str) -> keyring_core::Result<Entry> {
    // By default an entry roams to the user's other machines.
    let local = HashMap::from([("persistence", "Local")]);
    windows_native_keyring_store::Store::new()?.build(service, entry, Some(&local))
}

/// Always false: setting an access list is simpler than judging one, and as quick.
pub fn is_private_folder(_path: &Path) -> io::Result<bool> {
    Ok(false)
}

pub fn make_folder_private(path: &Path) -> io::Result<()> {
    let access = OwnerOnly::new()?;
    let parts = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
    // SAFETY: the descriptor lives as long as `access`.
    Ok(unsafe { SetFileSecurityW(&HSTRING::from(path), parts, access.descriptor()) }.ok()?)
}

/// Limits the memory of this process, as far as the system allows. Past it, allocation fails.
pub fn cap_own_memory(bytes: u64) {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = usize::try_from(bytes).unwrap_or(usize::MAX);
    let size = size_of_val(&limits) as u32;
    // SAFETY: the limits are of the class and size that are named. The job stays open until the process ends.
    let _ = unsafe {
        CreateJobObjectW(None, None).and_then(|job| {
            SetInformationJobObject(
                job,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size,
            )?;
            AssignProcessToJobObject(job, GetCurrentProcess())
        })
    };
}

/// Gives the heap's freed memory back to the system.
pub fn release_memory() {
    // SAFETY: the process's heap is always valid, and takes its own lock.
    let _ = unsafe { GetProcessHeap().map(|heap| HeapCompact(heap, HEAP_NONE)) };
}

/// Gives a file the mark of the web, where its volume can hold that.
pub fn mark_downloaded(path: &Path) {
    let mut stream = path.as_os_str().to_owned();
    stream.push(":Zone.Identifier");
    let _ = std::fs::write(stream, "[ZoneTransfer]\r\nZoneId=3\r\n");
}

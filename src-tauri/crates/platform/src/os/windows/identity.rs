//! Processes, the users behind them, and an access list for this user alone.

use std::io;

use windows::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows::Win32::Foundation::{HANDLE, HLOCAL};
use windows::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows::Win32::Security::{
    GetTokenInformation, PSECURITY_DESCRIPTOR, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows::Win32::System::Threading::{
    OpenProcess, OpenProcessToken, PROCESS_BASIC_INFORMATION, PROCESS_NAME_WIN32,
    PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows::core::{HSTRING, Owned, PWSTR};

/// A process that can be asked about.
pub struct Process(Owned<HANDLE>);

impl Process {
    pub fn open(pid: u32) -> io::Result<Self> {
        // SAFETY: the new handle has no other owner.
        Ok(Self(unsafe { Owned::new(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, pid)?) }))
    }

    /// The SID of its user, as text.
    pub fn user(&self) -> io::Result<String> {
        // Room for a TOKEN_USER and the longest SID, aligned for the pointer in it.
        let mut buffer = [0_usize; 32];
        let size = size_of_val(&buffer) as u32;
        let (mut token, mut length, mut text) = (Owned::<HANDLE>::default(), 0, PWSTR::null());
        // SAFETY: the buffer is as long as is said and is read only after success; the text is copied before it is freed.
        unsafe {
            OpenProcessToken(*self.0, TOKEN_QUERY, &raw mut *token)?;
            GetTokenInformation(
                *token,
                TokenUser,
                Some(buffer.as_mut_ptr().cast()),
                size,
                &raw mut length,
            )?;
            ConvertSidToStringSidW(
                (*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid,
                &raw mut text,
            )?;
            let _memory = Owned::new(HLOCAL(text.0.cast()));
            text.to_string().map_err(io::Error::other)
        }
    }

    pub fn executable(&self) -> Option<String> {
        let mut path = [0_u16; 1024];
        let mut length = path.len() as u32;
        // SAFETY: the buffer is as long as is said.
        unsafe {
            QueryFullProcessImageNameW(
                *self.0,
                PROCESS_NAME_WIN32,
                PWSTR(path.as_mut_ptr()),
                &raw mut length,
            )
        }
        .ok()?;
        path.get(..length as usize).map(String::from_utf16_lossy)
    }

    pub fn parent(&self) -> Option<Self> {
        let mut info = PROCESS_BASIC_INFORMATION::default();
        let size = size_of_val(&info) as u32;
        // SAFETY: the buffer is of the class and size that are named.
        let status = unsafe {
            NtQueryInformationProcess(
                *self.0,
                ProcessBasicInformation,
                (&raw mut info).cast(),
                size,
                &mut 0,
            )
        };
        status.ok().ok()?;
        Self::open(info.InheritedFromUniqueProcessId.try_into().ok()?).ok()
    }
}

/// The SID of this process's user.
pub fn own_user() -> io::Result<String> {
    Process::open(std::process::id())?.user()
}

/// A security descriptor that admits this user and nobody else, and is inherited by what a folder holds.
pub struct OwnerOnly(Owned<HLOCAL>);

impl OwnerOnly {
    pub fn new() -> io::Result<Self> {
        let text = HSTRING::from(format!("D:P(A;OICI;FA;;;{})", own_user()?));
        let mut descriptor = PSECURITY_DESCRIPTOR::default();
        // SAFETY: on success the descriptor is local memory that the caller frees.
        unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                &text,
                SDDL_REVISION_1,
                &raw mut descriptor,
                None,
            )?;
            Ok(Self(Owned::new(HLOCAL(descriptor.0))))
        }
    }

    pub fn descriptor(&self) -> PSECURITY_DESCRIPTOR {
        PSECURITY_DESCRIPTOR(self.0.0)
    }
}

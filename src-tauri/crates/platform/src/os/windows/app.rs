//! Starting the app through Explorer. MCP clients put the launcher in a job that no child may leave.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use windows::Win32::System::Com::{
    CLSCTX_LOCAL_SERVER, COINIT_APARTMENTTHREADED, CoCreateInstance, CoInitializeEx,
    CoUninitialize, IDispatch, IServiceProvider,
};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Shell::{
    IShellBrowser, IShellDispatch2, IShellFolderViewDual, IShellWindows, SID_STopLevelBrowser,
    SVGIO_BACKGROUND, SWC_DESKTOP, SWFO_NEEDDISPATCH, ShellWindows,
};
use windows::core::{BSTR, Interface, Result};

pub const INSTALLED: &str = r"C:\Program Files\Drawbridge\drawbridge-app.exe";

pub fn start(app: &Path, arguments: &[&OsStr]) -> io::Result<()> {
    // No path holds a quotation mark, but a backslash at its end would escape ours.
    let quote = |word: &&OsStr| format!("\"{}\"", word.to_string_lossy().trim_end_matches('\\'));
    let line = arguments.iter().map(quote).collect::<Vec<_>>().join(" ");
    // SAFETY: every interface is released before COM is closed on this thread.
    unsafe {
        CoInitializeEx(None, COINIT_APARTMENTTHREADED).ok()?;
        let started = ask_explorer(&app.to_string_lossy(), &line);
        CoUninitialize();
        Ok(started?)
    }
}

/// The desktop's view lives in Explorer's process, and so does the shell object that it gives out.
fn ask_explorer(program: &str, line: &str) -> Result<()> {
    let none = VARIANT::default();
    // SAFETY: every argument outlives its call.
    unsafe {
        let windows: IShellWindows = CoCreateInstance(&ShellWindows, None, CLSCTX_LOCAL_SERVER)?;
        let desktop = windows.FindWindowSW(&none, &none, SWC_DESKTOP, &mut 0, SWFO_NEEDDISPATCH)?;
        let browser: IShellBrowser =
            desktop.cast::<IServiceProvider>()?.QueryService(&SID_STopLevelBrowser)?;
        let view: IDispatch = browser.QueryActiveShellView()?.GetItemObject(SVGIO_BACKGROUND)?;
        let shell: IShellDispatch2 = view.cast::<IShellFolderViewDual>()?.Application()?.cast()?;
        shell.ShellExecute(&BSTR::from(program), &VARIANT::from(line), &none, &none, &none)
    }
}

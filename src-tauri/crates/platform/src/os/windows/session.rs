//! Lock and sleep signals, which Windows sends to a window.
//!
//! Any process can post a message, so one only prompts a look at the session's own state.

use std::cell::OnceCell;

use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::RemoteDesktop::{
    NOTIFY_FOR_THIS_SESSION, WTS_CURRENT_SESSION, WTS_SESSIONSTATE_UNLOCK, WTSFreeMemory,
    WTSINFOEXW, WTSQuerySessionInformationW, WTSRegisterSessionNotification, WTSSessionInfoEx,
};
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, PBT_APMSUSPEND,
    RegisterClassW, WINDOW_EX_STYLE, WM_POWERBROADCAST, WM_WTSSESSION_CHANGE, WNDCLASSW,
    WS_OVERLAPPED, WTS_SESSION_LOCK, WTS_SESSION_UNLOCK,
};
use windows::core::{PWSTR, w};

use crate::session::{Observer, Signal};

thread_local! {
    static OBSERVER: OnceCell<Observer> = const { OnceCell::new() };
}

pub fn watch(on: Observer) {
    let _ = std::thread::Builder::new().name("session".to_owned()).spawn(move || {
        let _ = OBSERVER.with(|observer| observer.set(on));
        relay()
    });
}

/// Runs a window that is never shown. A message-only one would not hear of sleep.
fn relay() -> windows::core::Result<()> {
    let name = w!("DrawbridgeSession");
    let class =
        WNDCLASSW { lpfnWndProc: Some(receive), lpszClassName: name, ..WNDCLASSW::default() };
    let mut message = MSG::default();
    // SAFETY: the class's name is static, and the window is used only on this thread.
    unsafe {
        RegisterClassW(&raw const class);
        let window = CreateWindowExW(
            WINDOW_EX_STYLE(0),
            name,
            name,
            WS_OVERLAPPED,
            0,
            0,
            0,
            0,
            None,
            None,
            None,
            None,
        )?;
        WTSRegisterSessionNotification(window, NOTIFY_FOR_THIS_SESSION)?;
        while GetMessageW(&raw mut message, None, 0, 0).0 > 0 {
            DispatchMessageW(&raw const message);
        }
    }
    Ok(())
}

extern "system" fn receive(window: HWND, message: u32, event: WPARAM, data: LPARAM) -> LRESULT {
    let signal = match (message, event.0 as u32) {
        (WM_WTSSESSION_CHANGE, WTS_SESSION_LOCK) => Some(Signal::ScreenLocked),
        (WM_WTSSESSION_CHANGE, WTS_SESSION_UNLOCK) if is_unlocked() => Some(Signal::ScreenUnlocked),
        (WM_POWERBROADCAST, PBT_APMSUSPEND) => Some(Signal::Sleeping),
        _ => None,
    };
    OBSERVER.with(|observer| observer.get().zip(signal).map(|(on, signal)| on(signal)));
    // SAFETY: these are the arguments that the system passed.
    unsafe { DefWindowProcW(window, message, event, data) }
}

fn is_unlocked() -> bool {
    let (mut buffer, mut length) = (PWSTR::null(), 0);
    // SAFETY: on success the buffer holds a WTSINFOEXW of level 1, which the caller frees.
    unsafe {
        WTSQuerySessionInformationW(
            None,
            WTS_CURRENT_SESSION,
            WTSSessionInfoEx,
            &raw mut buffer,
            &raw mut length,
        )
        .is_ok()
            && {
                let flags = buffer
                    .0
                    .cast::<WTSINFOEXW>()
                    .read_unaligned()
                    .Data
                    .WTSInfoExLevel1
                    .SessionFlags;
                WTSFreeMemory(buffer.0.cast());
                flags.cast_unsigned() == WTS_SESSIONSTATE_UNLOCK
            }
    }
}

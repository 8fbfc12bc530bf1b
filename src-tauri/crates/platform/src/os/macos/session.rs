//! Lock signals from the login window, and sleep from the power manager.
//!
//! Any process can post a notification, so one only prompts a look at the window server's own state.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use block2::{DynBlock, RcBlock};
use core_foundation::base::{CFType, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::{CFDictionary, CFDictionaryRef};
use core_foundation::string::CFString;

use crate::session::{Observer, Signal};

const SCREEN_NOTIFICATIONS: [&CStr; 2] =
    [c"com.apple.sessionagent.screenIsLocked", c"com.apple.sessionagent.screenIsUnlocked"];
const CAN_SYSTEM_SLEEP: u32 = 0xe000_0270;
const SYSTEM_WILL_SLEEP: u32 = 0xe000_0280;

type Queue = *mut c_void;
type PowerCallback = extern "C" fn(*mut c_void, u32, u32, *mut c_void);

unsafe extern "C" {
    fn dispatch_queue_create(label: *const c_char, attributes: *mut c_void) -> Queue;
    fn notify_register_dispatch(
        name: *const c_char,
        token: *mut c_int,
        queue: Queue,
        on: &DynBlock<dyn Fn(c_int)>,
    ) -> u32;
}

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    fn CGSessionCopyCurrentDictionary() -> CFDictionaryRef;
}

#[link(name = "IOKit", kind = "framework")]
unsafe extern "C" {
    fn IORegisterForSystemPower(
        context: *mut c_void,
        port: *mut *mut c_void,
        on: PowerCallback,
        notifier: *mut u32,
    ) -> u32;
    fn IONotificationPortSetDispatchQueue(port: *mut c_void, queue: Queue);
    fn IOAllowPowerChange(connection: u32, notification: isize) -> c_int;
}

/// What the system's callbacks share.
struct Watch {
    on: Observer,
    locked: AtomicBool,
    power_manager: AtomicU32,
}

pub fn watch(on: Observer) {
    let watch: &Watch =
        Box::leak(Box::new(Watch { on, locked: false.into(), power_manager: 0.into() }));
    let on_screen = RcBlock::new(move |_token: c_int| {
        if let Some(locked) =
            is_locked().filter(|locked| watch.locked.swap(*locked, Ordering::Relaxed) != *locked)
        {
            (watch.on)(if locked { Signal::ScreenLocked } else { Signal::ScreenUnlocked });
        }
    });
    let (mut token, mut port, mut notifier) = (0, ptr::null_mut(), 0);
    // SAFETY: the block is copied by the system, and the queue and the watch are never freed.
    unsafe {
        let queue = dispatch_queue_create(c"session".as_ptr(), ptr::null_mut());
        for name in SCREEN_NOTIFICATIONS {
            notify_register_dispatch(name.as_ptr(), &raw mut token, queue, &on_screen);
        }
        let context = ptr::from_ref(watch).cast_mut().cast();
        let power_manager =
            IORegisterForSystemPower(context, &raw mut port, on_power, &raw mut notifier);
        if power_manager != 0 {
            watch.power_manager.store(power_manager, Ordering::Release);
            IONotificationPortSetDispatchQueue(port, queue);
        }
    }
}

extern "C" fn on_power(
    context: *mut c_void,
    _service: u32,
    message: u32,
    notification: *mut c_void,
) {
    // SAFETY: the context is the watch that was registered.
    let watch = unsafe { &*context.cast::<Watch>() };
    if message == SYSTEM_WILL_SLEEP {
        (watch.on)(Signal::Sleeping);
    }
    // Unanswered, either of these holds sleep up for half a minute.
    if matches!(message, CAN_SYSTEM_SLEEP | SYSTEM_WILL_SLEEP) {
        // SAFETY: both values came from the power manager.
        unsafe {
            IOAllowPowerChange(watch.power_manager.load(Ordering::Acquire), notification as isize)
        };
    }
}

/// Whether the screen is locked, or `None` outside a desktop session.
fn is_locked() -> Option<bool> {
    // SAFETY: the result is null, or a dictionary with string keys that the caller owns.
    let session: CFDictionary<CFString, CFType> = unsafe {
        let session = CGSessionCopyCurrentDictionary();
        (!session.is_null()).then(|| CFDictionary::wrap_under_create_rule(session))?
    };
    let locked = session.find(CFString::from_static_string("CGSSessionScreenIsLocked"));
    Some(locked.and_then(|value| value.downcast::<CFBoolean>()).is_some_and(bool::from))
}

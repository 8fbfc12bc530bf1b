//! Proof of presence through Touch ID, a paired watch or the login password.

use std::sync::mpsc;

use block2::RcBlock;
use objc2::runtime::Bool;
use objc2_foundation::{NSError, NSString};
use objc2_local_authentication::{LAContext, LAPolicy};

const POLICY: LAPolicy = LAPolicy::DeviceOwnerAuthentication;

pub fn available() -> bool {
    // SAFETY: a context may be made and asked on any thread.
    unsafe { LAContext::new().canEvaluatePolicy_error(POLICY).is_ok() }
}

pub fn prove(reason: &str) -> Result<(), String> {
    let (sender, answer) = mpsc::channel();
    let reply = RcBlock::new(move |proven: Bool, _: *mut NSError| {
        let _ = sender.send(proven.as_bool());
    });
    // An empty reason raises an exception.
    let reason = NSString::from_str(if reason.is_empty() { "act for you" } else { reason });
    // SAFETY: the block may run on any thread, and the context, which remembers no earlier proof, outlives the prompt.
    let _context = unsafe {
        let context = LAContext::new();
        context.evaluatePolicy_localizedReason_reply(POLICY, &reason, &reply);
        context
    };
    if answer.recv() == Ok(true) {
        Ok(())
    } else {
        Err("the prompt was dismissed or failed".to_owned())
    }
}

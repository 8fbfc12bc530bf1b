//! Proof of presence through Windows Hello.

use windows::Security::Credentials::UI::{
    UserConsentVerificationResult, UserConsentVerifier, UserConsentVerifierAvailability,
};
use windows::Win32::System::WinRT::IUserConsentVerifierInterop;
use windows::Win32::UI::WindowsAndMessaging::GetForegroundWindow;
use windows::core::{HSTRING, factory};
use windows_future::IAsyncOperation;

pub fn available() -> bool {
    let availability = UserConsentVerifier::CheckAvailabilityAsync().and_then(|check| check.join());
    availability == Ok(UserConsentVerifierAvailability::Available)
}

pub fn prove(reason: &str) -> Result<(), String> {
    match ask(&HSTRING::from(format!("Drawbridge is trying to {reason}."))) {
        Ok(UserConsentVerificationResult::Verified) => Ok(()),
        Ok(_) => Err("the prompt was dismissed or failed".to_owned()),
        Err(cause) => Err(cause.message()),
    }
}

fn ask(message: &HSTRING) -> windows::core::Result<UserConsentVerificationResult> {
    let verifier = factory::<UserConsentVerifier, IUserConsentVerifierInterop>()?;
    // Without a parent, the prompt opens behind the window or terminal that the owner is using.
    // SAFETY: the system checks the handle.
    let prompt: IAsyncOperation<_> =
        unsafe { verifier.RequestVerificationForWindowAsync(GetForegroundWindow(), message) }?;
    prompt.join()
}

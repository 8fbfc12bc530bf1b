//! Which of the owner's calls need proof of presence, and checking it.

use std::time::Duration;

use model::owner::{Proof, Request};
use model::{Code, Error, Result};
use tokio::task::spawn_blocking;

use crate::home::Home;

/// Where an owner's call comes from, which decides how much of it needs proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// The app's own windows, which an agent cannot call from.
    Window,
    /// The command line, which an agent with a shell can run too.
    Terminal,
    /// The review page.
    Browser,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// It only tightens, or shows no mail. Some of these ask later, once it is known that they widen.
    Nothing,
    OutsideWindow,
    Always,
}

/// What a request needs, and whether it only looks. A look is not audited and keeps no idle lock away.
pub fn need(request: &Request) -> (Need, bool) {
    use Request::*;
    match request {
        Overview | Clients | Diagnostics | Widenings | Sync { .. } => (Need::Nothing, true),
        Deny { .. }
        | RevokeClient { .. }
        | Lock
        | SetPaused { paused: true, .. }
        | EndAutomation { .. }
        | EndGrant { .. } => (Need::Nothing, false),
        Approve { .. } | EditPolicy { .. } | RemoveRule { .. } | ReloadPolicy { .. } => {
            (Need::Nothing, false)
        }
        Approvals
        | ShowPolicy { .. }
        | OutlinePolicy
        | Automations
        | Activity { .. }
        | SearchActivity { .. }
        | Inspect { .. }
        | Usage
        | VerifyActivity
        | Detect { .. }
        | ReadCertificate { .. }
        | TestLogin { .. } => (Need::OutsideWindow, true),
        Addresses { add, remove, .. } => (Need::OutsideWindow, add.is_empty() && remove.is_empty()),
        SetPaused { .. } | SetStorage { .. } | Undo { .. } => (Need::OutsideWindow, false),
        TryProof
        | SetPassphrase { .. }
        | Init { .. }
        | Reconnect { .. }
        | RemoveAccount { .. }
        | Login { .. }
        | RecordEvidence { .. }
        | AddClient { .. }
        | Grant { .. }
        | Unlock
        | Purge { .. } => (Need::Always, false),
    }
}

/// What the system's prompt says that the request does.
pub fn reason(request: &Request) -> &'static str {
    match request {
        Request::Unlock => "unlock your mail",
        Request::AddClient { .. } | Request::Grant { .. } => "allow agents more",
        Request::Init { .. } | Request::Reconnect { .. } => "change an account",
        Request::RemoveAccount { .. } | Request::Purge { .. } => {
            "delete what Drawbridge has stored"
        }
        Request::SetPassphrase { .. } => "change your passphrase",
        _ => "use the owner's controls",
    }
}

/// Whoever makes one owner's call, and what they have proved so far.
pub struct Visitor<'a> {
    home: &'a Home,
    surface: Surface,
    proof: Option<Proof>,
    has_tried: bool,
    proved_by: Option<&'static str>,
}

impl<'a> Visitor<'a> {
    pub fn new(home: &'a Home, surface: Surface, proof: Option<Proof>) -> Self {
        Self { home, surface, proof, has_tried: false, proved_by: None }
    }

    /// Fails unless the visitor has the proof that is needed. `reason` completes "Drawbridge is trying to".
    pub async fn require(&mut self, need: Need, reason: &str) -> Result<()> {
        let is_needed =
            need == Need::Always || need == Need::OutsideWindow && self.surface != Surface::Window;
        if !is_needed || self.proved_by.is_some() || self.home.settings().demo.is_some() {
            return Ok(());
        }
        let proof = self.proof.take().ok_or_else(|| missing(reason))?;
        self.has_tried = true;
        // One at a time, and slower after each wrong one, so that a program cannot guess.
        let mut wrong = self.home.wrong_proofs.lock().await;
        tokio::time::sleep(Duration::from_millis(250) * (*wrong).min(20)).await;
        *wrong += 1;
        self.proved_by = Some(check(proof, self.home.settings().verifier.clone(), reason).await?);
        *wrong = 0;
        Ok(())
    }

    pub fn has_tried(&self) -> bool {
        self.has_tried
    }

    /// Where the visitor is, and with which proof.
    pub fn credentials(&self) -> String {
        let surface = format!("{:?}", self.surface).to_lowercase();
        self.proved_by.map_or_else(|| surface.clone(), |proof| format!("{surface}, {proof}"))
    }
}

pub fn missing(reason: &str) -> Error {
    Error::new(
        Code::ProofRequired,
        format!("Only the owner may {reason}; prove that you are there."),
    )
}

/// Returns the proof's name, for the audit.
pub async fn check(proof: Proof, verifier: Option<String>, reason: &str) -> Result<&'static str> {
    let reason = reason.to_owned();
    let check = move || match (proof, verifier) {
        (Proof::System, _) => platform::presence::prove(&reason).map(|()| "system prompt"),
        (Proof::Passphrase(given), Some(verifier))
            if platform::passphrase::matches(&verifier, &given) =>
        {
            Ok("passphrase")
        }
        (Proof::Passphrase(_), Some(_)) => {
            Err(Error::new(Code::ProofRequired, "That is not the passphrase; try again."))
        }
        (Proof::Passphrase(_), None) => {
            Err(Error::new(Code::ProofRequired, "No passphrase is set; use the system's prompt."))
        }
    };
    spawn_blocking(check).await.map_err(Error::internal)?
}

//! The policy in force. The file is read at every use, so no edit can be missed.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use model::owner::{Grant, Place};
use model::{Action, Code, Error, Result};
use policy::{Policy, Rules};

use super::{Home, Settings, layout};
use crate::{Event, tools};

/// More than the policy crate accepts, so that it is the one to say so.
const MOST_BYTES: u64 = 4 << 20;
pub const LONGEST_GRANT_MINUTES: u32 = 24 * 60;

/// What the file and the settings amount to.
pub struct InForce {
    /// They deny everything while there is a problem.
    pub rules: Rules,
    pub settings: policy::Settings,
    /// The file's text.
    pub text: Result<String>,
    /// Why the file cannot be used.
    pub problem: Option<Error>,
    /// What the file allows beyond the policy that the owner confirmed.
    pub widenings: Vec<String>,
    source: Arc<Settings>,
}

/// Reads a policy file's text, which may name only tools that exist.
pub fn parse_policy(text: &str) -> Result<Policy> {
    let policy = Policy::parse(text)?;
    policy.check_tools(&tools::catalogue().iter().map(|tool| tool.name).collect::<Vec<_>>())?;
    Ok(policy)
}

/// A grant that runs from now.
pub fn new_grant(action: Action, place: Place, minutes: u32) -> Result<Grant> {
    if !(1..=LONGEST_GRANT_MINUTES).contains(&minutes) {
        return Err(Error::invalid(
            "A grant lasts from a minute to a day; for longer, change the policy.",
        ));
    }
    Ok(Grant {
        action,
        place,
        until: crate::stamp::now() + 60 * i64::from(minutes),
        only_asks: false,
    })
}

impl Home {
    /// The policy as it is now. An edit that only tightens becomes the confirmed policy here.
    pub fn in_force(&self) -> Arc<InForce> {
        let mut cached = self.in_force.lock();
        let text = self.read_policy();
        if let Some(known) = &*cached
            && known.text == text
            && Arc::ptr_eq(&known.source, &self.settings())
        {
            return Arc::clone(known);
        }
        let fresh = Arc::new(self.weigh_policy(text));
        *cached = Some(Arc::clone(&fresh));
        self.announce(Event::Tools);
        self.announce(Event::Overview);
        fresh
    }

    /// Replaces the file and the confirmed policy. The caller has any proof that this needs.
    pub fn adopt_policy(&self, file: &str, confirmed: &str) -> Result<()> {
        // Between the two steps the file would look like somebody's edit.
        let _cached = self.in_force.lock();
        platform::home::write_private(&layout::policy(&self.options.home), file.as_bytes())?;
        self.configure(|settings| confirmed.clone_into(&mut settings.policy))
    }

    /// Allows an action for a while. The caller has the proof that this needs.
    pub fn grant(&self, grant: Grant) -> Result<()> {
        self.check_unlocked()?;
        self.configure(|settings| settings.grants.push(grant))
    }

    fn read_policy(&self) -> Result<String> {
        let path = layout::policy(&self.options.home);
        let mut text = String::with_capacity(16 << 10);
        let read =
            File::open(&path).and_then(|file| file.take(MOST_BYTES).read_to_string(&mut text));
        let unusable = |why: String| {
            Error::new(
                Code::Storage,
                format!("{} {why}; restore it, as UTF-8 text.", path.display()),
            )
        };
        match read {
            Err(cause) => Err(unusable(format!("cannot be read ({cause})"))),
            // An editor empties a file before it writes it, and that must not count as tightening.
            Ok(_) if text.trim().is_empty() => Err(unusable("is empty".to_owned())),
            Ok(_) => Ok(text),
        }
    }

    fn weigh_policy(&self, text: Result<String>) -> InForce {
        // Taken once and first, so that whatever changes meanwhile makes the next use weigh again.
        let source = self.settings();
        let accepted = Policy::parse(&source.policy).unwrap_or_default();
        let weigh = |text: &String| {
            let written = parse_policy(text)?;
            let widenings = policy::widenings(&accepted, &written);
            if widenings.is_empty() && *text != source.policy {
                // Upkeep saves it if this cannot.
                drop(self.restrict(|settings| settings.policy.clone_from(text)));
            }
            Ok((written, widenings))
        };
        let weighed = text.as_ref().map_err(Error::clone).and_then(weigh);
        let mut rules = Rules { accepted, proposed: None, grants: source.grants.clone() };
        let (widenings, problem) = match weighed {
            Ok((written, widenings)) if widenings.is_empty() => {
                rules.accepted = written;
                (widenings, None)
            }
            Ok((written, widenings)) => {
                rules.proposed = Some(written);
                (widenings, None)
            }
            Err(error) => (Vec::new(), Some(error)),
        };
        // Locking and retention stay as the owner confirmed them, whatever has become of the file.
        let settings = rules.settings();
        let rules = if problem.is_some() { Rules::default() } else { rules };
        InForce { rules, settings, text, problem, widenings, source }
    }
}

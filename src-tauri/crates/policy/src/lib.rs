//! Decides what a client may do, without any I/O: time and counters are arguments.
//!
//! A [`Policy`] is one parsed file. [`Rules`] is everything in force: the accepted policy, an edit
//! that waits for the owner's proof, and temporary grants. `docs/policy.md` describes the file.
//!
//! Two properties hold, and seeded tests check them: a further restriction never allows more, and
//! where [`widenings`] finds nothing, no decision is more permissive than it was.

mod action;
mod decide;
mod edit;
mod key;
mod look_alike;
mod parse;
mod pattern;
mod policy;
mod reach;
mod rules;
mod scope;
mod template;
mod value;
mod view;
mod widen;

pub use decide::{Decision, Facts};
pub use edit::{edit, remove_rule};
pub use key::CONSTRAINTS;
pub use look_alike::look_alike;
pub use policy::Policy;
pub use rules::{Folders, Rules, Settings, Subject};
pub use scope::{Access, Scope};
pub use template::template;
pub use widen::widenings;

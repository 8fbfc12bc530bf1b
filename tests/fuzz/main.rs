//! Seeded fuzzing of the parsers, with inputs from grammars and from mutation.
//!
//! `DRAWBRIDGE_FUZZ=100` runs a hundred times the usual rounds, and `DRAWBRIDGE_SEED=7` other ones.
//! A failure prints the seed that brings it back in the first round.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod configs;
mod dice;
mod framing;
mod html;
mod mailboxes;
mod masking;
mod mbox;
mod messages;
mod policies;
mod queries;
#[expect(dead_code, reason = "tests/mail uses the rest")]
#[path = "../mail/support.rs"]
mod support;

//! The encrypted journal and the mail mirror.
//!
//! The journal holds what cannot be had again. A mirror holds only what Bridge can give again, so
//! one that is damaged or outdated is rebuilt.

mod database;
pub mod journal;
mod key;
pub mod mirror;

pub use database::newer;
pub use key::{Key, Salt};

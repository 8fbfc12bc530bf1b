//! The gate, the operations, sync and the owner API.
//!
//! A call goes one way: `tools` plans it through a `view` of what the caller may see, `gate` decides
//! and journals it, and `work` runs it on an `account`. It needs tokio's multi-thread runtime.

mod account;
mod automation;
mod engine;
mod extractor;
mod gate;
mod home;
mod object;
mod outgoing;
mod owner;
mod resources;
mod stamp;
mod tools;
mod view;
mod work;

pub use automation::Subscription;
pub use engine::{Engine, Event, Options};
pub use extractor::extract_text_main;
pub use home::parse_policy;
pub use owner::Surface;
pub use resources::{INSTRUCTIONS, PROMPTS, Prompt, RESOURCES, Resource};
pub use stamp::now;
pub use tools::{catalogue, reference};

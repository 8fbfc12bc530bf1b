//! MIME to what an agent reads, and a letter to bytes.

pub mod archive;
pub mod compose;
pub mod extract;
pub mod mask;
mod read;

pub use read::{
    Folded, Invitation, calendar_text, clean, files, fold_quotes, headers, html_to_full_text,
    invitation, is_forward, original_body, parse, parse_head, safe_name, without_repeats,
};

//! Turns a [`Letter`](model::Letter) into bytes, and stored mail into letters. Drafts and sends share one builder.

mod address;
mod body;
mod build;
mod invitation;
mod mailto;
mod preview;
mod stored;

pub use crate::read::media_type_for;
pub use address::addresses;
pub use build::{MAX_FILES_BYTES, Purpose, build};
pub use invitation::{Answer, answer_invitation};
pub use mailto::mailto;
pub use preview::{Preview, preview};
pub use stored::{forward, reopen, reply};
pub(crate) use stored::{introduction, with_links};

use model::{Error, Result};

/// A value for a header, without the invisible characters that a preview could not show.
fn one_line(what: &str, value: &str) -> Result<String> {
    let cleaned = crate::clean(value).0;
    if cleaned.contains('\n') {
        return Err(Error::invalid(format!("{what} holds a line break. Put it on one line.")));
    }
    Ok(cleaned.trim().to_owned())
}

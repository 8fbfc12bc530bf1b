//! Mail as it is kept in files: mbox in and out, and making a stored message fit for Bridge.

mod fields;
mod mbox;
mod parcel;

pub use mbox::{Reader, Stored, write};
pub use parcel::Parcel;

/// Bytes of one stored message. Proton takes less, and this bounds what is held in memory.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// What mail programs remember about a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// It has been read.
    pub seen: bool,
    /// It has been replied to.
    pub answered: bool,
    /// It is starred.
    pub starred: bool,
}

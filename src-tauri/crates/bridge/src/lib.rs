//! Pinned IMAP and SMTP for Proton Mail Bridge.
//!
//! Every connection is TLS to one known certificate, and every command has a deadline. Commands
//! that are known to lose mail on Bridge are refused here, before they reach it.
//! No error quotes the server, since its words can hold mail.

mod connect;
mod failure;
mod imap;
pub mod probe;
mod smtp;
mod tls;

pub use connect::{Protocol, detect};
pub use imap::{Fetched, Flag, Imap, Listed, Part, Search, Selected, Transfer};
pub use smtp::{Delivery, Offer, check_smtp, submit};
pub use tls::fingerprint_of_pem;

//! Pinned IMAP and SMTP for Proton Mail Bridge.

//! The encrypted journal and the mail mirror.

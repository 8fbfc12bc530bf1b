//! Decides what a client may do, without any I/O.

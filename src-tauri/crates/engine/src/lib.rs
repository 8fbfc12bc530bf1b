//! The gate, the operations, sync and the owner API.

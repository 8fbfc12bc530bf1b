//! MIME to what an agent reads, and a letter to bytes.

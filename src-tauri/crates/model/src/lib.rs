//! The words that every other crate shares: ids, addresses, queries, plans and errors.

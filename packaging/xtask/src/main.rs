//! Sets up, tests and demonstrates Drawbridge.

fn main() {}

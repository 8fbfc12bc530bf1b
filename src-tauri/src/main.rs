//! The Drawbridge tray app.

fn main() {}

//! The drawbridge program: launcher, owner commands and headless host.

fn main() {}

//! A stand-in for Proton Mail Bridge, for the demo and the tests.

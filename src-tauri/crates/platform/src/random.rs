//! Randomness from the operating system, for keys, tokens, salts and ids.

use model::{Error, Result};

/// `BYTES` random bytes, in hex.
pub fn random<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(hex::encode(bytes))
}

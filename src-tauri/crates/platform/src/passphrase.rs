//! The owner's passphrase, of which only an Argon2id verifier is kept. Both calls block.

use argon2::{Algorithm, Argon2, Block, Params, Version};
use model::{Error, Result, Secret};

use crate::secrets;

/// OWASP's recommended cost.
const KIBIBYTES: u32 = 19 * 1024;
const PASSES: u32 = 2;

/// Allocators map a request of this size on its own, and unmap it when it is freed. A smaller one
/// may stay in the heap for good. The part that is never touched costs nothing.
const RESERVED_KIBIBYTES: usize = 64 * 1024;

/// What to keep in order to recognise the passphrase. Spaces around it do not count.
pub fn verifier(passphrase: &Secret) -> Result<String> {
    derive(passphrase, &crate::random::<16>()?)
}

/// Whether this is the passphrase that the verifier was made from.
pub fn matches(verifier: &str, passphrase: &Secret) -> bool {
    verifier
        .rsplit('$')
        .nth(1)
        .is_some_and(|salt| derive(passphrase, salt).is_ok_and(|derived| derived == verifier))
}

fn derive(passphrase: &Secret, salt: &str) -> Result<String> {
    let passphrase = secrets::tidy(passphrase.expose())
        .ok_or_else(|| Error::invalid("The passphrase is empty; choose one."))?;
    let params = Params::new(KIBIBYTES, PASSES, 1, None).map_err(Error::internal)?;
    let mut memory = Vec::with_capacity(RESERVED_KIBIBYTES);
    memory.resize(params.block_count(), Block::default());
    let mut hash = [0; 32];
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
        .hash_password_into_with_memory(
            passphrase.expose().as_bytes(),
            salt.as_bytes(),
            &mut hash,
            &mut memory,
        )
        .map_err(Error::internal)?;
    Ok(format!("argon2id$m={KIBIBYTES},t={PASSES},p=1${salt}${}", hex::encode(hash)))
}

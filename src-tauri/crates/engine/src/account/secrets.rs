//! Telling which messages cannot be passed on whole without revealing a code or a sign-in link.

use std::collections::HashSet;

use mail::mask::{self, FileMask};
use model::{Depth, Result};
use store::mirror::Slot;
use tokio::task::block_in_place;

use super::Account;
use crate::extractor::Extractor;

impl Account {
    /// Those of these messages that hold a secret, in their own parts or in the text of a file.
    pub async fn holding_secrets(
        &self,
        messages: &[(Slot, &[u8])],
        extractor: &mut Extractor<'_>,
    ) -> Result<HashSet<Slot>> {
        let (mut holding, mut unread) = (HashSet::new(), Vec::new());
        block_in_place(|| {
            for &(slot, raw) in messages {
                match mask::holds_secret(raw).then_some(true).or(self.has_masked_file(slot)?) {
                    Some(true) => _ = holding.insert(slot),
                    Some(false) => {}
                    None => unread.extend(mail::files(raw).into_iter().map(|file| (slot, file))),
                }
            }
            Ok::<_, model::Error>(())
        })?;
        for (slot, file) in unread {
            let text = extractor.masked_text(&file, &FileMask::default()).await?;
            holding.extend(text.is_some_and(|text| mask::is_in(&text)).then_some(slot));
        }
        Ok(holding)
    }

    /// Whether anything was masked in the message's files, if they have been indexed.
    pub fn has_masked_file(&self, slot: Slot) -> Result<Option<bool>> {
        let entry = self.mirror.catalog().entry(slot).clone();
        if entry.kept < Depth::Index || entry.files_pending || entry.is_expected() {
            return Ok(None);
        }
        Ok(Some(self.mirror.file_texts(slot)?.iter().flatten().any(|text| mask::is_in(text))))
    }
}

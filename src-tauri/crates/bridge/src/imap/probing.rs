//! What the probe needs of a connection, and nothing outside this crate may have.

use model::Result;

use super::{Command, Imap, Transcript, syntax};

impl Imap {
    /// Records from here on. The login is over, so the password cannot be in it.
    pub(crate) fn record(&mut self, transcript: Transcript) {
        self.wire.transcript = Some(transcript);
    }

    /// The UIDs with this ASCII word in their subject.
    pub(crate) async fn subject_uids(&mut self, word: &str) -> Result<Vec<u32>> {
        self.search(Command::patient(
            "search",
            &format!("UID SEARCH SUBJECT {}", syntax::quoted(word)),
        ))
        .await
    }

    /// Sends a command that the guards would refuse, and says whether Bridge answered OK.
    pub(crate) async fn unguarded(&mut self, line: &str, literal: Option<&[u8]>) -> Result<bool> {
        self.accepts(Command { literal, ..Command::patient("run the command", line) }, drop).await
    }
}

//! Whom the owner knows, and what deserves a second look in a recipient.

use model::Address;
use model::approval::Warning;
use model::plan::Outgoing;

use super::View;

/// Proton may change a Message-ID, so Sent mail from this close to one of our sends counts as ours.
const NEAR_SECONDS: i64 = 600;

impl View<'_> {
    /// Whether the address is the account's own, or got mail that did not go through Drawbridge.
    pub fn is_known(&self, address: &str) -> bool {
        let mirror = &self.account.mirror;
        let key = mirror.salt().hash(address);
        let has_written = || {
            let (sent, ours) = (mirror.sent_to(key).ok()?, self.home.journal.sent_to(key).ok()?);
            let catalog = mirror.catalog();
            Some(sent.iter().any(|(slot, message_key)| {
                let entry = catalog.entry(*slot);
                ours.iter().all(|(our_key, time)| {
                    our_key != message_key
                        && entry.exists()
                        && (entry.date - time).abs() > NEAR_SECONDS
                })
            }))
        };
        self.own.iter().any(|own| own.email == address) || has_written() == Some(true)
    }

    pub fn warnings(&self, recipient: &Address, mail: &Outgoing) -> Vec<Warning> {
        let (address, mut warnings) = (recipient.key(), Vec::new());
        if let Some((sender, reply_to)) = &mail.answers
            && sender.key() != address
            && reply_to.iter().any(|asked| asked.key() == address)
        {
            warnings.push(Warning::ReplyToDiffers { sender: sender.email.clone() });
        }
        if self.is_known(&address) || self.policy.rules.lists_as_known(&self.subject(), &address) {
            return warnings;
        }
        warnings.push(Warning::FirstTime);
        let mut domains = self.account.learned.lock().domains.clone();
        domains.extend(self.own.iter().map(Address::domain));
        let resembled = policy::look_alike(&recipient.domain(), domains.iter().map(String::as_str));
        warnings.extend(resembled.map(|of| Warning::LookAlike { of: of.to_owned() }));

        let key = self.account.mirror.salt().hash(&address);
        let has_written_to_us = || self.catalog().entries().any(|(_, entry)| entry.sender == key);
        if self.home.gate.has_read_address(&self.caller.client, &address) && !has_written_to_us() {
            warnings.push(Warning::OnlyInMail);
        }
        warnings
    }
}

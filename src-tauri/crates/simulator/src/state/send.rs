//! Sending. Bridge does not relay: it takes the message apart and has Proton send a new one.

use std::time::Duration;

use super::{
    Account, BoxId, Flags, Key, Proton, Stored, World,
    account::own_address,
    append::composed_header,
    proton::api_error,
    recorder::{Record, digest},
};
use crate::{
    clock,
    mail::{Address, Content, Header, INTERNAL_DOMAIN, Mail, Part},
};

/// A message that really went out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    /// Everybody who got it: To, then Cc, then Bcc. This need not be the SMTP envelope.
    pub recipients: Vec<String>,
    /// The address that it left from.
    pub from: String,
    /// The DATA as the client gave it, without dot-stuffing.
    pub submitted: Vec<u8>,
}

/// What an SMTP client hands over.
#[derive(Default)]
pub struct Submission {
    pub return_path: String,
    pub recipients: Vec<String>,
    pub data: Vec<u8>,
}

/// How the API's next send call goes wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum SendFailure {
    Refused,
    AnswerLost,
}

/// Why a send is answered with 554.
pub enum SendError {
    Failed(String),
    /// Bridge waits in vain for an earlier attempt with the same content.
    Stuck,
}

impl World {
    /// Sends a message for an account. Success does not mean that it went out, nor failure that it did not.
    pub fn send(
        &mut self,
        account: usize,
        submission: &Submission,
        now: Duration,
    ) -> Result<(), SendError> {
        if self.accounts[account].recorder.is_backing_off(now) {
            return Err(SendError::Failed(
                "too many failed requests, please try again later".into(),
            ));
        }
        let result = self.attempt(account, submission, now);
        self.accounts[account].recorder.count(result.is_err(), now);
        result
    }

    fn attempt(
        &mut self,
        sender: usize,
        submission: &Submission,
        now: Duration,
    ) -> Result<(), SendError> {
        let invalid = || SendError::Failed("invalid return path".into());
        let account = &mut self.accounts[sender];
        own_address(&account.addresses, &submission.return_path).ok_or_else(invalid)?;
        let message = Part::parse(&submission.data);
        let digest = digest(&message, &submission.recipients);
        match account.recorder.find(digest, now) {
            Some(Record::Sent(_)) => return Ok(()),
            Some(Record::Stuck) => return Err(SendError::Stuck),
            None => {}
        }
        let Some(outgoing) = Outgoing::prepare(account, &message, submission) else {
            account.recorder.record(digest, now, Record::Stuck);
            return Err(invalid());
        };
        let failure = self.next_send.take();
        if failure == Some(SendFailure::Refused) {
            account.proton.add(outgoing.stored(BoxId::Drafts));
            return Err(api_failure(422));
        }
        let key = outgoing.file(&mut account.proton, &message.header);
        if failure.is_none() {
            account.recorder.record(digest, now, Record::Sent(key));
        }
        self.accounts.iter_mut().for_each(|account| outgoing.deliver(account));
        let Outgoing { recipients, from, .. } = outgoing;
        self.outbox.push(Sent { recipients, from, submitted: submission.data.clone() });
        failure.map_or(Ok(()), |_| Err(api_failure(504)))
    }
}

/// The message as Proton will send it.
struct Outgoing {
    header: Header<'static>,
    content: Content,
    time: i64,
    address: usize,
    from: String,
    recipients: Vec<String>,
    parent: Option<Key>,
}

impl Outgoing {
    /// None if the From field is not one of the account's addresses.
    fn prepare(account: &Account, message: &Part, submission: &Submission) -> Option<Self> {
        let given = &message.header;
        let claimed = given
            .addresses("From")
            .into_iter()
            .next()
            .unwrap_or_else(|| bare(&submission.return_path));
        let (address, from) = own_address(&account.addresses, &claimed.email)?;
        let lists = recipients(given, &submission.recipients);
        let parent = parent(&account.proton, given);
        let parent_id =
            parent.and_then(|key| account.proton.get(key)).map(|stored| stored.mail.message_id());
        let time = clock::unix_time();
        let sender = Address { name: claimed.name, email: from.clone() };
        let header = composed_header(given, sender, &lists, parent_id.as_deref(), time);
        let mut recipients = Vec::new();
        for Address { email, .. } in lists.into_iter().flatten() {
            if !recipients.contains(&email) {
                recipients.push(email);
            }
        }
        Some(Self {
            header,
            content: Content::of(message),
            time,
            address,
            from,
            recipients,
            parent,
        })
    }

    fn stored(&self, mailbox: BoxId) -> Stored {
        let mut stored = Stored::new(
            Mail::rebuilt(self.header.clone(), &self.content, self.time),
            mailbox,
            self.address,
        );
        stored.flags.set(Flags::SEEN, true);
        stored
    }

    /// Files the Sent copy, marks the parent, and destroys any draft that References names.
    fn file(&self, proton: &mut Proton, given: &Header) -> Key {
        if let Some(parent) = self.parent {
            let mark =
                if given.get("In-Reply-To").is_some() { Flags::ANSWERED } else { Flags::FORWARDED };
            proton.change(parent, |stored| stored.flags.set(mark, true));
        }
        for key in referenced(proton, given) {
            if is_draft(proton, key) {
                proton.destroy(key);
            }
        }
        proton.add(self.stored(BoxId::Sent))
    }

    /// Gives an account on this Bridge its copy, if it is a recipient.
    fn deliver(&self, account: &mut Account) {
        if let Some((address, _)) =
            self.recipients.iter().find_map(|email| own_address(&account.addresses, email))
        {
            let mut header = self.header.clone();
            header.remove("Bcc");
            account.proton.add(Stored::new(
                Mail::received(header, &self.content, self.time),
                BoxId::Inbox,
                address,
            ));
        }
    }
}

/// To, Cc and Bcc. The envelope can only take away from To and add to Bcc, and case matters.
fn recipients(header: &Header, envelope: &[String]) -> [Vec<Address>; 3] {
    let [mut to, cc, mut bcc] = ["To", "Cc", "Bcc"].map(|field| header.addresses(field));
    to.retain(|address| envelope.contains(&address.email));
    for email in envelope {
        if !to.iter().chain(&cc).chain(&bcc).any(|address| address.email == *email) {
            bcc.push(bare(email));
        }
    }
    [to, cc, bcc]
}

fn parent(proton: &Proton, header: &Header) -> Option<Key> {
    referenced(proton, header).into_iter().rfind(|&key| !is_draft(proton, key)).or_else(|| {
        let external =
            |field| ids(header, field).into_iter().rfind(|id| !id.ends_with(INTERNAL_DOMAIN));
        let wanted = format!("<{}>", external("In-Reply-To").or_else(|| external("References"))?);
        let is_parent = |stored: &Stored| {
            stored.home != BoxId::Drafts && stored.mail.external_id.as_ref() == Some(&wanted)
        };
        proton.messages().rfind(|(_, stored)| is_parent(stored)).map(|(key, _)| key)
    })
}

/// The messages that References names by their Proton IDs.
fn referenced(proton: &Proton, header: &Header) -> Vec<Key> {
    ids(header, "References")
        .iter()
        .filter_map(|id| proton.key(id.strip_suffix(INTERNAL_DOMAIN)?))
        .collect()
}

fn ids(header: &Header, field: &str) -> Vec<String> {
    let value = header.get(field).unwrap_or_default();
    value.split(['<', '>', ' ', ',']).filter(|id| !id.is_empty()).map(str::to_owned).collect()
}

fn is_draft(proton: &Proton, key: Key) -> bool {
    proton.get(key).is_some_and(|stored| stored.home == BoxId::Drafts)
}

fn bare(email: &str) -> Address {
    Address { name: String::new(), email: email.to_owned() }
}

fn api_failure(status: u16) -> SendError {
    SendError::Failed(format!(
        "failed to send message: failed to send draft: {}",
        api_error(status, "POST", "mail/v4/messages")
    ))
}

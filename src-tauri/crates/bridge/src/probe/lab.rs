//! The probe's connection, and how it tells its own mail and mailboxes from any others.

use std::time::Duration;

use jiff::Timestamp;
use mail_parser::MessageParser;
use model::{Account, Code, Error, Result, Secret};
use tokio::time::{Instant, sleep};

use super::cases::{ALL_MAIL, INBOX};
use crate::imap::Transcript;
use crate::{Fetched, Imap, Listed, Part, Search};

/// Several of Bridge's polls.
const LONGEST_WAIT: Duration = Duration::from_secs(180);
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

/// One of the probe's messages, in one mailbox.
pub struct Sighting {
    pub mailbox: String,
    /// Its subject without the token.
    pub name: String,
    pub message: Fetched,
}

/// Every mailbox, and all the probe's mail in them.
pub struct Survey {
    pub mailboxes: Vec<Listed>,
    pub sightings: Vec<Sighting>,
}

impl Survey {
    /// Wherever the message of this name shows.
    pub fn of(&self, name: &str) -> Vec<&Sighting> {
        self.sightings.iter().filter(|sighting| sighting.name == name).collect()
    }
}

pub struct Lab<'a> {
    pub account: &'a Account,
    pub password: &'a Secret,
    pub send_to: Option<&'a str>,
    pub transcript: Transcript,
    pub imap: Imap,
    /// Random, and in the subject or name of everything that this run makes.
    pub token: String,
    markers: u32,
}

impl<'a> Lab<'a> {
    pub async fn open(
        account: &'a Account,
        password: &'a Secret,
        send_to: Option<&'a str>,
        transcript: Transcript,
    ) -> Result<Self> {
        let imap = connect(account, password, &transcript).await?;
        let token = format!("probe-{:012x}", fastrand::u64(..1 << 48));
        Ok(Self { account, password, send_to, transcript, imap, token, markers: 0 })
    }

    /// Another connection, recorded like the first.
    pub async fn connect(&self) -> Result<Imap> {
        connect(self.account, self.password, &self.transcript).await
    }

    /// The real name of a mailbox in a case.
    pub fn mailbox(&self, name: &str) -> String {
        name.replacen('/', &format!("/{}-", self.token), 1)
    }

    pub fn owns(&self, mailbox: &str) -> bool {
        mailbox.split_once('/').is_some_and(|(_, name)| name.starts_with(&self.token))
    }

    pub fn message_id(&self, name: &str) -> String {
        format!("{}.{}@drawbridge.invalid", self.token, name.replace(' ', "-"))
    }

    /// A message whose `headers` each end in CRLF.
    pub fn letter(&self, name: &str, from: &str, to: &str, headers: &str) -> Vec<u8> {
        let date = Timestamp::now().strftime("%a, %d %b %Y %H:%M:00 +0000");
        let (token, id) = (&self.token, self.message_id(name));
        format!(
            "From: {from}\r\nTo: {to}\r\nSubject: {token} {name}\r\nDate: {date}\r\n\
             Message-ID: <{id}>\r\n{headers}\r\nA test by `drawbridge probe`. It can be deleted.\r\n"
        )
        .into_bytes()
    }

    /// A message from a stranger.
    pub fn incoming(&self, name: &str) -> Vec<u8> {
        self.letter(name, "probe@drawbridge.invalid", &self.account.username, "")
    }

    /// Selects a mailbox and finds the probe's mail in it. No other mail is fetched.
    pub async fn look_in(&mut self, mailbox: &str) -> Result<Vec<Sighting>> {
        self.imap.select(mailbox).await?;
        let uids = self.imap.subject_uids(&self.token).await?;
        let mut sightings = Vec::new();
        let note = |message: Fetched| {
            let parsed = MessageParser::default().parse_headers(&message.bytes);
            let name = parsed.and_then(|parsed| {
                Some(parsed.subject()?.strip_prefix(&self.token)?.trim().to_owned())
            });
            sightings.extend(name.map(|name| Sighting {
                mailbox: mailbox.to_owned(),
                name,
                message,
            }));
        };
        self.imap.fetch(&uids, Part::Header, note).await?;
        Ok(sightings)
    }

    pub async fn survey(&mut self) -> Result<Survey> {
        let mailboxes = self.imap.list().await?;
        // All Mail can be hidden from the list, and still opens.
        let names =
            mailboxes.iter().map(|mailbox| mailbox.name.as_str()).filter(|&name| name != ALL_MAIL);
        let mut sightings = Vec::new();
        for name in names.chain([ALL_MAIL]) {
            sightings.extend(self.look_in(name).await?);
        }
        Ok(Survey { mailboxes, sightings })
    }

    /// Waits until Bridge has heard Proton's side of everything so far. Events come in order, and
    /// a new message reaches All Mail only by its event.
    pub async fn settle(&mut self) -> Result<()> {
        self.markers += 1;
        let marker = format!("marker {}", self.markers);
        self.imap.append(INBOX, &self.incoming(&marker), &["\\Seen"]).await?;
        self.watch_all_mail(|sightings| sightings.iter().any(|sighting| sighting.name == marker))
            .await
    }

    /// Looks at All Mail, ever less often, until it is as wanted.
    pub async fn watch_all_mail(
        &mut self,
        wanted: impl Fn(&[Sighting]) -> bool + Send,
    ) -> Result<()> {
        let started = Instant::now();
        while !wanted(&self.look_in(ALL_MAIL).await?) {
            if started.elapsed() > LONGEST_WAIT {
                return Err(Error::new(
                    Code::Syncing,
                    "Bridge has not caught up with Proton in three minutes; let it finish syncing, then probe again.",
                ));
            }
            sleep(SHORTEST_PAUSE + started.elapsed() / 10).await;
        }
        Ok(())
    }

    /// Deletes a mailbox of the probe's, unless somebody else has put mail in it.
    pub async fn delete(&mut self, mailbox: &str) -> Result<()> {
        let ours = self.look_in(mailbox).await?.len();
        if self.imap.uids(Search::All).await?.len() != ours {
            return Err(Error::new(
                Code::Conflict,
                format!("{mailbox} holds mail that the probe did not make; move that out."),
            ));
        }
        self.imap.delete(mailbox).await
    }
}

async fn connect(account: &Account, password: &Secret, transcript: &Transcript) -> Result<Imap> {
    let mut imap = Imap::connect(&account.imap, &account.username, password).await?;
    let version = imap.bridge_version().unwrap_or("unknown");
    transcript.add("#", format!("a new connection has logged in to Bridge {version}").as_bytes());
    imap.record(transcript.clone());
    Ok(imap)
}

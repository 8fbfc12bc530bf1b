//! Playing one case, and judging how it came out.

use mail_parser::{Message, MessageParser};
use model::{Code, Error, Result};

use super::cases::{ALL_MAIL, Case, DRAFTS, Expect, INBOX, Link, Name, SENT, Step};
use super::lab::{Lab, Sighting, Survey};
use crate::{Delivery, Fetched, Part, submit};

/// Whether a case held, if it could run, and what was seen.
pub type Verdict = (Option<bool>, String);

/// A case in progress.
pub struct Trial {
    pub case: &'static Case,
    /// Set early if a step could not be taken.
    pub verdict: Option<Verdict>,
    /// What Bridge answered to a command sent past the guards.
    accepted: Option<bool>,
}

impl Trial {
    pub fn new(case: &'static Case) -> Self {
        Self { case, verdict: None, accepted: None }
    }

    /// Takes one round's steps. A refusal ends this case, and a broken line the whole probe.
    pub async fn play(&mut self, lab: &mut Lab<'_>, round: usize) -> Result<()> {
        if self.sends() && (lab.send_to.is_none() || lab.account.smtp.is_none()) {
            self.verdict = Some((
                None,
                "not run, for want of an SMTP port or an address to send to".to_owned(),
            ));
        }
        let Some(steps) = self.case.rounds.get(round).filter(|_| self.verdict.is_none()) else {
            return Ok(());
        };
        lab.transcript.add("#", format!("{}: {}", self.case.capability, self.case.name).as_bytes());
        for &step in *steps {
            match self.take(lab, step).await {
                Ok(()) => {}
                Err(error) if error.code == Code::BridgeUnreachable => return Err(error),
                Err(error) => {
                    self.verdict = Some((Some(false), error.message));
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn judge(&self, lab: &Lab<'_>, survey: &Survey) -> Verdict {
        if let Some(verdict) = &self.verdict {
            return verdict.clone();
        }
        let checks = self.case.expect.iter().map(|&expect| self.check(lab, survey, expect));
        let (holds, mut seen): (Vec<bool>, Vec<String>) = checks.unzip();
        seen.extend(
            self.accepted
                .map(|accepted| format!("answered {}", if accepted { "OK" } else { "NO" })),
        );
        (Some(!holds.contains(&false)), seen.join(", "))
    }

    fn sends(&self) -> bool {
        self.case.expect.iter().any(|expect| {
            matches!(expect, Expect::Sent | Expect::SentWithItsId | Expect::SentAsReply)
        })
    }

    fn sent_name(&self) -> String {
        format!("{} sent", self.case.name)
    }

    async fn take(&mut self, lab: &mut Lab<'_>, step: Step) -> Result<()> {
        match step {
            Step::Append(DRAFTS) => {
                let own = &lab.account.username;
                lab.imap
                    .append(DRAFTS, &lab.letter(self.case.name, own, own, ""), &[])
                    .await
                    .map(drop)
            }
            Step::Append(mailbox) => {
                lab.imap.append(mailbox, &lab.incoming(self.case.name), &[]).await.map(drop)
            }
            Step::Store(mailbox, flag, on) => {
                let uid = self.find(lab, mailbox).await?.uid;
                lab.imap.store(&[uid], flag, on).await
            }
            Step::MoveTo(source, target) => {
                let uid = self.find(lab, source).await?.uid;
                lab.imap.move_to(&[uid], &lab.mailbox(target)).await.map(drop)
            }
            Step::CopyTo(source, target) => {
                let uid = self.find(lab, source).await?.uid;
                lab.imap.copy_to(&[uid], &lab.mailbox(target)).await.map(drop)
            }
            Step::Expunge(mailbox) => {
                let uid = self.find(lab, mailbox).await?.uid;
                lab.imap.expunge(&[uid]).await
            }
            Step::Create(name) => create_once(lab, &lab.mailbox(name)).await,
            Step::Rename(from, to) => lab.imap.rename(&lab.mailbox(from), &lab.mailbox(to)).await,
            Step::Delete(name) => lab.delete(&lab.mailbox(name)).await,
            Step::Send(link) => self.send(lab, link).await,
            Step::Unguarded(verb, source, target) => {
                let uid = self.find(lab, source).await?.uid;
                self.dare(lab, &format!("UID {verb} {uid} {target}"), None).await
            }
            Step::StaleMove(source, target) => {
                let uid = self.find(lab, source).await?.uid;
                let mut other = lab.connect().await?;
                other.select(source).await?;
                other.move_to(&[uid], target).await?;
                lab.transcript.add("#", b"back on the first connection");
                self.dare(lab, &format!("UID MOVE {uid} {target}"), None).await
            }
            Step::AppendBack(mailbox) => {
                let uid = self.find(lab, mailbox).await?.uid;
                let mut raw = None;
                lab.imap.fetch(&[uid], Part::Whole, |message| raw = Some(message.bytes)).await?;
                let raw = raw.ok_or_else(|| missing(mailbox))?;
                self.dare(lab, &format!("APPEND {mailbox} {{{}}}", raw.len()), Some(&raw)).await
            }
        }
    }

    /// Selects a mailbox and finds this case's message in it.
    async fn find(&self, lab: &mut Lab<'_>, mailbox: Name) -> Result<Fetched> {
        let sightings = lab.look_in(&lab.mailbox(mailbox)).await?;
        let own = sightings.into_iter().find(|sighting| sighting.name == self.case.name);
        own.map(|sighting| sighting.message).ok_or_else(|| missing(mailbox))
    }

    async fn dare(&mut self, lab: &mut Lab<'_>, line: &str, literal: Option<&[u8]>) -> Result<()> {
        self.accepted = Some(lab.imap.unguarded(line, literal).await?);
        Ok(())
    }

    async fn send(&self, lab: &mut Lab<'_>, link: Link) -> Result<()> {
        let (Some(endpoint), Some(to)) = (&lab.account.smtp, lab.send_to) else { return Ok(()) };
        let headers = match link {
            Link::Unrelated => String::new(),
            Link::Reply => format!(
                "In-Reply-To: <{0}>\r\nReferences: <{0}>\r\n",
                lab.message_id(self.case.name)
            ),
            Link::NamesDraft => {
                let draft = self.find(lab, DRAFTS).await?;
                let header = header(&draft);
                let id = header.header_raw("X-Pm-Internal-Id").unwrap_or_default().trim();
                format!("References: <{id}@protonmail.internalid>\r\n")
            }
        };
        let from = &lab.account.username;
        let raw = lab.letter(&self.sent_name(), from, to, &headers);
        let delivery = submit(endpoint, from, lab.password, from, &[to.to_owned()], &raw).await;
        lab.transcript.add("# |", &raw);
        lab.transcript.add("#", format!("sent over SMTP: {delivery:?}").as_bytes());
        match delivery {
            Delivery::NotSent(error) => Err(error),
            // Sent will show what became of it.
            Delivery::Accepted | Delivery::Unknown(_) => Ok(()),
        }
    }

    /// Whether an expectation is met, and what is so instead or indeed.
    fn check(&self, lab: &Lab<'_>, survey: &Survey, expect: Expect) -> (bool, String) {
        let (own, sent) = (survey.of(self.case.name), survey.of(&self.sent_name()));
        let either =
            |fact: bool, yes: &str, no: &str| (fact, if fact { yes } else { no }.to_owned());
        // Only a copy in the inbox shows the header as it was delivered.
        let of_copies = |(fact, seen): (bool, String)| {
            let delivered = sent.iter().any(|sighting| sighting.mailbox == INBOX);
            (
                fact,
                format!(
                    "{seen} ({})",
                    if delivered { "checked as delivered" } else { "no delivered copy seen" }
                ),
            )
        };
        match expect {
            Expect::In(expected) => is_in(lab, &own, expected),
            Expect::Gone => is_in(lab, &own, &[]),
            Expect::Read(true) => either(all(&own, |message| message.seen), "read", "unread"),
            Expect::Read(false) => either(all(&own, |message| !message.seen), "unread", "read"),
            Expect::Answered => {
                either(all(&own, |message| message.answered), "parent marked", "parent not marked")
            }
            Expect::Unlisted(name) => {
                let unlisted =
                    survey.mailboxes.iter().all(|mailbox| mailbox.name != lab.mailbox(name));
                either(unlisted, "mailbox gone", "mailbox still listed")
            }
            Expect::Sent => either(
                sent.iter().any(|sighting| sighting.mailbox == SENT),
                "filed in Sent",
                "not in Sent",
            ),
            Expect::SentWithItsId => {
                let id = lab.message_id(&self.sent_name());
                let kept = all(&sent, |message| header(message).message_id() == Some(&id));
                of_copies(either(kept, "Message-ID kept", "no copy, or another Message-ID"))
            }
            Expect::SentAsReply => {
                let parent = lab.message_id(self.case.name);
                let names =
                    all(&sent, |message| header(message).in_reply_to().as_text() == Some(&parent));
                of_copies(either(names, "names its parent", "does not name its parent"))
            }
        }
    }
}

/// Several cases share a label.
async fn create_once(lab: &mut Lab<'_>, name: &str) -> Result<()> {
    if lab.imap.list().await?.iter().any(|mailbox| mailbox.name == name) {
        return Ok(());
    }
    lab.imap.create(name).await
}

fn is_in(lab: &Lab<'_>, sightings: &[&Sighting], expected: &[Name]) -> (bool, String) {
    let mut found: Vec<&str> = sightings.iter().map(|sighting| sighting.mailbox.as_str()).collect();
    if found.iter().any(|&mailbox| mailbox != ALL_MAIL) {
        found.retain(|&mailbox| mailbox != ALL_MAIL);
    }
    let mut expected: Vec<String> = expected.iter().map(|name| lab.mailbox(name)).collect();
    found.sort_unstable();
    expected.sort_unstable();
    let seen = if found.is_empty() {
        "destroyed".to_owned()
    } else {
        format!("in {}", found.join(" and "))
    };
    (found == expected, seen)
}

/// Whether there are sightings, and `fact` is true of them all.
fn all(sightings: &[&Sighting], fact: impl Fn(&Fetched) -> bool) -> bool {
    !sightings.is_empty() && sightings.iter().all(|sighting| fact(&sighting.message))
}

fn header(message: &Fetched) -> Message<'_> {
    MessageParser::default().parse_headers(&message.bytes).unwrap_or_default()
}

fn missing(mailbox: &str) -> Error {
    Error::new(Code::NotFound, format!("the message was not in {mailbox} when its turn came"))
}

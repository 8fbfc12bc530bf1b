//! Sending. A mail is on record before SMTP sees it, and is never handed over twice.

use bridge::{Delivery, Fetched, Offer, Part};
use model::plan::Outgoing;
use model::{Code, Error, MessageId, Result, Role};
use store::journal::{Attempt, Submission};
use tokio::task::block_in_place;

use super::filing::Filer;
use super::{Outcome, drafts};
use crate::account::decode;
use crate::gate::Permit;
use crate::object::Object;
use crate::stamp;

/// For this long the same mail counts as a repeat. Bridge would drop it too, and answer 250.
pub const REPEAT_SECONDS: i64 = 30 * 60;

pub async fn all(permit: &Permit, mails: &[Outgoing], outcome: &mut Outcome) -> Result<()> {
    for mail in mails {
        permit.proceed(outcome)?;
        let name = mail_name(mail);
        let sent = async {
            if let Some(draft) = &mail.draft {
                drafts::check(permit, draft).await?;
            }
            one(permit, mail, outcome).await
        };
        let mut made = match sent.await {
            Ok(Some(made)) => made,
            Ok(None) => {
                outcome.count_unknown(&name);
                continue;
            }
            Err(error) => {
                outcome.count(&name, Err(error));
                continue;
            }
        };
        if let Some(draft) = &mail.draft
            && drafts::discard(permit, &mut Filer::for_good(permit), draft).await.is_err()
        {
            made.set("draft_remains", name.as_str());
        }
        outcome.count(name, Ok(!made.0.contains_key("repeat")));
        outcome.made.push(made);
    }
    Ok(())
}

/// What a result calls a mail: its draft's id, or else its Message-ID.
pub fn mail_name(mail: &Outgoing) -> String {
    let draft = mail.draft.as_ref();
    draft.map_or_else(|| mail.letter.message_id.clone(), |draft| draft.target.id.to_string())
}

/// Hands one mail over. None means that nobody knows whether it left, which `outcome` then says.
pub async fn one(
    permit: &Permit,
    mail: &Outgoing,
    outcome: &mut Outcome,
) -> Result<Option<Object>> {
    let (account, letter) = (permit.account(), &mail.letter);
    let salt = account.mirror.salt();
    let submission = Submission {
        content: &mail.content,
        message_key: salt.hash(&letter.message_id),
        recipient_keys: &letter
            .recipients()
            .map(|recipient| salt.hash(recipient.key()))
            .collect::<Vec<_>>(),
        time: stamp::now(),
        operation: permit.id(),
    };
    let doubt = match hand_over(permit, mail, &submission).await? {
        Handover::Earlier(Attempt { accepted: true, operation }) => {
            return Ok(Some(Object::new().with("repeat", true).with("first_sent_by", operation)));
        }
        Handover::Earlier(Attempt { operation, .. }) => {
            format!("Operation {operation} may have sent this very mail.")
        }
        Handover::Made(delivery) => {
            // If this fails the row stays in doubt, which errs towards not sending again.
            let settle = |accepted| {
                drop(block_in_place(|| {
                    permit.journal().write(|writer| writer.submitted(&submission, accepted))
                }))
            };
            match delivery {
                Delivery::Accepted => {
                    settle(true);
                    outcome.sends += 1;
                    let id = show_in_sent(permit, mail).ok().flatten().map(|id| id.to_string());
                    return Ok(Some(
                        Object::new().with("id", id).with("message_id", &*letter.message_id),
                    ));
                }
                Delivery::NotSent(error) => {
                    settle(false);
                    return Err(error);
                }
                Delivery::Unknown(why) => {
                    outcome.sends += 1;
                    why
                }
            }
        }
    };
    outcome.doubt =
        Some(format!("{doubt} Do not send it again; mail_reconcile looks for it in Sent."));
    Ok(None)
}

enum Handover {
    Made(Delivery),
    /// None was made, since the same mail may have left lately.
    Earlier(Attempt),
}

/// The mail goes on record just before its first byte, so that a stop until then leaves no doubt.
async fn hand_over(
    permit: &Permit,
    mail: &Outgoing,
    submission: &Submission<'_>,
) -> Result<Handover> {
    let (account, journal) = (permit.account(), permit.journal());
    let endpoint = account.config.smtp.as_ref().ok_or_else(no_smtp)?;
    let since = submission.time - REPEAT_SECONDS;
    if let Some(earlier) = journal.attempt(submission.content, since)? {
        return Ok(Handover::Earlier(earlier));
    }
    let (username, password) = (&account.config.username, account.password().await?);
    let (from, to) = (&mail.letter.from.email, mail.letter.recipients());
    let to: Vec<_> = to.map(|recipient| recipient.email.clone()).collect();
    let offer = Offer::make(endpoint, username, &password, from, &to, &mail.raw).await?;
    // Another operation may have got there meanwhile.
    match block_in_place(|| journal.write(|writer| writer.submitting(submission, since)))? {
        Some(earlier) => Ok(Handover::Earlier(earlier)),
        None => Ok(Handover::Made(offer.transmit().await)),
    }
}

/// The failure of an account that cannot send.
pub fn no_smtp() -> Error {
    Error::new(
        Code::UnsupportedSemantics,
        "This account has no SMTP port, so it cannot send; the owner can add one with `drawbridge init`.",
    )
}

/// Bridge files the sent copy itself, but up to 40 s later.
fn show_in_sent(permit: &Permit, mail: &Outgoing) -> Result<Option<MessageId>> {
    let (account, now) = (permit.account(), stamp::now());
    let Some(sent) =
        account.mirror.catalog().mailbox_for(Role::Sent).filter(|_| account.is_bridge())
    else {
        return Ok(None);
    };
    let (mut head, body) = decode(&mail.raw, Part::Whole);
    head.bcc.clone_from(&mail.letter.bcc);
    let facts =
        Fetched { seen: true, received: now, size: mail.raw.len() as u32, ..Fetched::default() };
    let arrival = account.arrival(&facts, &head, body.as_ref())?;
    account.edit(|edit| edit.expect(sent, arrival, &mail.raw, now))
}

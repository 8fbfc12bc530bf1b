//! Sending, replying and forwarding, and finding out what became of a send.

use std::collections::HashSet;

use mail::compose::{self, Purpose};
use model::plan::Work;
use model::{Address, Error, Result, Status};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use store::mirror::{Kind, Slot};

use super::compose::{Composition, Content, Recipients};
use super::{Change, Read, Reply};
use crate::gate;
use crate::object::{Object, json};
use crate::view::View;

/// The field of a send's record that holds the Message-IDs of its mails.
pub const MESSAGE_IDS: &str = "message_ids";

/// Send a new mail. The owner may have to approve it. A repeat within 30 minutes is not sent again.
#[derive(Deserialize, JsonSchema)]
pub struct Send {
    #[serde(flatten)]
    recipients: Recipients,
    subject: String,
    #[serde(flatten)]
    content: Content,
}

/// Reply to a message, from the address or alias that it came to. Recipients, threading and quote are
/// filled in. invitation answers a calendar invitation, and needs no body.
#[derive(Deserialize, JsonSchema)]
pub struct Answer {
    id: String,
    /// Reply to all
    #[serde(default)]
    all: bool,
    /// More people to copy in
    #[serde(default)]
    cc: Vec<String>,
    invitation: Option<compose::Answer>,
    #[serde(flatten)]
    content: Content,
}

/// Forward a message with its attachments.
#[derive(Deserialize, JsonSchema)]
pub struct Forward {
    id: String,
    #[serde(flatten)]
    recipients: Recipients,
    #[serde(flatten)]
    content: Content,
}

/// After delivery_unknown, look for the mail in Sent. Not finding it proves nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Reconcile {
    operation: String,
}

impl Change for Send {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let mut mail = Composition::new(view);
        mail.letter.subject = self.subject;
        mail.address(&self.recipients)?;
        mail.write(view, self.content).await?;
        Ok(Work::Send(vec![mail.seal(view, Purpose::Send)?]))
    }
}

impl Change for Answer {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        if self.content.body.is_none() && self.invitation.is_none() {
            return Err(Error::invalid("The reply has no text; give a body."));
        }
        let slot = view.slot(&self.id)?;
        let mut mail = Composition::reply(view, slot, self.all).await?;
        mail.write(view, self.content).await?;
        let named: HashSet<_> = mail.letter.recipients().map(Address::key).collect();
        let more = compose::addresses(&self.cc)?.into_iter();
        mail.letter.cc.extend(more.filter(|person| !named.contains(&person.key())));
        if let Some(answer) = self.invitation {
            let (file, organizer) = view.invitation_answer(slot, &mail.letter.from, answer).await?;
            mail.files.push(file);
            if let Some(organizer) = organizer.filter(|organizer| {
                mail.letter.recipients().all(|known| known.key() != organizer.key())
            }) {
                mail.letter.to = if self.all {
                    [&[organizer], &mail.letter.to[..]].concat()
                } else {
                    vec![organizer]
                };
            }
        }
        Ok(Work::Send(vec![mail.seal(view, Purpose::Send)?]))
    }
}

impl Change for Forward {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let mut mail = Composition::forward(view, view.slot(&self.id)?).await?;
        mail.address(&self.recipients)?;
        mail.write(view, self.content).await?;
        Ok(Work::Send(vec![mail.seal(view, Purpose::Send)?]))
    }
}

impl Read for Reconcile {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let mut operation = gate::own_operation(view.home, view.caller, &self.operation)?;
        let wanted = operation.result.get(MESSAGE_IDS).and_then(Value::as_array).cloned();
        let wanted = wanted.filter(|ids| !ids.is_empty()).ok_or_else(|| Error::invalid("That operation has handed no mail to Bridge; operations_status says where it stands."))?;
        view.account.catch_up().await;
        let mut found = Vec::new();
        for message_id in wanted.iter().filter_map(Value::as_str) {
            let heads = view.heads(&sent_in_thread(view, message_id)).await?;
            let copy =
                heads.iter().find(|(_, head)| head.message_id.as_deref() == Some(message_id));
            found.extend(copy.map(|(slot, _)| view.id(*slot).to_string()));
        }
        let is_complete = found.len() == wanted.len();
        if is_complete && operation.status == Status::DeliveryUnknown {
            tokio::task::block_in_place(|| gate::revise(view.home, operation.clone()))?;
            operation.status = Status::Done;
        }
        let caution = "Not all of it is in Sent. That proves nothing, since a copy can take a minute or more; look again later, and ask the owner before sending again.";
        let state =
            Object::new().with("operation", operation.id).with("status", json(operation.status));
        Ok(state
            .with("found", found.len())
            .with("ids", found)
            .with("message", (!is_complete).then_some(caution))
            .into())
    }
}

/// A refused send leaves a draft with the same Message-ID, and our own stand-in is no evidence either.
fn sent_in_thread(view: &View<'_>, message_id: &str) -> Vec<Slot> {
    let catalog = view.catalog();
    let thread = catalog.thread_of_key(view.account.mirror.salt().hash(message_id));
    let sent = view
        .sight
        .entries(&catalog)
        .filter(|(_, entry)| entry.kind == Some(Kind::Sent) && !entry.is_expected());
    sent.filter(|(_, entry)| Some(catalog.thread(entry)) == thread).map(|(slot, _)| slot).collect()
}

//! Drafts.

use mail::compose::{self, Purpose};
use model::plan::{Draft, Filing, Reorganization, Work};
use model::{Appendix, Code, Error, MessageId, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::journal::Note;
use store::mirror::Slot;

use super::compose::{Composition, Content, Recipients};
use super::{Change, selection};
use crate::outgoing::{self, DraftNote};
use crate::view::View;

const MOST_SENT_AT_ONCE: usize = 50;

/// Save a draft: a new mail, a reply or a forward.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    #[serde(flatten)]
    recipients: Recipients,
    subject: Option<String>,
    #[serde(flatten)]
    content: Content,
    reply_to_id: Option<String>,
    #[serde(default)]
    all: bool,
    forward_id: Option<String>,
}

/// Change the given fields of a draft; attachments are added. It gets a new id.
#[derive(Deserialize, JsonSchema)]
pub struct Update {
    id: String,
    #[serde(flatten)]
    recipients: Recipients,
    subject: Option<String>,
    #[serde(flatten)]
    content: Content,
    /// Names of attachments to drop
    remove: Option<Vec<String>>,
}

/// Move drafts to Trash.
#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    ids: Vec<String>,
}

/// Send drafts as they are, under one approval.
#[derive(Deserialize, JsonSchema)]
pub struct Send {
    ids: Vec<String>,
}

impl Create {
    pub async fn compose(self, view: &mut View<'_>) -> Result<Composition> {
        let mut mail = match (&self.reply_to_id, &self.forward_id) {
            (None, None) => Composition::new(view),
            (Some(id), None) => Composition::reply(view, view.slot(id)?, self.all).await?,
            (None, Some(id)) => Composition::forward(view, view.slot(id)?).await?,
            _ => {
                return Err(Error::invalid(
                    "A draft is a reply or a forward; give only one of the two ids.",
                ));
            }
        };
        mail.address(&self.recipients)?;
        mail.letter.subject = self.subject.unwrap_or(mail.letter.subject);
        mail.write(view, self.content).await?;
        Ok(mail)
    }
}

impl Change for Create {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        Ok(Work::SaveDrafts(vec![self.compose(view).await?.seal(view, Purpose::Draft)?]))
    }
}

impl Change for Update {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let mut mail = reopen(view, draft_slot(view, &self.id)?).await?;
        if self.content.body.is_some() {
            mail.letter.appendix = quoted(view, mail.parent, mail.letter.is_reply).await?;
        }
        for name in self.remove.into_iter().flatten() {
            if mail.files.extract_if(.., |file| file.name == name).count() == 0 {
                return Err(Error::new(
                    Code::NotFound,
                    "The draft has no attachment of that name; messages_get lists them.",
                ));
            }
        }
        mail.address(&self.recipients)?;
        mail.letter.subject = self.subject.unwrap_or(mail.letter.subject);
        mail.write(view, self.content).await?;
        Ok(Work::SaveDrafts(vec![mail.seal(view, Purpose::Draft)?]))
    }
}

impl Change for Delete {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let (wish, mut steps) = (
            Filing { location: Some(view.name_for(Role::Trash)?), ..Filing::default() },
            Vec::new(),
        );
        for slot in draft_slots(view, &self.ids)? {
            steps.extend(selection::step(view, slot, wish.clone()).await?);
        }
        Ok(Work::Organize(Reorganization { steps, ..Reorganization::default() }))
    }
}

impl Change for Send {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        if self.ids.len() > MOST_SENT_AT_ONCE {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("One request sends at most {MOST_SENT_AT_ONCE} drafts; split them up."),
            ));
        }
        let mut mails = Vec::new();
        for slot in draft_slots(view, &self.ids)? {
            mails.push(reopen(view, slot).await?.seal(view, Purpose::Send)?);
        }
        Ok(Work::Send(mails))
    }
}

/// Whether somebody other than this client wrote a draft, or has changed it since.
pub async fn is_foreign(view: &View<'_>, slot: Slot) -> Result<bool> {
    let Some(note) = note(view, slot)?.filter(|note| note.client == view.caller.client) else {
        return Ok(true);
    };
    let stored = view.account.fetch_raw(slot).await?;
    Ok(stored.map(|raw| outgoing::content(&raw)).transpose()? != Some(note.content))
}

/// A stored draft as a mail to go on with, under a Message-ID of its own.
async fn reopen(view: &mut View<'_>, slot: Slot) -> Result<Composition> {
    let raw = view.original(slot).await?;
    let ((mut letter, files), content, note) =
        (compose::reopen(&raw), outgoing::content(&raw)?, note(view, slot)?);
    let foreign = note
        .as_ref()
        .is_none_or(|note| note.client != view.caller.client || note.content != content);
    view.check_released(foreign, foreign && !files.is_empty())?;
    letter.message_id.clear();
    if let Some(Appendix::Text(text)) =
        letter.appendix.take_if(|appendix| matches!(appendix, Appendix::Text(_)))
    {
        letter.text = text;
    }
    let mut mail = Composition {
        letter,
        files,
        draft: Some(Draft { target: view.target(slot), content, foreign }),
        ..Composition::default()
    };
    if let Some(DraftNote { ancestors, is_reply, parent, answers, .. }) = note {
        (mail.letter.ancestors, mail.letter.is_reply, mail.parent, mail.answers) =
            (ancestors, is_reply, parent, answers);
    }
    Ok(mail)
}

/// What follows the new text of a reply or a forward, taken from its parent again.
async fn quoted(
    view: &mut View<'_>,
    parent: Option<MessageId>,
    is_reply: bool,
) -> Result<Option<Appendix>> {
    let Some(parent) = parent else { return Ok(None) };
    let again = match view.slot_of(parent) {
        Ok(slot) if is_reply => Composition::reply(view, slot, false).await?,
        Ok(slot) => Composition::forward(view, slot).await?,
        Err(_) if is_reply => return Ok(None),
        Err(_) => {
            return Err(Error::new(
                Code::Conflict,
                "The forwarded message has gone, and a new body would drop its text; leave body out.",
            ));
        }
    };
    Ok(again.letter.appendix)
}

fn note(view: &View<'_>, slot: Slot) -> Result<Option<DraftNote>> {
    view.home.journal.note(view.id(slot), Note::Draft)
}

fn draft_slots(view: &View<'_>, ids: &[String]) -> Result<Vec<Slot>> {
    super::get::check_count(ids)?;
    let mut slots = Vec::new();
    for id in ids {
        let slot = draft_slot(view, id)?;
        slots.extend(Some(slot).filter(|slot| !slots.contains(slot)));
    }
    Ok(slots)
}

fn draft_slot(view: &View<'_>, id: &str) -> Result<Slot> {
    let (slot, catalog) = (view.slot(id)?, view.catalog());
    if catalog.role(catalog.entry(slot)) != Some(Role::Drafts) {
        return Err(Error::new(
            Code::Conflict,
            format!(
                "Message {} is not in Drafts; a changed draft has a new id, so list Drafts.",
                view.id(slot)
            ),
        ));
    }
    Ok(slot)
}

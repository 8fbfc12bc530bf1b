//! Scheduled sends, snoozes and reminders.

use mail::compose::Purpose;
use model::order::Order;
use model::plan::{Filing, Reorganization, Work};
use model::{Error, Result, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Kind;

use super::accounts::require;
use super::selection::{self, Selection};
use super::{Change, drafts, orders};
use crate::automation::When;
use crate::view::View;

/// Send a mail, reply or forward later. Drawbridge must be running then; this is not Proton's
/// scheduled send. Over an hour late, it asks the owner first.
#[derive(Deserialize, JsonSchema)]
pub struct Send {
    #[serde(flatten)]
    when: When,
    #[serde(flatten)]
    mail: drafts::Create,
}

/// Move messages to Archive now, and back to INBOX as unread later. Drawbridge must be running then.
#[derive(Deserialize, JsonSchema)]
pub struct Snooze {
    #[serde(flatten)]
    when: When,
    #[serde(flatten)]
    messages: Selection,
}

/// Later, star a message, mark it unread and, unless the owner sent it, move it to INBOX.
/// Drawbridge must be running then.
#[derive(Deserialize, JsonSchema)]
pub struct Remind {
    #[serde(flatten)]
    when: When,
    id: String,
    /// Only if nobody else has written in its thread after it
    #[serde(default)]
    unless_replied: bool,
}

orders::list_and_end!(
    Job,
    "List your jobs, newest first, and how those that have run ended.",
    "Cancel a job. Snoozed mail then stays in Archive."
);

impl Change for Send {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let at = self.when.moment(view.home.automation.now())?;
        let mails = vec![self.mail.compose(view).await?.seal(view, Purpose::Send)?];
        orders::place(view, Order::Send { at, mails })
    }
}

impl Change for Snooze {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require(view, "move")?;
        let at = self.when.moment(view.home.automation.now())?;
        let wish = Filing { location: Some(view.name_for(Role::Archive)?), ..Filing::default() };
        let mut steps = Vec::new();
        for slot in self.messages.slots(view, Some(Role::Inbox)).await? {
            if is_received(view, slot) {
                steps.extend(selection::step(view, slot, wish.clone()).await?);
            } else {
                view.skip(view.id(slot), Error::invalid("Only received mail can be snoozed."));
            }
        }
        if steps.is_empty() {
            return Err(Error::invalid("None of that is received mail; choose other messages."));
        }
        let away = Reorganization { steps, ..Reorganization::default() };
        let location = Some(view.name_for(Role::Inbox)?);
        let back = Filing { location, seen: Some(false), ..Filing::default() };
        orders::place(view, Order::Snooze { at, away, back })
    }
}

impl Change for Remind {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        require(view, "flags")?;
        let (at, slot) = (self.when.moment(view.home.automation.now())?, view.slot(&self.id)?);
        let location = is_received(view, slot).then(|| view.name_for(Role::Inbox)).transpose()?;
        let wish = Filing { location, seen: Some(false), starred: Some(true), ..Filing::default() };
        let (message, unless_replied) = (view.target(slot), self.unless_replied);
        orders::place(view, Order::Remind { at, message, wish, unless_replied })
    }
}

/// Proton keeps the owner's own mail out of the inbox.
fn is_received(view: &View<'_>, slot: store::mirror::Slot) -> bool {
    !matches!(view.catalog().entry(slot).kind, Some(Kind::Sent | Kind::Draft))
}

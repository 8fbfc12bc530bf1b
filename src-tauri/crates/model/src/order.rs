//! What is set up now and takes effect later: jobs, rules, saved searches and webhooks.

use serde::{Deserialize, Serialize};

use crate::Effect;
use crate::plan::{Filing, Outgoing, Reorganization, Target};

/// One thing that outlasts the conversation that made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Order {
    /// Sends these mails.
    Send { at: Moment, mails: Vec<Outgoing> },
    /// Files messages `away` now, and `back` if they are still there.
    Snooze { at: Moment, away: Reorganization, back: Filing },
    /// Files a message so that it is noticed.
    Remind { at: Moment, message: Target, wish: Filing, unless_replied: bool },
    /// Files new mail in the inbox that matches. The preview is existing mail, which stays as it is.
    Rule { name: String, query: String, wish: Filing, preview: Vec<Target> },
    /// Names a query.
    Search { name: String, query: String },
    /// Posts events to an address.
    Webhook { url: String },
}

/// An instant, and the zone in which it was meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// Unix seconds.
    pub time: i64,
    /// The same on that zone's clock, with the zone's name.
    pub words: String,
}

impl Order {
    /// When it runs, if it is a job.
    pub fn at(&self) -> Option<&Moment> {
        match self {
            Self::Send { at, .. } | Self::Snooze { at, .. } | Self::Remind { at, .. } => Some(at),
            Self::Rule { .. } | Self::Search { .. } | Self::Webhook { .. } => None,
        }
    }

    /// Setting it up, and all that it will do. Nothing is allowed later that would not be now.
    pub fn effects(&self) -> Vec<Effect> {
        let filing = |wish: &Filing, from: &[&String]| {
            let named = wish.location.iter().chain(wish.labels.keys()).chain(from.iter().copied());
            Effect::Organize { mailboxes: named.cloned().collect(), messages: 0, discarded: 0 }
        };
        let mut effects = match self {
            Self::Send { mails, .. } => mails.iter().flat_map(Outgoing::send_effects).collect(),
            Self::Snooze { away, back, .. } => [away.effects(), vec![filing(back, &[])]].concat(),
            Self::Remind { message, wish, .. } => {
                vec![filing(wish, &message.mailboxes().collect::<Vec<_>>())]
            }
            Self::Rule { wish, .. } => vec![filing(wish, &[&"INBOX".to_owned()])],
            Self::Search { .. } => Vec::new(),
            Self::Webhook { .. } => vec![Effect::Webhook],
        };
        effects.push(Effect::Automate);
        effects
    }

    /// The mail that it will send.
    pub fn mails(&self) -> &[Outgoing] {
        if let Self::Send { mails, .. } = self { mails } else { &[] }
    }

    /// The existing messages that it is about.
    pub fn targets(&self) -> Vec<&Target> {
        match self {
            Self::Snooze { away, .. } => away.steps.iter().map(|step| &step.target).collect(),
            Self::Remind { message, .. } => vec![message],
            Self::Rule { preview, .. } => preview.iter().collect(),
            Self::Send { .. } | Self::Search { .. } | Self::Webhook { .. } => Vec::new(),
        }
    }

    /// The order without its mails and its preview.
    #[must_use]
    pub fn bare(&self) -> Self {
        match self {
            Self::Send { at, .. } => Self::Send { at: at.clone(), mails: Vec::new() },
            Self::Rule { name, query, wish, .. } => Self::Rule {
                name: name.clone(),
                query: query.clone(),
                wish: wish.clone(),
                preview: Vec::new(),
            },
            other => other.clone(),
        }
    }
}

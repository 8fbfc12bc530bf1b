//! Putting an order into words. What an agent wrote stays out of the summary.

use model::approval::Fact;
use model::order::Order;
use model::owner::AutomationKind;

use crate::gate::{fact, filing_facts, sending};
use crate::object::{clipped, counted};

/// What an answer about something that runs later has to say.
pub const NEEDS_HOST: &str =
    "It runs only while Drawbridge does. It is not Proton's own scheduled send, snooze or filter.";

/// What its id begins with, and what a result calls that.
pub fn noun(kind: AutomationKind) -> &'static str {
    match kind {
        AutomationKind::Job => "job",
        AutomationKind::Rule => "rule",
        AutomationKind::Search => "search",
        AutomationKind::Webhook => "webhook",
    }
}

/// One line on what it does, and the text of the button that approves it.
pub fn summary(order: &Order) -> (String, &'static str) {
    match order {
        Order::Send { at, mails } => (format!("{} on {}", sending(mails), at.words), "Schedule"),
        Order::Snooze { at, away, .. } => {
            let messages = counted(away.steps.len(), "message");
            (format!("Snooze {messages} until {}", at.words), "Snooze")
        }
        Order::Remind { at, unless_replied, .. } => {
            let condition = if *unless_replied { ", if nobody has replied" } else { "" };
            (format!("Remind you of a message on {}{condition}", at.words), "Remind")
        }
        Order::Rule { .. } => ("File new mail by a rule".to_owned(), "Add Rule"),
        Order::Search { .. } => ("Save a search".to_owned(), "Save"),
        Order::Webhook { .. } => ("Post events to a webhook".to_owned(), "Add Webhook"),
    }
}

pub fn facts(order: &Order) -> Vec<Fact> {
    match order {
        Order::Send { mails, .. } => {
            let mail = |mail: &model::plan::Outgoing| {
                let to: Vec<_> = mail.letter.recipients().map(|one| &*one.email).collect();
                let (to, subject) = (to.join(", "), &mail.letter.subject);
                [fact("To", &clipped(&to, 500)), fact("Subject", &clipped(subject, 200))]
            };
            mails.iter().flat_map(mail).collect()
        }
        Order::Snooze { away, back, .. } => {
            let place = away.steps.first().and_then(|step| step.wish.location.as_deref());
            let meanwhile = place.map(|place| fact("Kept in", place));
            meanwhile.into_iter().chain(filing_facts([back])).collect()
        }
        Order::Remind { wish, .. } => filing_facts([wish]),
        Order::Rule { name, query, wish, preview } => {
            let mut facts = vec![fact("Name", name), fact("Query", query)];
            facts.extend(filing_facts([wish]));
            let note = "Some existing mail that matches is shown. It stays as it is.";
            facts.extend((!preview.is_empty()).then(|| fact("Preview", note)));
            facts
        }
        Order::Search { name, query } => vec![fact("Name", name), fact("Query", query)],
        Order::Webhook { url } => vec![fact("Address", url)],
    }
}

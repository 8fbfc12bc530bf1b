//! Putting a plan into words. Summaries are ours alone; whatever an agent or a sender wrote stays in its own field.

use std::collections::BTreeSet;

use model::approval::{Approval, Details, Fact, ListPreview, MailPreview, Recipient};
use model::plan::{
    Confirmation, Exit, Filing, Leave, MailboxChange, Outgoing, Plan, Reorganization, Work,
};
use model::{Action, Address, Appendix, Effect, Result};
use serde_json::Value;
use store::journal::Operation;

use super::transfer;
use crate::automation::words;
use crate::object::{Object, counted};
use crate::view::View;
use crate::{stamp, tools};

/// How many of its messages a dry run shows.
const SAMPLE: usize = 10;

pub fn approval(
    operation: &Operation,
    plan: &Plan,
    reasons: Vec<String>,
    details: Details,
) -> Result<Approval> {
    let actions: BTreeSet<Action> = plan.effects().iter().map(Effect::action).collect();
    let irreversible = [Action::Send, Action::Delete, Action::Unsubscribe]
        .iter()
        .any(|action| actions.contains(action));
    let is_confirmation = matches!(plan.work, Work::Confirm(_));
    let (summary, verb) = summary(plan);
    // Reading is a part of most plans, and seldom the reason for asking.
    let other = actions.iter().find(|action| **action != Action::Read);
    let main = actions.get(&Action::Automate).or(other).or(actions.first());
    Ok(Approval {
        id: operation.id.clone(),
        digest: stamp::digest(plan)?,
        client: operation.caller.client.clone(),
        program: operation.caller.peer.as_ref().and_then(|peer| peer.program.clone()),
        account: plan.account.clone(),
        summary,
        verb,
        irreversible,
        reasons,
        needs_proof: irreversible || is_confirmation || plan.effects().contains(&Effect::Webhook),
        grantable: main.copied().filter(|_| !irreversible),
        folder: transfer::folder(&plan.work),
        created: operation.created,
        expires: operation.expires,
        details,
    })
}

/// One line on what the plan does, and the text of the button that approves it.
pub fn summary(plan: &Plan) -> (String, String) {
    let messages = counted(plan.work.messages(), "message");
    let (summary, verb) = match &plan.work {
        Work::Send(mails) => (sending(mails), "Send"),
        Work::Automate(order) => words::summary(order),
        Work::SaveDrafts(_) if plan.work.targets().is_empty() => {
            ("Save a draft".to_owned(), "Save Draft")
        }
        Work::SaveDrafts(_) => ("Replace a draft".to_owned(), "Replace Draft"),
        Work::Read(_) if plan.sources.reveals => {
            ("Reveal one-time codes or sign-in links".to_owned(), "Reveal")
        }
        Work::Read(_) if plan.sources.messages.is_empty() => {
            ("Look at your mail".to_owned(), "Allow")
        }
        Work::Read(_) => {
            (format!("Read {}", counted(plan.sources.messages.len(), "message")), "Allow")
        }
        Work::Organize(reorganization) => reorganizing(reorganization, &messages),
        Work::Destroy(_) => {
            return (
                format!("Delete {messages} for good"),
                format!("Delete {}", messages.replace('m', "M")),
            );
        }
        Work::MarkDeleted(_, true) => {
            (format!("Mark {messages} for deletion by another mail program"), "Mark")
        }
        Work::MarkDeleted(_, false) => (format!("Unmark {messages} for deletion"), "Unmark"),
        Work::Unsubscribe(lists) => {
            (format!("Unsubscribe from {}", counted(lists.len(), "list")), "Unsubscribe")
        }
        Work::Export(export) => (transfer::summary(export, &messages), "Export"),
        Work::Import(_) => (format!("Import {messages}"), "Import"),
        Work::Confirm(Confirmation::Pair(_)) => ("Pair a new agent".to_owned(), "Pair"),
        Work::Confirm(Confirmation::Unlock) => ("Unlock Drawbridge".to_owned(), "Unlock"),
        Work::Confirm(Confirmation::Widen(..)) => {
            ("Allow more, as the edited policy file asks".to_owned(), "Apply")
        }
        Work::Confirm(Confirmation::Trust(_)) => {
            ("Trust a changed Drawbridge program".to_owned(), "Trust")
        }
    };
    (summary, verb.to_owned())
}

pub fn sending(mails: &[Outgoing]) -> String {
    let people: BTreeSet<_> =
        mails.iter().flat_map(|mail| mail.letter.recipients()).map(Address::key).collect();
    let people =
        if people.len() == 1 { "1 person".to_owned() } else { format!("{} people", people.len()) };
    let what = match mails {
        [mail] if mail.letter.is_reply => "a reply".to_owned(),
        [mail] if mail.parent.is_some() => "a forward".to_owned(),
        [_] => "a message".to_owned(),
        _ => counted(mails.len(), "message"),
    };
    format!("Send {what} to {people}")
}

fn reorganizing(reorganization: &Reorganization, messages: &str) -> (String, &'static str) {
    let Reorganization { prepare, steps, delete, .. } = reorganization;
    match prepare.first() {
        _ if !delete.is_empty() => (
            format!(
                "Delete {}",
                if delete.len() == 1 { "a folder or label" } else { "a folder and those in it" }
            ),
            "Delete",
        ),
        Some(MailboxChange::Create(_)) => ("Make a folder or label".to_owned(), "Create"),
        Some(MailboxChange::Rename(..)) => ("Rename a folder or label".to_owned(), "Rename"),
        Some(MailboxChange::Subscribe(..)) => ("Change a subscription".to_owned(), "Change"),
        None if steps.iter().any(|step| step.discards) => {
            (format!("Move {messages} to Trash or Spam"), "Move")
        }
        None if steps.iter().any(|step| step.wish.location.is_some()) => {
            (format!("Move {messages}"), "Move")
        }
        None => (format!("Mark or label {messages}"), "Change"),
    }
}

/// Everything that will happen.
pub async fn details(view: &View<'_>, plan: &Plan) -> Result<Details> {
    let ids = match &plan.work {
        Work::Send(mails) | Work::SaveDrafts(mails) => {
            let mails = tokio::task::block_in_place(|| {
                mails.iter().map(|mail| preview(view, mail)).collect()
            });
            return Ok(Details::Mails { mails, sends: matches!(plan.work, Work::Send(_)) });
        }
        Work::Automate(order) if !order.mails().is_empty() => {
            let previews = || order.mails().iter().map(|mail| preview(view, mail)).collect();
            return Ok(Details::Mails {
                mails: tokio::task::block_in_place(previews),
                sends: true,
            });
        }
        Work::Unsubscribe(lists) => {
            return Ok(Details::Lists { lists: lists.iter().map(list).collect() });
        }
        Work::Read(_) | Work::Export(_) => plan.sources.messages.iter().copied().collect(),
        work => work.targets().into_iter().map(|target| target.id).collect::<Vec<_>>(),
    };
    Ok(Details::Change { facts: facts(plan), messages: view.rows_for_owner(ids).await? })
}

/// What a dry run tells the agent.
pub async fn rehearsal(view: &mut View<'_>, plan: &Plan) -> Result<Object> {
    let targets = plan.work.targets();
    let sample: Vec<_> =
        targets.iter().take(SAMPLE).filter_map(|target| view.slot_of(target.id).ok()).collect();
    let mail = |mail: &Outgoing| {
        let (letter, names) = (&mail.letter, |people: &[Address]| {
            people.iter().map(Address::to_string).collect::<Vec<_>>()
        });
        let files: Vec<_> =
            mail::compose::preview(&mail.raw).files.into_iter().map(|file| file.name).collect();
        let head = Object::new()
            .with("from", letter.from.to_string())
            .with("to", names(&letter.to))
            .with("cc", names(&letter.cc));
        head.with("bcc", names(&letter.bcc)).with("attachments", files).with("size", mail.raw.len())
    };
    // Their names and files come from mail that is not masked.
    let mails = if plan.sources.reveals { Vec::new() } else { plan.work.mails() };
    let lists = if let Work::Unsubscribe(lists) = &plan.work {
        lists.iter().map(|leave| &*leave.list).collect()
    } else {
        Vec::new()
    };
    let skipped =
        plan.skipped.iter().take(SAMPLE).map(|(id, why)| {
            Object::new().with("id", id.to_string()).with("message", &*why.message)
        });
    Ok(Object::new()
        .with("summary", summary(plan).0)
        .with(
            "changes",
            facts(plan)
                .into_iter()
                .take(SAMPLE)
                .map(|fact| format!("{}: {}", fact.label, fact.value))
                .collect::<Vec<_>>(),
        )
        .with(
            "total",
            (!targets.is_empty() || plan.work.mails().is_empty())
                .then_some(plan.work.messages().max(lists.len())),
        )
        .with(
            "sample",
            if sample.is_empty() { Vec::new() } else { tools::rows(view, &sample).await? },
        )
        .with("mails", mails.into_iter().take(SAMPLE).map(mail).collect::<Vec<_>>())
        .with("lists", lists)
        .with("skipped_count", (!plan.skipped.is_empty()).then_some(plan.skipped.len()))
        .with("skipped", skipped.collect::<Vec<_>>()))
}

pub fn confirmation_facts(confirmation: &Confirmation) -> Vec<Fact> {
    match confirmation {
        Confirmation::Pair(name) => {
            vec![fact("Agent", name), fact("It may", "use your mail as your policy allows")]
        }
        Confirmation::Unlock => vec![fact("Why", "An agent is waiting to use your mail.")],
        Confirmation::Widen(_, widenings) => {
            widenings.iter().map(|widening| fact("Change", widening)).collect()
        }
        Confirmation::Trust(programs) => {
            let programs = programs
                .iter()
                .flat_map(|(path, hash)| [fact("Program", path), fact("SHA-256", hash)]);
            [fact("Why", "It is not the one that you set up. That is expected after an upgrade.")]
                .into_iter()
                .chain(programs)
                .collect()
        }
    }
}

fn facts(plan: &Plan) -> Vec<Fact> {
    let reorganization = match &plan.work {
        Work::Organize(reorganization) => reorganization,
        Work::Read(arguments) => {
            // The messages are listed, and the summary says whether they are revealed.
            let shown =
                arguments.iter().filter(|(name, _)| !["ids", "reveal"].contains(&name.as_str()));
            let argument = |(name, value): (&String, &Value)| {
                fact(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            };
            return [fact("Tool", &plan.tool)].into_iter().chain(shown.map(argument)).collect();
        }
        Work::Automate(order) if order.mails().is_empty() => return words::facts(order),
        Work::Export(export) => return transfer::export_facts(export),
        Work::Import(import) => return transfer::import_facts(import),
        _ => return Vec::new(),
    };
    let mut facts: Vec<Fact> = reorganization
        .prepare
        .iter()
        .map(|change| match change {
            MailboxChange::Create(name) => fact("Create", name),
            MailboxChange::Rename(from, to) => fact("Rename", &format!("{from} → {to}")),
            MailboxChange::Subscribe(name, on) => {
                fact(if *on { "Subscribe to" } else { "Unsubscribe from" }, name)
            }
        })
        .collect();
    facts.extend(filing_facts(reorganization.steps.iter().map(|step| &step.wish)));
    facts.extend(reorganization.delete.iter().map(|name| fact("Delete", name)));
    facts
}

pub fn filing_facts<'a>(filings: impl IntoIterator<Item = &'a Filing>) -> Vec<Fact> {
    let mut wishes = BTreeSet::new();
    for wish in filings {
        wishes.extend(wish.location.as_deref().map(|name| ("Move to", name)));
        wishes.extend(wish.seen.map(|seen| ("Mark as", if seen { "read" } else { "unread" })));
        wishes.extend(
            wish.starred
                .map(|starred| ("Mark as", if starred { "starred" } else { "not starred" })),
        );
        wishes.extend(
            wish.labels
                .iter()
                .map(|(name, on)| (if *on { "Add label" } else { "Remove label" }, &**name)),
        );
    }
    wishes.into_iter().map(|(label, value)| fact(label, value)).collect()
}

/// Read back from the final bytes. Bcc is in the envelope alone.
fn preview(view: &View<'_>, mail: &Outgoing) -> MailPreview {
    let mail::compose::Preview { from, to, cc, subject, body, html, files, .. } =
        mail::compose::preview(&mail.raw);
    let recipients = |people: Vec<Address>| {
        people
            .into_iter()
            .map(|address| Recipient { warnings: view.warnings(&address, mail), address })
            .collect()
    };
    let is_frozen = mail.letter.text.is_empty()
        && matches!(mail.letter.appendix, Some(Appendix::Html(_)))
        && mail.draft.is_some();
    let editable = (!is_frozen).then(|| mail.letter.text.clone());
    MailPreview {
        from,
        to: recipients(to),
        cc: recipients(cc),
        bcc: recipients(mail.letter.bcc.clone()),
        subject,
        body,
        html,
        editable,
        files,
    }
}

fn list(leave: &Leave) -> ListPreview {
    let (one_click, target, request) = match &leave.by {
        Exit::OneClick(host, url) => (true, host.clone(), url.clone()),
        Exit::Mail(mail) => {
            let to: Vec<_> = mail.letter.recipients().map(|recipient| &*recipient.email).collect();
            (
                false,
                to.join(", "),
                format!("{}\n{}", mail.letter.subject, mail.letter.text).trim().to_owned(),
            )
        }
    };
    ListPreview { sender: leave.sender.clone(), one_click, target, request }
}

pub fn fact(label: &str, value: &str) -> Fact {
    Fact { label: label.to_owned(), value: value.to_owned() }
}

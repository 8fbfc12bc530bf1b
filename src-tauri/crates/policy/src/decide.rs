//! The decision on one plan: the strictest answer of its verdicts, limits and guards.

use std::fmt::Display;

use model::{Action, Code, Effect, Verdict};

use crate::action::{Word, phrase};
use crate::key::Key;
use crate::policy::Source;
use crate::reach::Reach;
use crate::{Rules, Subject};

/// Leaving lists does not count as sending, so that many fit one approval. This bounds it instead.
const MOST_UNSUBSCRIBES: usize = 100;

/// One sentence for every mailbox that is out of reach, so that it does not tell which are hidden.
const OUT_OF_REACH: &str = "The owner's policy does not allow this for that mailbox. Choose another, or ask the owner to do it.";

/// What a decision depends on besides policy. No count includes the request itself.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// Unix seconds.
    pub now: i64,
    /// Whether an address is the account's own, or one that the owner has written to.
    pub is_known: &'a dyn Fn(&str) -> bool,
    /// Messages sent in the last hour.
    pub sends_last_hour: u32,
    /// Messages sent in the last day.
    pub sends_last_day: u32,
    /// Messages moved to Trash or Spam in the last hour.
    pub discarded_last_hour: u32,
    /// This client's calls of this tool in the last minute.
    pub calls_last_minute: u32,
}

/// What policy says of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The answer.
    pub verdict: Verdict,
    /// The error code of a Deny: `denied`, or `limit_exceeded` where a count alone stands in the way.
    pub code: Code,
    /// What decided, for the audit.
    pub rule: String,
    /// For Ask, every reason, worded for the owner. For Deny, one reason and the next step, for the agent.
    pub reasons: Vec<String>,
}

impl Rules {
    /// The strictest answer over all the effects. A plan with no effect is denied.
    pub fn decide(&self, subject: &Subject, effects: &[Effect], facts: &Facts) -> Decision {
        let mut hearing =
            Hearing { rules: self, caller: Reach::of(subject), facts, decision: None };
        if !self.allows_account_at(&hearing.caller) {
            let reason =
                "The owner's policy does not allow this account. Use one from accounts_list.";
            hearing.deny(Code::Denied, limit(Key::AllowedAccounts), reason);
        }
        let mut totals = Totals::default();
        for effect in effects {
            hearing.weigh(effect, &mut totals);
        }
        hearing.count(&totals);
        hearing.decision.unwrap_or_else(|| {
            let reason =
                "The request does not say what it would do, so it is refused. Please report this.";
            Decision {
                verdict: Verdict::Deny,
                code: Code::Denied,
                rule: "no effect".into(),
                reasons: vec![reason.into()],
            }
        })
    }
}

/// What the effects add up to, so that splitting a plan evades no limit.
#[derive(Default)]
struct Totals {
    sends: usize,
    messages: usize,
    discarded: usize,
    unsubscribes: usize,
}

/// A decision in the making. It can only get stricter.
struct Hearing<'a> {
    rules: &'a Rules,
    caller: Reach,
    facts: &'a Facts<'a>,
    decision: Option<Decision>,
}

impl Hearing<'_> {
    fn weigh(&mut self, effect: &Effect, totals: &mut Totals) {
        let action = effect.action();
        match effect {
            Effect::Read { mailboxes } => self.read(mailboxes),
            Effect::Reveal | Effect::Automate => self.verdict(action, None),
            Effect::Webhook => {
                let reason = "Events about your mail would go to this address from now on.";
                self.ask("webhook", reason.into());
            }
            Effect::Organize { mailboxes, messages, discarded } => {
                self.change(action, mailboxes);
                totals.messages = totals.messages.saturating_add(*messages);
                totals.discarded = totals.discarded.saturating_add(*discarded);
            }
            Effect::Delete { mailboxes, messages } => {
                self.change(action, mailboxes);
                totals.messages = totals.messages.saturating_add(*messages);
            }
            Effect::AddMailbox(name) | Effect::DeleteMailbox(name) => self.reshape(action, name),
            Effect::RenameMailbox { from, to } => {
                self.reshape(action, from);
                self.reshape(action, to);
            }
            Effect::Draft { foreign, bcc } => {
                self.verdict(action, None);
                self.draft(*foreign, bcc);
            }
            Effect::Send { recipients } => {
                self.verdict(action, None);
                self.deliver(recipients);
                totals.sends += 1;
            }
            Effect::Export { mailboxes, needs_folder } => self.export(mailboxes, *needs_folder),
            Effect::Import(mailbox) => self.touch(action, &self.caller.with_mailbox(mailbox)),
            Effect::Unsubscribe { recipient } => {
                self.verdict(action, None);
                self.deliver(recipient.as_slice());
                totals.unsubscribes += 1;
            }
        }
    }

    /// The action's own verdict, in a mailbox or in none.
    fn verdict(&mut self, action: Action, at: Option<&Reach>) {
        let (verdict, source) =
            self.rules.ruling(action, at.unwrap_or(&self.caller), self.facts.now);
        let (phrase, word) = (phrase(action), action.word());
        match verdict {
            Verdict::Allow => self.raise(verdict, Code::Denied, source, None),
            Verdict::Ask => {
                self.ask(source, format!("Your policy asks before an agent may {phrase}."))
            }
            Verdict::Deny if source == Source::NoPreset => {
                let reason = "No policy is in force, so everything is denied. Ask the owner to check it in Drawbridge.";
                self.deny(Code::Denied, source, reason);
            }
            Verdict::Deny => {
                let next = format!(
                    "Do not retry; if it is needed, ask the owner to allow {word:?} in Drawbridge."
                );
                self.deny(
                    Code::Denied,
                    source,
                    format!("The owner's policy does not let you {phrase} here. {next}"),
                );
            }
        }
    }

    /// A message may also be in mailboxes outside those allowed, as long as one is inside.
    fn read(&mut self, mailboxes: &[String]) {
        let mut inside = false;
        for mailbox in mailboxes {
            let at = self.caller.with_mailbox(mailbox);
            self.enter(Action::Read, &at);
            inside |= self.rules.allows_mailbox(&at);
        }
        if mailboxes.is_empty() {
            self.verdict(Action::Read, None);
        } else if !inside {
            self.deny(Code::Denied, limit(Key::AllowedMailboxes), OUT_OF_REACH);
        }
    }

    /// Whether the mail may be read at all is an effect of its own.
    fn export(&mut self, mailboxes: &[String], needs_folder: bool) {
        if mailboxes.is_empty() {
            self.verdict(Action::Export, None);
        }
        for mailbox in mailboxes {
            self.enter(Action::Export, &self.caller.with_mailbox(mailbox));
        }
        if needs_folder {
            self.ask(limit(Key::ExportDirs), "The agent leaves the folder to you.".into());
        }
    }

    fn change(&mut self, action: Action, mailboxes: &[String]) {
        if mailboxes.is_empty() {
            self.verdict(action, None);
        }
        for mailbox in mailboxes {
            self.touch(action, &self.caller.with_mailbox(mailbox));
        }
    }

    /// A name that policy relies on can be neither freed nor taken.
    fn reshape(&mut self, action: Action, mailbox: &str) {
        let at = self.caller.with_mailbox(mailbox);
        self.touch(action, &at);
        if self.rules.policies().any(|policy| policy.pins(at.mailbox())) {
            self.deny(Code::Denied, "mailbox named by policy", OUT_OF_REACH);
        }
    }

    fn touch(&mut self, action: Action, at: &Reach) {
        self.enter(action, at);
        if !self.rules.allows_mailbox(at) {
            self.deny(Code::Denied, limit(Key::AllowedMailboxes), OUT_OF_REACH);
        }
        // Otherwise, moving mail out would be a way to read it unasked.
        if let Some((_, source)) = self.rules.veil(at, self.facts.now) {
            self.ask(
                source,
                "It touches a mailbox that agents may read only with your approval.".into(),
            );
        }
    }

    fn enter(&mut self, action: Action, at: &Reach) {
        if self.rules.hides(at, self.facts.now) {
            self.deny(Code::Denied, "hidden mailbox", OUT_OF_REACH);
        }
        self.verdict(action, Some(at));
    }

    fn draft(&mut self, foreign: bool, bcc: &[String]) {
        if !self.is_on(Key::AskRiskyDrafts) {
            return;
        }
        if foreign {
            self.ask(
                guard(Key::AskRiskyDrafts),
                "It changes a draft that this agent did not write.".into(),
            );
        }
        if let Some(strangers) = self.strangers(bcc) {
            self.ask(guard(Key::AskRiskyDrafts), format!("The draft has a Bcc to {strangers}."));
        }
    }

    fn deliver(&mut self, recipients: &[String]) {
        let allowed =
            |address: &&String| self.rules.admits(Key::AllowedRecipients, &self.caller, address);
        if let Some(address) = recipients.iter().find(|address| !allowed(address)) {
            let reason = format!(
                "The owner's policy does not allow mail to {address}. Ask the owner to send it."
            );
            self.deny(Code::Denied, limit(Key::AllowedRecipients), reason);
        }
        self.cap(
            Key::RecipientsPerMessage,
            0,
            recipients.len(),
            "recipients a message",
            "Write to fewer people",
        );
        if self.is_on(Key::AskUnknownRecipients)
            && let Some(strangers) = self.strangers(recipients)
        {
            self.ask(guard(Key::AskUnknownRecipients), format!("It goes to {strangers}."));
        }
    }

    /// Words for those among the addresses who are not known.
    fn strangers(&self, addresses: &[String]) -> Option<String> {
        let is_known = |address: &str| {
            self.rules.admits(Key::KnownRecipients, &self.caller, address)
                || (self.facts.is_known)(address)
        };
        let mut strangers = addresses.iter().filter(|address| !is_known(address));
        let first = strangers.next()?;
        Some(match strangers.count() {
            0 => format!("{first}, whom you have not written to yourself"),
            others => format!("{first} and {others} more whom you have not written to yourself"),
        })
    }

    fn count(&mut self, totals: &Totals) {
        let facts = self.facts;
        self.cap(
            Key::MessagesPerChange,
            0,
            totals.messages,
            "messages a change",
            "Change fewer at a time",
        );
        self.cap(
            Key::SendsPerDay,
            facts.sends_last_day,
            totals.sends,
            "sends a day",
            "Save a draft instead",
        );
        self.cap(
            Key::SendsPerHour,
            facts.sends_last_hour,
            totals.sends,
            "sends an hour",
            "Save a draft, or try later",
        );
        self.cap(
            Key::CallsPerMinute,
            facts.calls_last_minute,
            1,
            "calls of this tool a minute",
            "Wait a minute",
        );
        if totals.unsubscribes > MOST_UNSUBSCRIBES {
            let reason =
                format!("One request can leave at most {MOST_UNSUBSCRIBES} lists. Split it up.");
            self.deny(Code::LimitExceeded, "limit on lists a request", reason);
        }
        if let Some(most) =
            self.passed(Key::BulkDiscardsPerHour, facts.discarded_last_hour, totals.discarded)
            && self.is_on(Key::AskBulkDiscards)
        {
            let reason = format!(
                "Over {most} messages would go to Trash or Spam in an hour. Proton may empty those."
            );
            self.ask(guard(Key::AskBulkDiscards), reason);
        }
    }

    fn cap(&mut self, key: Key, used: u32, more: usize, unit: &str, next: &str) {
        if let Some(most) = self.passed(key, used, more) {
            let reason = format!("This would pass the owner's limit of {most} {unit}. {next}.");
            self.deny(Code::LimitExceeded, limit(key), reason);
        }
    }

    /// The quota, if `more` would pass it.
    fn passed(&self, key: Key, used: u32, more: usize) -> Option<u32> {
        let more = u32::try_from(more).unwrap_or(u32::MAX);
        (more > 0)
            .then(|| self.rules.value(key, &self.caller).number)
            .filter(|most| used.saturating_add(more) > *most)
    }

    fn is_on(&self, key: Key) -> bool {
        self.rules.value(key, &self.caller).is_on()
    }

    fn ask(&mut self, rule: impl Display, reason: String) {
        self.raise(Verdict::Ask, Code::Denied, rule, Some(reason));
    }

    fn deny(&mut self, code: Code, rule: impl Display, reason: impl Into<String>) {
        self.raise(Verdict::Deny, code, rule, Some(reason.into()));
    }

    fn raise(&mut self, verdict: Verdict, code: Code, rule: impl Display, reason: Option<String>) {
        // A refusal outranks a count, so that an agent does not wait for what it can never have.
        let rank = |verdict, code| (verdict, code == Code::Denied);
        match &mut self.decision {
            Some(decision) if rank(decision.verdict, decision.code) >= rank(verdict, code) => {
                let is_new = |reason: &String| {
                    decision.verdict == Verdict::Ask && !decision.reasons.contains(reason)
                };
                let reason = reason.filter(is_new);
                decision.reasons.extend(reason);
            }
            slot => {
                *slot = Some(Decision {
                    verdict,
                    code,
                    rule: rule.to_string(),
                    reasons: Vec::from_iter(reason),
                })
            }
        }
    }
}

fn limit(key: Key) -> String {
    format!("limit {}", key.word())
}

fn guard(key: Key) -> String {
    format!("guard {}", key.word())
}

//! What mail a client can see at all.

use std::collections::BTreeSet;

use model::{Action, Verdict};

use crate::key::Key;
use crate::pattern::{Noun, with_domain};
use crate::policy::Source;
use crate::reach::Reach;
use crate::{Rules, Subject};

/// What one client can see of one account through one tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// In lower case: `a@b.c`, or `b.c` for a domain and its subdomains.
    pub hidden_senders: Vec<String>,
    /// The hidden mailboxes, in the form in which names are compared. See [`Self::misses_mailbox`].
    pub required_mailboxes: Vec<String>,
    /// Whether the text of messages may be shown.
    pub release_bodies: bool,
    /// Whether the contents of attachments may be shown.
    pub release_attachments: bool,
    /// Folded names, each before those under it. The first is empty, and covers every mailbox.
    mailboxes: Vec<(String, Access)>,
}

/// How a mailbox shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It shows to any call that policy lets through.
    Open,
    /// Reading it asks while other reading does not: it shows only to an approved call that names it.
    Ask,
    /// It is not among those allowed: a message in it shows only if another of its mailboxes is open.
    Outside,
    /// Its messages show nowhere.
    Hidden,
}

impl Scope {
    /// How the mailbox with this full name shows. Case is ignored.
    pub fn access(&self, mailbox: &str) -> Access {
        let mailbox = Noun::Mailbox.fold(mailbox);
        let nearest = self.mailboxes.iter().rfind(|(name, _)| Noun::Mailbox.covers(name, &mailbox));
        nearest.map_or(Access::Hidden, |(_, access)| *access)
    }

    /// Whether a hidden mailbox is not among these full names, nor a parent of one. Its mail could
    /// then be anywhere: show none.
    pub fn misses_mailbox<'a>(&self, existing: impl IntoIterator<Item = &'a str>) -> bool {
        let existing: Vec<_> = existing.into_iter().map(|name| Noun::Mailbox.fold(name)).collect();
        let exists =
            |hidden: &String| existing.iter().any(|name| Noun::Mailbox.covers(hidden, name));
        !self.required_mailboxes.iter().all(exists)
    }

    /// Whether any mailbox could be other than open.
    pub fn restricts_mailboxes(&self) -> bool {
        self.mailboxes.iter().any(|(_, access)| *access != Access::Open)
    }
}

impl Rules {
    /// What the subject can see.
    pub fn scope(&self, subject: &Subject, now: i64) -> Scope {
        let caller = Reach::of(subject);
        let named = self.policies().flat_map(|policy| policy.mailboxes().map(str::to_owned));
        let granted = self.grants.iter().map(|grant| Reach::at(&grant.place).mailbox().to_owned());
        let names: BTreeSet<String> = named.chain(granted).chain([String::new()]).collect();
        let places: Vec<Reach> = names.iter().map(|name| caller.with_mailbox(name)).collect();
        let reads_freely =
            places.iter().any(|at| self.ruling(Action::Read, at, now).0 == Verdict::Allow);
        Scope {
            hidden_senders: self.hidden_senders(&caller),
            required_mailboxes: self.required_mailboxes(&caller),
            release_bodies: self.value(Key::ReleaseBodies, &caller).is_on(),
            release_attachments: self.value(Key::ReleaseAttachments, &caller).is_on(),
            mailboxes: names
                .into_iter()
                .zip(places.iter().map(|at| self.access(at, reads_freely, now)))
                .collect(),
        }
    }

    fn access(&self, at: &Reach, reads_freely: bool, now: i64) -> Access {
        let (verdict, source) = self.ruling(Action::Read, at, now);
        if source == Source::NoPreset || !self.allows_account_at(at) || self.hides(at, now) {
            Access::Hidden
        } else if verdict == Verdict::Deny || !self.allows_mailbox(at) {
            // Outside would show a veiled message through its other mailboxes.
            if self.veil(at, now).is_some() { Access::Hidden } else { Access::Outside }
        } else if verdict == Verdict::Ask && reads_freely {
            Access::Ask
        } else {
            Access::Open
        }
    }

    pub(crate) fn allows_account_at(&self, at: &Reach) -> bool {
        at.account().is_empty() || self.admits(Key::AllowedAccounts, at, at.account())
    }

    pub(crate) fn allows_mailbox(&self, at: &Reach) -> bool {
        self.admits(Key::AllowedMailboxes, at, at.mailbox())
    }

    /// Whether the mailbox is hidden, by the list or by a rule.
    pub(crate) fn hides(&self, at: &Reach, now: i64) -> bool {
        self.listings(Key::HiddenMailboxes, at, at.mailbox()).any(|listed| listed)
            || self.veil(at, now).is_some_and(|(verdict, _)| verdict == Verdict::Deny)
    }

    fn required_mailboxes(&self, caller: &Reach) -> Vec<String> {
        let mut names = BTreeSet::new();
        for policy in self.policies() {
            let listed = policy.values(Key::HiddenMailboxes, caller).flat_map(|value| &value.list);
            names.extend(listed.map(|pattern| pattern.folded.as_str()));
            for rule in
                policy.rules.iter().filter(|rule| rule.verdict(Action::Read) == Some(Verdict::Deny))
            {
                let mailbox = rule.reach.mailbox();
                if !mailbox.is_empty() && rule.reach.covers(&caller.with_mailbox(mailbox)) {
                    names.insert(mailbox);
                }
            }
        }
        names.into_iter().map(str::to_owned).collect()
    }

    /// An international domain is given in both spellings, since mail uses either.
    fn hidden_senders(&self, caller: &Reach) -> Vec<String> {
        let mut senders = Vec::new();
        for pattern in self.value(Key::HiddenSenders, caller).list {
            if pattern.folded.contains("xn--") {
                senders
                    .push(with_domain(&pattern.folded, |domain| idna::domain_to_unicode(domain).0));
            }
            senders.push(pattern.folded);
        }
        senders
    }
}

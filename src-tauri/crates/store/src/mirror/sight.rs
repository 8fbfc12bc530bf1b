//! What one caller can see of a mirror. Every query and lookup goes through this.

use model::{Code, Error, MessageId, Result, Role};

use super::entry::domain_key;
use super::{Catalog, Entry, Mailbox, MailboxId, Mirror, Slot};

/// How a mailbox appears to a caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// It shows, with its messages.
    Yes,
    /// It does not show, but its messages may through another mailbox.
    No,
    /// Neither it nor its messages show anywhere.
    Never,
}

/// What policy lets a caller see.
pub struct Rights<'a> {
    /// How each mailbox appears, by name.
    pub mailbox: &'a dyn Fn(&str) -> Shown,
    /// Whether any mailbox could be other than shown, so that a message's places have to be known first.
    pub restricts_mailboxes: bool,
    /// Addresses and domains whose mail shows nowhere, in lower case.
    pub hidden_senders: &'a [String],
    /// Whether bodies can be read and searched.
    pub bodies: bool,
    /// Whether attachments can.
    pub attachments: bool,
    /// The account's own addresses, in lower case.
    pub own: &'a [String],
}

/// [`Rights`], in the catalog's terms.
#[derive(Clone, Debug)]
pub struct Sight {
    shown: Vec<MailboxId>,
    never: Vec<MailboxId>,
    restricts_mailboxes: bool,
    hidden_senders: Vec<u64>,
    hidden_domains: Vec<(usize, u32)>,
    pub(super) own: Vec<String>,
    own_keys: Vec<u64>,
    /// Whether bodies can be read and searched.
    pub bodies: bool,
    /// Whether attachments can.
    pub attachments: bool,
}

impl Mirror {
    /// The sight that these rights give.
    pub fn sight(&self, rights: &Rights<'_>) -> Sight {
        let catalog = self.catalog();
        let with = |wanted| {
            let all = (0..).zip(&catalog.state.mailboxes);
            all.filter(|(_, mailbox)| (rights.mailbox)(&mailbox.name) == wanted)
                .map(|(id, _)| id)
                .collect()
        };
        let (addresses, domains): (Vec<_>, Vec<_>) =
            rights.hidden_senders.iter().partition(|name| name.contains('@'));
        // Only three labels are kept, so a longer domain hides its neighbours too.
        let domain = |name: &String| {
            let labels = name.split('.').count().min(3);
            (labels - 1, domain_key(&self.salt, name, labels))
        };
        Sight {
            shown: with(Shown::Yes),
            never: with(Shown::Never),
            restricts_mailboxes: rights.restricts_mailboxes,
            hidden_senders: addresses.into_iter().map(|address| self.salt.hash(address)).collect(),
            hidden_domains: domains.into_iter().map(domain).collect(),
            own: rights.own.to_vec(),
            own_keys: rights.own.iter().map(|address| self.salt.hash(address)).collect(),
            bodies: rights.bodies,
            attachments: rights.attachments,
        }
    }
}

impl Sight {
    /// Whether the message exists for this caller.
    pub fn sees(&self, catalog: &Catalog, entry: &Entry) -> bool {
        let in_any = |mailboxes: &[MailboxId]| mailboxes.iter().any(|id| catalog.holds(*id, entry));
        entry.exists()
            && !self.hidden_senders.contains(&entry.sender)
            && !self.hidden_domains.iter().any(|(place, key)| entry.domains[*place] == *key)
            && (!self.restricts_mailboxes
                || entry.settles_in <= catalog.state.settled_round
                    && !in_any(&self.never)
                    // Deleting hidden mail must not bring it to light in Trash.
                    && entry.origin.is_none_or(|origin| !self.never.contains(&origin))
                    && in_any(&self.shown))
    }

    /// The messages that exist for this caller.
    pub fn entries<'a>(&'a self, catalog: &'a Catalog) -> impl Iterator<Item = (Slot, &'a Entry)> {
        catalog.entries().filter(|(_, entry)| self.sees(catalog, entry))
    }

    /// The first slot from `start` on that may show later, being unused or not yet placed.
    pub fn known_until(&self, catalog: &Catalog, start: Slot) -> Slot {
        let is_unplaced = |slot: &Slot| {
            self.restricts_mailboxes
                && catalog.entry(*slot).settles_in > catalog.state.settled_round
        };
        (start..catalog.next_slot()).find(is_unplaced).unwrap_or(catalog.next_slot())
    }

    /// The message with this id. One that is hidden gives the same error as one that never was.
    pub fn slot(&self, catalog: &Catalog, id: MessageId) -> Result<Slot> {
        catalog
            .slot_of(id)
            .filter(|slot| self.sees(catalog, catalog.entry(*slot)))
            .ok_or_else(|| MessageId::unknown(id))
    }

    /// Whether the mailbox exists for this caller.
    pub fn shows(&self, mailbox: MailboxId) -> bool {
        !self.restricts_mailboxes || self.shown.contains(&mailbox)
    }

    /// The mailboxes that exist for this caller.
    pub fn mailboxes<'a>(
        &'a self,
        catalog: &'a Catalog,
    ) -> impl Iterator<Item = (MailboxId, &'a Mailbox)> {
        catalog.mailboxes().filter(|(id, _)| self.shows(*id))
    }

    /// The mailbox that an agent means by `name`: its full name, or the end of it, in any case.
    pub fn mailbox(
        &self,
        catalog: &Catalog,
        name: &str,
        fits: impl Fn(Role) -> bool,
    ) -> Result<MailboxId> {
        let loose = |name: &str| name.trim().to_lowercase().replace(['-', '_'], " ");
        let wanted = loose(name);
        let candidates: Vec<_> =
            self.mailboxes(catalog).filter(|(_, mailbox)| fits(mailbox.role)).collect();
        let tests: [&dyn Fn(&Mailbox) -> bool; 4] = [
            &|mailbox| mailbox.name == name,
            &|mailbox| loose(&mailbox.name) == wanted,
            &|mailbox| Some(mailbox.role) == role_called(&wanted),
            &|mailbox| loose(&mailbox.name).ends_with(&format!("/{wanted}")),
        ];
        for test in tests {
            match candidates.iter().filter(|(_, mailbox)| test(mailbox)).collect::<Vec<_>>()[..] {
                [] => {}
                [(id, _)] => return Ok(*id),
                [(_, first), (_, second), ..] => {
                    let names = format!("{:?} or {:?}", first.name, second.name);
                    return Err(Error::invalid(format!(
                        "{name:?} could be {names}; give the full name."
                    )));
                }
            }
        }
        Err(Error::new(
            Code::NotFound,
            format!(
                "No mailbox that fits here is called {name:?}; mailboxes_list gives the names, and mailboxes_create makes one."
            ),
        ))
    }

    /// Whether the owner wrote the message.
    pub fn is_own(&self, entry: &Entry) -> bool {
        entry.kind == Some(super::Kind::Sent) || self.own_keys.contains(&entry.sender)
    }
}

fn role_called(name: &str) -> Option<Role> {
    Some(match name {
        "sent" => Role::Sent,
        "draft" | "drafts" => Role::Drafts,
        "archive" => Role::Archive,
        "spam" | "junk" => Role::Spam,
        "trash" | "bin" => Role::Trash,
        "starred" => Role::Starred,
        "all" | "all mail" => Role::All,
        _ => return None,
    })
}

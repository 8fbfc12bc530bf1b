//! One account as one caller may see it. Tools reach mail only through this, and it notes what they took.

mod content;
mod folders;
mod known;
mod search;

use std::sync::Arc;

use model::plan::{Plan, Sources, Target, Work};
use model::{Address, Caller, Code, Error, MessageId, Result, Role};
use parking_lot::RwLockReadGuard;
use policy::{Access, Scope, Subject};
use store::mirror::{Catalog, MailboxId, Rights, Shown, Sight, Slot};

pub use self::search::Found;
use crate::account::{Account, Standing};
use crate::home::{Home, InForce};
use crate::object::Object;
use crate::stamp;

pub struct View<'a> {
    pub home: &'a Home,
    pub account: Arc<Account>,
    pub caller: &'a Caller,
    pub tool: &'a str,
    pub policy: Arc<InForce>,
    /// The account's own addresses, the default sender first.
    pub own: Vec<Address>,
    pub now: i64,
    /// What shows, given the mailboxes that the call has named so far.
    pub sight: Sight,
    /// What the answer has to say about itself.
    pub notes: Object,
    /// Whether a message went between being found and being read.
    pub is_overtaken: bool,
    /// None for the owner, who sees everything.
    scope: Option<Scope>,
    /// What can be named. It differs from `sight` in the mailboxes that are read only with approval.
    nameable: Sight,
    sources: Sources,
    skipped: Vec<(MessageId, Error)>,
    opened: Option<content::Opened>,
}

impl<'a> View<'a> {
    /// What policy lets a client see through a tool.
    pub fn of_client(
        home: &'a Home,
        account: Arc<Account>,
        caller: &'a Caller,
        tool: &'a str,
        policy: Arc<InForce>,
    ) -> Result<Self> {
        let subject = Subject { client: &caller.client, account: &account.config.name, tool };
        let scope = policy.rules.scope(&subject, stamp::now());
        if misses_mailbox(&account, &scope) {
            let message = "A mailbox that the owner's policy names is missing, so no mail is shown; ask the owner to check the policy.";
            return Err(Error::new(Code::Denied, message));
        }
        Ok(Self::new(home, account, caller, tool, policy, Some(scope)))
    }

    /// Everything, for the owner's own pages and undo.
    pub fn of_owner(
        home: &'a Home,
        account: Arc<Account>,
        caller: &'a Caller,
        tool: &'a str,
    ) -> Self {
        Self::new(home, account, caller, tool, home.in_force(), None)
    }

    fn new(
        home: &'a Home,
        account: Arc<Account>,
        caller: &'a Caller,
        tool: &'a str,
        policy: Arc<InForce>,
        scope: Option<Scope>,
    ) -> Self {
        let own = home.own_addresses(&account.config, &account.learned.lock());
        let nameable = sight(&account, scope.as_ref(), &own, |_| true);
        let is_restricted = scope.as_ref().is_some_and(Scope::restricts_mailboxes);
        let sight = if is_restricted {
            sight(&account, scope.as_ref(), &own, |_| false)
        } else {
            nameable.clone()
        };
        let (sources, skipped, notes) = Default::default();
        Self {
            home,
            account,
            caller,
            tool,
            policy,
            own,
            now: stamp::now(),
            sight,
            notes,
            is_overtaken: false,
            scope,
            nameable,
            sources,
            skipped,
            opened: None,
        }
    }

    pub fn is_owners(&self) -> bool {
        self.scope.is_none()
    }

    pub fn catalog(&self) -> RwLockReadGuard<'_, Catalog> {
        self.account.mirror.catalog()
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject { client: &self.caller.client, account: &self.account.config.name, tool: self.tool }
    }

    /// The message that an agent names.
    pub fn slot(&self, id: &str) -> Result<Slot> {
        self.slot_of(id.parse()?)
    }

    pub fn slot_of(&self, id: MessageId) -> Result<Slot> {
        self.nameable.slot(&self.catalog(), id).map_err(|error| self.unless_syncing(error))
    }

    pub fn id(&self, slot: Slot) -> MessageId {
        self.catalog().entry(slot).id()
    }

    /// The mailbox that an agent names, among those of a fitting role.
    pub fn mailbox(&self, name: &str, fits: impl Fn(Role) -> bool) -> Result<MailboxId> {
        self.nameable
            .mailbox(&self.catalog(), name, fits)
            .map_err(|error| self.unless_syncing(error))
    }

    /// The full name of the mailbox with this role.
    pub fn name_for(&self, role: Role) -> Result<String> {
        let catalog = self.catalog();
        let found = catalog.mailbox_for(role).map(|id| catalog.mailbox(id).name.clone());
        found.ok_or_else(|| {
            let message =
                format!("This account has no {role:?} mailbox; name another with messages_move.");
            self.unless_syncing(Error::new(Code::UnsupportedSemantics, message))
        })
    }

    /// Whether the caller may know of the mailbox.
    pub fn can_name(&self, mailbox: MailboxId) -> bool {
        self.nameable.shows(mailbox)
    }

    /// A message and where it is, for a plan.
    pub fn target(&self, slot: Slot) -> Target {
        let catalog = self.catalog();
        let (entry, name) = (catalog.entry(slot), |id| catalog.mailbox(id).name.clone());
        let mut labels: Vec<_> =
            catalog.labels(entry).filter(|id| self.can_name(*id)).map(name).collect();
        labels.sort_unstable();
        Target { id: entry.id(), location: catalog.location(entry).map(name), labels }
    }

    /// Leaves a message out of the plan, which will say why.
    pub fn skip(&mut self, id: MessageId, reason: Error) {
        self.skipped.push((id, reason));
    }

    /// Notes that the call reads, though perhaps no message.
    pub fn note_reading(&mut self) {
        self.sources.read = true;
    }

    /// Notes that codes or sign-in links may come out.
    pub fn note_revealing(&mut self) {
        self.sources.reveals = true;
    }

    /// Notes that the call reads in a mailbox. One that needs approval shows from now on, and policy will ask.
    pub fn enter(&mut self, mailbox: MailboxId) {
        self.note_reading();
        let name = self.catalog().mailbox(mailbox).name.clone();
        if self.sources.mailboxes.insert(name) && !self.sight.shows(mailbox) {
            let is_entered = |name: &str| self.sources.mailboxes.contains(name);
            self.sight = sight(&self.account, self.scope.as_ref(), &self.own, is_entered);
        }
    }

    /// Notes that the call takes something from these messages.
    pub fn take(&mut self, slots: &[Slot]) {
        self.note_reading();
        let account = Arc::clone(&self.account);
        let (catalog, mut mailboxes) = (account.mirror.catalog(), Vec::new());
        for entry in slots.iter().map(|slot| catalog.entry(*slot)) {
            self.sources.messages.insert(entry.id());
            let homes = catalog.locations(entry).chain(catalog.labels(entry));
            mailboxes.extend(homes.filter(|id| self.can_name(*id)));
        }
        mailboxes.sort_unstable();
        mailboxes.dedup();
        mailboxes.into_iter().for_each(|mailbox| self.enter(mailbox));
    }

    /// Freezes what has been planned.
    pub fn plan(&self, work: Work) -> Plan {
        let (account, tool) = (self.account.config.name.clone(), self.tool.to_owned());
        Plan { account, tool, work, sources: self.sources.clone(), skipped: self.skipped.clone() }
    }

    /// Whether a message exists and is out of the caller's sight.
    pub fn hides(&self, id: MessageId) -> bool {
        let exists = |catalog: &Catalog| {
            catalog.slot_of(id).is_some_and(|slot| catalog.entry(slot).exists())
        };
        exists(&self.catalog()) && self.slot_of(id).is_err()
    }

    /// What an answer says when the mirror is not current.
    pub fn caveat(&self) -> Object {
        let said = Object::new();
        match self.account.standing() {
            Standing::Current => said,
            Standing::Offline(error) => {
                said.with("offline", format!("This may be out of date. {error}"))
            }
            Standing::Syncing(percent) => said
                .with("syncing", format!("Only {percent}% of the mail is in yet, newest first.")),
            Standing::Stale(None) => {
                said.with("stale", "Bridge has not answered yet, so this may be out of date.")
            }
            Standing::Stale(Some(time)) => {
                said.with("stale", format!("This is as of {}.", stamp::date(time)))
            }
        }
    }

    /// Fails where there is nothing to answer from, which must not look like an empty account.
    pub fn check_usable(&self) -> Result<()> {
        if self.catalog().mailboxes().next().is_some() {
            return Ok(());
        }
        Err(self.unless_syncing(syncing()))
    }

    /// Fails unless the mirror has all the mail.
    pub fn check_complete(&self) -> Result<()> {
        match self.account.standing() {
            Standing::Current => Ok(()),
            Standing::Offline(error) => Err(error),
            Standing::Syncing(_) | Standing::Stale(_) => Err(syncing()),
        }
    }

    /// What has not been seen yet is not known to be missing.
    fn unless_syncing(&self, error: Error) -> Error {
        if self.catalog().has_been_complete() {
            error
        } else {
            self.check_complete().err().unwrap_or(error)
        }
    }
}

/// Whether a mailbox that policy hides is known not to exist. Its mail could then be anywhere.
pub fn misses_mailbox(account: &Account, scope: &Scope) -> bool {
    let catalog = account.mirror.catalog();
    catalog.has_been_complete()
        && scope.misses_mailbox(catalog.mailboxes().map(|(_, mailbox)| &*mailbox.name))
}

/// The failure of a call that needs more mail than has been synced.
pub fn syncing() -> Error {
    Error::new(Code::Syncing, "Drawbridge is still catching up with Bridge; try again in a moment.")
}

fn sight(
    account: &Account,
    scope: Option<&Scope>,
    own: &[Address],
    is_entered: impl Fn(&str) -> bool,
) -> Sight {
    let restriction = scope.filter(|scope| scope.restricts_mailboxes());
    let mailbox = |name: &str| match restriction.map_or(Access::Open, |scope| scope.access(name)) {
        Access::Open => Shown::Yes,
        Access::Ask if is_entered(name) => Shown::Yes,
        Access::Outside => Shown::No,
        Access::Ask | Access::Hidden => Shown::Never,
    };
    account.mirror.sight(&Rights {
        mailbox: &mailbox,
        restricts_mailboxes: restriction.is_some(),
        hidden_senders: scope.map_or(&[], |scope| &scope.hidden_senders),
        bodies: scope.is_none_or(|scope| scope.release_bodies),
        attachments: scope.is_none_or(|scope| scope.release_attachments),
        own: &own.iter().map(Address::key).collect::<Vec<_>>(),
    })
}

//! Listing, opening, making, renaming and deleting mailboxes.

use imap_proto::{MailboxDatum, MailboxListData, NameAttribute, Response, ResponseCode};
use model::{Code, Error, Result, Role};

use super::{Command, Imap, Open, syntax};
use crate::failure;

/// What servers without special-use attributes call their mailboxes, the likeliest first.
const WELL_KNOWN: &[(Role, &[&str])] = &[
    (Role::Sent, &["Sent", "Sent Items", "Sent Messages", "Sent Mail"]),
    (Role::Drafts, &["Drafts"]),
    (Role::Archive, &["Archive", "Archives"]),
    (Role::Spam, &["Spam", "Junk", "Junk E-mail", "Junk Email"]),
    (Role::Trash, &["Trash", "Deleted Items", "Deleted Messages"]),
];

/// A mailbox that can be opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    /// Its full name, decoded.
    pub name: String,
    /// What it means.
    pub role: Role,
}

/// What the server said on opening a mailbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selected {
    /// UIDs mean the same messages for as long as this stays the same.
    pub uid_validity: u32,
}

impl Imap {
    /// The mailboxes that can be opened, by name.
    pub async fn list(&mut self) -> Result<Vec<Listed>> {
        let mut mailboxes = self.listing(r#"LIST "" "*""#).await?;
        mailboxes.sort_by(|left, right| left.name.cmp(&right.name));
        if !self.is_bridge() {
            assign_well_known(&mut mailboxes);
        }
        Ok(mailboxes)
    }

    /// Opens a mailbox for reading. If that fails, no mailbox is open.
    pub async fn examine(&mut self, mailbox: &str) -> Result<Selected> {
        self.enter(mailbox, false).await
    }

    /// Opens a mailbox for reading and changing. If that fails, no mailbox is open.
    pub async fn select(&mut self, mailbox: &str) -> Result<Selected> {
        self.enter(mailbox, true).await
    }

    /// Makes a folder or label. Bridge makes a folder's missing parents too.
    pub async fn create(&mut self, name: &str) -> Result<()> {
        self.check_new(name)?;
        self.run(Command::patient(
            "create the mailbox",
            &format!("CREATE {}", syntax::mailbox(name)),
        ))
        .await
    }

    /// Renames a folder or label, closing it first if it is open.
    pub async fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.check_owned(from)?;
        self.check_new(to)?;
        self.leave(from).await?;
        let line = format!("RENAME {} {}", syntax::mailbox(from), syntax::mailbox(to));
        self.run(Command::patient("rename the mailbox", &line)).await
    }

    /// Deletes a folder or label, even a full one, closing it first if it is open.
    pub async fn delete(&mut self, name: &str) -> Result<()> {
        self.check_owned(name)?;
        self.leave(name).await?;
        self.run(Command::patient(
            "delete the mailbox",
            &format!("DELETE {}", syntax::mailbox(name)),
        ))
        .await
    }

    /// Subscribes or unsubscribes, and says whether that changed anything.
    pub async fn subscribe(&mut self, name: &str, on: bool) -> Result<bool> {
        // Bridge refuses a repeat, and other servers do not say that it is one.
        let subscribed = self.listing(r#"LSUB "" "*""#).await?;
        if subscribed.iter().any(|mailbox| is_same(&mailbox.name, name)) == on {
            return Ok(false);
        }
        let verb = if on { "SUBSCRIBE" } else { "UNSUBSCRIBE" };
        let line = format!("{verb} {}", syntax::mailbox(name));
        self.run(Command::brisk("change the subscription", &line)).await.map(|()| true)
    }

    async fn listing(&mut self, line: &str) -> Result<Vec<Listed>> {
        let is_bridge = self.is_bridge();
        let mut mailboxes = Vec::new();
        self.exec(Command::brisk("list the mailboxes", line), |response| {
            if let Response::MailboxData(MailboxDatum::List(entry)) = response {
                mailboxes.extend(listed(&entry, is_bridge));
            }
        })
        .await?;
        Ok(mailboxes)
    }

    async fn enter(&mut self, name: &str, writable: bool) -> Result<Selected> {
        self.open = None;
        let line =
            format!("{} {}", if writable { "SELECT" } else { "EXAMINE" }, syntax::mailbox(name));
        let mut selected = Selected::default();
        let note = |response| {
            if let Response::Data { outcome, .. } = response
                && let Some(ResponseCode::UidValidity(value)) = outcome.code
            {
                selected.uid_validity = value;
            }
        };
        if !self.accepts(Command::brisk("open the mailbox", &line), note).await? {
            return Err(Error::new(
                Code::NotFound,
                "That mailbox does not exist; list the mailboxes again.",
            ));
        }
        if selected.uid_validity == 0 {
            return Err(failure::garbled());
        }
        let uid_validity = selected.uid_validity;
        self.open = Some(Open { name: name.to_owned(), uid_validity, writable, ..Open::default() });
        Ok(selected)
    }

    /// Makes sure that neither `name` nor a child of it is selected: Bridge hangs up on deleting
    /// that, and after a rename we would know it by the wrong name. CLOSE would expunge.
    async fn leave(&mut self, name: &str) -> Result<()> {
        if self.open.as_ref().is_none_or(|open| open.name.starts_with(name.trim_end_matches('/'))) {
            self.open = None;
            self.accepts(Command::brisk("close the mailbox", "UNSELECT"), drop).await?;
        }
        Ok(())
    }

    /// Renaming INBOX empties it, and Bridge leaves most of its other mailboxes to Proton to guard.
    fn check_owned(&self, name: &str) -> Result<()> {
        let name = name.trim_end_matches('/');
        if is_same(name, "INBOX") {
            return Err(Error::invalid(
                "The inbox cannot be made, renamed or deleted; name a folder or label.",
            ));
        }
        if self.is_bridge() && !(name.starts_with("Folders/") || name.starts_with("Labels/")) {
            return Err(Error::invalid(
                "Only folders and labels can be made, renamed or deleted; start the name with Folders/ or Labels/.",
            ));
        }
        Ok(())
    }

    fn check_new(&self, name: &str) -> Result<()> {
        self.check_owned(name)?;
        if name.contains(char::is_control) {
            return Err(Error::invalid(
                "The name holds a line break or other control character; remove it.",
            ));
        }
        // Bridge refuses a nested label only after it has made the outer one.
        if self.is_bridge() && name.strip_prefix("Labels/").is_some_and(|label| label.contains('/'))
        {
            return Err(Error::invalid("Labels cannot be nested; choose a name without a slash."));
        }
        Ok(())
    }
}

/// Only INBOX ignores case.
pub fn is_same(left: &str, right: &str) -> bool {
    left == right || [left, right].iter().all(|name| name.eq_ignore_ascii_case("INBOX"))
}

fn listed(entry: &MailboxListData<'_>, is_bridge: bool) -> Option<Listed> {
    if entry.name_attributes.contains(&NameAttribute::NoSelect) {
        return None;
    }
    let name = syntax::decode_mailbox(&entry.name)?;
    let role = match name.as_str() {
        "INBOX" => Role::Inbox,
        "Scheduled" if is_bridge => Role::Scheduled,
        "Recovered Messages" if is_bridge => Role::Recovered,
        name if is_bridge && name.starts_with("Labels/") => Role::Label,
        _ => entry.name_attributes.iter().find_map(special_use).unwrap_or(Role::Folder),
    };
    Some(Listed { name, role })
}

fn special_use(attribute: &NameAttribute<'_>) -> Option<Role> {
    match attribute {
        NameAttribute::All => Some(Role::All),
        NameAttribute::Archive => Some(Role::Archive),
        NameAttribute::Drafts => Some(Role::Drafts),
        NameAttribute::Flagged => Some(Role::Starred),
        NameAttribute::Junk => Some(Role::Spam),
        NameAttribute::Sent => Some(Role::Sent),
        NameAttribute::Trash => Some(Role::Trash),
        _ => None,
    }
}

/// Gives each role that no attribute claimed to one folder, by its name.
fn assign_well_known(mailboxes: &mut [Listed]) {
    for &(role, names) in WELL_KNOWN {
        let named = |name: &&str| {
            mailboxes.iter().position(|mailbox| {
                let own =
                    ["INBOX.", "INBOX/"].iter().find_map(|root| mailbox.name.strip_prefix(root));
                mailbox.role == Role::Folder
                    && own.unwrap_or(&mailbox.name).eq_ignore_ascii_case(name)
            })
        };
        if mailboxes.iter().all(|mailbox| mailbox.role != role)
            && let Some(index) = names.iter().find_map(named)
        {
            mailboxes[index].role = role;
        }
    }
}

//! The commands that name a mailbox.

use std::collections::BTreeMap;

use super::{
    Failure, Outcome, Session,
    command::MailboxCommand,
    snapshot::{Removals, Snapshot},
    text::{decode_name, encode_name, quoted},
};
use crate::{
    mail::Header,
    state::{Access, BoxId, Flags, Table, canonical},
};

impl Session {
    pub(super) fn mailbox_command(&mut self, command: MailboxCommand) -> Outcome {
        let (done, result) = match command {
            MailboxCommand::Select { name, read_only } => {
                return self.select(&decode_name(&name)?, read_only);
            }
            MailboxCommand::List { pattern, subscribed } => {
                return self.list(&decode_name(&pattern)?, subscribed);
            }
            MailboxCommand::Status { name, items } => {
                return self.status(&decode_name(&name)?, &items);
            }
            MailboxCommand::Append { name, flags, raw } => {
                return self.append(&decode_name(&name)?, &flags, raw);
            }
            MailboxCommand::Create(name) => {
                ("CREATE", self.access(|access| access.create(&decode_name(&name)?)))
            }
            MailboxCommand::Delete(name) => {
                ("DELETE", self.access(|access| access.delete(&decode_name(&name)?)))
            }
            MailboxCommand::Rename(old, new) => (
                "RENAME",
                self.access(|access| access.rename(&decode_name(&old)?, &decode_name(&new)?)),
            ),
            MailboxCommand::Subscribe { name, on } => (
                if on { "SUB" } else { "UNSUBSCRIBE" },
                self.access(|access| access.subscribe(&decode_name(&name)?, on)),
            ),
        };
        result.map(|()| done.into())
    }

    /// If this fails, the mailbox that was selected stays selected.
    fn select(&mut self, name: &str, read_only: bool) -> Outcome {
        let (mailbox, validity, next_uid, entries) = self.access(|access| {
            let (id, &Table { validity, next_uid, .. }) = access.mailbox(name)?;
            Ok((
                id,
                validity,
                next_uid,
                access.tables.watch(access.session, id, read_only, self.wake.clone()),
            ))
        })?;
        let flags = match mailbox {
            BoxId::AllMail => Flags::of(Flags::FLAGGED | Flags::SEEN),
            _ => Flags::of(Flags::FORWARDED | Flags::DELETED | Flags::FLAGGED | Flags::SEEN),
        };
        self.wire.send(format!("* {flags}"));
        let snapshot = self.selected.insert(Snapshot::new(mailbox, read_only, entries));
        self.wire.send(format!("* {} EXISTS", snapshot.entries.len()));
        self.wire.send(format!("* {} RECENT", snapshot.recent));
        let mut note = |code: String, words: &str| {
            self.wire.send(if read_only {
                format!("* OK [{code}]")
            } else {
                format!("* OK [{code}] {words}")
            });
        };
        note(format!("PERMANENT{flags}"), "Flags permitted");
        note(format!("UIDNEXT {next_uid}"), "Predicted next UID");
        note(format!("UIDVALIDITY {validity}"), "UIDs valid");
        if let Some(position) =
            snapshot.entries.iter().position(|entry| !entry.flags.has(Flags::SEEN))
        {
            note(format!("UNSEEN {}", position + 1), "Unseen messages");
        }
        Ok(if read_only { "[READ-ONLY] EXAMINE" } else { "[READ-WRITE] SELECT" }.into())
    }

    fn list(&mut self, pattern: &str, subscribed: bool) -> Outcome {
        let verb = if subscribed { "LSUB" } else { "LIST" };
        let mut names = self.access(|access| Ok(listing(access, subscribed)))?;
        // An empty pattern asks for the delimiter.
        names.extend(pattern.is_empty().then(|| (String::new(), NOSELECT.to_owned())));
        let mut names: Vec<_> =
            names.into_iter().filter(|(name, _)| matches(canonical(pattern), name)).collect();
        fastrand::shuffle(&mut names);
        for (name, attributes) in names {
            self.wire.send(format!("* {verb} ({attributes}) \"/\" {}", quoted(encode_name(&name))));
        }
        Ok(verb.into())
    }

    fn status(&mut self, name: &str, items: &[String]) -> Outcome {
        let response = self.access(|access| {
            let (id, table) = access.mailbox(name)?;
            let is_unseen = |key: &usize| {
                access.tables.flags(*key).is_some_and(|flags| !flags.has(Flags::SEEN))
            };
            let value = |item: &str| match item {
                "MESSAGES" => table.count(),
                "RECENT" => table.recent(),
                "UIDNEXT" => table.next_uid as usize,
                "UIDVALIDITY" => table.validity as usize,
                _ => access.tables.keys(id).into_iter().filter(is_unseen).count(),
            };
            let values: Vec<_> =
                items.iter().map(|item| format!("{item} {}", value(item))).collect();
            Ok(format!("* STATUS {} ({})", quoted(encode_name(&table.name)), values.join(" ")))
        })?;
        self.catch_up(Removals::Report)?;
        self.wire.send(response);
        Ok("STATUS".into())
    }

    fn append(&mut self, name: &str, flags: &Flags, raw: &[u8]) -> Outcome {
        let (mailbox, validity) = self.access(|access| access.target(name))?;
        let header = Header::parse(raw).0;
        if let Some(field) = ["Date", "From"].into_iter().find(|field| header.get(field).is_none())
            && mailbox != BoxId::Drafts
        {
            let complaint = format!(
                "invalid rfc5322 message: Required header field '{field}' not found or empty"
            );
            return Err(Failure::Bad(complaint));
        }
        let uid =
            self.access(|access| access.append(mailbox, flags, raw, self.shared.clock.now()))?;
        if self.selected.as_ref().is_some_and(|snapshot| snapshot.mailbox == mailbox) {
            self.catch_up(Removals::Report)?;
        }
        Ok(format!("[APPENDUID {validity} {uid}] APPEND"))
    }
}

const NOSELECT: &str = "\\Noselect";

/// Every name that LIST or LSUB can show, with its attributes.
fn listing(access: &Access, subscribed: bool) -> BTreeMap<String, String> {
    let is_listed = |id: BoxId, table: &Table| match id {
        _ if subscribed && !table.subscribed => false,
        BoxId::Scheduled | BoxId::Recovered => table.count() > 0,
        BoxId::AllMail => access.show_all_mail,
        _ => true,
    };
    let mailboxes = access.tables.mailboxes.iter().filter(|(id, table)| is_listed(**id, table));
    let mut names: BTreeMap<_, _> =
        mailboxes.map(|(id, table)| (table.name.clone(), attributes(*id, table))).collect();
    let placeholders: Vec<String> = if subscribed {
        access.tables.lingering.clone()
    } else {
        names
            .keys()
            .flat_map(|name| name.match_indices('/').map(|(end, _)| name[..end].to_owned()))
            .collect()
    };
    for name in placeholders {
        names.entry(name).or_insert_with(|| NOSELECT.into());
    }
    names
}

fn attributes(id: BoxId, table: &Table) -> String {
    const LEAF: &str = "\\Noinferiors";
    let mut attributes = match id {
        BoxId::Inbox | BoxId::Scheduled | BoxId::Recovered => vec![LEAF],
        BoxId::Sent => vec![LEAF, "\\Sent"],
        BoxId::Drafts => vec![LEAF, "\\Drafts"],
        BoxId::Archive => vec![LEAF, "\\Archive"],
        BoxId::Spam => vec![LEAF, "\\Junk"],
        BoxId::Trash => vec![LEAF, "\\Trash"],
        BoxId::Starred => vec![LEAF, "\\Flagged"],
        BoxId::AllMail => vec![LEAF, "\\All"],
        BoxId::FolderRoot | BoxId::LabelRoot => vec![NOSELECT],
        BoxId::Folder(_) | BoxId::Label(_) => Vec::new(),
    };
    attributes.push(if table.recent() > 0 { "\\Marked" } else { "\\Unmarked" });
    attributes.sort_unstable();
    attributes.join(" ")
}

/// Whether `name` fits a pattern in which `*` is anything, and `%` anything but a slash.
fn matches(pattern: &str, name: &str) -> bool {
    let name = name.as_bytes();
    // Whether the pattern so far fits the first `n` bytes of the name.
    let mut fits: Vec<_> = (0..=name.len()).map(|length| length == 0).collect();
    for symbol in pattern.bytes() {
        if matches!(symbol, b'*' | b'%') {
            (0..name.len())
                .for_each(|at| fits[at + 1] |= fits[at] && (symbol == b'*' || name[at] != b'/'));
        } else {
            (0..name.len()).rev().for_each(|at| fits[at + 1] = fits[at] && name[at] == symbol);
            fits[0] = false;
        }
    }
    fits[name.len()]
}

//! The commands that Bridge knows: IMAP4rev1 with ID, IDLE, MOVE, UIDPLUS and UNSELECT.

use super::{
    cursor::{Cursor, Parsed},
    fetch::{self, Item},
    search::Query,
    set::Set,
};
use crate::state::{Change, Flags};

/// A command, by the state that it needs.
pub enum Command<'a> {
    Capability,
    Id,
    Noop,
    Logout,
    StartTls,
    Login { user: String, password: String },
    Authenticate,
    Idle,
    Mailbox(MailboxCommand<'a>),
    Message(MessageCommand),
}

/// A command that needs a login. Mailbox names are still in modified UTF-7.
pub enum MailboxCommand<'a> {
    Select { name: String, read_only: bool },
    Create(String),
    Delete(String),
    Rename(String, String),
    Subscribe { name: String, on: bool },
    List { pattern: String, subscribed: bool },
    Status { name: String, items: Vec<String> },
    Append { name: String, flags: Flags, raw: &'a [u8] },
}

/// A command that needs a selected mailbox.
pub enum MessageCommand {
    Check,
    Close,
    Unselect,
    Expunge(Option<Set>),
    Fetch { set: Set, items: Vec<Item> },
    Search(Query),
    Store { set: Set, change: Change, flags: Flags, silent: bool },
    Copy { set: Set, name: String },
    Move { set: Set, name: String },
}

impl Command<'_> {
    /// Whether the command has to wait for Proton's API.
    pub fn calls_api(&self) -> bool {
        use {MailboxCommand::*, MessageCommand::*};
        matches!(
            self,
            Self::Mailbox(Create(_) | Delete(_) | Rename(..) | Append { .. })
                | Self::Message(Expunge(_) | Store { .. } | Copy { .. } | Move { .. })
        )
    }
}

/// Parses a command. An error is the whole BAD response.
pub fn parse(input: &[u8]) -> Result<(String, Command<'_>), String> {
    let mut cursor = Cursor::new(input);
    let tag = cursor.atom(b"").map_err(|complaint| format!(" BAD {complaint}"))?;
    let command =
        cursor.space().and_then(command).map_err(|complaint| format!("{tag} BAD {complaint}"))?;
    if cursor.rest() != b"\r\n" {
        // Bridge loses the tag here, so a client that waits for it hangs.
        return cursor.error("expected CR").map_err(|complaint| format!(" BAD {complaint}"));
    }
    Ok((tag, command))
}

fn command<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    let verb = cursor.word();
    Ok(match verb.as_str() {
        "CAPABILITY" => Command::Capability,
        "NOOP" => Command::Noop,
        "LOGOUT" => Command::Logout,
        "STARTTLS" => Command::StartTls,
        "IDLE" => Command::Idle,
        "ID" => {
            if !cursor.space()?.eat("NIL") {
                cursor.list(Cursor::string)?;
            }
            Command::Id
        }
        "LOGIN" => Command::Login { user: argument(cursor)?, password: argument(cursor)? },
        "AUTHENTICATE" if cursor.space()?.word() != "PLAIN" => {
            return cursor.error("unsupported authentication mechanism");
        }
        "AUTHENTICATE" if cursor.sees(b' ') => return cursor.error("expected CR"),
        "AUTHENTICATE" => Command::Authenticate,
        "CHECK" => Command::Message(MessageCommand::Check),
        "CLOSE" => Command::Message(MessageCommand::Close),
        "UNSELECT" => Command::Message(MessageCommand::Unselect),
        "EXPUNGE" => Command::Message(MessageCommand::Expunge(None)),
        "FETCH" | "SEARCH" | "STORE" | "COPY" | "MOVE" => {
            Command::Message(message_command(cursor, &verb, false)?)
        }
        "UID" => {
            let verb = cursor.space()?.word();
            Command::Message(message_command(cursor, &verb, true)?)
        }
        _ => Command::Mailbox(mailbox_command(cursor, &verb)?),
    })
}

fn mailbox_command<'a>(cursor: &mut Cursor<'a>, verb: &str) -> Parsed<MailboxCommand<'a>> {
    Ok(match verb {
        "SELECT" | "EXAMINE" => {
            MailboxCommand::Select { name: argument(cursor)?, read_only: verb == "EXAMINE" }
        }
        "CREATE" => MailboxCommand::Create(argument(cursor)?),
        "DELETE" => MailboxCommand::Delete(argument(cursor)?),
        "RENAME" => MailboxCommand::Rename(argument(cursor)?, argument(cursor)?),
        "SUBSCRIBE" | "UNSUBSCRIBE" => {
            MailboxCommand::Subscribe { name: argument(cursor)?, on: verb == "SUBSCRIBE" }
        }
        "LIST" | "LSUB" => {
            let pattern = argument(cursor)? + &cursor.space()?.string_with(b"%*")?;
            MailboxCommand::List { pattern, subscribed: verb == "LSUB" }
        }
        "STATUS" => MailboxCommand::Status {
            name: argument(cursor)?,
            items: cursor.space()?.list(status_item)?,
        },
        "APPEND" => append(cursor)?,
        _ => return cursor.error(&format!("unknown command '{}'", verb.to_lowercase())),
    })
}

fn message_command(cursor: &mut Cursor, verb: &str, by_uid: bool) -> Parsed<MessageCommand> {
    let set = |cursor: &mut Cursor| Set::parse(cursor.space()?, by_uid);
    Ok(match verb {
        "EXPUNGE" => MessageCommand::Expunge(Some(set(cursor)?)),
        "FETCH" => MessageCommand::Fetch {
            set: set(cursor)?,
            items: fetch::parse(cursor.space()?, by_uid)?,
        },
        "SEARCH" => MessageCommand::Search(Query::parse(cursor.space()?, by_uid)?),
        "COPY" => MessageCommand::Copy { set: set(cursor)?, name: argument(cursor)? },
        "MOVE" => MessageCommand::Move { set: set(cursor)?, name: argument(cursor)? },
        "STORE" => {
            let set = set(cursor)?;
            let signs = [(" +", Change::Add), (" -", Change::Remove), (" ", Change::Replace)];
            let Some((_, change)) = signs.into_iter().find(|(sign, _)| cursor.eat(sign)) else {
                return cursor.error("expected flags");
            };
            cursor.expect("FLAGS")?;
            let silent = cursor.eat(".SILENT");
            MessageCommand::Store { set, change, silent, flags: flags(cursor.space()?)? }
        }
        _ => return cursor.error(&format!("unknown uid command '{}'", verb.to_lowercase())),
    })
}

fn append<'a>(cursor: &mut Cursor<'a>) -> Parsed<MailboxCommand<'a>> {
    let name = argument(cursor)?;
    let mut given = Flags::default();
    if cursor.space()?.sees(b'(') {
        given = flags(cursor)?;
        cursor.space()?;
    }
    if cursor.sees(b'"') {
        // Proton goes by the Date field and ignores this date.
        cursor.string()?;
        cursor.space()?;
    }
    Ok(MailboxCommand::Append { name, flags: given, raw: cursor.literal()? })
}

fn argument(cursor: &mut Cursor) -> Parsed<String> {
    cursor.space()?.string()
}

fn status_item(cursor: &mut Cursor) -> Parsed<String> {
    let item = cursor.word();
    if ["MESSAGES", "RECENT", "UIDNEXT", "UIDVALIDITY", "UNSEEN"].contains(&item.as_str()) {
        Ok(item)
    } else {
        cursor.error(&format!("unknown status attribute '{}'", item.to_lowercase()))
    }
}

fn flags(cursor: &mut Cursor) -> Parsed<Flags> {
    let flag = |cursor: &mut Cursor| cursor.atom(b"\\");
    let names = if cursor.sees(b'(') { cursor.list(flag)? } else { cursor.separated(" ", flag)? };
    let flags = Flags::named(names.iter().map(String::as_str));
    if flags.has(Flags::RECENT) {
        cursor.error("Recent Flag is not allowed in this context")
    } else {
        Ok(flags)
    }
}

//! SEARCH. Text keys are substring tests on bytes that are still encoded, so they miss real matches.

use std::cmp::Ordering;

use mail_parser::{DateTime, decoders::charsets::map::charset_decoder};

use super::{
    cursor::{Cursor, Parsed},
    set::Set,
};
use crate::{
    mail::{Header, MAX_DEPTH},
    state::{Entry, Flags, Refusal},
};

const DAY: i64 = 86_400;

/// A whole SEARCH command.
pub struct Query {
    by_uid: bool,
    charset: Option<String>,
    key: Key,
}

enum Key {
    All(Vec<Key>),
    Or(Box<[Key; 2]>),
    Not(Box<Key>),
    Flags(Flags),
    /// A set, and once it is resolved, whether it names each position.
    In(Set, Vec<bool>),
    Size(Ordering, usize),
    /// The UTC day of INTERNALDATE, or with `sent` the day that the Date field names.
    Day {
        sent: bool,
        order: Ordering,
        day: i64,
    },
    /// The first field of this name only. An absent field counts as empty.
    Header(String, String),
    Body(String),
    Text(String),
}

impl Query {
    /// Parses the arguments of SEARCH.
    pub fn parse(cursor: &mut Cursor, by_uid: bool) -> Parsed<Self> {
        let charset = cursor.eat("CHARSET ").then(|| cursor.string()).transpose()?;
        if charset.is_some() {
            cursor.space()?;
        }
        Ok(Self {
            by_uid,
            charset,
            key: Key::All(cursor.separated(" ", |cursor| Key::parse(cursor, 0))?),
        })
    }

    /// Runs the search, and returns its response.
    pub async fn run(mut self, entries: &[Entry]) -> Result<String, Refusal> {
        let is_known = |charset: &String| {
            ["UTF-8", "US-ASCII"].contains(&charset.to_uppercase().as_str())
                || charset_decoder(charset.as_bytes()).is_some()
        };
        if !self.charset.as_ref().is_none_or(is_known) {
            return Err("[BADCHARSET]".into());
        }
        self.key.resolve(entries)?;
        let mut response = String::from("* SEARCH");
        for (position, entry) in entries.iter().enumerate() {
            if self.key.matches(position, entry)? {
                response.push(' ');
                response +=
                    &if self.by_uid { entry.uid as usize } else { position + 1 }.to_string();
            }
            // A text search reads every file, and must not keep other connections waiting.
            tokio::task::coop::consume_budget().await;
        }
        Ok(response)
    }
}

impl Key {
    fn parse(cursor: &mut Cursor, depth: usize) -> Parsed<Self> {
        let inner = |cursor: &mut Cursor| Self::parse(cursor, depth + 1);
        let needle =
            |cursor: &mut Cursor| Ok::<_, String>(cursor.space()?.string()?.to_ascii_lowercase());
        match cursor.rest().first() {
            _ if depth > MAX_DEPTH => return cursor.error("search keys are nested too deeply"),
            Some(b'(') => return cursor.list(inner).map(Self::All),
            Some(b'*' | b'0'..=b'9') => {
                return Ok(Self::In(Set::parse(cursor, false)?, Vec::new()));
            }
            _ => {}
        }
        let name = cursor.word();
        Ok(match name.as_str() {
            "ALL" => Self::All(Vec::new()),
            "OR" => Self::Or(Box::new([inner(cursor.space()?)?, inner(cursor.space()?)?])),
            "NOT" => inner(cursor.space()?)?.negated(),
            "UID" => Self::In(Set::parse(cursor.space()?, true)?, Vec::new()),
            "ANSWERED" | "DELETED" | "DRAFT" | "FLAGGED" | "RECENT" | "SEEN" => {
                Self::flag(&format!("\\{name}"))
            }
            "UNANSWERED" | "UNDELETED" | "UNDRAFT" | "UNFLAGGED" | "UNSEEN" => {
                Self::flag(&name.replacen("UN", "\\", 1)).negated()
            }
            "NEW" => Self::All(vec![Self::flag("\\Recent"), Self::flag("\\Seen").negated()]),
            "OLD" => Self::flag("\\Recent").negated(),
            "KEYWORD" => Self::flag(&needle(cursor)?),
            "UNKEYWORD" => Self::flag(&needle(cursor)?).negated(),
            "LARGER" => Self::Size(Ordering::Greater, cursor.space()?.number()? as usize),
            "SMALLER" => Self::Size(Ordering::Less, cursor.space()?.number()? as usize),
            "BEFORE" | "SENTBEFORE" => Self::day(cursor, &name, Ordering::Less)?,
            "ON" | "SENTON" => Self::day(cursor, &name, Ordering::Equal)?,
            "SINCE" | "SENTSINCE" => Self::day(cursor, &name, Ordering::Less)?.negated(),
            "FROM" | "TO" | "CC" | "BCC" | "SUBJECT" => Self::Header(name, needle(cursor)?),
            "HEADER" => Self::Header(needle(cursor)?, needle(cursor)?),
            "BODY" => Self::Body(needle(cursor)?),
            "TEXT" => Self::Text(needle(cursor)?),
            _ => return cursor.error(&format!("unknown search key '{}'", name.to_lowercase())),
        })
    }

    fn flag(name: &str) -> Self {
        Self::Flags(Flags::named([name]))
    }

    fn day(cursor: &mut Cursor, name: &str, order: Ordering) -> Parsed<Self> {
        let midnight = format!("{} 00:00:00 +0000", cursor.space()?.string()?.replace('-', " "));
        let Some(date) = DateTime::parse_rfc822(&midnight).filter(DateTime::is_valid) else {
            return cursor.error("expected date");
        };
        Ok(Self::Day {
            sent: name.starts_with("SENT"),
            order,
            day: date.to_timestamp().div_euclid(DAY),
        })
    }

    fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    fn resolve(&mut self, entries: &[Entry]) -> Result<(), Refusal> {
        match self {
            Self::All(keys) => return keys.iter_mut().try_for_each(|key| key.resolve(entries)),
            Self::Or(keys) => return keys.iter_mut().try_for_each(|key| key.resolve(entries)),
            Self::Not(key) => return key.resolve(entries),
            Self::In(set, _) if set.by_uid && entries.is_empty() => {
                return Err("no such message".into());
            }
            Self::In(set, named) => {
                *named = vec![false; entries.len()];
                set.spans(entries).into_iter().for_each(|span| named[span].fill(true));
            }
            _ => {}
        }
        Ok(())
    }

    fn matches(&self, position: usize, entry: &Entry) -> Result<bool, Refusal> {
        let message = &entry.message;
        Ok(match self {
            Self::All(keys) => {
                return keys
                    .iter()
                    .map(|key| key.matches(position, entry))
                    .find(|found| *found != Ok(true))
                    .unwrap_or(Ok(true));
            }
            Self::Or(keys) => {
                keys[0].matches(position, entry)? || keys[1].matches(position, entry)?
            }
            Self::Not(key) => !key.matches(position, entry)?,
            Self::Flags(flags) => entry.flags.includes(flags),
            Self::In(_, named) => named[position],
            Self::Size(order, size) => message.size().cmp(size) == *order,
            Self::Day { sent, order, day } => {
                let written =
                    if *sent { Header::parse(&message.read(false)?).0.date() } else { None };
                written
                    .map_or(message.mail.time, |date| date.to_timestamp_local())
                    .div_euclid(DAY)
                    .cmp(day)
                    == *order
            }
            Self::Header(name, needle) => contains(
                &mut Header::parse(&message.read(false)?).0.raw(name).unwrap_or_default(),
                needle,
            ),
            Self::Body(needle) => {
                let mut raw = message.read(true)?;
                let body = Header::parse(&raw).1;
                contains(&mut raw[body..], needle)
            }
            Self::Text(needle) => contains(&mut message.read(true)?, needle),
        })
    }
}

fn contains(bytes: &mut [u8], needle: &str) -> bool {
    bytes.make_ascii_lowercase();
    memchr::memmem::find(bytes, needle.as_bytes()).is_some()
}

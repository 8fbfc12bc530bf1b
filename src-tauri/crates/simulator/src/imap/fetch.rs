//! FETCH items: parsing them, and answering them for one message.

use std::borrow::Cow;

use super::{
    cursor::{Cursor, Parsed},
    structure::{envelope, structure},
};
use crate::{
    mail::{Part, encode},
    state::{Entry, Refusal},
};

/// Something to fetch.
pub enum Item {
    Uid,
    Flags,
    InternalDate,
    Size,
    Envelope,
    Structure { extended: bool },
    Section(Section),
}

/// Some of a message's bytes.
pub struct Section {
    /// What the answer calls it.
    label: String,
    path: Vec<usize>,
    piece: Piece,
    /// Offset and length.
    partial: Option<(usize, usize)>,
    peek: bool,
}

enum Piece {
    Whole,
    Header,
    Fields { names: Vec<String>, among: bool },
    Mime,
    Text,
}

impl Item {
    /// Whether fetching this marks the message read.
    pub fn marks_seen(&self) -> bool {
        matches!(self, Self::Section(Section { peek: false, .. }))
    }

    /// Whether the message must be read for this, and if so whether its body too.
    fn reads_body(&self) -> Option<bool> {
        match self {
            Self::Uid | Self::Flags | Self::InternalDate | Self::Size => None,
            Self::Envelope => Some(false),
            Self::Structure { .. } => Some(true),
            Self::Section(Section { path, piece, .. }) => {
                Some(!path.is_empty() || !matches!(piece, Piece::Header | Piece::Fields { .. }))
            }
        }
    }
}

/// Parses the items. UID FETCH gets the UID last, unless it asks for it.
pub fn parse(cursor: &mut Cursor, by_uid: bool) -> Parsed<Vec<Item>> {
    let macro_length =
        [("FAST", 3), ("ALL", 4), ("FULL", 5)].into_iter().find(|(name, _)| cursor.eat(name));
    let mut items = if let Some((_, length)) = macro_length {
        let full = [
            Item::Flags,
            Item::InternalDate,
            Item::Size,
            Item::Envelope,
            Item::Structure { extended: false },
        ];
        full.into_iter().take(length).collect()
    } else if cursor.sees(b'(') {
        cursor.list(item)?
    } else {
        vec![item(cursor)?]
    };
    if by_uid && !items.iter().any(|item| matches!(item, Item::Uid)) {
        items.push(Item::Uid);
    }
    Ok(items)
}

fn item(cursor: &mut Cursor) -> Parsed<Item> {
    let name = cursor.word();
    let legacy = |piece, peek| {
        Item::Section(Section { label: name.clone(), path: Vec::new(), piece, partial: None, peek })
    };
    Ok(match name.as_str() {
        "UID" => Item::Uid,
        "FLAGS" => Item::Flags,
        "INTERNALDATE" => Item::InternalDate,
        "RFC822.SIZE" => Item::Size,
        "ENVELOPE" => Item::Envelope,
        "BODY" | "BODY.PEEK" if cursor.eat("[") => {
            Item::Section(section(cursor, name == "BODY.PEEK")?)
        }
        "BODY" | "BODYSTRUCTURE" => Item::Structure { extended: name != "BODY" },
        "RFC822" => legacy(Piece::Whole, false),
        "RFC822.HEADER" => legacy(Piece::Header, true),
        "RFC822.TEXT" => legacy(Piece::Text, false),
        _ => return cursor.error(&format!("unknown fetch attribute '{}'", name.to_lowercase())),
    })
}

fn section(cursor: &mut Cursor, peek: bool) -> Parsed<Section> {
    let mut name = cursor.word();
    let steps: Vec<_> = name.split('.').collect();
    let path: Vec<usize> = steps.iter().map_while(|step| step.parse().ok()).collect();
    let piece = match steps[path.len()..].join(".").as_str() {
        "" => Piece::Whole,
        "HEADER" => Piece::Header,
        "TEXT" => Piece::Text,
        "MIME" if !path.is_empty() => Piece::Mime,
        kind @ ("HEADER.FIELDS" | "HEADER.FIELDS.NOT") => {
            let names = cursor.space()?.list(Cursor::string)?;
            name = format!("{name} ({})", names.join(" ").to_uppercase());
            Piece::Fields { names, among: kind == "HEADER.FIELDS" }
        }
        _ => return cursor.error("unknown section"),
    };
    cursor.expect("]")?;
    let mut section = Section { label: format!("BODY[{name}]"), path, piece, partial: None, peek };
    if cursor.eat("<") {
        let offset = cursor.number()?;
        cursor.expect(".")?;
        section.partial = Some((offset as usize, cursor.number()? as usize));
        section.label += &format!("<{offset}>");
        cursor.expect(">")?;
    }
    Ok(section)
}

/// The FETCH response for the message at `position`.
pub fn response<'a>(
    position: usize,
    entry: &Entry,
    items: impl Iterator<Item = &'a Item> + Clone,
) -> Result<Vec<u8>, Refusal> {
    let raw = match items.clone().filter_map(Item::reads_body).max() {
        Some(with_body) => entry.message.read(with_body)?,
        None => Vec::new(),
    };
    let message = Part::parse(&raw);
    let mut response = format!("* {} FETCH (", position + 1).into_bytes();
    for (index, item) in items.enumerate() {
        let mut literal = Cow::default();
        let text = match item {
            Item::Uid => format!("UID {}", entry.uid),
            Item::Flags => entry.flags.to_string(),
            Item::InternalDate => {
                encode::time(entry.message.mail.time, "INTERNALDATE \"%d-%b-%Y %H:%M:%S +0000\"")
            }
            Item::Size => format!("RFC822.SIZE {}", entry.message.size()),
            Item::Envelope => format!("ENVELOPE {}", envelope(&message.header)),
            Item::Structure { extended: true } => {
                format!("BODYSTRUCTURE {}", structure(&message, true))
            }
            Item::Structure { extended: false } => format!("BODY {}", structure(&message, false)),
            Item::Section(section) => {
                literal = section.bytes(&raw, &message).ok_or("no such parts exists")?;
                if let Some((offset, length)) = section.partial {
                    literal = literal.iter().skip(offset).take(length).copied().collect();
                }
                format!("{} {{{}}}\r\n", section.label, literal.len())
            }
        };
        response.extend((index > 0).then_some(b' '));
        response.extend_from_slice(text.as_bytes());
        response.extend_from_slice(&literal);
    }
    response.push(b')');
    Ok(response)
}

impl Section {
    fn bytes<'a>(&self, raw: &'a [u8], message: &Part<'a>) -> Option<Cow<'a, [u8]>> {
        let mut part = message.clone();
        for (depth, number) in self.path.iter().enumerate() {
            let enclosed = part.enclosed().filter(|_| depth > 0);
            let is_message = depth == 0 || enclosed.is_some();
            let parent = enclosed.unwrap_or(part);
            let mut children = parent.children();
            if children.is_empty() && is_message {
                // The body of a message that is no multipart is its part 1.
                children.push(parent);
            }
            part = children.into_iter().nth(number.checked_sub(1)?)?;
        }
        let within =
            |part: Part<'a>| part.enclosed().filter(|_| !self.path.is_empty()).unwrap_or(part);
        Some(match &self.piece {
            Piece::Whole if self.path.is_empty() => raw.into(),
            Piece::Whole => part.body.into(),
            Piece::Mime => part.head.into(),
            Piece::Header => within(part).head.into(),
            Piece::Text => within(part).body.into(),
            Piece::Fields { names, among } => {
                let mut header = within(part).header;
                header.keep(names, *among);
                header.to_bytes().into()
            }
        })
    }
}

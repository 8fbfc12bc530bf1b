//! Unpacks winmail.dat, Outlook's container for files (MS-OXTNEF).

use encoding_rs::UTF_16LE;
use model::File;

use super::charset;

const SIGNATURE: &[u8] = b"\x78\x9f\x3e\x22";

// Attributes of the container.
const BODY: u16 = 0x800c;
const FILE_DATA: u16 = 0x800f;
const FILE_TITLE: u16 = 0x8010;
const FILE_START: u16 = 0x9002;
const MESSAGE_PROPERTIES: u16 = 0x9003;
const FILE_PROPERTIES: u16 = 0x9005;
const CODE_PAGE: u16 = 0x9007;

// MAPI properties.
const PLAIN_BODY: u16 = 0x1000;
const HTML_BODY: u16 = 0x1013;
const DATA: u16 = 0x3701;
const LONG_NAME: u16 = 0x3707;
const MEDIA_TYPE: u16 = 0x370e;
const CONTENT_ID: u16 = 0x3712;
const FIRST_NAMED: u16 = 0x8000;

// Types of property.
const OBJECT: u16 = 0x000d;
const STRING: u16 = 0x001e;
const UNICODE: u16 = 0x001f;
const GUID: u16 = 0x0048;
const BINARY: u16 = 0x0102;
const MULTIPLE: u16 = 0x1000;

/// What a container holds.
#[derive(Default)]
pub(super) struct Container {
    pub files: Vec<File>,
    pub text: String,
    pub html: String,
    /// Whether some of it could not be read.
    pub damaged: bool,
    charset: String,
}

/// Reads up to `limit` files, or gives `None` if the bytes are no container.
pub(super) fn read(bytes: &[u8], limit: usize) -> Option<Container> {
    let mut input = Input(bytes.strip_prefix(SIGNATURE)?.get(2..)?);
    let mut container = Container::default();
    // Some writers leave a line end after the last attribute.
    while !input.0.trim_ascii().is_empty() && !container.damaged {
        container.damaged =
            container.attribute(&mut input).is_none() || container.files.len() > limit;
    }
    container.files.truncate(limit);
    container.files.retain(|file| !file.bytes.is_empty());
    Some(container)
}

impl Container {
    fn attribute(&mut self, input: &mut Input) -> Option<()> {
        let (_level, id, _type) = (input.take(1)?, input.u16()?, input.u16()?);
        let length = input.u32()?;
        let (value, _checksum) = (input.take(length)?, input.u16()?);
        match id {
            CODE_PAGE => self.charset = format!("windows-{}", Input(value).u32()?),
            BODY => self.text = self.string(STRING, value),
            FILE_START => self.files.push(File {
                name: String::new(),
                media_type: String::new(),
                content_id: None,
                bytes: Vec::new(),
            }),
            FILE_TITLE => self.files.last_mut()?.name = self.string(STRING, value),
            FILE_DATA => self.files.last_mut()?.bytes = value.to_vec(),
            MESSAGE_PROPERTIES | FILE_PROPERTIES => {
                let mut properties = Input(value);
                for _ in 0..properties.u32()? {
                    self.property(&mut properties)?;
                }
            }
            _ => {}
        }
        Some(())
    }

    fn property(&mut self, input: &mut Input) -> Option<()> {
        let (kind, id, value) = input.property()?;
        match id {
            PLAIN_BODY => self.text = self.string(kind, value),
            HTML_BODY => self.html = self.string(kind, value),
            // An object starts with the id of its interface.
            DATA => {
                self.files.last_mut()?.bytes =
                    value.get(if kind == OBJECT { 16 } else { 0 }..)?.to_vec()
            }
            LONG_NAME => self.files.last_mut()?.name = self.string(kind, value),
            MEDIA_TYPE => {
                self.files.last_mut()?.media_type =
                    self.string(kind, value).replace(';', " ").to_lowercase()
            }
            CONTENT_ID => self.files.last_mut()?.content_id = Some(self.string(kind, value)),
            _ => {}
        }
        Some(())
    }

    fn string(&self, kind: u16, value: &[u8]) -> String {
        let text = if kind == UNICODE {
            UTF_16LE.decode(value).0
        } else {
            charset::decode(self.charset.as_bytes(), value)
        };
        text.trim_end_matches('\0').to_owned()
    }
}

/// The bytes that are still to be read.
struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes(self.take(2)?.try_into().ok()?))
    }

    fn u32(&mut self) -> Option<usize> {
        u32::from_le_bytes(self.take(4)?.try_into().ok()?).try_into().ok()
    }

    /// A value that has its length before it and padding after it.
    fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.u32()?;
        self.take(length.checked_next_multiple_of(4)?)?.get(..length)
    }

    /// A property's type, id and last value.
    fn property(&mut self) -> Option<(u16, u16, &'a [u8])> {
        let (flagged_kind, id) = (self.u16()?, self.u16()?);
        if id >= FIRST_NAMED {
            let (_set, is_string) = (self.take(16)?, self.u32()? == 1);
            let _name = if is_string { self.sized() } else { self.take(4) }?;
        }
        let kind = flagged_kind & !MULTIPLE;
        let width = match kind {
            OBJECT | STRING | UNICODE | BINARY => None,
            GUID => Some(16),
            // Doubles, currency, 64-bit integers and times.
            0x05..=0x07 | 0x14 | 0x40 => Some(8),
            _ => Some(4),
        };
        let count = if width.is_none() || kind != flagged_kind { self.u32()? } else { 1 };
        let mut value = &[][..];
        for _ in 0..count {
            value = if let Some(width) = width { self.take(width) } else { self.sized() }?;
        }
        Some((kind, id, value))
    }
}

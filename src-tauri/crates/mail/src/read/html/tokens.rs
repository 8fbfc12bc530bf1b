//! Collects the tokenizer's fragments into tags and runs of text.

use std::convert::Infallible;

use html5gum::{Emitter, State, Tokenizer};

/// Text is handed on in pieces of about this many bytes, so that a huge run is never held twice.
const TEXT_PIECE: usize = 1 << 16;

/// A start tag. Names are in lower case and values are decoded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::read) struct Tag {
    /// The element's name, and then the name and the value of each attribute.
    text: String,
    /// Where each attribute's name and value start.
    starts: Vec<(usize, usize)>,
    /// Whether its `src` was too long to keep.
    pub is_cut: bool,
}

impl Tag {
    pub fn named(name: &str) -> Self {
        Self { text: name.to_owned(), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        self.text.get(..self.end_before(0)).unwrap_or_default()
    }

    fn end_before(&self, attribute: usize) -> usize {
        self.starts.get(attribute).map_or(self.text.len(), |&(name, _)| name)
    }

    /// Last first, so that of two with one name the first, which browsers keep, has the last word.
    pub fn attributes(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.starts.iter().enumerate().rev().filter_map(|(index, &(name, value))| {
            Some((self.text.get(name..value)?, self.text.get(value..self.end_before(index + 1))?))
        })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes().rfind(|&(found, _)| found == name).map(|(_, value)| value)
    }

    /// Adds the attributes of another tag, behind its own.
    pub fn merge(&mut self, other: &Self) {
        self.is_cut |= other.is_cut;
        for (name, value) in other.attributes().rev() {
            self.starts.push((self.text.len(), self.text.len() + name.len()));
            self.text.extend([name, value]);
        }
    }

    /// The steps that finding one attribute takes.
    pub fn width(&self) -> usize {
        self.starts.len() / 4
    }

    /// The steps that looking through it takes.
    pub fn weight(&self) -> usize {
        1 + self.starts.len() + self.text.len() / 16
    }
}

/// Takes the tokens of a page.
pub(super) trait Sink {
    /// Bytes of the longest `src` that it is given. A longer one is the picture itself, and is not held again.
    const MAX_SOURCE: usize = 1 << 20;

    fn start(&mut self, tag: Tag);
    fn end(&mut self, name: &str);
    fn text(&mut self, text: &str);
    fn comment(&mut self, text: &str);
}

pub(super) fn read(html: &str, sink: &mut impl Sink) {
    let collector = Collector {
        sink,
        text: Vec::new(),
        markup: Vec::new(),
        starts: Vec::new(),
        is_end_tag: false,
        is_cut: false,
        raw_element: Vec::new(),
    };
    let Ok(()) = Tokenizer::new_with_emitter(html, collector).finish();
}

struct Collector<'s, S> {
    sink: &'s mut S,
    text: Vec<u8>,
    /// The tag or comment that is being read.
    markup: Vec<u8>,
    starts: Vec<(usize, usize)>,
    is_end_tag: bool,
    is_cut: bool,
    /// The element, such as `style`, whose content is being read as text.
    raw_element: Vec<u8>,
}

impl<S: Sink> Collector<'_, S> {
    fn flush_text(&mut self) {
        if !self.text.is_empty() {
            self.sink.text(&String::from_utf8_lossy(&self.text));
            self.text.clear();
        }
    }

    fn begin(&mut self, is_end_tag: bool) {
        self.markup.clear();
        self.starts.clear();
        (self.is_end_tag, self.is_cut) = (is_end_tag, false);
    }
}

impl<S: Sink> Emitter for Collector<'_, S> {
    type Token = Infallible;

    fn emit_string(&mut self, bytes: &[u8]) {
        let is_gap = |byte: &u8| matches!(byte, b' ' | b'\n');
        for piece in bytes.split_inclusive(|byte| bytes.len() > TEXT_PIECE && is_gap(byte)) {
            self.text.extend_from_slice(piece);
            if self.text.len() > TEXT_PIECE && piece.last().is_some_and(is_gap) {
                self.flush_text();
            }
        }
    }

    fn emit_eof(&mut self) {
        self.flush_text();
    }

    fn init_start_tag(&mut self) {
        self.begin(false);
    }

    fn init_end_tag(&mut self) {
        self.begin(true);
    }

    fn push_tag_name(&mut self, bytes: &[u8]) {
        self.markup.extend_from_slice(bytes);
    }

    fn init_attribute(&mut self) {
        self.starts.push((self.markup.len(), self.markup.len()));
    }

    fn push_attribute_name(&mut self, bytes: &[u8]) {
        self.markup.extend_from_slice(bytes);
        if let Some((_, value)) = self.starts.last_mut() {
            *value = self.markup.len();
        }
    }

    fn push_attribute_value(&mut self, bytes: &[u8]) {
        let (name, value) = self.starts.last().copied().unwrap_or_default();
        let is_full = self.markup.len() + bytes.len() - value > S::MAX_SOURCE;
        if (is_full || self.is_cut) && self.markup[name..value] == *b"src" {
            self.markup.truncate(value);
            self.is_cut = true;
        } else {
            self.markup.extend_from_slice(bytes);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.flush_text();
        let markup = str::from_utf8(&self.markup).unwrap_or_default();
        if self.is_end_tag {
            let name = self.starts.first().and_then(|&(end, _)| markup.get(..end));
            self.sink.end(name.unwrap_or(markup));
            return None;
        }
        let tag = Tag { text: markup.to_owned(), starts: self.starts.clone(), is_cut: self.is_cut };
        let state = match tag.name() {
            "textarea" | "title" => Some(State::RcData),
            "style" | "iframe" | "xmp" | "noembed" | "noframes" => Some(State::RawText),
            "script" => Some(State::ScriptData),
            "plaintext" => Some(State::PlainText),
            _ => None,
        };
        self.set_last_start_tag(state.map(|_| tag.name().as_bytes()));
        self.sink.start(tag);
        state
    }

    fn set_last_start_tag(&mut self, name: Option<&[u8]>) {
        name.unwrap_or_default().clone_into(&mut self.raw_element);
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end_tag && self.markup == self.raw_element
    }

    fn init_comment(&mut self) {
        self.markup.clear();
    }

    fn push_comment(&mut self, bytes: &[u8]) {
        self.markup.extend_from_slice(bytes);
    }

    fn emit_current_comment(&mut self) {
        self.flush_text();
        self.sink.comment(&String::from_utf8_lossy(&self.markup));
    }

    fn init_processing_instruction(&mut self) {
        self.init_comment();
    }

    fn push_processing_instruction_target(&mut self, bytes: &[u8]) {
        self.push_comment(bytes);
    }

    fn push_processing_instruction_data(&mut self, bytes: &[u8]) {
        self.push_comment(bytes);
    }

    fn emit_current_processing_instruction(&mut self) {
        self.emit_current_comment();
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn emit_error(&mut self, _: html5gum::Error) {}
    fn set_self_closing(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn emit_current_doctype(&mut self) {}
}

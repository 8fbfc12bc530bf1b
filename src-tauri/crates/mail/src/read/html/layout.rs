//! Writes visible elements as text: blocks, lists, quotes, tables, links and pictures.

use std::borrow::Cow;

use super::kind::Kind;
use super::table::Table;
use super::tokens::Tag;
use super::writer::{Gap, Writer};
use super::{Budget, Page};
use crate::read::css::Style;
use crate::read::{MAX_TEXT_BYTES, clean};

/// Characters of the longest description of a picture. More would not fit where the picture is.
const MAX_ALT: usize = 200;
/// Levels of lists that are indented.
const MAX_LIST_INDENT: usize = 8;

/// What an element must remember from its start to its end.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    is_entered: bool,
    text: usize,
    pictures: usize,
}

#[derive(Default)]
pub(super) struct Layout {
    writer: Writer,
    tables: Vec<Table>,
    /// For each open list that is numbered, its next number.
    lists: Vec<Option<i64>>,
    pictures: usize,
    hidden_text: bool,
}

impl Layout {
    pub fn finish(self, is_cut: bool) -> Page {
        Page {
            text: self.writer.text,
            hidden_text: self.hidden_text,
            is_cut,
            has_pictures: self.pictures > 0,
        }
    }

    /// Whether it has more text than a message gives.
    pub fn is_full(&self) -> bool {
        self.writer.text.len() > MAX_TEXT_BYTES
    }

    pub fn text(&mut self, text: &str, style: &Style) {
        let text = clean::visible(text, &mut self.hidden_text);
        match style.shows_text() {
            true if style.is_preformatted => self.writer.lines(&text),
            true => self.writer.words(&text),
            false => {
                self.withhold(&text);
                // A spacer of any colour or size keeps words apart.
                if style.is_laid_out() && text.contains(char::is_whitespace) {
                    self.writer.gap(Gap::Space);
                }
            }
        }
    }

    /// Notes text that is not shown. Mere padding is not worth a warning.
    pub fn withhold(&mut self, text: &str) {
        self.hidden_text = self.hidden_text || text.chars().any(char::is_alphanumeric);
    }

    pub fn enter(&mut self, kind: Kind, tag: &Tag, style: &Style) -> Mark {
        let mark = Mark {
            is_entered: style.is_laid_out(),
            text: self.writer.text.len(),
            pictures: self.pictures,
        };
        if !mark.is_entered {
            return mark;
        }
        self.writer.gap(self.gap_around(kind, tag, style));
        match (kind, self.tables.last_mut()) {
            (Kind::Break, _) => self.writer.line_break(),
            (Kind::Quote, _) => self.writer.quote_depth += 1,
            (Kind::Image, _) => self.picture(tag, style),
            (Kind::Item, _) if tag.name() == "li" => self.list_item(),
            (Kind::List, _) => {
                let start = tag.get("start").and_then(|start| start.parse().ok()).unwrap_or(1);
                self.lists.push((tag.name() == "ol").then_some(start));
            }
            (Kind::Table, _) => self.tables.push(Table::new(tag)),
            (Kind::Row, Some(table)) => table.start_row(),
            (Kind::Cell, Some(table)) => table.start_cell(&mut self.writer),
            _ => {}
        }
        mark
    }

    pub fn leave(&mut self, kind: Kind, tag: &Tag, style: &Style, mark: Mark, budget: &mut Budget) {
        if !mark.is_entered {
            return;
        }
        match (kind, self.tables.last_mut()) {
            (Kind::Link, _) => self.link(tag, mark, budget),
            (Kind::Quote, _) => self.writer.quote_depth -= 1,
            (Kind::Item, _) => self.writer.bullet.clear(),
            (Kind::List, _) => _ = self.lists.pop(),
            (Kind::Cell, Some(table)) => table.end_cell(tag, &mut self.writer),
            (Kind::Table, Some(table)) => {
                table.align(&mut self.writer.text, budget);
                self.tables.pop();
            }
            _ => {}
        }
        self.writer.gap(self.gap_around(kind, tag, style));
    }

    fn gap_around(&self, kind: Kind, tag: &Tag, style: &Style) -> Gap {
        // Outlook makes each line a paragraph without margins.
        let is_spaced = || {
            self.tables.is_empty() && self.lists.is_empty() && tag.get("class") != Some("MsoNormal")
        };
        match kind {
            Kind::Paragraph | Kind::Heading | Kind::Rule if is_spaced() => Gap::Paragraph,
            Kind::Break => Gap::None,
            _ if style.is_block() || !kind.is_inline() => Gap::Line,
            _ if style.is_inline_box() || matches!(tag.name(), "button" | "img" | "option") => {
                Gap::Space
            }
            _ => Gap::None,
        }
    }

    fn list_item(&mut self) {
        let indent = "  ".repeat(self.lists.len().saturating_sub(1).min(MAX_LIST_INDENT));
        self.writer.bullet = match self.lists.last_mut() {
            Some(Some(next)) => {
                format!("{indent}{}. ", std::mem::replace(next, next.saturating_add(1)))
            }
            _ => indent + "- ",
        };
    }

    fn picture(&mut self, tag: &Tag, style: &Style) {
        let alt = clean::line(tag.get("alt").unwrap_or_default(), &mut self.hidden_text);
        let is_seen = style.shows_pictures() && !style.is_speck();
        self.pictures += usize::from(is_seen);
        if !is_seen || alt.chars().nth(MAX_ALT).is_some() {
            self.withhold(&alt);
        } else if !alt.is_empty() {
            self.writer.word(&format!("[image: {alt}]"));
        }
    }

    /// Adds the target of a link that has something to click on, unless its text is the target.
    fn link(&mut self, tag: &Tag, mark: Mark, budget: &mut Budget) {
        let Some(target) = tag.get("href").and_then(|href| target(href, &mut self.hidden_text))
        else {
            return;
        };
        let content = self.writer.text.get(mark.text..).unwrap_or_default();
        // Links in nested tables all hold the same text.
        let label = if budget.spend(content.len() / 4) {
            content.trim_start_matches(Writer::FURNITURE)
        } else {
            content
        };
        let bare = target.trim_start_matches("mailto:").trim_start_matches("tel:");
        if label.is_empty() && self.pictures > mark.pictures {
            self.writer.word(&format!("<{target}>"));
        } else if !label.is_empty() && label.trim_end_matches('/') != bare.trim_end_matches('/') {
            self.writer.text.extend([" <", &target, ">"]);
        }
    }
}

/// An `href` as one word, if it leads anywhere outside the message.
fn target<'a>(href: &'a str, hidden: &mut bool) -> Option<Cow<'a, str>> {
    let href = clean::visible(href.trim(), hidden);
    let scheme = href.split_once(':')?.0.to_ascii_lowercase();
    let is_scheme = !scheme.is_empty()
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    if !is_scheme || matches!(&*scheme, "javascript" | "vbscript" | "data" | "cid" | "about") {
        return None;
    }
    if href.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>\"".contains(&byte)) {
        return Some(href);
    }
    let mut target = String::with_capacity(href.len());
    for char in href.chars() {
        match char {
            '\n' | '\t' => {}
            _ if matches!(char, '<' | '>' | '"') || char.is_whitespace() => {
                target.extend(
                    char.encode_utf8(&mut [0; 4])
                        .bytes()
                        .map(percent_encoding::percent_encode_byte),
                );
            }
            _ => target.push(char),
        }
    }
    Some(target.into())
}

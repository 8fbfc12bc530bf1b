//! Everything that HTML holds, for a person who must approve sending it.

use super::kind::Kind;
use super::tokens::{self, Sink, Tag};
use super::writer::{Gap, Writer};

/// Attributes that lay a page out. They are shown only where their values look like more than that.
const LAYOUT: &str = "align bgcolor border cellpadding cellspacing charset class color colspan dir face height lang role \
    rowspan size style target type valign width";

/// All the text of a page, whether it is hidden or not, and every link and picture target in full.
///
/// Comments, scripts, styles and invisible characters stay, so the caller must show the result as inert text.
pub fn html_to_full_text(html: &str) -> String {
    let mut transcript = Transcript::default();
    tokens::read(html, &mut transcript);
    transcript.end_link();
    transcript.writer.text
}

#[derive(Default)]
struct Transcript {
    writer: Writer,
    /// The target of the open link, which follows its text.
    link: Option<String>,
    preformatted_depth: usize,
}

impl Transcript {
    fn aside(&mut self, text: &str) {
        self.writer.gap(Gap::Space);
        self.writer.words(text);
        self.writer.gap(Gap::Space);
    }

    fn end_link(&mut self) {
        if let Some(target) = self.link.take() {
            self.writer.gap(Gap::Space);
            self.writer.words(&format!("<{target}>"));
        }
    }

    fn separate(&mut self, kind: Kind) {
        self.writer.gap(match kind {
            Kind::Paragraph | Kind::Heading => Gap::Paragraph,
            Kind::Cell => Gap::Space,
            Kind::Code => Gap::Line,
            _ if kind.is_inline() => Gap::None,
            _ => Gap::Line,
        });
    }
}

impl Sink for Transcript {
    const MAX_SOURCE: usize = usize::MAX;

    fn start(&mut self, tag: Tag) {
        let kind = Kind::of(tag.name());
        self.separate(kind);
        match kind {
            Kind::Break => self.writer.line_break(),
            Kind::Link => self.end_link(),
            Kind::Quote => self.writer.quote_depth += 1,
            Kind::Item => "- ".clone_into(&mut self.writer.bullet),
            Kind::Code => self.aside(&format!("[{}]", tag.name())),
            _ => self.preformatted_depth += usize::from(tag.name() == "pre"),
        }
        for (name, value) in
            tag.attributes().rev().filter(|&(name, value)| !is_mere_layout(name, value))
        {
            match (kind, name) {
                (Kind::Link, "href") if self.link.is_none() => self.link = Some(value.to_owned()),
                (Kind::Image, "src") => self.aside(&format!("[image: {value}]")),
                _ if value.is_empty() => self.aside(&format!("[{name}]")),
                _ => self.aside(&format!("[{name}: {value}]")),
            }
        }
    }

    fn end(&mut self, name: &str) {
        let kind = Kind::of(name);
        match kind {
            Kind::Link => self.end_link(),
            Kind::Quote => self.writer.quote_depth = self.writer.quote_depth.saturating_sub(1),
            _ => {
                self.preformatted_depth =
                    self.preformatted_depth.saturating_sub(usize::from(name == "pre"))
            }
        }
        self.separate(kind);
    }

    fn text(&mut self, text: &str) {
        if self.preformatted_depth > 0 { self.writer.lines(text) } else { self.writer.words(text) }
    }

    fn comment(&mut self, text: &str) {
        self.aside(&format!("[comment: {}]", text.trim()));
    }
}

/// A style can load a picture or hold text only with a function, an escape, a comment or a custom property.
fn is_mere_layout(name: &str, value: &str) -> bool {
    let value = value.replace("rgb(", "").replace("rgba(", "");
    let is_plain = !["(", "\\", "/*", "--", "content", "@"].iter().any(|sign| value.contains(sign));
    (is_plain && LAYOUT.split(' ').any(|known| known == name))
        || (name == "alt" && value.is_empty())
}

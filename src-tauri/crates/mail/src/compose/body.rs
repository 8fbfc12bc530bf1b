//! The one body part of a letter. Proton keeps only the HTML half of an alternative, so none is made.

use std::borrow::Cow;

use ammonia::{Builder, UrlRelative};
use model::{Appendix, Format, Letter};
use pulldown_cmark::{Event, Options, Parser};

/// The CSS properties that an agent may set. None can load a picture or hold text.
const STYLES: &str = "background-color border border-bottom border-collapse border-color \
    border-left border-radius border-right border-spacing border-style border-top border-width \
    color font-family font-size font-style font-weight height line-height list-style-type margin \
    margin-bottom margin-left margin-right margin-top max-width padding padding-bottom \
    padding-left padding-right padding-top text-align text-decoration vertical-align white-space \
    width";

/// The text and the appendix as one, with `\n` line ends.
pub(super) struct Body {
    pub content: String,
    pub is_html: bool,
}

impl Body {
    pub fn of(letter: &Letter) -> Self {
        let text = (!letter.text.is_empty()).then(|| match letter.format {
            Format::Text => Appendix::Text(letter.text.clone()),
            Format::Markdown => Appendix::Html(sanitize(&render(&letter.text))),
            Format::Html => Appendix::Html(sanitize(&letter.text)),
        });
        // The text goes before the whole appendix, not into its <body>: markup that a stranger
        // left open could make the text part of a URL.
        let parts: Vec<_> = text.iter().chain(&letter.appendix).collect();
        let is_html = parts.iter().any(|part| matches!(part, Appendix::Html(_)));
        let parts = parts.into_iter().map(|part| match part {
            Appendix::Text(text) if is_html => text_as_html(text),
            Appendix::Text(text) | Appendix::Html(text) => with_line_feeds(text),
        });
        let content = parts.collect::<Vec<_>>().join(if is_html { "<br>\n" } else { "\n\n" });
        Self { content, is_html }
    }
}

/// Plain text as HTML that reads the same. The breaks are for programs that ignore the style.
pub(super) fn text_as_html(text: &str) -> String {
    let escaped = quick_xml::escape::partial_escape(with_line_feeds(text)).replace('\n', "<br>");
    format!("<div style=\"white-space:pre-wrap\">{escaped}</div>")
}

pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn render(markdown: &str) -> String {
    // In mail, the lines of a greeting or an address are meant to stay lines.
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        .map(|event| if event == Event::SoftBreak { Event::HardBreak } else { event });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Keeps only markup that runs nothing and loads nothing. Links stay, since they need a click.
fn sanitize(html: &str) -> String {
    Builder::default()
        .add_tags(["tfoot"])
        .add_clean_content_tags(["title"])
        .add_generic_attributes(["dir", "style"])
        .add_tag_attributes("table", ["border", "cellpadding", "cellspacing", "width"])
        .filter_style_properties(STYLES.split(' ').collect())
        .url_schemes(["cid", "http", "https", "mailto", "tel"].into())
        .url_relative(UrlRelative::Deny)
        .link_rel(None)
        .attribute_filter(|_, name, value| {
            (name != "src" || value.starts_with("cid:")).then_some(Cow::Borrowed(value))
        })
        .clean(html)
        .to_string()
}

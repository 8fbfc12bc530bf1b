//! The one body part of a letter. Proton keeps only the HTML half of an alternative, so none is made.

use std::borrow::Cow;

use ammonia::{Builder, UrlRelative};
use html5gum::{Token, Tokenizer};
use model::{Appendix, Code, Error, Format, Letter, Result};
use pulldown_cmark::{Event, Options, Parser};

/// The CSS properties that an agent may set. None can load a picture or hold text.
const STYLES: &str = "background-color border border-bottom border-collapse border-color \
    border-left border-radius border-right border-spacing border-style border-top border-width \
    color font-family font-size font-style font-weight height line-height list-style-type margin \
    margin-bottom margin-left margin-right margin-top max-width padding padding-bottom \
    padding-left padding-right padding-top text-align text-decoration vertical-align white-space \
    width";

/// Levels of nested elements. Parsing HTML costs its length times its depth.
const MAX_DEPTH: usize = 200;
/// Elements that need no end tag.
const UNCLOSED: &str = "br col dd dt hr img input li link meta p td th tr wbr";

/// The text and the appendix as one, with `\n` line ends.
pub(super) struct Body {
    pub content: String,
    pub is_html: bool,
}

impl Body {
    pub fn of(letter: &Letter) -> Result<Self> {
        let text = match letter.format {
            _ if letter.text.is_empty() => None,
            Format::Text => Some(Appendix::Text(letter.text.clone())),
            Format::Markdown => Some(Appendix::Html(sanitize(&render(&letter.text))?)),
            Format::Html => Some(Appendix::Html(sanitize(&letter.text)?)),
        };
        // The text goes before the whole appendix, not into its <body>: markup that a stranger
        // left open could make the text part of a URL.
        let parts: Vec<_> = text.iter().chain(&letter.appendix).collect();
        let is_html = parts.iter().any(|part| matches!(part, Appendix::Html(_)));
        let parts = parts.into_iter().map(|part| match part {
            Appendix::Text(text) if is_html => text_as_html(text),
            Appendix::Text(text) | Appendix::Html(text) => with_line_feeds(text),
        });
        let content = parts.collect::<Vec<_>>().join(if is_html { "<br>\n" } else { "\n\n" });
        Ok(Self { content, is_html })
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
fn sanitize(html: &str) -> Result<String> {
    check_depth(html)?;
    Ok(Builder::default()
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
        .to_string())
}

/// An element counts as open until its own end tag comes in its turn.
fn check_depth(html: &str) -> Result<()> {
    let mut open = Vec::new();
    for token in Tokenizer::new(html).flatten() {
        match token {
            Token::StartTag(tag)
                if !UNCLOSED.split(' ').any(|name| name.as_bytes() == &tag.name[..]) =>
            {
                open.push(tag.name)
            }
            Token::EndTag(tag) => drop(open.pop_if(|name| *name == tag.name)),
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            let message = format!(
                "The text has over {MAX_DEPTH} elements open at once. Close them, or nest them less."
            );
            return Err(Error::new(Code::LimitExceeded, message));
        }
    }
    Ok(())
}

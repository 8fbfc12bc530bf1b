//! The kinds of element, as far as nesting and layout tell them apart.

/// How an element nests and is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `html` or `body`, which are always open.
    Root,
    Inline,
    /// Such as `b`, which goes on after a block that it was left open in.
    Formatting,
    Link,
    Block,
    Paragraph,
    Heading,
    Quote,
    List,
    Item,
    Table,
    /// `tbody` and its like.
    Section,
    Caption,
    Row,
    Cell,
    Break,
    Rule,
    Image,
    /// An element without content that shows no text.
    Void,
    /// An element whose content is not for reading.
    Code,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        match name {
            "html" | "body" => Self::Root,
            "b" | "big" | "code" | "em" | "font" | "i" | "nobr" | "s" | "small" | "strike"
            | "strong" | "tt" | "u" => Self::Formatting,
            "a" => Self::Link,
            "address" | "article" | "aside" | "center" | "details" | "dialog" | "div"
            | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "header" | "hgroup"
            | "main" | "nav" | "plaintext" | "pre" | "section" | "summary" | "xmp" => Self::Block,
            "p" => Self::Paragraph,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading,
            "blockquote" => Self::Quote,
            "dir" | "dl" | "menu" | "ol" | "ul" => Self::List,
            "dd" | "dt" | "li" => Self::Item,
            "table" => Self::Table,
            "tbody" | "tfoot" | "thead" => Self::Section,
            "caption" => Self::Caption,
            "tr" => Self::Row,
            "td" | "th" => Self::Cell,
            "br" => Self::Break,
            "hr" => Self::Rule,
            "img" | "image" => Self::Image,
            "area" | "base" | "basefont" | "col" | "colgroup" | "embed" | "frame" | "head"
            | "input" | "link" | "meta" | "param" | "source" | "track" | "wbr" => Self::Void,
            "iframe" | "noembed" | "noframes" | "script" | "style" | "title" => Self::Code,
            _ => Self::Inline,
        }
    }

    pub fn is_formatting(self) -> bool {
        matches!(self, Self::Formatting | Self::Link)
    }

    pub fn is_inline(self) -> bool {
        self.is_formatting()
            || matches!(self, Self::Inline | Self::Break | Self::Image | Self::Void | Self::Code)
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Break | Self::Rule | Self::Image | Self::Void)
    }

    /// Whether end tags inside it cannot close anything outside it.
    pub fn is_boundary(self) -> bool {
        matches!(self, Self::Root | Self::Table | Self::Caption | Self::Cell)
    }

    /// How far below its table a part of a table stands.
    pub fn table_level(self) -> Option<usize> {
        match self {
            Self::Section | Self::Caption => Some(1),
            Self::Row => Some(2),
            Self::Cell => Some(3),
            _ => None,
        }
    }
}

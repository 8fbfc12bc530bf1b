//! Reduces declarations to what they mean for visibility.

use csscolorparser::Color;
use cssparser::{Delimiter, Parser};

use super::Parsed;
use super::term::{self, DEFAULT_FONT_SIZE, Length, Term};

/// The usual width of a mail's content, to which percentages refer, in pixels.
const CONTENT_WIDTH: f32 = 600.0;
/// A box of at most this many pixels shows no text.
pub(super) const MAX_SPECK: f32 = 3.0;
/// Offsets outside this range of pixels move text out of the window.
const ON_SCREEN: std::ops::Range<f32> = -499.0..2000.0;
/// Text that is scaled below this cannot be read.
const MIN_SCALE: f32 = 0.25;

/// A property that matters only as on or off, and is not inherited.
#[derive(Clone, Copy, Debug)]
pub(super) enum Switch {
    // Each of these hides the element.
    DisplayNone,
    ContentHidden,
    Clip,
    ClipPath,
    Transform,
    Translate,
    Scale,
    Zoom,
    Filter,
    Indent,
    MarginLeft,
    MarginTop,
    // These hide it when it is positioned.
    Left,
    Right,
    Top,
    Bottom,
    // These hide it when its overflow is cut.
    Width,
    MaxWidth,
    Height,
    MaxHeight,
    LineHeight,
    // These hide nothing alone.
    Positioned,
    CutsOverflow,
    Block,
    InlineBox,
    Picture,
    Gradient,
    PaintsText,
}

/// `None` stands for the inherited value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Declaration {
    Switch(Switch, bool),
    Visible(Option<bool>),
    Opacity(f32),
    FontSize(Length),
    Color(Option<Color>),
    Fill(Option<Color>),
    /// `None` is the colour of the text.
    Background(Option<Color>),
    Preformatted(bool),
}

impl Declaration {
    /// Whether it can only hide, so that applying it in doubt reveals nothing.
    pub fn conceals(&self) -> bool {
        match *self {
            Self::Switch(switch, is_on) => is_on && switch as u8 <= Switch::CutsOverflow as u8,
            Self::Visible(visible) => visible == Some(false),
            Self::Opacity(opacity) => opacity < MIN_SCALE,
            Self::FontSize(size) => size.pixels(DEFAULT_FONT_SIZE) <= MAX_SPECK,
            _ => false,
        }
    }
}

/// The declarations of a rule or a `style` attribute.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub normal: Vec<Declaration>,
    pub important: Vec<Declaration>,
}

impl Block {
    pub fn read(parser: &mut Parser) -> Self {
        let mut block = Self::default();
        while !parser.is_exhausted() {
            // As in a browser, a broken declaration is skipped.
            _ = parser.parse_until_after(Delimiter::Semicolon, |parser| {
                let name = parser.expect_ident()?.to_ascii_lowercase();
                parser.expect_colon()?;
                match &term::read(parser)[..] {
                    [terms @ .., Term::Delimiter('!'), last] if last.word() == "important" => {
                        interpret(&name, terms, &mut block.important)
                    }
                    terms => interpret(&name, terms, &mut block.normal),
                };
                Parsed::Ok(())
            });
        }
        block
    }

    pub fn len(&self) -> usize {
        self.normal.len() + self.important.len()
    }
}

/// Adds what one declaration means. An invalid value adds nothing, so an earlier one stands.
fn interpret(name: &str, terms: &[Term], found: &mut Vec<Declaration>) -> Option<()> {
    let first = terms.first()?;
    let name = name.trim_start_matches("-webkit-");
    let is_inherited = matches!(first.word(), "inherit" | "unset" | "currentcolor");
    let color = || if is_inherited { Some(None) } else { first.color().map(Some) };
    let mut set = |switch, is_on| found.push(Declaration::Switch(switch, is_on));
    let declaration = match name {
        "display" => {
            let (is_block, is_box) = display(first)?;
            set(Switch::Block, is_block);
            set(Switch::InlineBox, is_box);
            Declaration::Switch(Switch::DisplayNone, first.word() == "none" || is_variable(first))
        }
        "visibility" => Declaration::Visible(match first.word() {
            _ if is_inherited => None,
            "visible" | "initial" => Some(true),
            "hidden" | "collapse" => Some(false),
            _ => Some(is_variable(first).then_some(false)?),
        }),
        "opacity" => Declaration::Opacity(first.factor().or(is_variable(first).then_some(0.0))?),
        "font-size" => Declaration::FontSize(font_size(first)?),
        // A bare number in the shorthand is a weight, unless it is zero.
        "font" => {
            let is_weight = |term: &&Term| matches!(term, Term::Number(weight) if *weight != 0.0);
            Declaration::FontSize(terms.iter().filter(|term| !is_weight(term)).find_map(font_size)?)
        }
        "color" => Declaration::Color(color()?),
        "text-fill-color" => Declaration::Fill(color()?),
        "background" | "background-color" | "background-image" => {
            let calls = |part| {
                terms
                    .iter()
                    .any(|term| matches!(term, Term::Function(name, _) if name.contains(part)))
            };
            if name != "background-color" {
                set(Switch::Picture, calls("url"));
                set(Switch::Gradient, calls("gradient") || calls("var"));
            }
            let color =
                terms.iter().find_map(Term::color).unwrap_or(Color::new(0.0, 0.0, 0.0, 0.0));
            let background =
                Declaration::Background((first.word() != "currentcolor").then_some(color));
            (name != "background-image").then_some(background)?
        }
        "white-space" => Declaration::Preformatted(first.word().starts_with("pre")),
        "margin" => {
            set(Switch::MarginTop, is_far(first));
            Declaration::Switch(
                Switch::MarginLeft,
                is_far(terms.get(3).or(terms.get(1)).unwrap_or(first)),
            )
        }
        _ => switch(name, terms).map(|(switch, is_on)| Declaration::Switch(switch, is_on))?,
    };
    found.push(declaration);
    Some(())
}

fn switch(name: &str, terms: &[Term]) -> Option<(Switch, bool)> {
    let first = terms.first()?;
    let is_speck = first.length().is_some_and(|length| length.pixels(CONTENT_WIDTH) <= MAX_SPECK);
    Some(match name {
        "content-visibility" => (Switch::ContentHidden, first.word() == "hidden"),
        "clip" => (Switch::Clip, erases(first)),
        "clip-path" => (Switch::ClipPath, erases(first)),
        "transform" => (Switch::Transform, terms.iter().any(erases)),
        "filter" => (Switch::Filter, terms.iter().any(erases)),
        "translate" => (Switch::Translate, terms.iter().any(is_far)),
        "scale" => (Switch::Scale, terms.iter().any(shrinks)),
        "zoom" => (Switch::Zoom, shrinks(first) && first.factor() != Some(0.0)),
        "text-indent" => (Switch::Indent, is_far(first)),
        "margin-left" => (Switch::MarginLeft, is_far(first)),
        "margin-top" => (Switch::MarginTop, is_far(first)),
        "left" => (Switch::Left, is_far(first)),
        "right" => (Switch::Right, is_far(first)),
        "top" => (Switch::Top, is_far(first)),
        "bottom" => (Switch::Bottom, is_far(first)),
        "width" => (Switch::Width, is_speck),
        "max-width" => (Switch::MaxWidth, is_speck),
        "height" => (Switch::Height, is_speck),
        "max-height" => (Switch::MaxHeight, is_speck),
        "line-height" => (Switch::LineHeight, first.factor() == Some(0.0)),
        "position" => {
            (Switch::Positioned, matches!(first.word(), "absolute" | "fixed" | "relative"))
        }
        "overflow" | "overflow-x" | "overflow-y" => {
            (Switch::CutsOverflow, terms.iter().any(|term| term.word() != "visible"))
        }
        "background-clip" => (Switch::PaintsText, first.word() == "text"),
        _ => return None,
    })
}

/// Whether a valid `display` starts a new line, and whether it makes a box within a line.
fn display(value: &Term) -> Option<(bool, bool)> {
    match value.word() {
        "block" | "flex" | "grid" | "table" | "table-row" | "list-item" | "flow-root" => {
            Some((true, false))
        }
        "inline-block" | "inline-flex" | "inline-grid" | "inline-table" | "table-cell" => {
            Some((false, true))
        }
        "none" | "inline" | "contents" | "initial" | "inherit" | "unset" | "revert" => {
            Some((false, false))
        }
        "table-row-group" | "table-header-group" | "table-footer-group" | "table-caption" => {
            Some((false, false))
        }
        _ => is_variable(value).then_some((false, false)),
    }
}

/// Variables are not resolved. Where one decides outright whether text shows, it is taken to hide.
fn is_variable(term: &Term) -> bool {
    matches!(term, Term::Function(name, _) if name == "var")
}

fn font_size(term: &Term) -> Option<Length> {
    match term.word() {
        "inherit" | "unset" => Some(Length::Ems(1.0)),
        "smaller" => Some(Length::Ems(0.83)),
        "larger" => Some(Length::Ems(1.2)),
        word if word.ends_with("small")
            || word.ends_with("large")
            || matches!(word, "medium" | "initial") =>
        {
            Some(Length::Pixels(DEFAULT_FONT_SIZE))
        }
        _ => term.length().filter(|size| size.pixels(1.0) >= 0.0),
    }
}

fn is_far(term: &Term) -> bool {
    term.length().is_some_and(|length| !ON_SCREEN.contains(&length.pixels(CONTENT_WIDTH)))
}

fn shrinks(term: &Term) -> bool {
    term.factor().is_some_and(|factor| factor.abs() < MIN_SCALE)
}

/// Whether a shape, transform or filter leaves nothing to see.
fn erases(term: &Term) -> bool {
    let Term::Function(name, terms) = term else { return false };
    // With this whole, a percentage keeps its number.
    let numbers: Vec<f32> =
        terms.iter().filter_map(Term::length).map(|length| length.pixels(100.0)).collect();
    match (&**name, &numbers[..]) {
        ("rect", &[top, right, bottom, left]) => {
            bottom - top <= MAX_SPECK || right - left <= MAX_SPECK
        }
        ("inset", _) => numbers.iter().any(|&inset| inset >= 50.0),
        ("circle" | "ellipse", &[radius, ..]) => radius <= MAX_SPECK,
        ("polygon", _) => numbers.chunks(2).all(|point| numbers.starts_with(point)),
        ("matrix", &[a, b, c, d, ..]) => (a * d - b * c).abs() < MIN_SCALE * MIN_SCALE,
        ("rotatex" | "rotatey", &[degrees]) => degrees.abs() % 180.0 == 90.0,
        ("opacity" | "scale" | "scalex" | "scaley" | "scale3d", _) => terms.iter().any(shrinks),
        _ => name.starts_with("translate") && terms.iter().any(is_far),
    }
}

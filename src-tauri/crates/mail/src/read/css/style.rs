//! How one element looks, from its parent's style and its own declarations.

use csscolorparser::Color;

use super::declaration::{Declaration, MAX_SPECK, Switch};
use super::term::{DEFAULT_FONT_SIZE, Length};
use crate::read::html::Tag;

/// The smallest legible text, in pixels.
const MIN_FONT_SIZE: f32 = 4.5;
/// The least difference from the background that can be seen, where black on white is 1.
const MIN_CONTRAST: f32 = 0.08;

const BLACK: Color = Color::new(0.0, 0.0, 0.0, 1.0);
const LINK_BLUE: Color = Color::new(0.0, 0.0, 0.93, 1.0);

/// The computed style of an element.
#[derive(Clone, Debug)]
pub(in crate::read) struct Style {
    /// Hidden so that no descendant can show.
    is_gone: bool,
    is_visible: bool,
    opacity: f32,
    font_size: f32,
    color: Color,
    fill: Option<Color>,
    /// Red, green and blue of what lies behind the text; `None` for a picture.
    backdrop: Option<[f32; 3]>,
    /// Whether the letters are cut out of a background, whatever their own colour.
    is_painted: bool,
    pub is_preformatted: bool,
    switches: u32,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            is_gone: false,
            is_visible: true,
            opacity: 1.0,
            font_size: DEFAULT_FONT_SIZE,
            color: BLACK,
            fill: None,
            backdrop: Some([1.0; 3]),
            is_painted: false,
            is_preformatted: false,
            switches: 0,
        }
    }
}

impl Style {
    /// The style of a child. Of its declarations, the later ones win.
    pub(super) fn child<'a>(
        &self,
        tag: &Tag,
        declarations: impl Iterator<Item = &'a Declaration>,
    ) -> Self {
        let mut style = Self { switches: 0, ..self.clone() };
        let mut background = None;
        let mut apply = |declaration: &Declaration| match *declaration {
            Declaration::Switch(switch, true) => style.switches |= 1 << switch as u8,
            Declaration::Switch(switch, false) => style.switches &= !(1 << switch as u8),
            Declaration::Visible(visible) => style.is_visible = visible.unwrap_or(self.is_visible),
            Declaration::Opacity(opacity) => style.opacity = self.opacity * opacity.clamp(0.0, 1.0),
            Declaration::FontSize(Length::Pixels(size)) => style.font_size = size,
            Declaration::FontSize(Length::Ems(factor) | Length::Share(factor)) => {
                style.font_size = self.font_size * factor;
            }
            Declaration::Color(color) => style.color = color.unwrap_or(self.color),
            Declaration::Fill(color) => style.fill = color,
            Declaration::Background(color) => background = Some(color),
            Declaration::Preformatted(is_preformatted) => style.is_preformatted = is_preformatted,
        };
        defaults(tag, &mut apply);
        declarations.for_each(apply);
        style.paint(background.map(|color| color.unwrap_or(style.color)));
        style.is_gone |= style.conceals();
        style
    }

    fn paint(&mut self, background: Option<Color>) {
        let background = background.filter(|color| color.a > 0.0);
        let has_image = self.has(Switch::Picture) || self.has(Switch::Gradient);
        self.is_painted |= self.has(Switch::PaintsText) && (has_image || background.is_some());
        match background {
            _ if self.has(Switch::Gradient) => self.backdrop = None,
            // A remote picture may well not load, and then the colour behind it shows.
            Some(Color { r, g, b, a }) => {
                let behind = self.backdrop.or((a >= 1.0).then_some([0.0; 3]));
                let blend = |front: f32, back: f32| front * a + back * (1.0 - a);
                self.backdrop = behind
                    .map(|[red, green, blue]| [blend(r, red), blend(g, green), blend(b, blue)]);
            }
            None if has_image => self.backdrop = None,
            None => {}
        }
    }

    fn has(&self, switch: Switch) -> bool {
        self.has_any(switch, switch)
    }

    fn has_any(&self, first: Switch, last: Switch) -> bool {
        self.switches & ((2 << last as u8) - (1 << first as u8)) != 0
    }

    fn conceals(&self) -> bool {
        self.has_any(Switch::DisplayNone, Switch::MarginTop)
            || (self.has(Switch::Positioned) && self.has_any(Switch::Left, Switch::Bottom))
            || (self.has(Switch::CutsOverflow) && self.has_any(Switch::Width, Switch::MaxHeight))
            // With no line height, only children that set their own have any height.
            || (self.has(Switch::CutsOverflow) && self.has(Switch::LineHeight) && self.font_size >= MIN_FONT_SIZE)
    }

    /// Whether the element takes up room on the page.
    pub fn is_laid_out(&self) -> bool {
        !self.is_gone
    }

    pub fn is_block(&self) -> bool {
        self.has(Switch::Block)
    }

    pub fn is_inline_box(&self) -> bool {
        self.has(Switch::InlineBox)
    }

    pub fn shows_pictures(&self) -> bool {
        !self.is_gone && self.is_visible && self.opacity >= MIN_CONTRAST
    }

    /// Whether a picture of this style is too small to see, as tracking pixels are.
    pub fn is_speck(&self) -> bool {
        self.has_any(Switch::Width, Switch::MaxHeight)
    }

    pub fn shows_text(&self) -> bool {
        let Color { r, g, b, a } = *self.fill.as_ref().unwrap_or(&self.color);
        let difference = |[red, green, blue]: [f32; 3]| {
            (r - red).abs().max((g - green).abs()).max((b - blue).abs())
        };
        let contrast =
            if self.is_painted { 1.0 } else { self.backdrop.map_or(1.0, difference) * a };
        self.shows_pictures()
            && self.font_size >= MIN_FONT_SIZE
            && contrast * self.opacity >= MIN_CONTRAST
    }
}

/// What browsers assume of an element, and what its old presentational attributes say.
fn defaults(tag: &Tag, apply: &mut impl FnMut(&Declaration)) {
    let name = tag.name();
    match name {
        "pre" | "textarea" | "xmp" | "plaintext" => apply(&Declaration::Preformatted(true)),
        "small" | "sub" | "sup" => apply(&Declaration::FontSize(Length::Ems(0.83))),
        "dialog" => apply(&Declaration::Switch(Switch::DisplayNone, tag.get("open").is_none())),
        "datalist" | "defs" | "desc" | "metadata" | "noscript" | "rp" | "template" | "xml" => {
            apply(&Declaration::Switch(Switch::ContentHidden, true));
        }
        _ => {}
    }
    let has_backdrop =
        matches!(name, "body" | "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th");
    for (attribute, value) in tag.attributes() {
        let color = || csscolorparser::parse(value).ok();
        let is_speck =
            || value.trim_end_matches("px").parse().is_ok_and(|size: f32| size <= MAX_SPECK);
        let declaration = match (name, attribute) {
            (_, "hidden") => Some(Declaration::Switch(Switch::DisplayNone, true)),
            ("a", "href") => Some(Declaration::Color(Some(LINK_BLUE))),
            ("font", "color") | ("body", "text") => Some(Declaration::Color(color())),
            ("font", "size") => Some(Declaration::FontSize(Length::Pixels(DEFAULT_FONT_SIZE))),
            ("img", "width") => Some(Declaration::Switch(Switch::Width, is_speck())),
            ("img", "height") => Some(Declaration::Switch(Switch::Height, is_speck())),
            (_, "bgcolor") if has_backdrop => {
                color().map(|color| Declaration::Background(Some(color)))
            }
            (_, "background") if has_backdrop => {
                Some(Declaration::Switch(Switch::Picture, !value.is_empty()))
            }
            _ => None,
        };
        declaration.iter().for_each(&mut *apply);
    }
}

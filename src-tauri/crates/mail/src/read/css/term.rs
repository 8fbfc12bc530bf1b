//! The pieces of a CSS value, without comments, escapes or letter case.

use csscolorparser::Color;
use cssparser::{Parser, Token};

use super::Parsed;

/// Pieces of one value that are read.
const MAX_TERMS: usize = 64;
/// The size of text that nothing styles, in pixels.
pub(super) const DEFAULT_FONT_SIZE: f32 = 16.0;
/// The window in which mail is taken to be read, in pixels.
pub(super) const WINDOW: (f32, f32) = (1024.0, 768.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Length {
    Pixels(f32),
    Ems(f32),
    /// A percentage, as a fraction.
    Share(f32),
}

impl Length {
    /// `whole` is what a percentage refers to.
    pub fn pixels(self, whole: f32) -> f32 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Ems(ems) => ems * DEFAULT_FONT_SIZE,
            Self::Share(share) => share * whole,
        }
    }

    fn of(value: f32, unit: &str) -> Self {
        Self::Pixels(match unit {
            "em" => return Self::Ems(value),
            "ex" | "ch" => return Self::Ems(value / 2.0),
            "rem" | "pc" => value * DEFAULT_FONT_SIZE,
            "pt" => value * 4.0 / 3.0,
            "in" => value * 96.0,
            "cm" => value * 37.8,
            "mm" => value * 3.78,
            "vw" | "vmax" => value * WINDOW.0 / 100.0,
            "vh" | "vmin" => value * WINDOW.1 / 100.0,
            _ => value,
        })
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Term {
    Word(String),
    Number(f32),
    Length(Length),
    Color(Color),
    /// A function with its arguments. Plain brackets have no name.
    Function(String, Vec<Term>),
    Delimiter(char),
}

impl Term {
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }

    pub fn length(&self) -> Option<Length> {
        match self {
            Self::Number(number) => Some(Length::Pixels(*number)),
            Self::Length(length) => Some(*length),
            Self::Function(name, terms) => {
                let mut lengths = terms.iter().filter_map(Self::length);
                let order = |a: &Length, b: &Length| {
                    a.pixels(DEFAULT_FONT_SIZE).total_cmp(&b.pixels(DEFAULT_FONT_SIZE))
                };
                match &**name {
                    "calc" if terms.len() == 1 => lengths.next(),
                    "min" => lengths.min_by(order),
                    "max" => lengths.max_by(order),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A number or a percentage, where 1 is the whole.
    pub fn factor(&self) -> Option<f32> {
        self.length().map(|length| length.pixels(1.0))
    }

    pub fn color(&self) -> Option<Color> {
        match self {
            Self::Color(color) => Some(*color),
            Self::Word(word) => csscolorparser::parse(word).ok(),
            _ => None,
        }
    }
}

/// All that is left of the parser's input.
pub(super) fn read(parser: &mut Parser) -> Vec<Term> {
    let mut terms = Vec::new();
    while terms.len() < MAX_TERMS {
        parser.skip_whitespace();
        let start = parser.position();
        let Ok(token) = parser.next().cloned() else { break };
        terms.push(match token {
            Token::Ident(word) => Term::Word(word.to_ascii_lowercase()),
            Token::Number { value, .. } => Term::Number(value),
            Token::Percentage { unit_value, .. } => Term::Length(Length::Share(unit_value)),
            Token::Dimension { value, unit, .. } => {
                Term::Length(Length::of(value, &unit.to_ascii_lowercase()))
            }
            Token::Hash(digits) | Token::IDHash(digits) => {
                csscolorparser::parse(&digits).map_or(Term::Delimiter('#'), Term::Color)
            }
            Token::Function(name) => {
                let function = Term::Function(name.to_ascii_lowercase(), nested(parser));
                csscolorparser::parse(parser.slice_from(start)).map_or(function, Term::Color)
            }
            Token::ParenthesisBlock => Term::Function(String::new(), nested(parser)),
            Token::UnquotedUrl(_) => Term::Function("url".to_owned(), Vec::new()),
            Token::Delim(char) => Term::Delimiter(char),
            Token::Comma => Term::Delimiter(','),
            Token::Colon => Term::Delimiter(':'),
            _ => Term::Delimiter('?'),
        });
    }
    terms
}

fn nested(parser: &mut Parser) -> Vec<Term> {
    parser.parse_nested_block(|parser| Parsed::Ok(read(parser))).unwrap_or_default()
}

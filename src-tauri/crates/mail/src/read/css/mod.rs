//! As much of CSS as decides whether a person can see a piece of text.

mod declaration;
mod media;
mod selector;
mod sheet;
mod style;
mod term;

pub(super) use selector::Node;
pub(super) use sheet::Sheet;
pub(super) use style::Style;

/// The result of a `cssparser` callback, whose errors say nothing that we use.
type Parsed<T> = Result<T, cssparser::ParseError<()>>;

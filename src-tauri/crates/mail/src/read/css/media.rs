//! Media queries, judged for a desktop window in light mode.

use super::term::{Term, WINDOW};

/// Whether a list of queries applies. An empty one does.
pub(super) fn applies(queries: &[Term]) -> bool {
    queries.split(|term| *term == Term::Delimiter(',')).any(condition)
}

fn condition(terms: &[Term]) -> bool {
    let holds = |term: &Term| match term {
        Term::Word(word) => matches!(&**word, "and" | "only" | "all" | "screen"),
        Term::Function(_, inside) => feature(inside),
        _ => false,
    };
    let is_negated = terms.first().is_some_and(|first| first.word() == "not");
    let mut choices = terms[usize::from(is_negated)..].split(|term| term.word() == "or");
    is_negated != choices.any(|terms| terms.iter().all(holds))
}

fn feature(terms: &[Term]) -> bool {
    let [Term::Word(name), rest @ ..] = terms else { return condition(terms) };
    let window = if name.ends_with("height") { WINDOW.1 } else { WINDOW.0 };
    let size = rest.last().and_then(Term::length).map(|length| length.pixels(window));
    let is_size = name.ends_with("width") || name.ends_with("height");
    match (rest, size) {
        _ if name == "not" => condition(terms),
        ([], _) => is_size || matches!(&**name, "color" | "hover" | "pointer" | "orientation"),
        ([Term::Delimiter('<'), ..], Some(size)) => window <= size,
        ([Term::Delimiter('>'), ..], Some(size)) => window >= size,
        (_, Some(size)) if is_size && name.starts_with("max-") => window <= size,
        (_, Some(size)) if is_size && name.starts_with("min-") => window >= size,
        (_, Some(ratio)) if name.ends_with("min-device-pixel-ratio") => ratio <= 1.0,
        ([.., value], _) => {
            matches!(value.word(), "light" | "landscape" | "hover" | "fine" | "no-preference")
        }
    }
}

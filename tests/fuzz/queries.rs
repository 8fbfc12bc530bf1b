//! A query means what its grammar says, however it is spelled.

use model::Code;
use model::query::{Query, Term};

use crate::dice::{Dice, rounds};

const WORDS: [&str; 4] = ["ant", "bee", "cat", "dog"];
const PIECES: &str = "(|)|{|}|-| OR | AND |NOT |“|„|:|from:|in:|is:|subject:(|list:<|a@b.example|after:|\
    2026-02-30|9999-12-31|newer_than:|older_than:|larger:|smaller:|1e308|99999999999999999999|7d|5M|me|://";

/// The same for each of the 16 messages that have some of the words: whether it matches.
type Matches = u16;

fn having(word: usize) -> Matches {
    [0xaaaa, 0xcccc, 0xf0f0, 0xff00][word]
}

fn written(dice: &Dice, depth: usize) -> (String, Matches) {
    let gap = dice.pick(" |  |\t|\n|\u{a0}");
    let mut parts = (0..dice.number(1..4)).map(|_| written(dice, depth + 1));
    match if depth > 3 { 0 } else { dice.number(..6) } {
        0 | 1 => {
            let word = dice.number(..WORDS.len());
            let form = dice.pick("_|\"_\"|“_”|subject:_|BODY:\"_\"|from:_|_*|subject:(_)");
            (form.replace('_', WORDS[word]), having(word))
        }
        2 => {
            let (text, matches) = parts.next().unwrap();
            (format!("{}{text}", dice.pick("-|NOT ")), !matches)
        }
        3 => {
            let (texts, all): (Vec<_>, Vec<_>) = parts.unzip();
            let joint = format!("{gap}{}", dice.pick("|AND |& "));
            (format!("({})", texts.join(&joint)), all.into_iter().fold(!0, |a, b| a & b))
        }
        _ => {
            let (texts, any): (Vec<_>, Vec<_>) = parts.unzip();
            let text = match dice.choose(&["OR", "|", ""]) {
                "" => format!("{{{}}}", texts.join(gap)),
                or => format!("({})", texts.join(&format!("{gap}{or}{gap}"))),
            };
            (text, any.into_iter().fold(0, |a, b| a | b))
        }
    }
}

fn meaning(query: &Query) -> Matches {
    match query {
        Query::All(parts) => parts.iter().map(meaning).fold(!0, |a, b| a & b),
        Query::Any(parts) => parts.iter().map(meaning).fold(0, |a, b| a | b),
        Query::Not(part) => !meaning(part),
        Query::Term(Term::Text(_, phrase)) => {
            having(WORDS.iter().position(|word| *word == phrase.words.as_str()).unwrap())
        }
        other => panic!("{other:?} was never written"),
    }
}

#[test]
fn a_query_matches_what_it_says_and_is_refused_only_if_that_is_nothing() {
    for dice in rounds(1000) {
        let (text, matches) = written(&dice, 0);
        assert_eq!(Query::parse(&text, 0).map_or(0, |query| meaning(&query)), matches, "{text}");
    }
}

#[test]
fn a_mangled_query_is_read_or_refused_with_a_next_step() {
    for dice in rounds(1000) {
        for text in [dice.mutate_text(&written(&dice, 1).0, PIECES), dice.soup(PIECES, 6)] {
            if let Err(error) = Query::parse(&text, 1_800_000_000) {
                assert_eq!(error.code, Code::InvalidQuery, "{text:?}");
                assert!(error.message.contains(';') || error.message.contains(". "), "{error}");
            }
        }
    }
}

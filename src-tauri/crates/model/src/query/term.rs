//! What one operator and its value mean.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::{Field, Query, State, Term, invalid};
use crate::{Phrase, Result};

pub const OPERATORS: [&str; 17] = [
    "from",
    "to",
    "cc",
    "subject",
    "body",
    "in",
    "label",
    "list",
    "filename",
    "has",
    "is",
    "after",
    "before",
    "newer_than",
    "older_than",
    "larger",
    "smaller",
];

pub fn parse(operator: Option<&str>, value: &str, now: i64) -> Result<Query> {
    let lower = value.to_lowercase();
    let term = match operator.unwrap_or_default() {
        "from" => person(Field::From, &lower)?,
        "to" => person(Field::To, &lower)?,
        "cc" => person(Field::Cc, &lower)?,
        "subject" => Term::Text(Field::Subject, phrase(value)?),
        "body" => Term::Text(Field::Body, phrase(value)?),
        "filename" => Term::Text(Field::Filename, phrase(value)?),
        "list" => Term::List(lower.trim_matches(['<', '>']).to_owned(), phrase(value)?),
        "in" if lower == "anywhere" => Term::Anywhere,
        "in" => Term::In(value.to_owned()),
        "label" => Term::Label(value.to_owned()),
        "has" if matches!(lower.as_str(), "attachment" | "attachments") => Term::HasAttachment,
        "has" => {
            return Err(invalid(
                "has: takes only attachment; for a kind of file use filename:pdf.",
            ));
        }
        "is" => return state(&lower),
        "after" => Term::After(date(value)?),
        "before" => Term::Before(date(value)?),
        "newer_than" => Term::After(now.saturating_sub(age(&lower)?)),
        "older_than" => Term::Before(now.saturating_sub(age(&lower)?)),
        "larger" => Term::Larger(size(&lower)?),
        "smaller" => return Ok(!Query::from(Term::Larger(size(&lower)?.saturating_sub(1)))),
        _ => Term::Text(Field::Any, phrase(value)?),
    };
    Ok(term.into())
}

fn phrase(value: &str) -> Result<Phrase> {
    Phrase::new(value).ok_or_else(|| {
        invalid(format!("{value:?} has no letter or digit to search for; remove it."))
    })
}

/// A whole address matches only itself: `ann@example.com` must not find `jo.ann@example.com.test`.
fn person(field: Field, value: &str) -> Result<Term> {
    let bare = value.rsplit('<').next().unwrap_or(value).trim_end_matches('>');
    let is_whole = bare
        .split_once('@')
        .is_some_and(|(local, domain)| !local.is_empty() && domain.contains('.'));
    Ok(match value {
        "me" => Term::Me(field),
        _ if is_whole && !bare.contains(['*', ' ']) => Term::Address(field, bare.to_owned()),
        _ => Term::Text(field, phrase(value)?),
    })
}

fn state(value: &str) -> Result<Query> {
    let is = |state| Query::from(Term::Is(state));
    Ok(match value.replace('_', "-").as_str() {
        "unread" => is(State::Unread),
        "read" => !is(State::Unread),
        "starred" | "flagged" => is(State::Starred),
        "unstarred" => !is(State::Starred),
        "list" => is(State::List),
        "awaiting-reply" => is(State::AwaitingReply),
        "needs-reply" => is(State::NeedsReply),
        _ => {
            return Err(invalid(
                "is: takes unread, read, starred, list, awaiting-reply or needs-reply; use one.",
            ));
        }
    })
}

/// The Unix time of an RFC 3339 instant, or of the start of a day in UTC. The year comes first,
/// because `01/02/2026` names two days.
pub fn date(value: &str) -> Result<i64> {
    let day = || {
        let [year, month, day] = value.split(['-', '/', '.']).collect::<Vec<_>>()[..] else {
            return None;
        };
        let year = year.parse().ok().filter(|year| *year >= 1000)?;
        let date = Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()?;
        Some(date.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp())
    };
    value.parse::<Timestamp>().ok().or_else(day).map(Timestamp::as_second).ok_or_else(|| {
        invalid(format!(
            "{value:?} is not a date; write 2026-03-31 (UTC) or 2026-03-31T09:00:00+02:00."
        ))
    })
}

fn age(value: &str) -> Result<i64> {
    const DAY: f64 = 86_400.0;
    let units =
        [("h", 3600.0), ("d", DAY), ("w", 7.0 * DAY), ("m", 30.0 * DAY), ("y", 365.0 * DAY)];
    let seconds = amount(value, &units).map(|seconds| seconds as i64);
    seconds.ok_or_else(|| invalid(format!("{value:?} is not an age; write 12h, 7d, 2w, 3m or 1y.")))
}

fn size(value: &str) -> Result<u64> {
    let units = [("", 1.0), ("k", 1024.0), ("m", 1024.0 * 1024.0), ("g", 1024.0 * 1024.0 * 1024.0)];
    let bytes = amount(value.trim_end_matches('b'), &units).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| invalid(format!("{value:?} is not a size; write bytes, 500K or 10M.")))
}

fn amount(value: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = value.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let (_, factor) = units.iter().find(|(unit, _)| *unit == &value[number.len()..])?;
    number.parse::<f64>().ok().filter(|number| *number >= 0.0).map(|number| number * factor)
}

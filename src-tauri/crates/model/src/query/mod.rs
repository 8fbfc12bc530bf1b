//! The one query language, modelled on Gmail's.

mod parse;
mod term;

use crate::{Code, Error, Phrase, Result};

/// A parsed query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// Every part holds. With no parts, it matches everything.
    All(Vec<Query>),
    /// At least one part holds.
    Any(Vec<Query>),
    /// The part does not hold.
    Not(Box<Query>),
    /// One condition.
    Term(Term),
}

/// One condition on a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// The phrase occurs in the field.
    Text(Field, Phrase),
    /// Exactly this address is in the field.
    Address(Field, String),
    /// One of the account's own addresses is in the field.
    Me(Field),
    /// It comes from this list, or from one whose id has these words.
    List(String, Phrase),
    /// It is in this mailbox.
    In(String),
    /// It has this label.
    Label(String),
    /// It is anywhere, Trash and Spam included.
    Anywhere,
    /// It has a file that is not just a picture in its HTML.
    HasAttachment,
    /// It is in this state.
    Is(State),
    /// It is dated at or after this Unix time.
    After(i64),
    /// It is dated before this Unix time.
    Before(i64),
    /// It has more than this many bytes.
    Larger(u64),
}

/// Where a phrase is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Everywhere below, and inside attachments.
    Any,
    /// The sender.
    From,
    /// To and Bcc.
    To,
    /// Cc.
    Cc,
    /// The subject.
    Subject,
    /// The list's id.
    List,
    /// The visible text.
    Body,
    /// The names of its files.
    Filename,
}

/// What `is:` asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Not yet read.
    Unread,
    /// Starred.
    Starred,
    /// From a list or newsletter.
    List,
    /// The owner's is the last word in its thread, and this is it.
    AwaitingReply,
    /// Another person's is the last word in its thread, and this is it.
    NeedsReply,
}

impl Query {
    /// Parses `text`. Relative dates count back from `now`, in Unix seconds.
    pub fn parse(text: &str, now: i64) -> Result<Self> {
        let query = parse::query(text, now)?;
        query.check_possible()?;
        Ok(query)
    }

    /// The conditions that a match may meet, which leaves out the negated ones.
    pub fn wanted_terms(&self) -> Vec<&Term> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::wanted_terms).collect()
            }
            Self::Not(_) => Vec::new(),
            Self::Term(term) => vec![term],
        }
    }

    /// The parts that every match meets.
    pub fn required(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) => parts.iter().flat_map(Self::required).collect(),
            other => vec![other],
        }
    }

    /// A query that can match nothing is a mistake, and must not look like an empty mailbox.
    fn check_possible(&self) -> Result<()> {
        let required = self.required();
        let clashes = |first: &Self, second: &Self| match (first, second) {
            (Self::Not(negated), Self::Term(Term::Larger(least))) => {
                matches!(**negated, Self::Term(Term::Larger(most)) if most <= *least)
            }
            (
                Self::Term(Term::Address(Field::From, one)),
                Self::Term(Term::Address(Field::From, other)),
            ) => one != other,
            (Self::Not(negated), other) => **negated == *other,
            (Self::Term(Term::After(from)), Self::Term(Term::Before(until))) => from >= until,
            _ => false,
        };
        if required.iter().any(|first| required.iter().any(|second| clashes(first, second))) {
            return Err(invalid(
                "The query contradicts itself, so it can match nothing; drop one side or use OR.",
            ));
        }
        Ok(())
    }
}

impl From<Term> for Query {
    fn from(term: Term) -> Self {
        Self::Term(term)
    }
}

impl std::ops::Not for Query {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

pub use term::date;

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidQuery, message)
}

#[cfg(test)]
mod tests;

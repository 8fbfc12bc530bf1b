//! Where a rule applies, and where a request happens.

use std::collections::BTreeSet;
use std::fmt;

use model::owner::Place;

use crate::Subject;
use crate::pattern::Noun;

/// The keys that say where a rule applies, in the order of a [`Reach`].
pub(crate) const FIELDS: [&str; 4] = ["client", "account", "mailbox", "tool"];
pub(crate) const MAILBOX: usize = 2;
pub(crate) const TOOL: usize = 3;

/// A folded name for each of [`FIELDS`].
///
/// In a rule, an empty name matches everything. In a request, it stands for any name that no rule has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach(pub(crate) [String; 4]);

/// How the names of a field are compared.
pub(crate) fn noun(field: usize) -> Noun {
    if field == MAILBOX { Noun::Mailbox } else { Noun::Account }
}

/// The names of a place, in the order of [`FIELDS`].
pub(crate) fn names(place: &Place) -> [Option<&str>; 4] {
    [&place.client, &place.account, &place.mailbox, &place.tool].map(Option::as_deref)
}

impl Reach {
    pub(crate) fn new(names: [&str; 4]) -> Self {
        Self(std::array::from_fn(|field| noun(field).fold(names[field])))
    }

    pub(crate) fn of(subject: &Subject) -> Self {
        Self::new([subject.client, subject.account, "", subject.tool])
    }

    pub(crate) fn at(place: &Place) -> Self {
        Self::new(names(place).map(Option::unwrap_or_default))
    }

    pub(crate) fn account(&self) -> &str {
        &self.0[1]
    }

    pub(crate) fn mailbox(&self) -> &str {
        &self.0[MAILBOX]
    }

    pub(crate) fn with_mailbox(&self, mailbox: &str) -> Self {
        let mut reach = self.clone();
        reach.0[MAILBOX] = Noun::Mailbox.fold(mailbox);
        reach
    }

    /// The same account and mailbox, with the client and the tool of `caller`.
    pub(crate) fn with_caller(self, caller: &Self) -> Self {
        let (Self([_, account, mailbox, _]), Self([client, _, _, tool])) = (self, caller);
        Self([client.clone(), account, mailbox, tool.clone()])
    }

    /// Whether this matches everything that `other` does.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .enumerate()
            .all(|(field, (outer, inner))| noun(field).covers(outer, inner))
    }

    /// One request for each way in which these rules can match, the general before the particular.
    /// None where there are too many.
    pub(crate) fn cases<'a>(rules: impl Iterator<Item = &'a Self> + Clone) -> Option<Vec<Self>> {
        /// More would take too long to go through.
        const MOST: usize = 20_000;
        let mut cases = vec![Self::default()];
        for field in 0..FIELDS.len() {
            let names: BTreeSet<&str> =
                rules.clone().map(|rule| rule.0[field].as_str()).chain([""]).collect();
            if cases.len() * names.len() > MOST {
                return None;
            }
            let with = |case: &Self, name: &str| {
                let mut case = case.clone();
                name.clone_into(&mut case.0[field]);
                case
            };
            cases =
                cases.iter().flat_map(|case| names.iter().map(|name| with(case, name))).collect();
        }
        Some(cases)
    }
}

/// ` for client "a", mailbox "b"`, or nothing where it matches everything.
impl fmt::Display for Reach {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lead = " for";
        for (field, name) in FIELDS.iter().zip(&self.0).filter(|(_, name)| !name.is_empty()) {
            write!(formatter, "{lead} {field} {name:?}")?;
            lead = ",";
        }
        Ok(())
    }
}

//! Comparing how a message is filed with how a plan wants or expects it.

use model::plan::Filing;
use store::mirror::{Catalog, Entry};

/// The sides of `filing` in which the message is otherwise.
pub fn unmet(catalog: &Catalog, entry: &Entry, filing: &Filing) -> Filing {
    let now = present(catalog, entry, filing);
    let labels = filing.labels.iter().filter(|(label, on)| now.labels.get(*label) != Some(on));
    Filing {
        location: filing.location.clone().filter(|_| filing.location != now.location),
        seen: filing.seen.filter(|_| filing.seen != now.seen),
        starred: filing.starred.filter(|_| filing.starred != now.starred),
        labels: labels.map(|(label, on)| (label.clone(), *on)).collect(),
    }
}

/// How the message is now, in the sides that `filing` names.
pub fn present(catalog: &Catalog, entry: &Entry, filing: &Filing) -> Filing {
    let has = |label: &str| catalog.labels(entry).any(|id| catalog.mailbox(id).name == label);
    Filing {
        location: filing
            .location
            .as_ref()
            .and(catalog.location(entry))
            .map(|id| catalog.mailbox(id).name.clone()),
        seen: filing.seen.map(|_| entry.seen),
        starred: filing.starred.map(|_| entry.starred),
        labels: filing.labels.keys().map(|label| (label.clone(), has(label))).collect(),
    }
}

pub fn is_empty(filing: &Filing) -> bool {
    *filing == Filing::default()
}

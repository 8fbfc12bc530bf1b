//! Running a query: from the mirror where it can tell, and by fetching where it cannot.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use bridge::Part;
use model::query::{Query, Term};
use model::{Code, Depth, Error, Result, Role};
use store::mirror::{Candidate, Fields, Filter, Position, Slot};
use tokio::task::block_in_place;

use super::View;
use crate::account::{Standing, decode};
use crate::object::counted;
use crate::stamp;

/// Well inside the time after which clients give up.
const BUDGET: Duration = Duration::from_secs(15);
/// How many messages are fetched between two looks at the clock.
const STRIDE: usize = 200;

/// The messages that match a query, or may.
pub struct Matches {
    filter: Filter,
    candidates: Vec<Candidate>,
    /// For how long those that may match are fetched.
    pub budget: Duration,
}

/// Some matches, newest first.
pub struct Found {
    pub matches: Vec<Candidate>,
    /// How many there are in all, where that is known.
    pub total: Option<usize>,
    /// Where to go on, if there may be more.
    pub next: Option<Position>,
}

impl Matches {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.candidates.iter().map(|found| found.slot)
    }

    pub fn retain(&mut self, is_kept: impl Fn(Slot) -> bool) {
        self.candidates.retain(|found| is_kept(found.slot));
    }
}

impl Found {
    pub fn slots(&self) -> Vec<Slot> {
        self.matches.iter().map(|found| found.slot).collect()
    }
}

impl View<'_> {
    /// Applies a query. As in Gmail, Trash and Spam are left out unless it says where to look.
    pub fn matches(&mut self, query: &Query) -> Result<Matches> {
        self.note_reading();
        let mut says_where = false;
        for term in query.wanted_terms() {
            says_where |= matches!(term, Term::In(_) | Term::Anywhere);
            if let Term::In(name) | Term::Label(name) = term {
                let label = self
                    .mailbox(name, |role| role == Role::Label && matches!(term, Term::Label(_)));
                let mailbox = label.or_else(|_| self.mailbox(name, |_| true))?;
                let role = self.catalog().mailbox(mailbox).role;
                says_where |= role.is_location();
                if !matches!(role, Role::All | Role::Starred) {
                    self.enter(mailbox);
                }
            }
        }
        let mirror = &self.account.mirror;
        let compile = || mirror.filter(&self.sight, query);
        let (filter, catalog) =
            if Filter::is_costly(query) { block_in_place(compile) } else { compile() }?;
        let mut candidates = filter.candidates(&catalog, &self.sight);
        if !says_where {
            let is_discarded = |found: &mut Candidate| {
                catalog.role(catalog.entry(found.slot)).is_some_and(Role::is_discarded)
            };
            let discarded: Vec<_> = candidates.extract_if(.., is_discarded).collect();
            let count = if discarded.iter().all(|found| found.certain) {
                counted(discarded.len(), "message")
            } else {
                "Any matches".to_owned()
            };
            let note = format!("{count} in Trash or Spam; add in:anywhere for those.");
            self.notes.set("left_out", (!discarded.is_empty()).then_some(note));
        }
        let files_wait = || {
            self.account.is_indexing()
                && self
                    .sight
                    .entries(&catalog)
                    .any(|(_, entry)| entry.files_pending || entry.kept < Depth::Index)
        };
        if filter.looks_in_files && (mirror.depth() < Depth::Index || files_wait()) {
            self.notes.set("not_searched", "Text inside attachments that are not indexed.");
        }
        drop(catalog);
        self.note_unreadable(self.account.has_unreadable());
        Ok(Matches { filter, candidates, budget: BUDGET })
    }

    /// The first `limit` matches after a position.
    pub async fn first(
        &mut self,
        matches: Matches,
        after: Option<Position>,
        limit: usize,
    ) -> Result<Found> {
        let Matches { filter, mut candidates, budget } = matches;
        let total = candidates.iter().all(|found| found.certain).then_some(candidates.len());
        candidates.retain(|found| Some(found.position) > after);
        if total.is_some() && candidates.len() > limit.saturating_add(1) {
            candidates.select_nth_unstable_by_key(limit, |found| found.position);
            candidates.truncate(limit + 1);
        }
        candidates.sort_unstable_by_key(|found| found.position);

        let (began, mut matches, mut examined) = (Instant::now(), Vec::new(), 0);
        let stride = if total.is_some() { candidates.len().max(1) } else { STRIDE };
        // A common word fills its page from far fewer messages than a whole stride.
        let trial = if candidates.len() > stride { limit.saturating_mul(2).min(stride) } else { 0 };
        let (trial, rest) = candidates.split_at(trial);
        for stride in trial.chunks(stride).chain(rest.chunks(stride)) {
            let confirmed = self.confirm(&filter, stride).await?;
            matches.extend(
                stride.iter().filter(|found| found.certain || confirmed.contains(&found.slot)),
            );
            examined += stride.len();
            if matches.len() > limit || began.elapsed() > budget {
                break;
            }
        }
        let is_exhausted = examined == candidates.len();
        let total = total.or((is_exhausted && after.is_none()).then_some(matches.len()));
        let mut next = None;
        if matches.len() > limit {
            matches.truncate(limit);
            next = matches.last().map(|found: &Candidate| found.position);
        } else if let Some(last) = candidates[..examined].last().filter(|_| !is_exhausted) {
            self.notes.set("searched_back_to", stamp::date(last.position.0.0));
            next = Some(last.position);
        }
        Ok(Found { matches, total, next })
    }

    /// Every match, for a change. It fails where any could be missing.
    pub async fn all(&mut self, query: &Query) -> Result<Vec<Slot>> {
        self.check_complete()?;
        let matches = self.matches(query)?;
        // How planning goes would tell whether a guess matched, before the owner is asked.
        let is_guess =
            query.required().iter().any(|part| !matches!(part, Query::Term(Term::In(_))));
        let mailboxes = self.sources.mailboxes.iter().cloned().collect();
        if is_guess && !crate::gate::allows(self, &model::Effect::Read { mailboxes }) {
            let message = "You may not search there unasked; find the messages with messages_search, and name them by ids.";
            return Err(Error::new(Code::Denied, message));
        }
        if self.notes.0.contains_key("not_searched") && self.account.mirror.depth() == Depth::Index
        {
            return Err(super::syncing());
        }
        let found = self.first(matches, None, usize::MAX).await?;
        if let Standing::Offline(error) = self.account.standing() {
            return Err(error);
        }
        if found.next.is_some() {
            let message = "Without an index, this is too much mail to search at once; narrow the query with in:, after: or before:.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        Ok(found.slots())
    }

    /// Those of the uncertain candidates that do match.
    async fn confirm(
        &mut self,
        filter: &Filter,
        candidates: &[Candidate],
    ) -> Result<HashSet<Slot>> {
        let uncertain: Vec<Slot> =
            candidates.iter().filter(|found| !found.certain).map(|found| found.slot).collect();
        let (mut confirmed, mut decided) = (HashSet::new(), 0);
        if uncertain.is_empty() {
            return Ok(confirmed);
        }
        let part = if filter.needs == Depth::Index { Part::Whole } else { Part::Header };
        let decide = |slot, message: bridge::Fetched| {
            let (head, body) = decode(&message.bytes, part);
            decided += 1;
            if filter.decide(&self.catalog(), slot, &Fields::new(&head, body.as_ref())) {
                confirmed.insert(slot);
            }
        };
        self.fetch(&uncertain, part, decide).await?;
        self.note_unreadable(decided < uncertain.len());
        Ok(confirmed)
    }
}

//! A query, compiled against one mirror and one caller's sight.
//!
//! A condition on something that the mirror has not kept is neither true nor false. Such messages
//! come out as uncertain, and the same filter decides them once they have been fetched. That is how
//! the three depths give the same answers.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use model::query::{Field, Query, State, Term};
use model::{Code, Depth, Error, MessageId, Phrase, Result, Role};
use parking_lot::RwLockReadGuard;

use super::{Catalog, Entry, Fields, Kind, MailboxId, Mirror, Sight, Slot, frequent};

const HEADERS: [Field; 5] = [Field::From, Field::To, Field::Cc, Field::Subject, Field::List];
/// More terms than this add up, however quick each is.
const FEW_TERMS: usize = 6;
/// How often a query is compiled before edits have to wait for it. Each try leaves ready answers for the next.
const FREE_TRIES: usize = 3;

/// A message's place in the order of every listing: newest first.
pub type Position = Reverse<(i64, MessageId)>;

/// A message that matches, or may.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Its place in the order.
    pub position: Position,
    /// The message.
    pub slot: Slot,
    /// False if it has to be fetched to tell.
    pub certain: bool,
}

/// A compiled query.
pub struct Filter {
    root: Node,
    /// How much of an uncertain message has to be fetched.
    pub needs: Depth,
    /// Whether text inside attachments could change the answer.
    pub looks_in_files: bool,
}

enum Node {
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    Text { fields: Vec<Field>, phrase: Phrase, hits: FixedBitSet, needs: Depth },
    Among(FixedBitSet),
    Sender(u64),
    List(u64),
    In(MailboxId),
    HasFiles,
    Unread,
    Starred,
    After(i64),
    Larger(u64),
}

impl Mirror {
    /// Compiles `query`, and holds the catalog that the filter is true of.
    pub fn filter(
        &self,
        sight: &Sight,
        query: &Query,
    ) -> Result<(Filter, RwLockReadGuard<'_, Catalog>)> {
        // Edits go on meanwhile, and mail that one stores would seem to lack every word.
        for _ in 0..FREE_TRIES {
            let edition = self.catalog().edition;
            let (filter, catalog) = (self.compile(sight, query)?, self.catalog());
            if catalog.edition == edition {
                return Ok((filter, catalog));
            }
        }
        let catalog = self.catalog();
        Ok((self.compile(sight, query)?, catalog))
    }

    fn compile(&self, sight: &Sight, query: &Query) -> Result<Filter> {
        let mut compiler =
            Compiler { mirror: self, sight, needs: Depth::Live, looks_in_files: false };
        compiler.check_one_location(query)?;
        let root = compiler.node(query)?;
        Ok(Filter { root, needs: compiler.needs, looks_in_files: compiler.looks_in_files })
    }
}

impl Filter {
    /// Whether compiling a query may take more than a few milliseconds on a large mirror.
    pub fn is_costly(query: &Query) -> bool {
        match query {
            Query::All(parts) | Query::Any(parts) => {
                parts.len() > FEW_TERMS || parts.iter().any(Self::is_costly)
            }
            Query::Not(part) => Self::is_costly(part),
            Query::Term(Term::Text(_, phrase)) => frequent::is_costly(phrase),
            Query::Term(_) => false,
        }
    }

    /// The visible messages that match or may match, in no order.
    pub fn candidates(&self, catalog: &Catalog, sight: &Sight) -> Vec<Candidate> {
        let candidate = |(slot, entry): (Slot, &Entry)| {
            let holds = self.root.holds(catalog, slot, entry, None);
            (holds != Some(false) && sight.sees(catalog, entry)).then(|| Candidate {
                position: Reverse((entry.date, entry.id())),
                slot,
                certain: holds.is_some(),
            })
        };
        catalog.entries().filter_map(candidate).collect()
    }

    /// Decides an uncertain message from its fetched words.
    pub fn decide(&self, catalog: &Catalog, slot: Slot, fields: &Fields) -> bool {
        self.root.holds(catalog, slot, catalog.entry(slot), Some(fields)) == Some(true)
    }
}

impl Node {
    fn holds(
        &self,
        catalog: &Catalog,
        slot: Slot,
        entry: &Entry,
        fetched: Option<&Fields>,
    ) -> Option<bool> {
        // One part with the deciding value settles a group, whatever is unknown about the others.
        let group = |parts: &[Self], deciding: bool| {
            let mut answer = Some(!deciding);
            for part in parts {
                match part.holds(catalog, slot, entry, fetched) {
                    Some(value) if value == deciding => return Some(deciding),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match self {
            Self::All(parts) => group(parts, false),
            Self::Any(parts) => group(parts, true),
            Self::Not(part) => part.holds(catalog, slot, entry, fetched).map(|holds| !holds),
            Self::Text { hits, .. } if hits.contains(slot as usize) => Some(true),
            Self::Text { fields, phrase, needs, .. } => match fetched {
                Some(fetched) => Some(
                    fields
                        .iter()
                        .flat_map(|field| fetched.get(*field))
                        .any(|words| words.contains(phrase)),
                ),
                None => (entry.kept >= *needs).then_some(false),
            },
            Self::HasFiles if entry.kept == Depth::Index => Some(entry.has_files),
            Self::HasFiles => fetched?.has_files,
            Self::Among(slots) => Some(slots.contains(slot as usize)),
            Self::Sender(key) => Some(entry.sender == *key),
            Self::List(key) => Some(entry.list == *key),
            Self::In(mailbox) => Some(catalog.holds(*mailbox, entry)),
            Self::Unread => Some(!entry.seen),
            Self::Starred => Some(entry.starred),
            Self::After(time) => Some(entry.date >= *time),
            Self::Larger(size) => Some(u64::from(entry.size) > *size),
        }
    }
}

struct Compiler<'a> {
    mirror: &'a Mirror,
    sight: &'a Sight,
    needs: Depth,
    looks_in_files: bool,
}

impl Compiler<'_> {
    fn node(&mut self, query: &Query) -> Result<Node> {
        let mut nodes =
            |parts: &[Query]| parts.iter().map(|part| self.node(part)).collect::<Result<_>>();
        Ok(match query {
            Query::All(parts) => Node::All(nodes(parts)?),
            Query::Any(parts) => Node::Any(nodes(parts)?),
            Query::Not(part) => Node::Not(Box::new(self.node(part)?)),
            Query::Term(term) => self.term(term)?,
        })
    }

    fn term(&mut self, term: &Term) -> Result<Node> {
        let Self { mirror, sight, .. } = *self;
        Ok(match term {
            Term::Text(field, phrase) => self.text(*field, phrase.clone())?,
            Term::Address(Field::From, address) => Node::Sender(mirror.salt.hash(address)),
            Term::Address(field, address) => self.text(*field, Phrase::address(address))?,
            Term::Me(field) => {
                let own = sight
                    .own
                    .iter()
                    .map(|address| self.term(&Term::Address(*field, address.clone())));
                Node::Any(own.collect::<Result<_>>()?)
            }
            Term::List(id, phrase) => {
                let key = mirror.salt.hash(id);
                let is_whole_id =
                    sight.entries(&mirror.catalog()).any(|(_, entry)| entry.list == key);
                if is_whole_id { Node::List(key) } else { self.text(Field::List, phrase.clone())? }
            }
            Term::In(name) => Node::In(sight.mailbox(&mirror.catalog(), name, |_| true)?),
            Term::Label(name) => {
                let catalog = mirror.catalog();
                let label = sight.mailbox(&catalog, name, |role| role == Role::Label);
                // Gmail has only labels, so models ask for folders this way too.
                Node::In(label.or_else(|_| sight.mailbox(&catalog, name, |_| true))?)
            }
            Term::Anywhere => Node::All(Vec::new()),
            Term::HasAttachment => {
                self.needs = Depth::Index;
                Node::HasFiles
            }
            Term::Is(State::Unread) => Node::Unread,
            Term::Is(State::Starred) => Node::Starred,
            Term::Is(State::List) => Node::Not(Box::new(Node::List(0))),
            Term::Is(State::AwaitingReply) => {
                Node::Among(last_words(&mirror.catalog(), sight, true))
            }
            Term::Is(State::NeedsReply) => Node::Among(last_words(&mirror.catalog(), sight, false)),
            Term::After(time) => Node::After(*time),
            Term::Before(time) => Node::Not(Box::new(Node::After(*time))),
            Term::Larger(size) => Node::Larger(*size),
        })
    }

    /// What may not be read may not be searched either, or a search would spell it out.
    fn text(&mut self, field: Field, phrase: Phrase) -> Result<Node> {
        let fields = match field {
            Field::Any if self.sight.bodies => {
                [&HEADERS[..], &[Field::Body, Field::Filename]].concat()
            }
            Field::Any => [&HEADERS[..], &[Field::Filename]].concat(),
            Field::Body if !self.sight.bodies => {
                return Err(Error::new(
                    Code::Denied,
                    "The owner's policy withholds bodies; search the headers instead.",
                ));
            }
            field => vec![field],
        };
        let in_files = field == Field::Any && self.sight.attachments;
        let needs = if HEADERS.contains(&field) { Depth::Metadata } else { Depth::Index };
        self.needs = self.needs.max(needs);
        self.looks_in_files |= in_files;
        Ok(Node::Text {
            hits: self.mirror.hits(&fields, in_files, &phrase)?,
            fields,
            phrase,
            needs,
        })
    }

    fn check_one_location(&self, query: &Query) -> Result<()> {
        let catalog = self.mirror.catalog();
        let location = |part: &Query| match part {
            Query::Term(Term::In(name)) => self.sight.mailbox(&catalog, name, |_| true).ok(),
            _ => None,
        };
        let mut locations = query
            .required()
            .into_iter()
            .filter_map(location)
            .filter(|id| catalog.mailbox(*id).role.is_location());
        match locations.next() {
            Some(first) if locations.any(|other| other != first) => Err(Error::new(
                Code::InvalidQuery,
                "A message is in one folder only; put OR between the in: terms.",
            )),
            _ => Ok(()),
        }
    }
}

/// The last real message of each thread, where it is the owner's (`own`) or another person's.
/// Drafts, spam, bounces and auto-replies answer nothing.
fn last_words(catalog: &Catalog, sight: &Sight, own: bool) -> FixedBitSet {
    let mut last: Vec<Option<(i64, Slot)>> = vec![None; catalog.threads.nodes()];
    let counts = |entry: &Entry| {
        !entry.automatic
            && entry.kind != Some(Kind::Draft)
            && catalog.role(entry) != Some(Role::Spam)
    };
    for (slot, entry) in sight.entries(catalog).filter(|(_, entry)| counts(entry)) {
        let last = &mut last[catalog.thread(entry) as usize];
        *last = (*last).max(Some((entry.date, slot)));
    }
    let waits =
        |entry: &Entry| sight.is_own(entry) == own && entry.list == 0 && !(own && entry.to_self);
    last.into_iter()
        .flatten()
        .map(|(_, slot)| slot)
        .filter(|slot| waits(catalog.entry(*slot)))
        .map(|slot| slot as usize)
        .collect()
}

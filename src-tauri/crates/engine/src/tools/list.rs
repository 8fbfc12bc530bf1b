//! Listing and searching.

use std::cmp::Reverse;

use model::query::{Query, Term};
use model::{Result, Words};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::{Position, Slot};

use super::{Read, Reply, pager, row};
use crate::object::Object;
use crate::view::{Found, View};

/// Ranking reads each message, so it takes only this many of the newest matches.
const MOST_RANKED: usize = 200;

/// List a mailbox, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// Default INBOX
    mailbox: Option<String>,
    #[serde(default)]
    snippets: bool,
    /// Default 50
    limit: Option<usize>,
    cursor: Option<String>,
}

/// Search mail, with snippets. Gmail syntax: words, "a phrase", prefix*, OR, -not, from: to: cc:
/// subject: body: in: label: list: filename:pdf has:attachment after:2026-03-01 before:
/// newer_than:7d older_than: larger:5M is:unread|starred, is:list (newsletters), is:awaiting-reply
/// (sent, unanswered), is:needs-reply (received, unanswered). Trash and Spam need in:.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    query: String,
    #[serde(default)]
    sort: Sort,
    /// Default 20
    limit: Option<usize>,
    cursor: Option<String>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sort {
    #[default]
    Date,
    Relevance,
}

impl Read for List {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let matches =
            view.matches(&Term::In(self.mailbox.unwrap_or_else(|| "INBOX".to_owned())).into())?;
        let found = view
            .first(matches, pager::position(self.cursor.as_deref())?, pager::limit(self.limit, 50))
            .await?;
        let rows = if self.snippets {
            let documents = view.documents(&found.slots()).await?;
            documents
                .iter()
                .map(|(slot, document)| Ok((*slot, row::with_snippet(view, *slot, document, &[])?)))
                .collect::<Result<_>>()?
        } else {
            view.heads(&found.slots())
                .await?
                .iter()
                .map(|(slot, head)| (*slot, row::row(view, *slot, head)))
                .collect()
        };
        Ok(page(rows, &found).into())
    }
}

impl Read for Search {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let query = Query::parse(&self.query, view.now)?;
        let (phrases, limit) = (row::phrases(&query), pager::limit(self.limit, 20));
        let matches = view.matches(&query)?;
        if self.sort == Sort::Relevance && !phrases.is_empty() {
            let found = view.first(matches, None, MOST_RANKED).await?;
            return ranked(view, &found, &phrases, self.cursor.as_deref(), limit).await;
        }
        let found = view.first(matches, pager::position(self.cursor.as_deref())?, limit).await?;
        let mut rows = Vec::new();
        for (slot, document) in view.documents(&found.slots()).await? {
            rows.push((
                slot,
                row::with_snippet(view, slot, &document, &phrases)?.and(row::filing(view, slot)),
            ));
        }
        let has_whole_words = phrases.iter().any(|phrase| !phrase.prefix);
        let hint = (found.total == Some(0) && has_whole_words)
            .then_some("Words match whole; end one with * to match its start.");
        Ok(page(rows, &found).with("hint", hint).into())
    }
}

/// The rows that fit, with a cursor after the last.
fn page(rows: Vec<(Slot, Object)>, found: &Found) -> Object {
    let (rows, next) = cut(rows, found);
    let listing =
        Object::new().with_list("messages", rows.into_iter().map(|(_, row)| row).collect());
    listing.with("total", found.total).with("cursor", next.map(pager::cursor_at))
}

/// Drops the rows that do not fit into a result, and says where to go on.
pub fn cut(
    mut rows: Vec<(Slot, Object)>,
    found: &Found,
) -> (Vec<(Slot, Object)>, Option<Position>) {
    let fitting = pager::fitting_rows(rows.iter().map(|(_, row)| row));
    if fitting >= rows.len() {
        return (rows, found.next);
    }
    rows.truncate(fitting);
    let last = found.matches.iter().find(|candidate| candidate.slot == rows[fitting - 1].0);
    (rows, last.map(|candidate| candidate.position))
}

/// Ranked from the messages themselves, so that every depth gives the same order.
async fn ranked(
    view: &mut View<'_>,
    found: &Found,
    phrases: &[&model::Phrase],
    cursor: Option<&str>,
    limit: usize,
) -> Result<Reply> {
    let (_, skip): (char, usize) = cursor.map(pager::pair).transpose()?.unwrap_or_default();
    let mut documents = view.documents(&found.slots()).await?;
    documents.sort_by_cached_key(|(_, document)| {
        let (subject, body) = (Words::of(&document.head.subject), Words::of(&document.body.text));
        // BM25's saturation: a repeat counts less each time, and less in a long text.
        let damping = 0.5 + body.as_str().len() as f64 / 2000.0;
        let score = |phrase: &&model::Phrase| {
            let count = body.count(phrase) as f64;
            count / (count + damping) + f64::from(u8::from(subject.contains(phrase)))
        };
        Reverse((phrases.iter().map(score).sum::<f64>() * 1e6) as u64)
    });
    let mut rows = Vec::new();
    for (slot, document) in documents.iter().skip(skip).take(limit) {
        rows.push(row::with_snippet(view, *slot, document, phrases)?.and(row::filing(view, *slot)));
    }
    rows.truncate(pager::fitting_rows(&rows));
    let next = Some(skip + rows.len()).filter(|next| *next < documents.len());
    Ok(Object::new()
        .with_list("messages", rows)
        .with("total", found.total)
        .with("cursor", next.map(|next| format!("r.{next}")))
        .with(
            "ranked",
            found.next.map(|_| {
                format!(
                    "Only the newest {} matches; narrow the query for older ones.",
                    documents.len()
                )
            }),
        )
        .into())
}

//! The operations that agents can ask for.
//!
//! Each is a struct of its arguments. Its doc comments are what a model reads, and the catalogue
//! makes the MCP tool, `drawbridge call` and the reference page from them.

mod accounts;
mod attachments;
mod catalogue;
mod compose;
mod conversations;
mod delete;
mod digest;
mod drafts;
mod events;
mod exports;
mod get;
mod imports;
mod jobs;
mod list;
mod mailboxes;
mod operations;
mod orders;
mod organize;
mod pager;
mod reference;
mod row;
mod rules;
mod schema;
mod searches;
mod selection;
mod send;
mod stats;
mod unsubscribe;
mod webhooks;

use std::sync::Arc;

use model::plan::Work;
use model::{Caller, Code, Error, Result, ToolOutput};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use store::mirror::DigestMark;
use tokio::time::Instant;

pub use self::catalogue::{Entry, Handler, catalogue, entries, entry};
pub use self::exports::pick_folder;
pub use self::operations::reversal;
pub use self::reference::reference;
pub use self::row::rows;
pub use self::schema::coerce;
pub use self::selection::step;
pub use self::send::MESSAGE_IDS;
use crate::home::{Home, InForce};
use crate::object::Object;
use crate::view::View;

/// Clients cut a result at 25,000 tokens, and no token is shorter than a character.
const LONGEST_RESULT: usize = 25_000;

/// A tool that shows mail. The gate releases its reply only once policy has judged what it took.
trait Read: DeserializeOwned + JsonSchema + Send + 'static {
    fn read(self, view: &mut View<'_>) -> impl Future<Output = Result<Reply>> + Send;
}

/// A tool that changes something. It only plans: its effects follow from the [`Work`].
trait Change: DeserializeOwned + JsonSchema + Send + 'static {
    fn plan(self, view: &mut View<'_>) -> impl Future<Output = Result<Work>> + Send;
}

/// A tool about the client's own operations or the host. It has no view, so it cannot reach mail.
trait Manage: DeserializeOwned + JsonSchema + Send + 'static {
    fn run(self, control: &Control<'_>) -> impl Future<Output = Result<ToolOutput>> + Send;
}

/// What a [`Manage`] tool works with.
pub struct Control<'a> {
    pub home: &'a Arc<Home>,
    pub caller: &'a Caller,
    pub policy: &'a InForce,
    /// Until when the call may wait for the owner.
    pub deadline: Instant,
}

/// A read's answer, before the gate has released it.
#[derive(Default)]
pub struct Reply {
    fields: Object,
    images: Vec<(String, Vec<u8>)>,
    /// Where the client's next digest starts, once it has been given this one.
    digest_mark: Option<DigestMark>,
}

impl From<Object> for Reply {
    fn from(fields: Object) -> Self {
        Self { fields, ..Self::default() }
    }
}

impl Reply {
    /// The result, with all that it has to say about its own completeness.
    pub fn release(self, view: &mut View<'_>) -> Result<ToolOutput> {
        let text = self.fields.and(std::mem::take(&mut view.notes)).and(view.caveat()).text();
        if text.len() >= LONGEST_RESULT && text.chars().count() >= LONGEST_RESULT {
            return Err(Error::new(
                Code::LimitExceeded,
                "The answer would be too long; ask for less at a time.",
            ));
        }
        if let Some(mark) = self.digest_mark {
            view.account.edit(|edit| {
                edit.mark_digest(&view.caller.client, mark);
                Ok(())
            })?;
        }
        Ok(ToolOutput { text, images: self.images })
    }
}

impl From<Object> for ToolOutput {
    fn from(fields: Object) -> Self {
        Self { text: fields.text(), images: Vec::new() }
    }
}

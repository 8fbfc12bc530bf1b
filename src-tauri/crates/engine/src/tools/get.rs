//! Reading messages.

use model::{Body, Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Slot;

use super::pager::Pager;
use super::{Read, Reply, row};
use crate::object::{Object, clipped, json};
use crate::view::View;

const MOST_IDS: usize = 500;

/// Read messages, many at once, without marking them read. show: full also gives quoted history and
/// the URL of each <link:N>.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    ids: Vec<String>,
    #[serde(default)]
    show: Show,
    /// Ask the owner to unmask codes and sign-in links
    #[serde(default)]
    reveal: bool,
    cursor: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Show {
    #[default]
    Text,
    Full,
    Headers,
    Raw,
}

impl Read for Get {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        check_count(&self.ids)?;
        let mut pager = Pager::new(self.cursor.as_deref())?;
        let mut failures = Vec::new();
        for (place, id) in self.ids.iter().enumerate().skip(pager.first) {
            let shown = async { self.one(view, view.slot(id)?).await }.await;
            let (item, field, text) = match shown {
                Err(error) if concerns_one(&error) => {
                    failures.push(error.clone());
                    (failure(id, &error), "body", String::new())
                }
                shown => shown?,
            };
            if !pager.push(place, item, field, &text) {
                break;
            }
        }
        if failures.len() == self.ids.len() {
            return Err(failures.swap_remove(0));
        }
        let (messages, cursor) = pager.finish();
        Ok(Object::new().with_list("messages", messages).with("cursor", cursor).into())
    }
}

impl Get {
    async fn one(&self, view: &mut View<'_>, slot: Slot) -> Result<(Object, &'static str, String)> {
        let document = view.document(slot, self.reveal).await?;
        let heading = row::heading(view, slot, &document);
        Ok(match self.show {
            Show::Text if mail::is_forward(&document.head.subject) => {
                (heading, "body", document.body.text)
            }
            Show::Text => {
                let mail::Folded { text, folded } = mail::fold_quotes(&document.body.text);
                (heading.with("quotes_folded", folded), "body", text)
            }
            Show::Full => (heading, "body", with_links(document.body)),
            Show::Headers => (heading, "headers", view.header_lines(slot, self.reveal).await?),
            Show::Raw => (heading, "raw", view.source_text(slot, self.reveal).await?),
        })
    }
}

fn with_links(Body { mut text, links, .. }: Body) -> String {
    if !links.is_empty() {
        text.push('\n');
    }
    text.extend(
        links.iter().enumerate().map(|(place, link)| format!("\nlink:{} {link}", place + 1)),
    );
    text
}

pub fn check_count(ids: &[String]) -> Result<()> {
    match ids.len() {
        0 => Err(Error::invalid("ids is empty; give at least one.")),
        1..=MOST_IDS => Ok(()),
        _ => Err(Error::new(
            Code::LimitExceeded,
            format!("One call reads at most {MOST_IDS} ids; split them up."),
        )),
    }
}

/// Whether an error is one message's own, so that the others of a call can still be read.
pub fn concerns_one(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::BridgeRefused)
}

/// The item of an id that gave nothing.
pub fn failure(id: &str, error: &Error) -> Object {
    Object::new()
        .with("id", clipped(id, 40))
        .with("error", json(error.code))
        .with("message", &*error.message)
}

//! Reading the files of messages.

use std::time::{Duration, Instant};

use mail::extract::Extracted;
use model::{Attachment, Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Slot;

use super::get::{check_count, concerns_one, failure};
use super::pager::Pager;
use super::{Read, Reply};
use crate::extractor::Extractor;
use crate::object::{Object, clipped};
use crate::view::View;

/// Clients refuse a result of much over a megabyte.
const MOST_IMAGE_BYTES: usize = 700_000;
/// No further file is begun after this, so that slow ones do not outlast a client's patience.
const BUDGET: Duration = Duration::from_secs(15);

/// Read attachments, many at once: text of PDF, Office, CSV, ICS and attached mail; images as images.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    /// Attachment ids, or message ids for all their files
    ids: Vec<String>,
    #[serde(default)]
    reveal: bool,
    cursor: Option<String>,
}

impl Read for Get {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        check_count(&self.ids)?;
        view.check_released(false, true)?;
        let (began, mut files) = (Instant::now(), Vec::new());
        for id in &self.ids {
            match named(view, id).await {
                Err(error) if concerns_one(&error) && self.ids.len() > 1 => {
                    files.push(Err(failure(id, &error)))
                }
                named => files.extend(named?.into_iter().map(Ok)),
            }
        }
        let program = view.account.extractor.clone();
        let (mut pager, mut extractor) =
            (Pager::new(self.cursor.as_deref())?, Extractor::new(&program));
        let mut images: Vec<(String, Vec<u8>)> = Vec::new();
        for (place, file) in files.into_iter().enumerate().skip(pager.first) {
            if place > pager.first && began.elapsed() > BUDGET {
                pager.stop_at(place);
                break;
            }
            let (slot, number, file) = match file {
                Ok(file) => file,
                Err(failure) if pager.push(place, failure.clone(), "text", "") => continue,
                Err(_) => break,
            };
            let item = Object::new()
                .with("id", format!("{}.{}", view.id(slot), number + 1))
                .with("name", clipped(&file.name, 255));
            let item = item.with("type", clipped(&file.media_type, 100)).with("size", file.size);
            let has_room = match view.extracted(slot, number, self.reveal, &mut extractor).await? {
                Extracted::Text(text) => pager.push(place, item, "text", &text),
                Extracted::Image { media_type, bytes } => {
                    let is_full = !images.is_empty()
                        && images.iter().map(|(_, image)| image.len()).sum::<usize>() + bytes.len()
                            > MOST_IMAGE_BYTES;
                    let is_shown = !is_full
                        && pager.push(place, item.with("image", images.len() + 1), "text", "");
                    if is_shown {
                        images.push((media_type, bytes))
                    } else {
                        pager.stop_at(place)
                    }
                    is_shown
                }
                Extracted::NoText => {
                    pager.push(place, item, "note", "It has no text; it may be a scan.")
                }
                Extracted::Unsupported => {
                    pager.push(place, item, "note", "This kind of file cannot be read as text.")
                }
                Extracted::Unreadable => pager.push(
                    place,
                    item,
                    "note",
                    "It is damaged, protected by a password, or too large to read.",
                ),
            };
            if !has_room {
                break;
            }
        }
        let (attachments, cursor) = pager.finish();
        Ok(Reply {
            images,
            ..Object::new().with_list("attachments", attachments).with("cursor", cursor).into()
        })
    }
}

/// The files that an id stands for, each with its message and its place there.
pub async fn named(view: &mut View<'_>, id: &str) -> Result<Vec<(Slot, usize, Attachment)>> {
    let parts = id.trim().split_once('.').filter(|(_, number)| number.parse::<usize>().is_ok());
    let (message, number) = parts.map_or((id, None), |(message, number)| (message, Some(number)));
    let slot = view.slot(message)?;
    let files = view.document(slot, false).await?.body.attachments.into_iter().enumerate();
    let is_meant = |(place, file): &(usize, Attachment)| {
        number.map_or(!file.inline, |number| number == (place + 1).to_string())
    };
    let files: Vec<_> = files.filter(is_meant).map(|(place, file)| (slot, place, file)).collect();
    if files.is_empty() && number.is_some() {
        return Err(Error::new(
            Code::NotFound,
            format!(
                "There is no attachment {:?}; messages_get lists a message's.",
                clipped(id, 40)
            ),
        ));
    }
    Ok(files)
}

//! Planning to write mail to files.

use std::path::{Path, PathBuf};

use bridge::Part;
use model::plan::Work;
use model::transfer::{Export, Form};
use model::{Code, Error, Result};
use policy::Folders;
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Slot;

use super::selection::Selection;
use super::{Change, attachments};
use crate::extractor::Extractor;
use crate::view::View;
use crate::work;

/// Save messages as EML files, as one mbox, or only their attachments. A mailbox is the query in:NAME,
/// which leaves out its subfolders. Nothing is overwritten. After an interruption, repeat the call to go on.
#[derive(Deserialize, JsonSchema)]
pub struct Messages {
    #[serde(flatten)]
    messages: Selection,
    /// A folder, or a file ending in .mbox: a full path in a folder the owner allowed. With a bare
    /// name or none, the owner picks where
    path: Option<String>,
    format: Option<Format>,
    /// Ask the owner to let out codes and sign-in links, wherever they turn up
    #[serde(default)]
    reveal: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Eml,
    Mbox,
    Attachments,
}

/// Save one attachment under its own name. Nothing is overwritten.
#[derive(Deserialize, JsonSchema)]
pub struct Attachment {
    /// An attachment id
    id: String,
    /// The full path of a folder the owner allowed, or of one in it. Without it, the owner picks where
    path: Option<String>,
}

impl Change for Messages {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let names_mbox = |path: &str| path.trim().to_lowercase().ends_with(".mbox");
        let form = match self.format {
            None if self.path.as_deref().is_some_and(names_mbox) => Form::Mbox,
            None | Some(Format::Eml) => Form::Eml,
            Some(Format::Mbox) => Form::Mbox,
            Some(Format::Attachments) => Form::Attachments(None),
        };
        let export = destination(view, self.path.as_deref(), form)?;
        let slots = self.messages.slots(view, None).await?;
        fill(view, export, slots, self.reveal).await
    }
}

impl Change for Attachment {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        let [(slot, place, _)] = attachments::named(view, &self.id).await?[..] else {
            return Err(Error::invalid(
                "That is not one attachment; messages_get lists their ids, and exports_messages saves all.",
            ));
        };
        let export = destination(view, self.path.as_deref(), Form::Attachments(Some(place)))?;
        fill(view, export, vec![slot], false).await
    }
}

/// Puts the folder that the owner gave with their approval into the plan.
pub fn pick_folder(view: &View<'_>, work: &mut Work, picked: Option<&str>) -> Result<()> {
    match (work, picked) {
        (Work::Export(export), Some(picked)) => {
            let folder = view.real_path(Path::new(picked.trim())).filter(|real| real.is_dir());
            let folder = folder.ok_or_else(|| {
                Error::invalid(
                    "Give the full path of a folder that exists, outside Drawbridge's own.",
                )
            })?;
            (export.folder, export.is_picked) = (Some(folder), true);
            work::export_path(view, export).map(drop)
        }
        (Work::Export(Export { folder: None, .. }), None) => {
            Err(Error::invalid("This needs a folder to save in; give one, or refuse the request."))
        }
        (_, Some(_)) => Err(Error::invalid("This request saves no files; give no folder.")),
        (_, None) => Ok(()),
    }
}

/// An export of nothing yet. Outside the allowed folders every path gets one error, which tells nothing of the disk.
fn destination(view: &View<'_>, path: Option<&str>, form: Form) -> Result<Export> {
    work::check_released(view, form)?;
    let unnamed = if form == Form::Mbox { "mail.mbox" } else { "" };
    let mut path = PathBuf::from(path.map_or(unnamed, str::trim));
    if form == Form::Mbox
        && view.allowed_path(Folders::Exports, &path).is_some_and(|real| real.is_dir())
    {
        path.push(unnamed);
    }
    let path = path.as_path();
    let (mut folder, mut inside) = (None, path);
    if path.is_absolute() || path.components().count() > 1 {
        let mut above = path.ancestors().skip(usize::from(form == Form::Mbox));
        let existing = above.find(|folder| folder.symlink_metadata().is_ok()).unwrap_or(path);
        let real = view.allowed_path(Folders::Exports, existing).ok_or_else(|| {
            view.outside(
                Folders::Exports,
                "Or leave path out, and they pick a folder as they approve.",
            )
        })?;
        (folder, inside) = (Some(real), path.strip_prefix(existing).map_err(Error::internal)?);
    }
    let is_safe = |name: &str| mail::safe_name(name).as_deref() == Some(name);
    if !inside.iter().all(|name| name.to_str().is_some_and(is_safe)) {
        return Err(Error::invalid(
            "A new name in path is hidden, too long, or not valid on every system; choose a plain one.",
        ));
    }
    let inside = PathBuf::from_iter(inside);
    let export = Export { messages: Vec::new(), form, folder, is_picked: false, inside };
    if export.folder.is_some() {
        work::export_path(view, &export)?;
    }
    Ok(export)
}

async fn fill(
    view: &mut View<'_>,
    export: Export,
    mut slots: Vec<Slot>,
    reveal: bool,
) -> Result<Work> {
    if slots.is_empty() {
        let message =
            "No message matches, so nothing was saved; try the query with messages_search.";
        return Err(Error::new(Code::NotFound, message));
    }
    // Neighbours then share a mailbox, which is costly to open.
    slots.sort_by_cached_key(|slot| {
        let catalog = view.catalog();
        let entry = catalog.entry(*slot);
        (catalog.location(entry), entry.date, entry.id())
    });
    view.take(&slots);
    let messages: Vec<_> = slots.iter().map(|slot| view.id(*slot)).collect();
    let first = work::export_batch(&view.account, &messages).len();
    if reveal || shows_secret(view, &slots, first).await? {
        view.note_revealing();
    }
    Ok(Work::Export(Export { messages, ..export }))
}

/// Whether the mirror has masked any of these, or the `first` hold a secret. Looking into all would
/// outlast the call, so the others are looked into when they are written.
async fn shows_secret(view: &View<'_>, slots: &[Slot], first: usize) -> Result<bool> {
    let account = &view.account;
    for slots in slots.chunks(500) {
        if account.mirror.heads(slots)?.iter().flatten().any(|head| head.masked) {
            return Ok(true);
        }
    }
    for slot in slots {
        if account.has_masked_file(*slot)? == Some(true) {
            return Ok(true);
        }
    }
    let mut fetched = Vec::new();
    let keep = |slot, message: bridge::Fetched| fetched.push((slot, message.bytes));
    account.fetch(&slots[..first], Part::Whole, keep).await?;
    let messages: Vec<_> = fetched.iter().map(|(slot, raw)| (*slot, &raw[..])).collect();
    let mut extractor = Extractor::new(&account.extractor);
    Ok(!account.holding_secrets(&messages, &mut extractor).await?.is_empty())
}

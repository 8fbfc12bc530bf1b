//! What an agent writes, on its way into a letter. Every send and draft passes here.

use std::io::Read;
use std::path::Path;

use mail::compose::{self, MAX_FILES_BYTES, Purpose};
use model::plan::{Draft, Outgoing};
use model::{Address, Code, Error, File, Format, Head, Letter, MessageId, Result};
use policy::Folders;
use schemars::JsonSchema;
use serde::Deserialize;
use store::mirror::Slot;

use super::{accounts, attachments};
use crate::object::clipped;
use crate::view::View;
use crate::{outgoing, work};

const MOST_FILES: usize = 100;
const ADD_ADDRESS: &str = "drawbridge accounts addresses --add ADDRESS";

/// Who gets a mail.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Recipients {
    pub to: Option<Vec<String>>,
    pub cc: Option<Vec<String>>,
    pub bcc: Option<Vec<String>>,
}

/// What a mail says.
#[derive(Deserialize, JsonSchema)]
pub struct Content {
    from: Option<String>,
    pub body: Option<String>,
    format: Option<Format>,
    /// Attachment ids, or paths in folders the owner allowed
    attachments: Option<Vec<String>>,
    text_files: Option<Vec<TextFile>>,
}

#[derive(Deserialize, JsonSchema)]
struct TextFile {
    name: String,
    text: String,
}

/// A mail that is being put together.
#[derive(Default)]
pub struct Composition {
    pub letter: Letter,
    pub files: Vec<File>,
    pub draft: Option<Draft>,
    pub parent: Option<MessageId>,
    pub answers: Option<(Address, Vec<Address>)>,
    /// Nobody chose the sender, and it may give away who is behind an alias.
    pub unmasks_alias: bool,
}

impl Composition {
    pub fn new(view: &View<'_>) -> Self {
        Self {
            letter: Letter {
                from: view.own.first().cloned().unwrap_or_default(),
                ..Letter::default()
            },
            ..Self::default()
        }
    }

    /// It quotes what the agent could read, so a masked code stays masked.
    pub async fn reply(view: &mut View<'_>, slot: Slot, all: bool) -> Result<Self> {
        let parent = view.document(slot, false).await?;
        let letter = compose::reply(&parent, &view.own, all);
        Ok(Self {
            unmasks_alias: came_to_another(&parent.head, &letter.from),
            letter,
            parent: Some(view.id(slot)),
            answers: Some((parent.head.from, parent.head.reply_to)),
            ..Self::default()
        })
    }

    pub async fn forward(view: &mut View<'_>, slot: Slot) -> Result<Self> {
        let (letter, files) = compose::forward(&view.original(slot).await?, &view.own);
        view.check_released(true, !files.is_empty())?;
        Ok(Self { letter, files, parent: Some(view.id(slot)), ..Self::default() })
    }

    /// Replaces each list of recipients that is given.
    pub fn address(&mut self, recipients: &Recipients) -> Result<()> {
        let Letter { to, cc, bcc, .. } = &mut self.letter;
        for (field, given) in [(to, &recipients.to), (cc, &recipients.cc), (bcc, &recipients.bcc)] {
            if let Some(given) = given {
                *field = compose::addresses(given)?;
            }
        }
        Ok(())
    }

    /// Takes the sender and text that are given, and adds the files.
    pub async fn write(&mut self, view: &mut View<'_>, content: Content) -> Result<()> {
        if let Some(from) = content.from {
            (self.letter.from, self.unmasks_alias) = (sender(view, from)?, false);
        }
        if let Some(body) = content.body {
            (self.letter.text, self.letter.format) = (body, content.format.unwrap_or_default());
        }
        let (named, typed) =
            (content.attachments.unwrap_or_default(), content.text_files.unwrap_or_default());
        if named.len() + typed.len() > MOST_FILES {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("A mail takes at most {MOST_FILES} files; send fewer."),
            ));
        }
        for name in named {
            let files = if name.contains(['/', '\\']) {
                vec![local_file(view, Path::new(&name))?]
            } else {
                from_mail(view, &name).await?
            };
            self.files.extend(files);
            if self.files.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_FILES_BYTES {
                return Err(too_large());
            }
        }
        self.files
            .extend(typed.into_iter().map(|TextFile { name, text }| file(name, text.into_bytes())));
        Ok(())
    }

    /// The final bytes.
    pub fn seal(self, view: &View<'_>, purpose: Purpose) -> Result<Outgoing> {
        let is_send = matches!(purpose, Purpose::Send);
        accounts::require(view, if is_send { "send" } else { "drafts" })?;
        if is_send && view.account.config.smtp.is_none() {
            return Err(work::no_smtp());
        }
        let Self { letter, files, draft, parent, answers, unmasks_alias } = self;
        if unmasks_alias {
            return Err(Error::invalid(format!(
                "This mail came to an address that is not known as the account's, so an answer would give away {}. If it is an alias, ask the owner to add it: `{ADD_ADDRESS}`. To reply from a known address all the same, name that in from.",
                letter.from.email
            )));
        }
        Ok(Outgoing {
            draft,
            parent,
            answers,
            ..outgoing::seal(&view.account.config.name, letter, &files, purpose)?
        })
    }
}

/// Whether a message was delivered to some address, and never names `ours`. Bridge does not list an account's
/// addresses, so an alias that has sent nothing yet looks like this. To tells nothing: it may be a list, or others.
pub fn came_to_another(head: &Head, ours: &Address) -> bool {
    let people = [&head.from].into_iter().chain(&head.to).chain(&head.cc).chain(&head.bcc);
    let mut named = people.map(|person| &person.email).chain(&head.delivered_to);
    !head.delivered_to.is_empty() && !named.any(|email| email.eq_ignore_ascii_case(&ours.email))
}

/// One of the account's addresses, with a +tag or a display name if the agent gives one.
fn sender(view: &View<'_>, from: String) -> Result<Address> {
    let untagged = |address: &Address| match address.key().split_once('+') {
        Some((local, _)) => format!("{local}@{}", address.domain()),
        None => address.key(),
    };
    if let [given] = &compose::addresses(&[from])?[..]
        && let Some(own) = view.own.iter().find(|own| untagged(own) == untagged(given))
    {
        return Ok(Address {
            name: if given.name.is_empty() { &own.name } else { &given.name }.clone(),
            email: given.email.clone(),
        });
    }
    let own = view.own.iter().take(20).map(|own| &*own.email).collect::<Vec<_>>().join(", ");
    Err(Error::invalid(format!(
        "from must be one of this account's addresses ({own}); the owner can add another with `{ADD_ADDRESS}`."
    )))
}

async fn from_mail(view: &mut View<'_>, id: &str) -> Result<Vec<File>> {
    view.check_released(false, true)?;
    let named = attachments::named(view, id).await.map_err(|error| match error.code {
        Code::NotFound => Error::new(Code::NotFound, format!("{:?} is no attachment's id; messages_get lists those. For a local file give its full path.", clipped(id, 60))),
        _ => error,
    })?;
    let Some((slot, ..)) = named.first() else {
        return Err(Error::invalid(
            "That message has no attachments; leave it out, or use mail_forward.",
        ));
    };
    let files = mail::files(&view.original(*slot).await?).into_iter().enumerate();
    let is_named = |(place, _): &(usize, File)| named.iter().any(|(_, wanted, _)| wanted == place);
    Ok(files.filter(is_named).map(|(_, file)| File { content_id: None, ..file }).collect())
}

fn local_file(view: &View<'_>, path: &Path) -> Result<File> {
    let refused = || view.outside(Folders::Attachments, "");
    let real = view.allowed_path(Folders::Attachments, path).filter(|real| real.is_file());
    let mut bytes = Vec::new();
    let opened = std::fs::File::open(real.ok_or_else(refused)?);
    tokio::task::block_in_place(|| {
        opened?.take(MAX_FILES_BYTES as u64 + 1).read_to_end(&mut bytes)
    })
    .map_err(|_| refused())?;
    Ok(file(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes))
}

fn file(name: String, bytes: Vec<u8>) -> File {
    File { media_type: compose::media_type_for(&name), name, content_id: None, bytes }
}

fn too_large() -> Error {
    Error::new(
        Code::LimitExceeded,
        format!(
            "The files are over Proton's {} MB; attach fewer or smaller ones.",
            MAX_FILES_BYTES / 1_000_000
        ),
    )
}

//! Reading the files of an import. No error quotes what is in one.

use std::fs::File;
use std::io::{self, BufReader, Read};

use mail::archive::{MAX_MESSAGE_BYTES, Reader, Stored};
use model::transfer::Source;
use model::{Code, Error, Result};
use policy::Folders;

use crate::view::View;

/// The messages of a file that is still allowed, and still as it was planned. It blocks.
pub fn read(
    view: &View<'_>,
    source: &Source,
    is_mbox: bool,
) -> Result<Box<dyn Iterator<Item = Result<Stored>> + Send>> {
    check_allowed(view, source)?;
    let file = File::open(&source.path).map_err(unreadable)?;
    let facts = file.metadata().map_err(unreadable)?;
    if facts.len() != source.size || facts.modified().ok() != Some(source.modified) {
        let message = "The file has changed since it was asked for; ask again.";
        return Err(Error::new(Code::Conflict, message));
    }
    if is_mbox {
        let reader = Reader::new(BufReader::with_capacity(1 << 18, file.take(source.size)));
        return Ok(Box::new(reader.map_err(unreadable)?.map(|read| read.map_err(unreadable))));
    }
    let mut raw = Vec::new();
    file.take(MAX_MESSAGE_BYTES as u64 + 1).read_to_end(&mut raw).map_err(unreadable)?;
    Ok(Box::new(std::iter::once(Ok(Stored { raw, time: None }))))
}

pub fn check_allowed(view: &View<'_>, source: &Source) -> Result<()> {
    let real = view.allowed_path(Folders::Imports, &source.path);
    real.filter(|real| *real == source.path && real.is_file())
        .map(drop)
        .ok_or_else(|| view.outside(Folders::Imports, ""))
}

pub fn unreadable(cause: io::Error) -> Error {
    let code = match cause.kind() {
        io::ErrorKind::InvalidData => Code::InvalidArguments,
        _ => Code::Storage,
    };
    Error::new(code, format!("The file cannot be read ({cause}); check it, or name another."))
}

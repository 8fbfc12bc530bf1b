//! Reading attachments in a child process, so that no file can crash, stall or bloat the host.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use mail::extract::{Extracted, Kind};
use mail::mask::FileMask;
use model::{Error, File, Result};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

const MOST_MEMORY: u64 = 1 << 30;
const MOST_TIME: Duration = Duration::from_secs(20);
const LONGEST_ANSWER: u32 = 64 << 20;

/// A child that is started at the first file, serves the following ones, and ends when this is dropped.
pub struct Extractor<'a> {
    program: &'a Path,
    child: Option<Child>,
}

impl<'a> Extractor<'a> {
    pub fn new(program: &'a Path) -> Self {
        Self { program, child: None }
    }

    /// What is in the file. One that kills the child or outlasts its time is unreadable.
    pub async fn extract(&mut self, file: &File) -> Result<Extracted> {
        if mail::extract::kind(&file.name, &file.media_type) == Kind::Other {
            return Ok(Extracted::Unsupported);
        }
        let mut child = self.child.take().map_or_else(|| self.spawn(), Ok)?;
        let Ok(Ok(extracted)) = tokio::time::timeout(MOST_TIME, ask(&mut child, file)).await else {
            return Ok(Extracted::Unreadable);
        };
        self.child = Some(child);
        Ok(extracted)
    }

    /// The file's text, if it has any, behind a mask.
    pub async fn masked_text(&mut self, file: &File, mask: &FileMask) -> Result<Option<String>> {
        if mail::extract::kind(&file.name, &file.media_type) == Kind::Text
            && let Extracted::Text(mut text) = self.extract(file).await?
        {
            tokio::task::block_in_place(|| mask.hide(&mut text));
            return Ok(Some(text));
        }
        Ok(None)
    }

    fn spawn(&self) -> Result<Child> {
        let mut command = Command::new(self.program);
        // The environment may hold the key or a password. Windows cannot start a program without its root.
        command
            .arg("extract-text")
            .env_clear()
            .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true);
        #[cfg(windows)]
        command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
        command
            .spawn()
            .map_err(|cause| Error::internal(format!("attachments cannot be read: {cause}")))
    }
}

/// A request is a name, a media type and the bytes; each of those, and the answer, follows its length.
async fn ask(child: &mut Child, file: &File) -> io::Result<Extracted> {
    let (input, output) =
        child.stdin.as_mut().zip(child.stdout.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
    for part in [file.name.as_bytes(), file.media_type.as_bytes(), &file.bytes] {
        input.write_u32(part.len() as u32).await?;
        input.write_all(part).await?;
    }
    input.flush().await?;
    let mut answer = vec![0; output.read_u32().await?.min(LONGEST_ANSWER) as usize];
    output.read_exact(&mut answer).await?;
    postcard::from_bytes(&answer).map_err(io::Error::other)
}

/// The whole of the `extract-text` child process.
pub fn extract_text_main() -> ExitCode {
    platform::cap_own_memory(MOST_MEMORY);
    while serve_one().is_ok() {}
    ExitCode::SUCCESS
}

fn serve_one() -> io::Result<()> {
    let part = || -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        io::stdin().read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
        io::stdin().read_exact(&mut bytes).map(|()| bytes)
    };
    let text = || String::from_utf8(part()?).map_err(io::Error::other);
    let file = File { name: text()?, media_type: text()?, content_id: None, bytes: part()? };
    let answer = postcard::to_stdvec(&mail::extract::extract(&file)).map_err(io::Error::other)?;
    let mut output = io::stdout();
    output.write_all(&(answer.len() as u32).to_be_bytes())?;
    output.write_all(&answer)?;
    output.flush()
}

//! Bytes out and parsed responses in, with a deadline on silence.

use std::sync::Arc;
use std::time::Duration;

use imap_proto::{MailboxDatum, Response};
use model::Result;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};
use tokio::time::{Instant, timeout, timeout_at};

use super::syntax;
use crate::failure;
use crate::tls::Stream;

/// Well above any message that Proton stores.
const LARGEST_RESPONSE: usize = 256 << 20;
/// Room for what follows a literal, so that a large frame is not grown again.
const FRAME_SLACK: usize = 256;

/// What was said on the connections that share it.
#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<String>>);

impl Transcript {
    /// Adds each line of `bytes` after `prefix`.
    pub fn add(&self, prefix: &str, bytes: &[u8]) {
        let mut text = self.0.lock();
        for line in String::from_utf8_lossy(bytes).lines() {
            text.extend([prefix, " ", line, "\n"]);
        }
    }

    /// Everything so far.
    pub fn text(&self) -> String {
        self.0.lock().clone()
    }
}

pub struct Wire {
    stream: Stream,
    pub transcript: Option<Transcript>,
}

impl Wire {
    pub fn new(stream: Stream) -> Self {
        Self { stream, transcript: None }
    }

    /// Sends `bytes` and a line end.
    pub async fn send(&mut self, bytes: &[u8], patience: Duration) -> Result<()> {
        self.record("C:", bytes);
        let line = [bytes, b"\r\n"].concat();
        let writing = async {
            self.stream.write_all(&line).await?;
            self.stream.flush().await
        };
        timeout(patience, writing)
            .await
            .map_err(|_| failure::silent())?
            .map_err(|_| failure::dropped())
    }

    /// Whether something, if only the end of the line, arrives before `deadline`. It takes nothing.
    pub async fn stirs_before(&mut self, deadline: Instant) -> bool {
        timeout_at(deadline, self.stream.fill_buf()).await.is_ok()
    }

    /// The next response. It is parsed only at line ends, so that a long one costs linear time.
    pub async fn receive(&mut self, patience: Duration) -> Result<Response<'static>> {
        let mut frame = Vec::new();
        let mut literal = None;
        loop {
            self.read_line(&mut frame, literal.unwrap_or(0), patience).await?;
            match Response::parse(&frame) {
                Ok((_, mut response)) => {
                    self.record("S:", &frame);
                    // The parser leaves a quoted name's escapes in; a literal has none.
                    if let (Response::MailboxData(MailboxDatum::List(entry)), None) =
                        (&mut response, literal)
                    {
                        entry.name = syntax::unescape(&entry.name).into();
                    }
                    return Ok(response.into_owned());
                }
                Err(error) if error.is_incomplete() => {
                    literal = Some(announced_literal(&frame).ok_or_else(failure::garbled)?);
                }
                Err(_) => return Err(failure::garbled()),
            }
        }
    }

    /// Appends `literal` bytes and then the rest of the line to `frame`.
    async fn read_line(
        &mut self,
        frame: &mut Vec<u8>,
        mut literal: usize,
        patience: Duration,
    ) -> Result<()> {
        frame.reserve(literal + FRAME_SLACK);
        while frame.len() < LARGEST_RESPONSE {
            let arrived = match timeout(patience, self.stream.fill_buf()).await {
                Err(_) => return Err(failure::silent()),
                Ok(Err(_) | Ok([])) => return Err(failure::dropped()),
                Ok(Ok(arrived)) => arrived,
            };
            let opaque = literal.min(arrived.len());
            let line_end = memchr::memchr(b'\n', &arrived[opaque..]);
            let taken = line_end.map_or(arrived.len(), |end| opaque + end + 1);
            frame.extend_from_slice(&arrived[..taken]);
            self.stream.consume(taken);
            literal -= opaque;
            if line_end.is_some() {
                return Ok(());
            }
        }
        Err(failure::garbled())
    }

    fn record(&self, side: &str, bytes: &[u8]) {
        if let Some(transcript) = &self.transcript {
            transcript.add(side, bytes);
        }
    }
}

/// The `n` of a frame that ends in `{n}`.
fn announced_literal(frame: &[u8]) -> Option<usize> {
    let digits = frame.strip_suffix(b"}\r\n")?.rsplit(|&byte| byte == b'{').next()?;
    str::from_utf8(digits).ok()?.parse().ok().filter(|&length| length < LARGEST_RESPONSE)
}

//! Bytes out and parsed responses in, with a deadline on silence.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use imap_proto::{AttributeValue, MailboxDatum, Response};
use model::Result;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};
use tokio::time::{Instant, timeout, timeout_at};

use super::{Fetched, syntax};
use crate::failure;
use crate::tls::Stream;

const LARGEST_LITERAL: usize = Fetched::MAX_BYTES as usize;
const LARGEST_RESPONSE: usize = 2 * LARGEST_LITERAL;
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
                    // A message takes the frame's memory over, so that it is never held twice.
                    let place = section(&mut response).and_then(|bytes| {
                        let start = frame.element_offset(bytes.first()?)?;
                        Some(start..start + std::mem::take(bytes).len())
                    });
                    let mut response = response.into_owned();
                    if let Some((bytes, place)) = section(&mut response).zip(place) {
                        frame.truncate(place.end);
                        frame.drain(..place.start);
                        *bytes = frame.into();
                    }
                    return Ok(response);
                }
                Err(error) if error.is_incomplete() => {
                    let (start, length) = announced_literal(&frame).ok_or_else(failure::garbled)?;
                    literal = Some(if length > LARGEST_LITERAL { 0 } else { length });
                    // It is passed over, so that the messages after it still arrive.
                    if length > LARGEST_LITERAL {
                        frame.splice(start.., *b"NIL");
                        self.skip(length, patience).await?;
                    }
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
            let arrived = self.arrived(patience).await?;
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

    async fn skip(&mut self, mut length: usize, patience: Duration) -> Result<()> {
        while length > 0 {
            let taken = self.arrived(patience).await?.len().min(length);
            self.stream.consume(taken);
            length -= taken;
        }
        Ok(())
    }

    /// At least one byte, which is not yet taken.
    async fn arrived(&mut self, patience: Duration) -> Result<&[u8]> {
        match timeout(patience, self.stream.fill_buf()).await {
            Err(_) => Err(failure::silent()),
            Ok(Err(_) | Ok([])) => Err(failure::dropped()),
            Ok(Ok(arrived)) => Ok(arrived),
        }
    }

    fn record(&self, side: &str, bytes: &[u8]) {
        if let Some(transcript) = &self.transcript {
            transcript.add(side, bytes);
        }
    }
}

/// The message, or the part of it, that a response carries.
fn section<'r, 'a>(response: &'r mut Response<'a>) -> Option<&'r mut Cow<'a, [u8]>> {
    let Response::Fetch(_, items) = response else { return None };
    items.iter_mut().find_map(|item| match item {
        AttributeValue::BodySection { data, .. } => data.as_mut(),
        _ => None,
    })
}

/// Where the `{n}` that ends a frame starts, and its `n`.
fn announced_literal(frame: &[u8]) -> Option<(usize, usize)> {
    let start = memchr::memrchr(b'{', frame)?;
    let digits = frame[start + 1..].strip_suffix(b"}\r\n")?;
    Some((start, str::from_utf8(digits).ok()?.parse().ok()?))
}

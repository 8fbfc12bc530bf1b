//! One connection's bytes: buffered, plain or in TLS, and subject to faults.

use std::io;

use base64::prelude::*;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_rustls::TlsAcceptor;

use crate::{
    fault::{Action, Fault, When},
    mail::without_line_end,
};

/// A line, command or message of this size ends the connection.
pub const MAX_INPUT: usize = 70 << 20;
const CHUNK: usize = 64 << 10;

/// A TCP or TLS stream.
pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

/// A connection. Answers are sent when it next has to wait for the client.
pub struct Wire {
    pub secure: bool,
    stream: Box<dyn Stream>,
    input: Vec<u8>,
    consumed: usize,
    output: Vec<u8>,
    /// The fault on the current step, and the answers that it holds back.
    armed: Option<(Fault, Vec<Vec<u8>>)>,
}

impl Wire {
    /// Wraps a new connection.
    pub fn new(stream: impl Stream + 'static) -> Self {
        Self {
            secure: false,
            stream: Box::new(stream),
            input: Vec::new(),
            consumed: 0,
            output: Vec::new(),
            armed: None,
        }
    }

    /// Queues one response, and the CRLF after it.
    pub fn send(&mut self, response: impl AsRef<[u8]>) {
        match &mut self.armed {
            Some((_, held)) => held.push([response.as_ref(), b"\r\n"].concat()),
            None => self.prompt(response),
        }
    }

    /// Like [`Self::send`], for a request to go on, which no fault holds back.
    pub fn prompt(&mut self, response: impl AsRef<[u8]>) {
        self.output.extend_from_slice(response.as_ref());
        self.output.extend_from_slice(b"\r\n");
    }

    /// Sends what is queued.
    pub async fn flush(&mut self) -> io::Result<()> {
        if !self.output.is_empty() {
            self.stream.write_all(&std::mem::take(&mut self.output)).await?;
            self.stream.flush().await?;
        }
        Ok(())
    }

    /// Sends what is queued once it is worth a write.
    pub async fn flush_if_full(&mut self) -> io::Result<()> {
        if self.output.len() < CHUNK { Ok(()) } else { self.flush().await }
    }

    /// The next line, with its line end. Safe to cancel if nothing is queued.
    pub async fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut searched = 0;
        loop {
            let unread = &self.input[self.consumed..];
            if let Some(end) = memchr::memchr(b'\n', &unread[searched..]) {
                return self.exactly(searched + end + 1).await;
            }
            searched = unread.len();
            self.fill().await?;
        }
    }

    /// The next `length` bytes.
    pub async fn exactly(&mut self, length: usize) -> io::Result<Vec<u8>> {
        while self.input.len() - self.consumed < length {
            self.fill().await?;
        }
        self.consumed += length;
        Ok(self.input[self.consumed - length..self.consumed].to_vec())
    }

    /// Sends a SASL challenge, and returns the client's line.
    pub async fn challenge(&mut self, challenge: &str) -> io::Result<Vec<u8>> {
        self.prompt(challenge);
        Ok(without_line_end(&self.line().await?).to_vec())
    }

    /// Starts TLS, unless a fault keeps the client from hearing that it may.
    pub async fn start_tls(&mut self, acceptor: TlsAcceptor) -> io::Result<()> {
        if self.armed.is_none() {
            self.flush().await?;
            self.consumed = self.input.len();
            let plain = std::mem::replace(&mut self.stream, Box::new(tokio::io::empty()));
            self.stream = Box::new(acceptor.accept(plain).await?);
            self.secure = true;
        }
        Ok(())
    }

    /// Sends what is queued and closes the connection.
    pub async fn close(&mut self) -> io::Result<()> {
        self.flush().await?;
        self.stream.shutdown().await
    }

    /// Begins a step that `fault` may strike, and says whether the step is to run.
    pub fn arm(&mut self, fault: Option<Fault>) -> bool {
        self.armed = fault.map(|fault| (fault, Vec::new()));
        self.armed.as_ref().is_none_or(|(fault, _)| fault.when != When::Before)
    }

    /// Ends the step, and lets its fault strike. Says whether it was answered with `refusal`.
    pub async fn strike(&mut self, refusal: &str) -> io::Result<bool> {
        let Some((fault, mut held)) = self.armed.take() else { return Ok(false) };
        if fault.when != When::Midway {
            held.clear();
        }
        if fault.action == Action::Refuse {
            self.output.extend(held[..held.len() / 2].concat());
            self.send(refusal);
            return Ok(true);
        }
        let answer = held.concat();
        self.output.extend_from_slice(&answer[..answer.len() / 2]);
        self.flush().await?;
        if fault.action == Action::Stall {
            tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await?;
        }
        Err(hang_up())
    }

    /// Greets the client, or does as `fault` says.
    pub async fn greet(
        &mut self,
        fault: Option<Fault>,
        greeting: &str,
        refusal: &str,
    ) -> io::Result<()> {
        self.arm(fault);
        self.send(greeting);
        if self.strike(refusal).await? {
            self.close().await?;
            return Err(hang_up());
        }
        Ok(())
    }

    async fn fill(&mut self) -> io::Result<()> {
        self.flush().await?;
        self.input.drain(..std::mem::take(&mut self.consumed));
        self.input.reserve(CHUNK);
        if self.input.len() >= MAX_INPUT || self.stream.read_buf(&mut self.input).await? == 0 {
            return Err(hang_up());
        }
        Ok(())
    }
}

/// The error that ends a connection without another word.
pub fn hang_up() -> io::Error {
    io::ErrorKind::ConnectionAborted.into()
}

/// A SASL response as text; empty if it is not base64.
pub fn sasl_text(response: &[u8]) -> String {
    String::from_utf8_lossy(&BASE64_STANDARD.decode(response).unwrap_or_default()).into_owned()
}

/// The user name and password in a SASL PLAIN response.
pub fn sasl_plain(response: &[u8]) -> (String, String) {
    let text = sasl_text(response);
    let mut fields = text.splitn(3, '\0').skip(1).map(str::to_owned);
    (fields.next().unwrap_or_default(), fields.next().unwrap_or_default())
}

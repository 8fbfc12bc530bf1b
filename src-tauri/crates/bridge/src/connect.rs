//! From a host and port to an encrypted line that has been greeted.

use std::fmt;
use std::time::Duration;

use model::{Code, Endpoint, Error, Fingerprint, Result, Security};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::tls::{self, Stream};

/// For everything up to the greeting and the handshake.
const PATIENCE: Duration = Duration::from_secs(15);
/// rustls reads 4 KiB at a time, which would otherwise be a system call each.
const READ_BUFFER: usize = 64 << 10;
const LONGEST_REPLY: u64 = 16 << 10;

/// What a port speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Reading and filing.
    Imap,
    /// Sending.
    Smtp,
}

impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Imap => "IMAP",
            Self::Smtp => "SMTP",
        })
    }
}

/// Finds when TLS starts on a port, and its certificate. It sends no credentials.
pub async fn detect(host: &str, port: u16, protocol: Protocol) -> Result<Endpoint> {
    let target = Target { host: host.trim(), port, protocol };
    // This order never waits: a STARTTLS port's greeting fails a handshake at once, whereas a TLS
    // port would leave us listening for a greeting.
    let (security, reached) = match target.reach(Security::Tls).await {
        Err(Obstacle::Handshake) => (Security::StartTls, target.reach(Security::StartTls).await),
        reached => (Security::Tls, reached),
    };
    let (_, pin) = reached.map_err(|obstacle| target.explain(obstacle))?;
    Ok(Endpoint { host: target.host.to_owned(), port, security, pin })
}

/// Connects to the pinned certificate and no other. The greeting has been read.
pub async fn open(endpoint: &Endpoint, protocol: Protocol) -> Result<Stream> {
    let target = Target { host: &endpoint.host, port: endpoint.port, protocol };
    let reached = target.reach(endpoint.security).await;
    let (stream, seen) = reached.map_err(|obstacle| target.explain(obstacle))?;
    if seen != endpoint.pin {
        let message = format!(
            "The certificate on {target} is not the pinned one, so no password was sent; if you \
             reinstalled or reset Bridge, run `drawbridge init` again with --fingerprint {seen}."
        );
        return Err(Error::new(Code::CertificateChanged, message));
    }
    Ok(stream)
}

#[derive(Clone, Copy)]
enum Obstacle {
    Closed,
    Silent,
    OtherProtocol,
    NoTls,
    Handshake,
}

struct Target<'a> {
    host: &'a str,
    port: u16,
    protocol: Protocol,
}

impl fmt::Display for Target<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} port {}", self.host.escape_debug(), self.port)
    }
}

impl Target<'_> {
    async fn reach(&self, security: Security) -> Result<(Stream, Fingerprint), Obstacle> {
        timeout(PATIENCE, self.negotiate(security)).await.unwrap_or(Err(Obstacle::Silent))
    }

    async fn negotiate(&self, security: Security) -> Result<(Stream, Fingerprint), Obstacle> {
        let socket = TcpStream::connect((self.host, self.port)).await.or(Err(Obstacle::Closed))?;
        socket.set_nodelay(true).or(Err(Obstacle::Closed))?;
        let mut socket = BufReader::with_capacity(READ_BUFFER, socket);
        if security == Security::StartTls {
            self.read_greeting(&mut socket).await?;
            self.ask_for_tls(&mut socket).await?;
        }
        // Plaintext slipped in after STARTTLS is still in the buffer, and fails the handshake.
        let (mut stream, fingerprint) =
            tls::handshake(self.host, socket).await.or(Err(Obstacle::Handshake))?;
        if security == Security::Tls {
            self.read_greeting(&mut stream).await?;
        }
        Ok((stream, fingerprint))
    }

    async fn read_greeting(&self, line: &mut (impl AsyncBufRead + Unpin)) -> Result<(), Obstacle> {
        let expected = match self.protocol {
            Protocol::Imap => "* OK",
            Protocol::Smtp => "220",
        };
        let greeting = read_reply(line).await?;
        greeting.starts_with(expected.as_bytes()).then_some(()).ok_or(Obstacle::OtherProtocol)
    }

    async fn ask_for_tls(&self, socket: &mut BufReader<TcpStream>) -> Result<(), Obstacle> {
        let steps: &[_] = match self.protocol {
            Protocol::Imap => &[("a0 STARTTLS\r\n", "a0 OK")],
            Protocol::Smtp => &[("EHLO localhost\r\n", "250"), ("STARTTLS\r\n", "220")],
        };
        for (command, expected) in steps {
            socket.write_all(command.as_bytes()).await.or(Err(Obstacle::Closed))?;
            if !read_reply(socket).await?.starts_with(expected.as_bytes()) {
                return Err(Obstacle::NoTls);
            }
        }
        Ok(())
    }

    fn explain(&self, obstacle: Obstacle) -> Error {
        let protocol = self.protocol;
        let message = match obstacle {
            Obstacle::Closed => format!(
                "Bridge cannot be reached on {self}; start Proton Mail Bridge, and check that it \
                 is online and uses this {protocol} port."
            ),
            Obstacle::Silent => format!(
                "Bridge does not answer on {self}; restart Proton Mail Bridge, or run \
                 `drawbridge init` again if you changed its connection mode."
            ),
            Obstacle::OtherProtocol => format!(
                "The server on {self} does not greet as {protocol}; use the {protocol} port that \
                 Bridge shows."
            ),
            Obstacle::NoTls => format!(
                "The server on {self} offers no TLS, so it gets no password; turn on STARTTLS or \
                 SSL there."
            ),
            Obstacle::Handshake => format!(
                "TLS could not be started on {self}; run `drawbridge init` again if you changed \
                 Bridge's connection mode."
            ),
        };
        Error::new(Code::BridgeUnreachable, message)
    }
}

/// The last line of a reply. In SMTP, the lines before it have a dash after their code.
async fn read_reply(line: &mut (impl AsyncBufRead + Unpin)) -> Result<Vec<u8>, Obstacle> {
    let mut bounded = line.take(LONGEST_REPLY);
    loop {
        let mut reply = Vec::new();
        match bounded.read_until(b'\n', &mut reply).await {
            Ok(0) | Err(_) => return Err(Obstacle::Closed),
            Ok(_) if reply.get(3) == Some(&b'-') => {}
            Ok(_) => return Ok(reply),
        }
    }
}

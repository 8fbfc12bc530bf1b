//! Handing one message to Bridge, and knowing as much as can be known of what became of it.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use lettre::Address;
use lettre::transport::smtp::Error as SmtpError;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, AsyncTokioStream};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailBodyParameter, MailParameter};
use model::{Code, Endpoint, Error, Result, Secret};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::timeout;

use crate::connect::{self, Protocol};
use crate::failure;
use crate::tls::Stream;

const COMMAND_PATIENCE: Duration = Duration::from_secs(30);
/// Bridge answers the final dot only when it has uploaded everything and Proton has accepted it.
const DOT_PATIENCE: Duration = Duration::from_secs(600);
const QUIT_PATIENCE: Duration = Duration::from_secs(1);

/// The replies to the final dot that Bridge gives before it has asked Proton to do anything.
const REFUSED_LOCALLY: &[(&str, &str)] = &[
    (
        "5.0.0 Error: invalid return path",
        "Bridge refused the sender; From must be one of this account's own addresses.",
    ),
    (
        "5.0.0 Error: too many failed requests, please try again later",
        "Bridge is refusing to send after several failures; try again in half a minute.",
    ),
];

/// What became of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Bridge accepted it. It also accepts, without sending, a repeat within 30 minutes.
    Accepted,
    /// It certainly did not leave.
    NotSent(Error),
    /// It may have left, and must not be sent again without looking. The text says why.
    Unknown(String),
}

/// Logs in, and sends nothing.
pub async fn check_smtp(endpoint: &Endpoint, username: &str, password: &Secret) -> Result<()> {
    quit(log_in(endpoint, username, password).await?).await;
    Ok(())
}

/// A session in which Bridge waits for a message's first byte. Dropping it sends nothing.
pub struct Offer<'a> {
    connection: AsyncSmtpConnection,
    raw: &'a [u8],
}

impl<'a> Offer<'a> {
    /// Logs in and gives the envelope. Bridge also delivers to any Cc and Bcc header in `raw`.
    pub async fn make(
        endpoint: &Endpoint,
        username: &str,
        password: &Secret,
        from: &str,
        recipients: &[String],
        raw: &'a [u8],
    ) -> Result<Self> {
        let sender = envelope_address(from)?;
        let recipients: Vec<_> =
            recipients.iter().map(|address| envelope_address(address)).collect::<Result<_>>()?;
        if recipients.is_empty() {
            return Err(Error::invalid("The message has no recipient; add one."));
        }
        let mut connection = log_in(endpoint, username, password).await?;
        announce(&mut connection, sender, recipients, raw).await?;
        Ok(Self { connection, raw })
    }

    /// Sends the message once.
    pub async fn transmit(mut self) -> Delivery {
        // lettre writes the final dot when it has written all parts and found no more.
        let mut reached_dot = false;
        let parts = std::iter::once(self.raw).chain(std::iter::from_fn(|| {
            reached_dot = true;
            None
        }));
        let delivery = match timeout(DOT_PATIENCE, self.connection.message_iter(parts)).await {
            _ if !reached_dot => return Delivery::NotSent(failure::dropped()),
            Ok(Ok(reply)) if reply.has_code(250) => Delivery::Accepted,
            Ok(Err(error)) if error.status().is_some() => judge_refusal(&error.to_string()),
            _ => return unknown("Bridge took the message but did not confirm it"),
        };
        quit(self.connection).await;
        delivery
    }
}

/// Makes an [`Offer`] and transmits it.
pub async fn submit(
    endpoint: &Endpoint,
    username: &str,
    password: &Secret,
    from: &str,
    recipients: &[String],
    raw: &[u8],
) -> Delivery {
    match Offer::make(endpoint, username, password, from, recipients, raw).await {
        Ok(offer) => offer.transmit().await,
        Err(error) => Delivery::NotSent(error),
    }
}

/// Bridge has no SMTPUTF8.
pub fn envelope_address(text: &str) -> Result<Address> {
    text.parse().ok().filter(|_| text.is_ascii()).ok_or_else(|| {
        Error::invalid(
            "Bridge cannot send with one of these addresses; write each in ASCII as name@domain.",
        )
    })
}

async fn log_in(
    endpoint: &Endpoint,
    username: &str,
    password: &Secret,
) -> Result<AsyncSmtpConnection> {
    let stream = connect::open(endpoint, Protocol::Smtp).await?;
    let stream = Box::new(Regreeted { greeting: b"220 ready\r\n", stream });
    let name = ClientId::Domain("localhost".to_owned());
    let greeting = AsyncSmtpConnection::connect_with_transport(stream, &name);
    let mut connection = step("start a session", greeting).await?;
    let credentials = Credentials::new(username.to_owned(), password.expose().to_owned());
    let login = connection.auth(&[Mechanism::Plain, Mechanism::Login], &credentials);
    match step("log in", login).await {
        Ok(_) => Ok(connection),
        Err(error) if error.code == Code::BridgeRefused => Err(failure::login_refused()),
        Err(error) => Err(error),
    }
}

/// Everything between the login and the message's first byte.
async fn announce(
    connection: &mut AsyncSmtpConnection,
    sender: Address,
    recipients: Vec<Address>,
    raw: &[u8],
) -> Result<()> {
    let eight_bit =
        !raw.is_ascii() && connection.server_info().supports_feature(Extension::EightBitMime);
    let parameters =
        Vec::from_iter(eight_bit.then_some(MailParameter::Body(MailBodyParameter::EightBitMime)));
    step("accept the sender", connection.command(Mail::new(Some(sender), parameters))).await?;
    for recipient in recipients {
        step("accept a recipient", connection.command(Rcpt::new(recipient, Vec::new()))).await?;
    }
    // After any other reply, the message's lines would be read as commands.
    let reply = step("take the message", connection.command(Data)).await?;
    reply.has_code(354).then_some(()).ok_or_else(failure::garbled)
}

/// Bridge also answers 554 when the mail went out and only Proton's answer was lost.
fn judge_refusal(words: &str) -> Delivery {
    match REFUSED_LOCALLY.iter().find(|(reply, _)| words.trim_end().ends_with(reply)) {
        Some((_, message)) => Delivery::NotSent(Error::new(Code::BridgeRefused, *message)),
        None => unknown("Bridge reported a failure after it took the message"),
    }
}

fn unknown(what: &str) -> Delivery {
    Delivery::Unknown(format!(
        "{what}, so it may have been sent; look in Sent before sending it again."
    ))
}

async fn step<T>(action: &str, work: impl Future<Output = Result<T, SmtpError>>) -> Result<T> {
    let outcome = timeout(COMMAND_PATIENCE, work).await.map_err(|_| failure::silent())?;
    outcome.map_err(|error| match error.status() {
        Some(_) => failure::refused(action, &error.to_string()),
        None => failure::dropped(),
    })
}

/// A courtesy, which changes no outcome.
async fn quit(mut connection: AsyncSmtpConnection) {
    let _ = timeout(QUIT_PATIENCE, connection.quit()).await;
}

/// lettre takes no certificate verifier, and expects a greeting on any stream that it is given.
#[derive(Debug)]
struct Regreeted {
    greeting: &'static [u8],
    stream: Stream,
}

impl AsyncRead for Regreeted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.greeting.is_empty() {
            Pin::new(&mut self.stream).poll_read(context, buffer)
        } else {
            Pin::new(&mut self.greeting).poll_read(context, buffer)
        }
    }
}

impl AsyncWrite for Regreeted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

impl AsyncTokioStream for Regreeted {
    fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.stream.get_ref().0.get_ref().peer_addr()
    }
}

//! The SMTP port. It accepts any envelope, and reports every failure as 554 after the final dot.

use std::{io, sync::Arc, time::Duration};

use crate::{
    HOST,
    fault::Protocol,
    mail::without_line_end,
    port::Shared,
    state::{Seat, SendError, Submission},
    wire::{MAX_INPUT, Wire, hang_up, sasl_plain, sasl_text},
};

const MAX_LINE: usize = 64 << 10;
/// How long Bridge waits for an earlier attempt that will never end.
const STUCK: Duration = Duration::from_secs(90);
const REFUSED: &str = "554 5.0.0 Error: simulated failure";
const NO_RECIPIENT: &str = "502 5.5.1 Missing RCPT TO command.";
const SYNTAX: &str = "501 5.5.2 Syntax error in parameters";

struct Session {
    wire: Wire,
    shared: Arc<Shared>,
    greeted: bool,
    seat: Option<Seat>,
    submission: Option<Submission>,
    next: Next,
}

/// What the client sends next.
#[derive(Default)]
enum Next {
    #[default]
    Command,
    Data,
    /// Nothing, since the last BDAT chunk completed the message.
    Dot,
    Quit,
}

/// Serves one connection.
pub async fn serve(mut wire: Wire, shared: Arc<Shared>) -> io::Result<()> {
    let fault = shared.traffic.lock().step(Protocol::Smtp, "GREETING");
    wire.greet(
        fault,
        &format!("220 {HOST} ESMTP Service Ready"),
        "421 4.3.2 Service not available",
    )
    .await?;
    let mut session =
        Session { wire, shared, greeted: false, seat: None, submission: None, next: Next::Command };
    loop {
        match std::mem::take(&mut session.next) {
            Next::Command => session.command().await?,
            Next::Data => session.read_data().await?,
            Next::Dot => session.finish().await?,
            Next::Quit => return session.wire.close().await,
        }
    }
}

impl Session {
    async fn command(&mut self) -> io::Result<()> {
        let line = String::from_utf8_lossy(without_line_end(&self.wire.line().await?)).into_owned();
        let fault = self.shared.traffic.lock().command(Protocol::Smtp, &line);
        if self.wire.arm(fault) {
            let (verb, arguments) = line.split_once(' ').unwrap_or((&line, ""));
            if let Some(reply) = self.run(&verb.to_ascii_uppercase(), arguments.trim()).await? {
                self.wire.send(reply);
            }
        }
        if self.wire.strike(REFUSED).await? {
            self.next = Next::Command;
        }
        Ok(())
    }

    async fn run(&mut self, verb: &str, arguments: &str) -> io::Result<Option<String>> {
        let reply = match verb {
            "EHLO" | "HELO" => self.hello(verb == "EHLO", arguments),
            "MAIL" | "AUTH" if !self.greeted => "502 2.5.1 Please introduce yourself first.".into(),
            "AUTH" => self.authenticate(arguments).await?.into(),
            "MAIL" => self.mail(arguments),
            "RCPT" => self.recipient(arguments),
            "DATA" if !self.has_recipients() => NO_RECIPIENT.into(),
            "DATA" => {
                self.next = Next::Data;
                "354 2.0.0 Go ahead. End your data with <CR><LF>.<CR><LF>".into()
            }
            "BDAT" => return Ok(self.chunk(arguments).await?.map(str::to_owned)),
            "STARTTLS" if self.wire.secure => "502 5.5.1 Already running in TLS".into(),
            "STARTTLS" => {
                self.wire.send("220 2.0.0 Ready to start TLS");
                self.wire.start_tls(self.shared.acceptor()).await?;
                (self.greeted, self.seat, self.submission) = (false, None, None);
                return Ok(None);
            }
            "RSET" => {
                self.submission = None;
                "250 2.0.0 Session reset".into()
            }
            "NOOP" => "250 2.0.0 I have sucessfully done nothing".into(),
            "QUIT" => {
                self.next = Next::Quit;
                "221 2.0.0 Bye".into()
            }
            _ => "500 5.5.2 Syntax error, command unrecognized".into(),
        };
        Ok(Some(reply))
    }

    fn hello(&mut self, extended: bool, name: &str) -> String {
        self.greeted = true;
        self.submission = None;
        if !extended {
            return format!("250 2.0.0 Hello {name}");
        }
        let starttls = if self.wire.secure { "" } else { "250-STARTTLS\r\n" };
        format!(
            "250-Hello {name}\r\n250-PIPELINING\r\n250-8BITMIME\r\n250-ENHANCEDSTATUSCODES\r\n250-CHUNKING\r\n\
             {starttls}250-AUTH PLAIN LOGIN\r\n250 SIZE"
        )
    }

    async fn authenticate(&mut self, arguments: &str) -> io::Result<&'static str> {
        let (mechanism, initial) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let (user, password) = match mechanism.to_ascii_uppercase().as_str() {
            "PLAIN" => sasl_plain(&self.response(initial, "334 ").await?),
            "LOGIN" => {
                let user = sasl_text(&self.response(initial, "334 VXNlcm5hbWU6").await?);
                (user, sasl_text(&self.wire.challenge("334 UGFzc3dvcmQ6").await?))
            }
            _ => return Ok("504 5.7.4 Unsupported authentication mechanism"),
        };
        self.seat = self.shared.world.lock().authenticate(&user, &password);
        Ok(self.seat.map_or(
            "454 4.7.0 invalid username or password",
            |_| "235 2.0.0 Authentication succeeded",
        ))
    }

    async fn response(&mut self, initial: &str, challenge: &str) -> io::Result<Vec<u8>> {
        if initial.is_empty() { self.wire.challenge(challenge).await } else { Ok(initial.into()) }
    }

    fn mail(&mut self, arguments: &str) -> String {
        let Some((return_path, parameters)) = path(arguments, "FROM:") else {
            return SYNTAX.into();
        };
        for parameter in parameters.to_ascii_uppercase().split_whitespace() {
            if !["SIZE=", "BODY=", "AUTH="].iter().any(|known| parameter.starts_with(known)) {
                return format!("504 5.5.4 {parameter} is not implemented");
            }
        }
        self.submission =
            Some(Submission { return_path: return_path.to_owned(), ..Submission::default() });
        format!("250 2.0.0 Roger, accepting mail from <{return_path}>")
    }

    fn recipient(&mut self, arguments: &str) -> String {
        match (&mut self.submission, path(arguments, "TO:")) {
            (None, _) => "502 5.5.1 Missing MAIL FROM command.".into(),
            (_, None) => SYNTAX.into(),
            (Some(submission), Some((address, _))) => {
                submission.recipients.push(address.to_owned());
                format!("250 2.0.0 I'll make sure <{address}> gets this")
            }
        }
    }

    fn has_recipients(&self) -> bool {
        self.submission.as_ref().is_some_and(|submission| !submission.recipients.is_empty())
    }

    async fn chunk(&mut self, arguments: &str) -> io::Result<Option<&'static str>> {
        let (length, last) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let Ok(length) = length.parse() else { return Ok(Some(SYNTAX)) };
        let chunk = self.wire.exactly(length).await?;
        if !self.has_recipients() {
            return Ok(Some(NO_RECIPIENT));
        }
        self.take_data(&chunk)?;
        if last.eq_ignore_ascii_case("LAST") {
            self.next = Next::Dot;
            return Ok(None);
        }
        Ok(Some("250 2.0.0 Continue"))
    }

    async fn read_data(&mut self) -> io::Result<()> {
        loop {
            let line = self.wire.line().await?;
            if line == b".\r\n" {
                return self.finish().await;
            }
            self.take_data(line.strip_prefix(b".").unwrap_or(&line))?;
        }
    }

    fn take_data(&mut self, bytes: &[u8]) -> io::Result<()> {
        let data = &mut self.submission.get_or_insert_default().data;
        data.extend_from_slice(bytes);
        if data.len() < MAX_INPUT { Ok(()) } else { Err(hang_up()) }
    }

    async fn finish(&mut self) -> io::Result<()> {
        let submission = self.submission.take().unwrap_or_default();
        let fault = self.shared.traffic.lock().command(Protocol::Smtp, ".");
        if self.wire.arm(fault) {
            let reply = match self.send(&submission).await {
                Ok(()) => "250 2.0.0 OK: queued".into(),
                Err(reason) => format!("554 5.0.0 Error: {reason}"),
            };
            self.wire.send(reply);
        }
        self.wire.strike(REFUSED).await.map(drop)
    }

    async fn send(&mut self, submission: &Submission) -> Result<(), String> {
        let seat = self.seat.ok_or("no such user")?;
        if submission.data.split(|&byte| byte == b'\n').any(|line| line.len() > MAX_LINE) {
            return Err("too long a line in input stream".into());
        }
        let Shared { world, clock, .. } = &*self.shared;
        let delay = world.lock().api_delay;
        clock.sleep_until(clock.now() + delay).await;
        let result = world.lock().send(seat.account, submission, clock.now());
        match result {
            Ok(()) => Ok(()),
            Err(SendError::Failed(reason)) => Err(reason),
            Err(SendError::Stuck) => {
                clock.sleep_until(clock.now() + STUCK).await;
                Err("failed to check send hash: failed to wait for message to be sent: context deadline exceeded".into())
            }
        }
    }
}

/// The address in `FROM:<address> parameters`, and the parameters.
fn path<'a>(arguments: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let (start, rest) = arguments.split_at_checked(keyword.len())?;
    rest.trim_start()
        .strip_prefix('<')?
        .split_once('>')
        .filter(|_| start.eq_ignore_ascii_case(keyword))
}

//! The IMAP port: a connection's life, and the commands that need no mailbox.

mod command;
mod cursor;
mod fetch;
mod mailboxes;
mod messages;
mod search;
mod set;
mod snapshot;
mod structure;
mod text;

use std::{
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use command::Command;
use snapshot::{Removals, Snapshot};
use tokio::sync::Notify;

use crate::{
    fault::Protocol,
    mail::without_line_end,
    port::Shared,
    state::{Access, Refusal, Seat, SessionId},
    wire::{MAX_INPUT, Wire, hang_up, sasl_plain},
};

const CAPABILITIES: &str = "CAPABILITY AUTH=PLAIN ID IDLE IMAP4rev1 MOVE STARTTLS UIDPLUS UNSELECT";
const CAPABILITIES_BEFORE_LOGIN: &str = "CAPABILITY AUTH=PLAIN ID IDLE IMAP4rev1 STARTTLS";
const VERSION: &str = "03.21.01";
/// This many parse errors in a row end the connection.
const MAX_ERRORS: u32 = 20;
const STILL_WORKING: Duration = Duration::from_secs(5);

/// How a command ends, if not with OK.
enum Failure {
    No(Refusal),
    Bad(String),
    Closed(io::Error),
}

/// The text after OK, or a failure.
type Outcome = Result<String, Failure>;

struct Session {
    wire: Wire,
    shared: Arc<Shared>,
    id: SessionId,
    seat: Option<Seat>,
    selected: Option<Snapshot>,
    /// Signalled when the selected mailbox changes.
    wake: Arc<Notify>,
    /// When the current command began.
    started: Instant,
    logged_out: bool,
}

/// Serves one connection.
pub async fn serve(mut wire: Wire, shared: Arc<Shared>) -> io::Result<()> {
    let id = {
        let mut world = shared.world.lock();
        world.sessions += 1;
        world.sessions
    };
    let fault = shared.traffic.lock().step(Protocol::Imap, "GREETING");
    let greeting =
        format!("* OK [{CAPABILITIES}] Proton Mail Bridge {VERSION} - gluon session ID {id}");
    wire.greet(fault, &greeting, "* BYE simulated failure").await?;
    let (wake, started) = (Arc::default(), Instant::now());
    let mut session =
        Session { wire, shared, id, seat: None, selected: None, wake, started, logged_out: false };
    let mut errors = 0;
    while errors < MAX_ERRORS && !session.logged_out {
        errors = if session.step().await? { 0 } else { errors + 1 };
    }
    session.wire.close().await
}

impl Session {
    /// Reads and answers one command, and says whether it could be parsed.
    async fn step(&mut self) -> io::Result<bool> {
        let input = self.read_command().await?;
        let first_line =
            input.split(|&byte| byte == b'\r' || byte == b'\n').next().unwrap_or_default();
        let first_line = String::from_utf8_lossy(first_line);
        let untagged = first_line.split_once(' ').map_or("", |(_, rest)| rest);
        let fault = self.shared.traffic.lock().command(Protocol::Imap, untagged);
        let (tag, command) = match command::parse(&input) {
            Ok(parsed) => parsed,
            Err(response) => {
                self.wire.send(response);
                return Ok(false);
            }
        };
        if self.has_lost_mailbox() {
            self.say_goodbye();
            return Ok(true);
        }
        if self.wire.arm(fault) {
            self.answer(&tag, command).await?;
        }
        self.wire.strike(&format!("{tag} NO simulated failure")).await?;
        Ok(true)
    }

    async fn read_command(&mut self) -> io::Result<Vec<u8>> {
        let mut input = Vec::new();
        loop {
            let line = self.wire.line().await?;
            input.extend_from_slice(&line);
            match literal_length(&line) {
                None => return Ok(input),
                Some(length) if length == 0 || length.saturating_add(input.len()) >= MAX_INPUT => {
                    return Err(hang_up());
                }
                Some(length) => {
                    self.wire.prompt("+ Ready");
                    input.extend(self.wire.exactly(length).await?);
                }
            }
        }
    }

    async fn answer(&mut self, tag: &str, command: Command<'_>) -> io::Result<()> {
        self.started = Instant::now();
        self.wait_for_api(command.calls_api()).await;
        let starts_tls = matches!(command, Command::StartTls) && !self.wire.secure;
        let deletes = matches!(command, Command::Mailbox(command::MailboxCommand::Delete(_)));
        let response = match self.run(command).await {
            Ok(text) => format!("{tag} OK {text}"),
            Err(Failure::No(text)) => format!("{tag} NO {text}"),
            Err(Failure::Bad(text)) => format!("{tag} BAD {text}"),
            Err(Failure::Closed(error)) => return Err(error),
        };
        self.wire.send(response);
        if deletes && self.has_lost_mailbox() {
            self.wire.send("* BYE Mailbox was deleted, have to disconnect.");
        }
        if starts_tls {
            self.wire.start_tls(self.shared.acceptor()).await?;
        }
        Ok(())
    }

    async fn run(&mut self, command: Command<'_>) -> Outcome {
        match command {
            Command::Capability => {
                self.wire.send(format!(
                    "* {}",
                    self.seat.map_or(CAPABILITIES_BEFORE_LOGIN, |_| CAPABILITIES)
                ));
                Ok("CAPABILITY".into())
            }
            Command::Id => {
                self.wire.send(format!(
                    r#"* ID ("name" "Proton Mail Bridge" "version" "{VERSION}" "os" "linux" "vendor" "TODO" "support-url" "TODO")"#
                ));
                Ok("ID".into())
            }
            Command::Noop => self.catch_up(Removals::Report).map(|()| self.completed()),
            Command::Logout => {
                self.wire.send("* BYE");
                self.logged_out = true;
                Ok("LOGOUT".into())
            }
            Command::StartTls if self.wire.secure => {
                Err(Failure::Bad("TLS is already active".into()))
            }
            Command::StartTls => Ok("Begin TLS negotiation now".into()),
            Command::Login { .. } | Command::Authenticate if self.seat.is_some() => {
                Err(Failure::Bad("session is already authenticated".into()))
            }
            Command::Login { user, password } => self.login(&user, &password),
            Command::Authenticate => {
                let (user, password) = sasl_plain(&self.wire.challenge("+").await?);
                self.login(&user, &password)
            }
            _ if self.seat.is_none() => Err("session is not authenticated".into()),
            Command::Idle => self.idle().await,
            Command::Mailbox(command) => self.mailbox_command(command),
            Command::Message(command) => self.message_command(command).await,
        }
    }

    fn login(&mut self, user: &str, password: &str) -> Outcome {
        self.seat = Some(self.shared.world.lock().login(user, password)?);
        Ok(format!("[{CAPABILITIES}] Logged in"))
    }

    async fn idle(&mut self) -> Outcome {
        self.wire.prompt("+ Ready");
        loop {
            if self.has_lost_mailbox() {
                self.say_goodbye();
                self.wire.close().await?;
                return Err(hang_up().into());
            }
            self.catch_up(Removals::Report)?;
            self.wire.flush().await?;
            tokio::select! {
                // Changes go first, so that none that came before DONE is reported after it.
                biased;
                () = self.wake.notified() => {}
                line = self.wire.line() => {
                    let done = without_line_end(&line?).eq_ignore_ascii_case(b"DONE");
                    return if done { Ok("IDLE".into()) } else { Err(Failure::Bad("expected DONE".into())) };
                }
            }
        }
    }

    /// Waits out a slow API. A write makes the account's other connections wait as well.
    async fn wait_for_api(&mut self, calls_api: bool) {
        let Some(seat) = self.seat else { return };
        let Shared { world, clock, .. } = &*self.shared;
        let until = {
            let world = &mut *world.lock();
            let busy_until = &mut world.accounts[seat.account].busy_until;
            if calls_api {
                *busy_until = clock.now().max(*busy_until) + world.api_delay;
            }
            *busy_until
        };
        while clock.now() + STILL_WORKING < until {
            clock.sleep_until(clock.now() + STILL_WORKING).await;
            self.wire.prompt("* OK Still working ...");
            // The command takes effect even if the client has gone.
            self.wire.flush().await.ok();
        }
        clock.sleep_until(until).await;
    }

    /// Acts on the account, under the lock.
    fn access<T>(&self, act: impl FnOnce(&mut Access) -> Result<T, Refusal>) -> Result<T, Failure> {
        let mut world = self.shared.world.lock();
        let mut access =
            self.seat.and_then(|seat| world.access(seat, self.id)).ok_or_else(hang_up)?;
        Ok(act(&mut access)?)
    }

    /// Brings the snapshot up to date, if there is one.
    fn catch_up(&mut self, removals: Removals) -> Result<(), Failure> {
        if self.selected.is_some() {
            let updates = self.access(|access| Ok(access.tables.updates(access.session)))?;
            snapshot_of(&mut self.selected)?.catch_up(updates, removals, &mut self.wire);
        }
        Ok(())
    }

    fn unselect(&mut self) {
        if self.selected.take().is_some() {
            // A dropped connection has nothing left to give up.
            self.access(|access| {
                access.tables.unwatch(access.session);
                Ok(())
            })
            .ok();
        }
    }

    fn has_lost_mailbox(&self) -> bool {
        self.selected.as_ref().is_some_and(|snapshot| {
            self.access(|access| Ok(!access.tables.mailboxes.contains_key(&snapshot.mailbox)))
                .unwrap_or(false)
        })
    }

    fn say_goodbye(&mut self) {
        self.wire.prompt("* BYE IMAP session state is inconsistent, please re-login.");
        self.logged_out = true;
    }

    fn completed(&self) -> String {
        format!("command completed in {} microsec.", self.started.elapsed().as_micros())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.unselect();
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::No(refusal)
    }
}

impl From<&str> for Failure {
    fn from(refusal: &str) -> Self {
        Self::No(refusal.to_owned())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Closed(error)
    }
}

fn snapshot_of(selected: &mut Option<Snapshot>) -> Result<&mut Snapshot, Failure> {
    selected.as_mut().ok_or_else(|| "mailbox is not selected".into())
}

/// The length of the literal that this line announces.
fn literal_length(line: &[u8]) -> Option<usize> {
    let line = line.strip_suffix(b"}\r\n")?;
    let digits = &line[memchr::memrchr(b'{', line)? + 1..];
    str::from_utf8(digits).ok()?.parse().ok()
}

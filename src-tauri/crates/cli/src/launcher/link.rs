//! The line to the host: found, used, lost and found again.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use model::{Code, Error, Result};
use platform::socket::{self, BlockingStream, Door};
use serde_json::Value;
use server::wire::{self, AgentPurpose, Hello};

use super::IDLE_BUFFER;
use super::message::{self, Message};
use super::session::{Request, Session};

/// How often the host is looked for while a request waits for it, and while none does.
const LOOK_OFTEN: Duration = Duration::from_millis(50);
const LOOK_SELDOM: Duration = Duration::from_millis(500);

/// Where the host listens.
pub enum Address {
    /// At the agent socket of the usual data folder, whose host is the app.
    Usual(PathBuf),
    /// At the agent socket of this data folder.
    Home(PathBuf),
    /// At this socket, as another user.
    Shared(PathBuf),
}

/// What both threads use. `host` is locked first. Reading the host needs only `session`, which is never
/// held while writing to the host, so a full socket cannot stop both directions.
#[derive(Default)]
struct State {
    host: Mutex<Option<BlockingStream>>,
    session: Mutex<Session>,
}

/// The client's end of the link.
pub struct Link {
    state: Arc<State>,
    keeper: Thread,
}

impl Link {
    /// Starts the thread that keeps the link, for as long as the process lives.
    pub fn open(address: Address, client: &str) -> io::Result<Self> {
        let hello = wire::line(&Hello::new(AgentPurpose::Mcp { client: client.to_owned() }))?;
        let state = Arc::new(State::default());
        let shared = Arc::clone(&state);
        let keeper =
            thread::Builder::new().spawn(move || shared.keep(&address, &hello))?.thread().clone();
        Ok(Self { state, keeper })
    }

    /// Opens a session with this host and every later one.
    pub fn initialize(&self, params: &str) {
        let mut host = lock(&self.state.host);
        let lines = lock(&self.state.session).initialize(params);
        write(&mut host, &lines);
    }

    /// Opens a subscription with this host and every later one.
    pub fn subscribe(&self, id: &Value, granted: &Value, line: &[u8]) {
        let mut host = lock(&self.state.host);
        lock(&self.state.session).subscribe(id, granted, line);
        write(&mut host, line);
    }

    /// Passes a request to the host, or has it wait for one.
    pub fn request(&self, id: &Value, method: &str, line: &[u8]) {
        let mut host = lock(&self.state.host);
        if host.is_some() {
            lock(&self.state.session).depart(Request::new(id, method));
            if write(&mut host, line) {
                return;
            }
            // Its newline never arrived, so the host cannot have acted on it.
            lock(&self.state.session).forget(id);
        }
        lock(&self.state.session).queue(Request::new(id, method), line);
        self.keeper.unpark();
    }

    /// Passes on a cancellation. The request gets no answer after it.
    pub fn cancel(&self, id: Option<&Value>, line: &[u8]) {
        let mut host = lock(&self.state.host);
        if id.is_some_and(|id| lock(&self.state.session).forget(id)) {
            write(&mut host, line);
        }
    }
}

impl State {
    fn keep(&self, address: &Address, hello: &[u8]) {
        // The app is asked for once in each spell of waiting.
        let mut asked = false;
        loop {
            match connect(address, hello) {
                Ok((reader, writer)) => self.relay(reader, writer),
                Err(why) => {
                    lock(&self.session).give_up(&why);
                    if !asked && why.code == Code::HostUnreachable {
                        asked = self.ask_for_app(address);
                    }
                }
            }
            let waiting = lock(&self.session).is_waiting();
            asked &= waiting;
            thread::park_timeout(if waiting { LOOK_OFTEN } else { LOOK_SELDOM });
        }
    }

    /// Has the system start the app if a request needs it, and says whether it tried.
    fn ask_for_app(&self, address: &Address) -> bool {
        let Address::Usual(home) = address else { return false };
        let needed = lock(&self.session).needs_host();
        if needed {
            match platform::app::start(home) {
                Ok(()) => lock(&self.session).expect_app(),
                Err(cause) => eprintln!("The Drawbridge app was not started: {cause}"),
            }
        }
        needed
    }

    /// Brings a new host up to date, and passes on what it says until it has gone.
    fn relay(&self, mut reader: BufReader<BlockingStream>, writer: BlockingStream) {
        {
            let mut host = lock(&self.host);
            *host = Some(writer);
            let lines = lock(&self.session).meet_host();
            write(&mut host, &lines);
        }
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            if Message::parse(&line).is_ok_and(|message| lock(&self.session).accept(&message)) {
                message::pass_on(&line);
            }
            line.clear();
            line.shrink_to(IDLE_BUFFER);
        }
        let mut host = lock(&self.host);
        *host = None;
        lock(&self.session).lose_host();
    }
}

/// Reaches a host that welcomes this client, and gives the two ends of the line.
fn connect(address: &Address, hello: &[u8]) -> Result<(BufReader<BlockingStream>, BlockingStream)> {
    let greet = || {
        let mut writer = match address {
            Address::Usual(home) | Address::Home(home) => {
                socket::connect_blocking(home, Door::Agent)
            }
            Address::Shared(path) => socket::connect_shared_blocking(path),
        }?;
        writer.write_all(hello)?;
        let mut reader = BufReader::with_capacity(IDLE_BUFFER, writer.try_clone()?);
        let mut welcome = String::new();
        reader.read_line(&mut welcome)?;
        Ok(serde_json::from_str::<Result<()>>(&welcome)?.map(|()| (reader, writer)))
    };
    greet().map_err(|cause| unreachable(&cause))?
}

fn unreachable(cause: &io::Error) -> Error {
    let message = match cause.kind() {
        io::ErrorKind::PermissionDenied => {
            format!("Drawbridge's socket cannot be used ({cause}); ask the owner to run `drawbridge doctor`.")
        }
        _ => "Drawbridge is not running, so nothing was done; ask the owner to open the Drawbridge app \
              or run `drawbridge serve`, then try again."
            .to_owned(),
    };
    Error::new(Code::HostUnreachable, message)
}

/// Writes to the host if there is one, and says whether all of it went.
fn write(host: &mut Option<BlockingStream>, lines: &[u8]) -> bool {
    host.as_mut().is_some_and(|stream| stream.write_all(lines).is_ok())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The simulator's handle: starting it, and what can happen to Bridge itself.

mod demo;
mod load;
mod remote;

use std::{io, sync::Arc, time::Duration};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
pub use remote::ServerMessage;
use tokio::{sync::watch, task::JoinSet};

use crate::{
    Fault, HOST, Protocol, Sent,
    certificate::Certificate,
    clock::Clock,
    port::{Port, Shared},
    state::{Account, SendFailure, World},
};

/// How the simulated Bridge is set up.
#[derive(Clone, Debug)]
pub struct Options {
    /// How often Bridge hears from Proton's server. With `None`, only at [`Simulator::poll`].
    pub poll: Option<Duration>,
    /// Whether both ports speak TLS from the start, instead of offering STARTTLS.
    pub implicit_tls: bool,
    /// The account's addresses. The first is the user name.
    pub addresses: Vec<String>,
    /// The Bridge password.
    pub password: String,
    /// Further accounts on the same Bridge, one address each. They share the password and receive what is sent to them.
    pub other_accounts: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            poll: Some(Duration::from_millis(300)),
            implicit_tls: false,
            addresses: vec!["owner@example.com".into(), "alias@example.com".into()],
            password: "simulator-password".into(),
            other_accounts: Vec::new(),
        }
    }
}

/// What a client needs in order to connect.
#[derive(Clone, Debug)]
pub struct Login {
    /// Always `127.0.0.1`.
    pub host: String,
    /// The IMAP port.
    pub imap_port: u16,
    /// The SMTP port.
    pub smtp_port: u16,
    /// The account's first address.
    pub username: String,
    /// The Bridge password.
    pub password: String,
    /// The certificate of both ports.
    pub certificate_pem: String,
    /// The SHA-256 of the certificate's DER, in lower-case hex.
    pub fingerprint: String,
}

/// A running Bridge with Proton's server behind it. It stops when dropped.
///
/// Methods about mail act on the account of [`Options::addresses`].
pub struct Simulator {
    shared: Arc<Shared>,
    ports: tokio::sync::Mutex<[Port; 2]>,
    imap_port: u16,
    smtp_port: u16,
    _polling: JoinSet<()>,
}

impl Simulator {
    /// Starts an empty account on two free loopback ports, on the caller's runtime.
    pub async fn start(options: Options) -> io::Result<Self> {
        if options.addresses.is_empty() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "The account has no address. Give it at least one.",
            ));
        }
        let others = options.other_accounts.into_iter().map(|address| vec![address]);
        let shared = Arc::new(Shared {
            world: Mutex::new(World::new(
                [options.addresses].into_iter().chain(others).collect(),
                options.password,
            )),
            traffic: Mutex::default(),
            certificate: Mutex::new(Certificate::generate()?),
            clock: Clock::new(),
            implicit_tls: options.implicit_tls,
            disconnect: watch::Sender::new(()),
        });
        let (imap, smtp) =
            (Port::open(Protocol::Imap, &shared)?, Port::open(Protocol::Smtp, &shared)?);
        let mut polling = JoinSet::new();
        if let Some(interval) = options.poll {
            polling.spawn(keep_polling(shared.clone(), interval));
        }
        Ok(Self {
            shared,
            imap_port: imap.number,
            smtp_port: smtp.number,
            ports: [imap, smtp].into(),
            _polling: polling,
        })
    }

    /// The ports, the login and the certificate, as they are now.
    pub fn login(&self) -> Login {
        let username = self.account().addresses[0].clone();
        let password = self.world().password.clone();
        let certificate = self.shared.certificate.lock();
        Login {
            host: HOST.to_string(),
            imap_port: self.imap_port,
            smtp_port: self.smtp_port,
            username,
            password,
            certificate_pem: certificate.pem.clone(),
            fingerprint: certificate.fingerprint.clone(),
        }
    }

    /// Has Bridge apply what has happened on the server, unless it is offline.
    pub fn poll(&self) {
        self.world().poll();
    }

    /// Moves on the clock that times a slow API, the back-off and the window for duplicate sends.
    pub fn skip_time(&self, duration: Duration) {
        self.shared.clock.skip(duration);
    }

    /// Every message that really went out, oldest first.
    pub fn outbox(&self) -> Vec<Sent> {
        self.world().outbox.clone()
    }

    /// The last 10,000 IMAP and SMTP commands, oldest first, without tags, literals or passwords.
    pub fn commands(&self) -> Vec<String> {
        self.shared.traffic.lock().log.iter().cloned().collect()
    }

    /// Empties the log of commands.
    pub fn clear_commands(&self) {
        self.shared.traffic.lock().log.clear();
    }

    /// Lays a fault in wait.
    pub fn fault(&self, fault: Fault) {
        self.shared.traffic.lock().faults.push(fault);
    }

    /// Removes the faults that have not struck.
    pub fn clear_faults(&self) {
        self.shared.traffic.lock().faults.clear();
    }

    /// The API refuses the next send: 554, and a draft is left behind.
    pub fn refuse_next_send(&self) {
        self.world().next_send = Some(SendFailure::Refused);
    }

    /// The API's answer to the next send is lost: 554, although the mail went out.
    pub fn lose_next_send_answer(&self) {
        self.world().next_send = Some(SendFailure::AnswerLost);
    }

    /// The API refuses to label for the next COPY or MOVE: NO, after any steps before that one.
    pub fn refuse_next_label(&self) {
        self.account().proton.refuse_label = true;
    }

    /// Makes every send and IMAP write take this long. A write holds up the account's other connections.
    pub fn set_api_delay(&self, delay: Duration) {
        self.world().api_delay = delay;
    }

    /// Drops all connections and closes both ports, as Bridge does when it cannot reach Proton.
    pub async fn go_offline(&self) {
        self.shared.disconnect(|world| world.online = false);
        for port in &mut *self.ports.lock().await {
            port.close().await;
        }
    }

    /// Polls, and opens the same ports again.
    pub async fn go_online(&self) {
        self.world().online = true;
        self.poll();
        for port in &mut *self.ports.lock().await {
            port.reopen(&self.shared).await;
        }
    }

    /// Restarts Bridge. UIDs and flags stay, and recent sends are forgotten.
    pub async fn restart(&self) {
        self.go_offline().await;
        self.world().accounts.iter_mut().for_each(|account| account.recorder = Default::default());
        self.go_online().await;
    }

    /// Repairs Bridge: connections drop, and UIDVALIDITY, UIDs, Gluon IDs and local flags are new.
    pub fn resync(&self) {
        self.begin_resync(1.0);
    }

    /// Like [`Self::resync`], but only the newest `fraction` of the mail has come, and nothing says so.
    pub fn begin_resync(&self, fraction: f64) {
        self.shared.disconnect(|world| world.accounts[0].begin_sync(fraction));
    }

    /// Brings in the rest of the mail. Being older, it gets the higher UIDs.
    pub fn finish_resync(&self) {
        self.account().finish_sync();
    }

    /// Gives each address its own mailboxes, or combines them again. Either way Bridge resyncs.
    pub fn set_split_mode(&self, split: bool) {
        self.shared.disconnect(|world| {
            world.accounts[0].split = split;
            world.accounts[0].begin_sync(1.0);
        });
    }

    /// Shows or hides All Mail in LIST. It can be opened all the same.
    pub fn show_all_mail(&self, shown: bool) {
        self.world().show_all_mail = shown;
    }

    /// Signs the account out of Bridge: connections drop, and logins fail as for a wrong password.
    pub fn sign_out(&self) {
        self.shared.disconnect(|world| world.accounts[0].signed_in = false);
    }

    /// Signs the account in again, and polls. UIDs are as they were.
    pub fn sign_in(&self) {
        self.account().signed_in = true;
        self.poll();
    }

    /// Changes the Bridge password, and drops all connections.
    pub fn set_password(&self, password: &str) {
        self.shared.disconnect(|world| password.clone_into(&mut world.password));
    }

    /// Changes to a new certificate, and drops all connections.
    ///
    /// # Panics
    /// If the system, which made a key at the start, can make no other.
    pub fn replace_certificate(&self) {
        *self.shared.certificate.lock() =
            Certificate::generate().expect("the system's random numbers work");
        self.shared.disconnect(|_| {});
    }

    fn world(&self) -> MutexGuard<'_, World> {
        self.shared.world.lock()
    }

    fn account(&self) -> MappedMutexGuard<'_, Account> {
        MutexGuard::map(self.world(), |world| &mut world.accounts[0])
    }
}

async fn keep_polling(shared: Arc<Shared>, interval: Duration) {
    loop {
        tokio::time::sleep(interval).await;
        shared.world.lock().poll();
    }
}

//! What Proton and Bridge know, and the rules by which commands change it. No I/O happens here.
//!
//! A command changes the server first and Bridge's tables only once every API call has succeeded.
//! So a refusal leaves the tables as they were, but not the server.

mod account;
mod append;
mod filing;
mod flags;
mod mailboxes;
mod proton;
mod recorder;
mod send;
mod tables;

use std::time::Duration;

pub use account::Account;
pub use append::draft_header;
pub use flags::{Change, Flags};
pub use proton::{BoxId, Key, Proton, Stored};
pub use send::{SendError, SendFailure, Sent, Submission};
pub use tables::{Entry, SessionId, Table, Tables, Update};

/// The text of a NO.
pub type Refusal = String;

const NOT_ALLOWED: &str = "operation not allowed";

/// Bridge and the server behind it.
pub struct World {
    /// Never empty. The first is the account that tests and the demo act on.
    pub accounts: Vec<Account>,
    pub password: String,
    pub outbox: Vec<Sent>,
    pub next_send: Option<SendFailure>,
    /// How long a write or a send waits for the API.
    pub api_delay: Duration,
    pub show_all_mail: bool,
    pub online: bool,
    /// Goes up whenever all connections are dropped.
    pub epoch: u64,
    pub sessions: SessionId,
    failed_logins: u8,
}

/// Who is logged in on a connection.
#[derive(Clone, Copy)]
pub struct Seat {
    pub account: usize,
    address: usize,
    epoch: u64,
}

/// An account as one IMAP connection acts on it.
pub struct Access<'a> {
    pub tables: &'a mut Tables,
    pub session: SessionId,
    pub show_all_mail: bool,
    proton: &'a mut Proton,
    recorder: &'a mut recorder::Recorder,
    addresses: &'a [String],
    address: usize,
}

impl World {
    /// A Bridge with these accounts, each given by its addresses.
    pub fn new(accounts: Vec<Vec<String>>, password: String) -> Self {
        Self {
            accounts: accounts.into_iter().map(Account::new).collect(),
            password,
            outbox: Vec::new(),
            next_send: None,
            api_delay: Duration::ZERO,
            show_all_mail: true,
            online: true,
            epoch: 0,
            sessions: 0,
            failed_logins: 0,
        }
    }

    /// Polls for every account that Bridge can reach.
    pub fn poll(&mut self) {
        self.accounts
            .iter_mut()
            .filter(|account| self.online && account.signed_in)
            .for_each(Account::poll);
    }

    /// Checks a user name and password.
    pub fn authenticate(&self, user: &str, password: &str) -> Option<Seat> {
        let mut accounts =
            self.accounts.iter().enumerate().filter(|(_, account)| account.signed_in);
        let seat = accounts.find_map(|(index, account)| {
            let address =
                account.addresses.iter().position(|own| own.eq_ignore_ascii_case(user))?;
            Some(Seat { account: index, address, epoch: self.epoch })
        });
        seat.filter(|_| password == self.password)
    }

    /// An IMAP login. Every third failure in a row is worded differently, and that is all.
    pub fn login(&mut self, user: &str, password: &str) -> Result<Seat, Refusal> {
        let seat = self.authenticate(user, password);
        self.failed_logins = if seat.is_some() { 0 } else { (self.failed_logins + 1) % 3 };
        seat.ok_or_else(|| {
            if self.failed_logins == 0 { "too many login attempts" } else { "no such user" }.into()
        })
    }

    /// Opens the account for a connection, unless that connection has been dropped.
    pub fn access(&mut self, seat: Seat, session: SessionId) -> Option<Access<'_>> {
        let account = self.accounts.get_mut(seat.account)?;
        let view = account.view_of(seat.address);
        Some(Access {
            tables: account.views.get_mut(view).filter(|_| seat.epoch == self.epoch)?,
            session,
            show_all_mail: self.show_all_mail,
            proton: &mut account.proton,
            recorder: &mut account.recorder,
            addresses: &account.addresses,
            address: seat.address,
        })
    }
}

/// A mailbox name with INBOX, which alone ignores case, in capitals.
pub fn canonical(name: &str) -> &str {
    if name.eq_ignore_ascii_case("INBOX") { "INBOX" } else { name }
}

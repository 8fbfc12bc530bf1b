//! A simulated Bridge, and an account on it.

use drawbridge_bridge::{Imap, Protocol, Search, detect};
use model::{Account, Depth, Fingerprint, Secret, SecretRef};
use simulator::{Action, Fault, Options, Simulator, When};

pub struct Bridge {
    pub simulator: Simulator,
    pub account: Account,
    pub password: Secret,
}

impl Bridge {
    /// A Bridge that polls only when told to.
    pub async fn start() -> Self {
        Self::with(Options { poll: None, ..Options::default() }).await
    }

    pub async fn with(options: Options) -> Self {
        let simulator = Simulator::start(options).await.unwrap();
        let login = simulator.login();
        let pin = login.fingerprint.parse().unwrap();
        let account = account(login.username, login.imap_port, login.smtp_port, pin).await;
        Self { simulator, account, password: Secret::new(login.password) }
    }

    pub async fn connect(&self) -> model::Result<Imap> {
        Imap::connect(&self.account.imap, &self.account.username, &self.password).await
    }

    /// A connection with `mailbox` selected, and the UIDs in it.
    pub async fn select(&self, mailbox: &str) -> (Imap, Vec<u32>) {
        let mut imap = self.connect().await.unwrap();
        imap.select(mailbox).await.unwrap();
        let uids = imap.uids(Search::All).await.unwrap();
        (imap, uids)
    }

    pub fn deliver(&self, mailbox: &str, count: usize) {
        for number in 0..count {
            self.simulator.deliver(mailbox, &letter(&format!("mail{number}")));
        }
        self.simulator.poll();
    }

    pub fn fault(&self, protocol: simulator::Protocol, command: &str, when: When, action: Action) {
        self.simulator.fault(Fault {
            protocol,
            command: command.to_owned(),
            skip: 0,
            when,
            action,
        });
    }

    /// Where Proton has each message.
    pub fn locations(&self) -> Vec<String> {
        self.simulator
            .server_messages()
            .into_iter()
            .map(|message| message.location.unwrap_or_default())
            .collect()
    }
}

/// An account on this computer, whose certificate must be `pin`.
pub async fn account(
    username: String,
    imap_port: u16,
    smtp_port: u16,
    pin: Fingerprint,
) -> Account {
    let imap = detect("127.0.0.1", imap_port, Protocol::Imap).await.unwrap();
    let smtp = detect("127.0.0.1", smtp_port, Protocol::Smtp).await.unwrap();
    assert_eq!([imap.pin, smtp.pin], [pin; 2]);
    let secret = SecretRef::Keyring("unused".to_owned());
    Account {
        name: "test".to_owned(),
        username,
        secret,
        imap,
        smtp: Some(smtp),
        storage: Depth::Live,
    }
}

pub fn letter(subject: &str) -> Vec<u8> {
    format!(
        "From: owner@example.com\r\nTo: friend@other.test\r\nSubject: {subject}\r\n\
         Date: Mon, 01 Jan 2024 10:00:00 +0000\r\nMessage-ID: <{subject}@example.com>\r\n\r\nHello.\r\n"
    )
    .into_bytes()
}

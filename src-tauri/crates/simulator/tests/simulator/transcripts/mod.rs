//! Replays every recorded exchange with a real Bridge. The recordings' README has the format.

mod compare;

use std::{collections::HashMap, time::Duration};

use drawbridge_simulator::{Options, Simulator};
use tokio::time::{sleep, timeout};

use crate::{
    client::{Client, PATIENCE, read_response},
    mail, recordings,
};

const MOMENT: Duration = Duration::from_millis(20);

#[tokio::test]
async fn every_transcript_replays() {
    let files: Vec<_> = std::fs::read_dir(recordings().join("transcripts"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    assert_eq!(files.len(), 35);
    let mut failed = Vec::new();
    for file in files {
        let name = file.file_name().unwrap().to_string_lossy().into_owned();
        if tokio::spawn(replay(name.clone(), std::fs::read_to_string(file).unwrap())).await.is_err()
        {
            failed.push(name);
        }
    }
    assert_eq!(failed, [""; 0]);
}

async fn replay(name: String, transcript: String) {
    let options = Options {
        poll: None,
        implicit_tls: transcript.contains(" open imap tls\n"),
        addresses: vec!["alice@example.com".into(), "alias@example.com".into()],
        password: "dummy-bridge-passwordA".into(),
        other_accounts: vec!["bob@example.com".into()],
    };
    let mut replay = Replay {
        simulator: Simulator::start(options).await.unwrap(),
        lines: transcript.lines().rev().map(str::to_owned).collect(),
        connections: HashMap::new(),
        current: String::new(),
        ids: compare::Ids::default(),
        slow_api: false,
    };
    let total = replay.lines.len();
    while !replay.lines.is_empty() {
        let place = format!("{name}:{}", total - replay.lines.len() + 1);
        replay.step(&place).await;
    }
    for client in replay.connections.values_mut() {
        assert!(
            client.is_silent_for(MOMENT).await || client.response().await.is_none(),
            "{name}: more was sent"
        );
    }
}

struct Replay {
    simulator: Simulator,
    /// What is left of the transcript, last line first.
    lines: Vec<String>,
    connections: HashMap<String, Client>,
    current: String,
    ids: compare::Ids,
    slow_api: bool,
}

impl Replay {
    async fn step(&mut self, place: &str) {
        let (sent, answered) = (self.take("C: "), self.take("S: "));
        if sent.is_empty() && answered.is_empty() {
            let line = self.lines.pop().unwrap();
            return self.note(line.strip_prefix("# ").expect(place), place).await;
        }
        let sent = self.ids.translate(&sent);
        self.client().write(sent).await;
        let (mut recorded, mut actual) = (Vec::new(), Vec::new());
        let mut answered = answered.as_bytes();
        while let Some(response) = read_response(&mut answered).await {
            recorded.extend(Some(response).filter(|response| compare::counts(response)));
        }
        assert!(answered.is_empty(), "{place}");
        while actual.len() < recorded.len() {
            let Some(response) = self.response().await else { break };
            actual.extend(Some(response).filter(|response| compare::counts(response)));
        }
        self.ids.compare(recorded, actual, place);
    }

    /// The next response. Where the real Bridge took its time, the simulator's clock is wound on.
    async fn response(&mut self) -> Option<String> {
        let took = self.lines.last().and_then(|line| seconds(line.strip_prefix("# took ")?));
        if let Some(step) = took.or(self.slow_api.then_some(Duration::from_secs(1))) {
            while self.client().is_silent_for(MOMENT).await {
                self.simulator.skip_time(step);
            }
        }
        self.client().response().await
    }

    async fn note(&mut self, note: &str, place: &str) {
        let login = self.simulator.login();
        let port = |protocol| if protocol == "imap" { login.imap_port } else { login.smtp_port };
        match note.split(' ').collect::<Vec<_>>()[..] {
            ["conn", name] => self.current = name.into(),
            ["conn", name, "close"] => drop(self.connections.remove(name)),
            ["conn", name, "open", protocol, ..] => {
                self.connections
                    .insert(name.into(), Client::connect(port(protocol)).await.unwrap());
                self.current = name.into();
            }
            ["tls", "handshake", ..] => {
                let client = self.connections.remove(&self.current).unwrap();
                self.connections.insert(
                    self.current.clone(),
                    client.pinned(&login.certificate_pem).await.unwrap(),
                );
            }
            ["closed", "by", "server"] => {
                assert_eq!(self.client().response().await, None, "{place}")
            }
            ["new", protocol, "connection:", "refused"] => {
                assert!(Client::connect(port(protocol)).await.is_err(), "{place}")
            }
            ["nothing", "received", ..] => {
                assert!(self.client().is_silent_for(MOMENT).await, "{place}")
            }
            ["wait"] => self.simulator.poll(),
            ["wait", "until", "the", "sync", "ends"] => self.simulator.finish_resync(),
            ["wait", time] => self.simulator.skip_time(seconds(time).expect(place)),
            ["server", "holds", "for", user, ..] => {
                self.server_holds(user, note.split_once(": ").unwrap().1, place).await
            }
            [length, "bytes", "omitted)"] => {
                let mut literal = mail("large");
                literal.resize(length.trim_start_matches('(').parse().unwrap(), b'x');
                self.client().write([&literal[..], b"\r\n"].concat()).await;
            }
            ["remote:", "deliver", "to", mailbox, ..] => self.deliver(mailbox, note),
            ["remote:", ..] => self.remote(note.trim_start_matches("remote: "), place).await,
            _ => {}
        }
    }

    fn deliver(&mut self, mailbox: &str, note: &str) {
        let raw = self.take("# | ");
        match note.split_once("(received ") {
            Some((_, time)) => {
                let time: jiff::Timestamp = time.replace(" UTC)", "Z").parse().unwrap();
                self.simulator.deliver_at(mailbox, raw.as_bytes(), time.as_second())
            }
            None => self.simulator.deliver(mailbox, raw.as_bytes()),
        };
    }

    async fn remote(&mut self, event: &str, place: &str) {
        let simulator = &self.simulator;
        let quoted = event.split('"').nth(1);
        // The message that the event names, or else the newest.
        let messages = simulator.server_messages();
        let id = || {
            &messages
                .iter()
                .rfind(|message| quoted.is_none_or(|subject| message.subject == subject))
                .unwrap()
                .id
        };
        match event {
            "turn off \"Show All Mail\"" => simulator.show_all_mail(false),
            "restart Bridge" => simulator.restart().await,
            "sign the account out of Bridge" => simulator.sign_out(),
            "sign in again" => simulator.sign_in(),
            "Repair" | "server asks for a full refresh (same as Repair in Bridge)" => {
                simulator.resync()
            }
            "edit the draft in another Proton app" => {
                assert!(simulator.remote_edit_draft(id(), &mail("edited elsewhere")))
            }
            "mark it read" => assert!(simulator.remote_seen(id(), true)),
            "the send call is refused (422)" => simulator.refuse_next_send(),
            "the send call succeeds but its answer is an error (504)" => {
                simulator.lose_next_send_answer()
            }
            "the label call is refused (422)" => simulator.refuse_next_label(),
            "network down" => simulator.go_offline().await,
            "network up" => simulator.go_online().await,
            "switch to split mode" => simulator.set_split_mode(true),
            "switch to combined mode (starts a sync)" => {
                simulator.set_split_mode(false);
                simulator.begin_resync(0.0);
            }
            // This only gave the recording time to see the sync, which the simulator holds until told.
            "message downloads take 4s" => {}
            _ => match event.split(' ').collect::<Vec<_>>()[..] {
                ["create", "label", _] => {
                    simulator.remote_create_mailbox(&format!("Labels/{}", quoted.unwrap()))
                }
                ["move", _, "to", mailbox] => assert!(simulator.remote_move(id(), mailbox)),
                ["add", "label", label, "to", _] => {
                    assert!(simulator.remote_label(id(), label, true))
                }
                ["the", _, "call", "takes", time] | ["API", time @ "normal"] => {
                    self.slow_api = time != "normal";
                    simulator.set_api_delay(seconds(time).unwrap_or_default());
                }
                _ => panic!("{place}: unknown event"),
            },
        }
    }

    async fn server_holds(&self, user: &str, recorded: &str, place: &str) {
        let holdings = || {
            let messages = self.simulator.server_messages_of(&user.replace(':', "@example.com"));
            let subjects: Vec<_> =
                messages.iter().map(|message| format!("{:?}", message.subject)).collect();
            if subjects.is_empty() { "nothing".into() } else { subjects.join("; ") }
        };
        // A slow send whose client has hung up gives no sign of being done.
        let settled = async {
            while self.slow_api && holdings() != recorded {
                self.simulator.skip_time(Duration::from_secs(1));
                sleep(MOMENT).await;
            }
        };
        timeout(PATIENCE, settled).await.ok();
        assert_eq!(holdings(), recorded, "{place}");
    }

    /// The bytes of the next lines that have this prefix.
    fn take(&mut self, prefix: &str) -> String {
        let lines = std::iter::from_fn(|| self.lines.pop_if(|line| line.starts_with(prefix)));
        lines.map(|line| format!("{}\r\n", &line[prefix.len()..])).collect()
    }

    fn client(&mut self) -> &mut Client {
        self.connections.get_mut(&self.current).unwrap()
    }
}

fn seconds(text: &str) -> Option<Duration> {
    text.strip_suffix('s')?.parse().ok().map(Duration::from_secs)
}

//! One kind's host and mailbox. Each case begins with new mail, so that a kill costs only one start.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use model::approval::{Approval, Consent};
use model::owner::Request;
use model::{Depth, Preset};
use serde_json::{Value, json};

use super::kinds::{Kind, Twist};
use crate::agent::Answer;
use crate::rig::Rig;
use crate::support::{self, World, eventually, letter_with, texts};

pub struct Scene {
    pub rig: Rig,
    pub kind: Kind,
    /// The case's mail. The first has a label and a star, which keep Bridge from destroying it.
    pub ids: Vec<String>,
    /// The results of the calls that came first.
    pub results: Vec<Value>,
    /// The times of a job that runs during the case, and of one that does not.
    pub soon: Timestamp,
    pub some_day: Timestamp,
    case: usize,
    /// How many mails left in earlier cases.
    sent: usize,
    /// The orders before the change.
    orders: Vec<Value>,
    receiver: TcpListener,
}

/// Proton's server, the outbox, the orders and the exports, in lines that two cases can share.
pub type State = Vec<String>;

impl Scene {
    pub async fn new(kind: Kind) -> Self {
        let world = World::on(support::bridge().await, Preset::Autonomous, Depth::Index).await;
        let files = world.folder.path().canonicalize().unwrap().join("files");
        fs::create_dir_all(files.join("in")).unwrap();
        let (files, mut settings) = (files.display().to_string(), Vec::new());
        settings.extend(["import_dirs", "export_dirs"].map(|key| (key, files.clone())));
        settings.extend(["sends_per_hour", "sends_per_day"].map(|key| (key, "unlimited".into())));
        settings.push(("known_recipients", "example.org".into()));
        settings.push(("ask_bulk_discards", "false".into()));
        for twist in kind.twists {
            if let Twist::Delay(seconds) = twist {
                settings.push(("send_delay_seconds", seconds.to_string()));
            }
        }
        for (key, value) in settings {
            world.limit(key, &value).await;
        }
        let rig = Rig::after(world).await;
        rig.start().await;
        let (ids, results, soon, case, sent, orders) = Default::default();
        let some_day = Timestamp::now() + Duration::from_secs(86_400);
        let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
        Self { rig, kind, ids, results, soon, some_day, case, sent, orders, receiver }
    }

    pub fn files(&self) -> PathBuf {
        self.rig.folder.path().canonicalize().unwrap().join("files")
    }

    pub fn receiver_url(&self) -> String {
        format!("http://{}/", self.receiver.local_addr().unwrap())
    }

    /// Text that keeps this case's mail from being a repeat of the last one's.
    pub fn words(&self) -> String {
        format!("This is case {}.", self.case)
    }

    /// Clears the last case away, and sets up all that comes before the change.
    pub async fn reset(&mut self) {
        eventually("a case is set up", async || self.set_up().await).await;
    }

    /// Says whether it was done in time: on a busy machine, a job may fall due meanwhile.
    async fn set_up(&mut self) -> bool {
        self.case += 1;
        self.clear().await;
        self.stock();
        self.rig.sync().await;
        for (tool, arguments) in self.kind.first.into_iter().flatten() {
            let result = self.rig.call(tool, arguments(self)).await;
            self.results.push(self.approved(result).await.unwrap());
        }
        if self.kind.has(Twist::Stripped) {
            self.rig.bridge.remote_label(&self.rig.bridge.server_messages()[0].id, "Red", false);
        }
        if !self.results.is_empty() {
            self.rig.sync().await;
        }
        let is_later = self.kind.has(Twist::Later);
        self.soon = Timestamp::from_second(Timestamp::now().as_second() + 2).unwrap();
        if is_later && let Err(error) = self.call().await {
            assert!(Timestamp::now() >= self.soon, "{error}");
            return false;
        }
        self.rig.bridge.poll();
        if self.kind.has(Twist::SlowBridge) {
            self.rig.bridge.set_api_delay(Duration::from_secs(1));
        }
        self.orders = self.orders();
        self.rig.mark();
        self.rig.bridge.clear_commands();
        !is_later || Timestamp::now() + Duration::from_millis(200) < self.soon
    }

    async fn clear(&mut self) {
        for order in self.orders() {
            let id = order["id"].as_str().unwrap().to_owned();
            self.rig.owner::<Value>(Request::EndAutomation { id }).await;
        }
        let bridge = &self.rig.bridge;
        for message in bridge.server_messages() {
            bridge.remote_delete(&message.id);
        }
        bridge.remote_delete_mailbox("Folders/New");
        for mailbox in ["Folders/Work", "Labels/Red", "Labels/Blue"] {
            bridge.remote_create_mailbox(mailbox);
        }
        bridge.poll();
        fs::create_dir_all(self.files().join("out")).unwrap();
        for file in fs::read_dir(self.files().join("out")).unwrap() {
            fs::remove_file(file.unwrap().path()).unwrap();
        }
        (self.sent, self.results) = (bridge.outbox().len(), Vec::new());
    }

    fn stock(&mut self) {
        let (bridge, (mailbox, count)) = (&self.rig.bridge, self.kind.mail);
        let load = |number| bridge.load(mailbox, &self.mail("Mail", number), true);
        let loaded: Vec<_> = (0..count).map(load).collect();
        bridge.remote_label(&loaded[0], "Red", true);
        bridge.remote_star(&loaded[0], true);
        self.ids = loaded.iter().map(|id| self.rig.id(id)).collect();
        let mut mbox = Vec::new();
        for number in 0..3 {
            let raw = self.mail("Imported", number);
            mail::archive::write(&mut mbox, &raw, 0, mail::archive::Flags::default());
            fs::write(self.files().join(format!("in/{number}.eml")), raw).unwrap();
        }
        fs::write(self.files().join("in.mbox"), mbox).unwrap();
    }

    /// It has a file, and comes from a list of its own.
    fn mail(&self, subject: &str, number: usize) -> Vec<u8> {
        let name = format!("{subject}-{}-{number}", self.case);
        let date = Timestamp::now().strftime("%a, %d %b %Y %T +0000");
        let headers = format!(
            "Date: {date}\nMessage-ID: <{name}@example.org>\nList-Id: <{name}.example.org>\n\
             List-Unsubscribe: <mailto:leave-{number}@example.org?body={name}>\n\
             Content-Type: multipart/mixed; boundary=b\n"
        );
        let body =
            "--b\n\nHello.\n--b\nContent-Disposition: attachment; filename=a.txt\n\nA.\n--b--";
        letter_with("ann@example.org", &format!("{subject} {number}"), &headers, body)
    }

    fn orders(&self) -> Vec<Value> {
        self.rig.journal().orders().unwrap()
    }

    async fn call(&self) -> Answer {
        self.rig.call(self.kind.tool, (self.kind.arguments)(self)).await
    }

    /// Makes the change, for as long as there is a host.
    pub async fn begin(&self) -> Answer {
        if self.kind.has(Twist::Later) {
            if self.kind.tool == "rules_create" {
                self.rig.bridge.deliver("INBOX", &self.mail("News", 0));
                self.rig.bridge.poll();
            }
            return Ok(self.run_of_order().await);
        }
        let answer = self.call().await;
        if self.kind.has(Twist::Pending) { answer } else { self.awaited(answer).await }
    }

    /// What the agent does once the host is back.
    pub async fn finish(&self) -> Answer {
        if self.kind.has(Twist::Later) {
            return Ok(self.run_of_order().await);
        }
        if self.kind.has(Twist::TakenBack) {
            let latest = self.rig.call("operations_status", json!({})).await?;
            let latest = &latest["operations"][0];
            // The case before ended with an undo.
            if latest["tool"] != self.kind.tool {
                return Ok(Value::Null);
            }
            return self
                .rig
                .call("operations_undo", json!({"operation": latest["operation"]}))
                .await;
        }
        let answer = self.awaited(self.call().await).await?;
        match &answer["failed"][0]["ids"] {
            unsent @ Value::Array(_) if self.kind.tool == "drafts_send" => {
                self.rig.call("drafts_send", json!({"ids": unsent})).await
            }
            _ => Ok(answer),
        }
    }

    /// The owner approves whatever asks.
    async fn approved(&self, answer: Answer) -> Answer {
        let answer = answer?;
        if answer["status"] != "approval_pending" {
            return Ok(answer);
        }
        let id = answer["operation"].as_str().unwrap().to_owned();
        let shown = self.rig.try_owner(Request::Approvals).await.ok_or(Value::Null)?;
        let shown: Vec<Approval> = serde_json::from_value(shown.unwrap()).unwrap();
        let [Approval { digest, .. }] = shown.try_into().expect("the owner is asked once");
        let consent = Consent { digest, ..Consent::default() };
        self.rig.try_owner(Request::Approve { id, consent }).await.ok_or(Value::Null)?.unwrap();
        self.rig.call("operations_status", json!({"operation": answer["operation"]})).await
    }

    async fn awaited(&self, answer: Answer) -> Answer {
        match self.approved(answer).await? {
            answer if answer["status"] == "running" => {
                self.rig.call("operations_resume", json!({"operation": answer["operation"]})).await
            }
            answer => Ok(answer),
        }
    }

    /// Waits until the one order has had its turn, and gives its last run's status.
    async fn run_of_order(&self) -> Value {
        let journal = self.rig.journal();
        let progress = || journal.orders::<Value>().unwrap()[0]["progress"].take();
        let has_run = async || {
            let progress = progress();
            progress != self.orders[0]["progress"] && progress["problem"].is_null()
        };
        eventually("the order's run", has_run).await;
        let run = progress()["operation"].as_str().and_then(|id| journal.operation(id).unwrap());
        json!({"status": run.map(|run| run.status)})
    }

    /// How things stand once Bridge has polled. What the agent is then shown has to agree.
    pub async fn state(&self) -> State {
        self.rig.sync().await;
        let messages = self.rig.bridge.server_messages();
        let listed = self.rig.call("mailboxes_list", json!({})).await.unwrap()["mailboxes"].take();
        for mailbox in listed.as_array().unwrap() {
            let name = mailbox["name"].as_str().unwrap();
            let held = messages.iter().filter(|message| {
                message.location.iter().chain(&message.labels).any(|place| place == name)
            });
            let is_virtual = ["All Mail", "Starred"].contains(&name);
            assert!(is_virtual || mailbox["total"] == held.count(), "{mailbox} with {messages:?}");
        }
        let mut state = texts(&listed, "name");
        // A repeat may leave a spare draft, and a kill the draft of a mail that has left.
        let mut drafts = BTreeSet::new();
        for message in messages {
            let simulator::ServerMessage { subject, location, labels, starred, seen, .. } = message;
            let location = location.unwrap_or_default();
            let line = format!("{subject} in {location} {labels:?} starred={starred} seen={seen}");
            match &*location {
                "Drafts" | "Trash" if self.kind.tool == "drafts_send" => {}
                "Drafts" => drop(drafts.insert(line)),
                _ => state.push(line),
            }
        }
        state.extend(drafts);
        let sent = self.rig.bridge.outbox().split_off(self.sent);
        state.extend(sent.iter().map(|mail| format!("sent to {:?}", mail.recipients)));
        state.extend(self.orders().iter().map(|order| format!("order of {}", order["tool"])));
        for file in fs::read_dir(self.files().join("out")).unwrap().map(Result::unwrap) {
            let (path, text) = (file.path(), fs::read_to_string(file.path()).unwrap());
            let ends = text.matches("--b--").count();
            state.push(format!("file {:?} with {ends} messages", path.extension()));
        }
        state.sort();
        state
    }
}

//! What goes wrong around a host that keeps running. Nothing here restarts it to make it recover.

mod bridge;
#[cfg(target_os = "linux")]
mod clock;
#[cfg(target_os = "linux")]
mod disk;
mod hosts;
#[cfg(target_os = "linux")]
mod keyring;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use simulator::{Action, Fault, Protocol, When};

use crate::agent::Answer;
use crate::rig::Rig;
use crate::support::{eventually, letter};

/// A kind of call, named by the command of Bridge's at which it is disturbed.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Fetch,
    Store,
    Move,
    Append,
    Data,
    Dot,
}

const STEPS: [Step; 6] =
    [Step::Fetch, Step::Store, Step::Move, Step::Append, Step::Data, Step::Dot];

/// One call, about a message of its own.
struct Errand {
    step: Step,
    subject: String,
    proton_id: String,
}

impl Errand {
    /// It moves the rig's mark, so check what went before first.
    async fn new(rig: &Rig, step: Step) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let subject = format!("Errand{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let proton_id =
            rig.bridge.load("INBOX", &letter("bob@example.net", &subject, "Hi."), false);
        rig.sync().await;
        rig.mark();
        Self { step, subject, proton_id }
    }

    async fn call(&self, rig: &Rig) -> Answer {
        let (ids, subject) = ([rig.id(&self.proton_id)], &self.subject);
        let mail = json!({"to": ["ann@example.org"], "subject": subject, "body": "Hello."});
        let (tool, arguments) = match self.step {
            Step::Fetch => ("messages_get", json!({"ids": ids, "show": "raw"})),
            Step::Store => ("messages_set_flags", json!({"ids": ids, "read": true})),
            // A second move to Trash is the one that destroys mail.
            Step::Move => ("messages_trash", json!({"ids": ids})),
            Step::Append => ("drafts_create", mail),
            Step::Data | Step::Dot => ("mail_send", mail),
        };
        let answer = rig.call(tool, arguments).await;
        let (Ok(said) | Err(said)) = &answer;
        assert_ne!(said["error"], "internal", "{said}");
        answer
    }

    /// Has Bridge fall silent at this errand's command.
    fn stall(&self, rig: &Rig, when: When) {
        let (protocol, command) = self.command();
        let (command, action) = (command.to_owned(), Action::Stall);
        rig.bridge.fault(Fault { protocol, command, skip: 0, when, action });
    }

    /// Makes the call, and brings the trouble once Bridge has its command.
    async fn call_amid(&self, rig: &Rig, trouble: impl Future<Output = ()>) -> Answer {
        let command = if self.step == Step::Dot { "DATA" } else { self.command().1 };
        rig.bridge.clear_commands();
        let strike = async {
            let has_come = async || rig.bridge.commands().iter().any(|it| it.starts_with(command));
            eventually(command, has_come).await;
            // The log does not have the end of a message.
            tokio::time::sleep(Duration::from_millis(50)).await;
            trouble.await;
        };
        tokio::join!(self.call(rig), strike).0
    }

    /// Repeats the call, as an agent would, until it is done or its mail is in doubt. Then checks the rig.
    async fn finish(&self, rig: &Rig) {
        // Bridge would otherwise swallow a mail that is sent twice, and hide the fault.
        rig.bridge.skip_time(Duration::from_secs(31 * 60));
        let mut said = Value::Null;
        eventually(&format!("{:?} is done", self.step), async || {
            rig.bridge.poll();
            said = self.call(rig).await.unwrap_or_else(|error| error);
            said["status"] == "done"
                || said["status"] == "delivery_unknown" && self.step == Step::Dot
                || self.step == Step::Fetch && said["messages"].to_string().contains(&self.subject)
        })
        .await;
        rig.check().await;
        assert!(said["status"] != "done" || self.has_effect(rig), "{:?}: {said}", self.step);
    }

    fn has_effect(&self, rig: &Rig) -> bool {
        let mut copies = rig.bridge.server_messages().into_iter();
        copies.any(|copy| {
            let place = copy.location.as_deref().unwrap_or_default();
            copy.subject == self.subject
                && match self.step {
                    Step::Fetch => false,
                    Step::Store => copy.seen && copy.id == self.proton_id,
                    Step::Move => place == "Trash",
                    Step::Append => place == "Drafts",
                    Step::Data | Step::Dot => place == "Sent",
                }
        })
    }

    fn command(&self) -> (Protocol, &'static str) {
        match self.step {
            Step::Fetch => (Protocol::Imap, "UID FETCH"),
            Step::Store => (Protocol::Imap, "UID STORE"),
            Step::Move => (Protocol::Imap, "UID MOVE"),
            Step::Append => (Protocol::Imap, "APPEND"),
            Step::Data => (Protocol::Smtp, "DATA"),
            Step::Dot => (Protocol::Smtp, "."),
        }
    }
}

/// An errand of each kind.
async fn errands(rig: &Rig) -> Vec<Errand> {
    let mut errands = Vec::new();
    for step in STEPS {
        errands.push(Errand::new(rig, step).await);
    }
    errands
}

/// Each errand fails with this code, and has no effect.
async fn assert_refused(rig: &Rig, errands: &[Errand], code: &str) {
    for errand in errands {
        let (Ok(said) | Err(said)) = errand.call(rig).await;
        let told = said.to_string();
        assert!(told.contains(&format!("\"error\":\"{code}\"")), "{:?}: {told}", errand.step);
        assert!(!errand.has_effect(rig), "{:?}: {told}", errand.step);
    }
}

async fn finish_all(rig: &Rig, errands: &[Errand]) {
    for errand in errands {
        errand.finish(rig).await;
    }
}

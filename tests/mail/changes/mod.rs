//! Every change that an agent can make, judged by what Proton's server then holds.

mod deleting;
mod drafting;
mod mailboxes;
mod organizing;
mod random;
mod sending;
mod unsubscribing;
mod writing;

use bridge::Imap;
use serde_json::{Value, json};
use simulator::{Action, Fault, Protocol, When};

use crate::support::*;

impl World {
    /// A connection of another mail program, with this mailbox open.
    async fn other_program(&self, mailbox: &str) -> Imap {
        let setup = self.setup("other");
        let mut imap = Imap::connect(&setup.imap, &setup.username, &setup.password).await.unwrap();
        imap.select(mailbox).await.unwrap();
        imap
    }

    /// The line drops at the next such IMAP command.
    fn drop_line(&self, command: &str, when: When) {
        let (protocol, command) = (Protocol::Imap, command.to_owned());
        self.bridge.fault(Fault { protocol, command, skip: 0, when, action: Action::Drop });
    }

    /// How the server has a message filed, such as `INBOX Labels/Red read starred`.
    fn filed(&self, subject: &str) -> String {
        let Some(message) = self.on_server(subject) else { return "destroyed".to_owned() };
        let mut words = vec![message.location.unwrap_or("nowhere".to_owned())];
        words.extend(message.labels);
        words.extend(message.seen.then(|| "read".to_owned()));
        words.extend(message.starred.then(|| "starred".to_owned()));
        words.join(" ")
    }

    fn proton_id(&self, subject: &str) -> String {
        self.on_server(subject).unwrap().id
    }

    async fn done(&self, tool: &str, arguments: Value) -> Value {
        self.ends("done", tool, arguments).await
    }

    async fn take_back(&self, status: &str, result: &Value) -> Value {
        self.ends(status, "operations_undo", json!({"operation": result["operation"]})).await
    }

    /// The bytes of the latest mail that left.
    fn last_sent(&self) -> Vec<u8> {
        self.bridge.outbox().pop().unwrap().submitted
    }
}

/// The UID of a [`letter`] in the open mailbox.
async fn uid(imap: &mut Imap, subject: &str) -> Vec<u32> {
    imap.message_id_uids(&format!("{subject}@test.example")).await.unwrap()
}

/// The ids that a result names as failed.
fn failed(result: &Value) -> Vec<&str> {
    let reasons = result["failed"].as_array().into_iter().flatten();
    reasons.flat_map(|reason| reason["ids"].as_array().unwrap()).filter_map(Value::as_str).collect()
}

fn header(raw: &[u8], name: &str) -> String {
    let found = mail::headers(raw).into_iter().find(|(field, _)| field.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value).unwrap_or_default()
}

fn body(raw: &[u8]) -> String {
    let (model::Appendix::Text(text) | model::Appendix::Html(text)) = mail::original_body(raw);
    text.replace("\r\n", "\n")
}

fn files(raw: &[u8]) -> Vec<(String, Vec<u8>)> {
    mail::files(raw).into_iter().map(|file| (file.name, file.bytes)).collect()
}

/// An HTML message with an inline picture and an attached file.
fn brochure() -> Vec<u8> {
    let parts = "--mixed\nContent-Type: multipart/related; boundary=related\n\n\
        --related\nContent-Type: text/html; charset=utf-8\n\n<p style=\"position:fixed\">Voilà <img src=\"cid:logo\"></p>\n\
        --related\nContent-Type: image/png; name=logo.png\nContent-ID: <logo>\n\
        Content-Disposition: inline; filename=logo.png\nContent-Transfer-Encoding: base64\n\nAAEC/w==\n--related--\n\
        --mixed\nContent-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\
        Content-Disposition: attachment; filename*=utf-8''Pl%C3%A4ne.bin\n\n/v8ADQo=\n--mixed--";
    letter_with(
        "bob@example.net",
        "Brochure",
        "Content-Type: multipart/mixed; boundary=mixed\n",
        parts,
    )
}

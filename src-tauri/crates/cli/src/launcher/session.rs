//! What the launcher remembers of its client, so that the client need not notice a change of host.

use std::time::{Duration, Instant};

use model::Error;
use serde_json::{Value, json};
use server::standby;

use super::message::{self, Message};

/// How long a request waits for a host that may be starting. A list does not wait.
const WAIT_FOR_HOST: Duration = Duration::from_secs(2);
/// How long it waits once the system has agreed to start the app.
const WAIT_FOR_APP: Duration = Duration::from_secs(10);
const ACKNOWLEDGED: &str = "notifications/subscriptions/acknowledged";
const TOOLS_CHANGED: &str = "notifications/tools/list_changed";

/// A request that has no answer yet.
pub struct Request {
    id: Value,
    method: String,
}

impl Request {
    /// The request with this id and method.
    pub fn new(id: &Value, method: &str) -> Self {
        Self { id: id.clone(), method: method.to_owned() }
    }

    fn is_list(&self) -> bool {
        self.method.ends_with("/list")
    }
}

/// A request that no host has seen.
struct Queued {
    request: Request,
    line: Vec<u8>,
    until: Instant,
}

/// An open `subscriptions/listen` request.
struct Subscription {
    id: Value,
    line: Vec<u8>,
    wants_tools: bool,
}

/// The client's side of the conversation.
#[derive(Default)]
pub struct Session {
    /// The lines that open a session, if the client has opened one.
    handshake: Vec<u8>,
    subscriptions: Vec<Subscription>,
    queued: Vec<Queued>,
    in_flight: Vec<Request>,
    /// Whether the client holds a tool list, which a new host may not share.
    has_tools: bool,
}

impl Session {
    /// Keeps the client's `initialize`, and gives the lines that tell a host of it.
    /// The id is the launcher's own, so the host's answer matches no request and is dropped.
    pub fn initialize(&mut self, params: &str) -> Vec<u8> {
        let request = format!(
            r#"{{"jsonrpc":"2.0","id":"drawbridge-launcher","method":"initialize","params":{params}}}"#
        );
        let notification = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
        self.handshake = format!("{request}\n{notification}\n").into_bytes();
        self.handshake.clone()
    }

    /// Keeps and acknowledges a subscription.
    pub fn subscribe(&mut self, id: &Value, granted: &Value, line: &[u8]) {
        let wants_tools = granted["toolsListChanged"] == true;
        self.subscriptions.push(Subscription { id: id.clone(), line: line.to_vec(), wants_tools });
        message::notify(ACKNOWLEDGED, json!({ "notifications": granted }), Some(id));
    }

    /// Notes a request that is about to go to the host.
    pub fn depart(&mut self, request: Request) {
        self.has_tools |= request.method == "tools/list";
        self.in_flight.push(request);
    }

    /// Keeps a request until there is a host, or its time is up.
    pub fn queue(&mut self, request: Request, line: &[u8]) {
        let wait = if request.is_list() { Duration::ZERO } else { WAIT_FOR_HOST };
        self.queued.push(Queued { request, line: line.to_vec(), until: Instant::now() + wait });
    }

    /// Whether a request waits for a host.
    pub fn is_waiting(&self) -> bool {
        !self.queued.is_empty()
    }

    /// Whether a request waits that only a host can answer. A client that only lists starts no app.
    pub fn needs_host(&self) -> bool {
        self.queued.iter().any(|queued| !queued.request.is_list())
    }

    /// Gives the waiting calls the time that an app needs to start.
    pub fn expect_app(&mut self) {
        for queued in self.queued.iter_mut().filter(|queued| !queued.request.is_list()) {
            queued.until = Instant::now() + WAIT_FOR_APP;
        }
    }

    /// Forgets a request, wherever it is, and says whether it was known.
    pub fn forget(&mut self, id: &Value) -> bool {
        let count = |session: &Self| {
            session.in_flight.len() + session.queued.len() + session.subscriptions.len()
        };
        let before = count(self);
        self.in_flight.retain(|request| request.id != *id);
        self.queued.retain(|queued| queued.request.id != *id);
        self.subscriptions.retain(|subscription| subscription.id != *id);
        count(self) < before
    }

    /// Whether a line from the host is for the client, rather than an echo of what the launcher has said.
    pub fn accept(&mut self, message: &Message) -> bool {
        match (&message.id, &message.method) {
            (_, Some(method)) => method != ACKNOWLEDGED,
            (None, None) => true,
            // A stopping host ends each subscription with a result, but the next host will carry it on.
            (Some(id), None)
                if message.error.is_none()
                    && self.subscriptions.iter().any(|open| open.id == *id) =>
            {
                false
            }
            (Some(id), None) => self.forget(id),
        }
    }

    /// Gives all that a new host has to be told, and has the client list its tools again.
    pub fn meet_host(&mut self) -> Vec<u8> {
        if self.has_tools {
            self.announce_tools();
        }
        let mut lines = self.handshake.clone();
        lines.extend(self.subscriptions.iter().flat_map(|subscription| &subscription.line));
        for queued in std::mem::take(&mut self.queued) {
            lines.extend(queued.line);
            self.depart(queued.request);
        }
        lines
    }

    fn announce_tools(&self) {
        if !self.handshake.is_empty() {
            message::notify(TOOLS_CHANGED, json!({}), None);
        }
        for subscription in
            self.subscriptions.iter().filter(|subscription| subscription.wants_tools)
        {
            message::notify(TOOLS_CHANGED, json!({}), Some(&subscription.id));
        }
    }

    /// Answers the requests that a lost host took with it.
    pub fn lose_host(&mut self) {
        for request in std::mem::take(&mut self.in_flight) {
            self.answer(&request, &standby::interrupted());
        }
    }

    /// Answers the requests that have waited long enough for a host.
    pub fn give_up(&mut self, why: &Error) {
        let now = Instant::now();
        let expired: Vec<_> = self.queued.extract_if(.., |queued| queued.until <= now).collect();
        for queued in expired {
            self.answer(&queued.request, why);
        }
    }

    fn answer(&mut self, request: &Request, why: &Error) {
        self.has_tools |= request.method == "tools/list";
        message::reply(
            &request.id,
            standby::answer(&request.method, !self.handshake.is_empty(), why),
        );
    }
}

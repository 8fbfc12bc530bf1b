//! The policy crate through its public interface: a file's text in, decisions out.

mod decisions;
mod editing;
mod files;
mod look_alikes;
mod properties;
mod scopes;
mod widening;

use drawbridge_policy::{Decision, Facts, Policy, Rules, Subject};
use model::owner::{Grant, Place};
use model::{Action, Effect, Verdict};

const NOW: i64 = 1_800_000_000;
const CLAUDE: Subject = Subject { client: "claude", account: "home", tool: "messages_get" };
const FRIEND: &str = "ann@example.com";
const STRANGER: &str = "eve@elsewhere.example";
const FACTS: Facts = Facts {
    now: NOW,
    is_known: &|address| address == FRIEND,
    sends_last_hour: 0,
    sends_last_day: 0,
    discarded_last_hour: 0,
    calls_last_minute: 0,
};

fn parse(text: &str) -> Policy {
    Policy::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn rules(text: &str) -> Rules {
    Rules { accepted: parse(text), ..Rules::default() }
}

fn autonomous(rest: &str) -> Rules {
    rules(&format!("preset = 'autonomous'\n{rest}"))
}

fn grant(action: Action, place: Place) -> Grant {
    Grant { action, place, until: NOW + 900, only_asks: false }
}

fn client(name: &str) -> Place {
    Place { client: Some(name.into()), ..Place::default() }
}

fn mailbox(name: &str) -> Place {
    Place { mailbox: Some(name.into()), ..Place::default() }
}

fn decide(rules: &Rules, effect: Effect) -> Decision {
    rules.decide(&CLAUDE, &[effect], &FACTS)
}

fn verdict(rules: &Rules, effect: Effect) -> Verdict {
    decide(rules, effect).verdict
}

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}

fn read(mailboxes: &[&str]) -> Effect {
    Effect::Read { mailboxes: strings(mailboxes) }
}

fn organize(mailboxes: &[&str]) -> Effect {
    Effect::Organize { mailboxes: strings(mailboxes), messages: 1, discarded: 0 }
}

fn send(recipients: &[&str]) -> Effect {
    Effect::Send { recipients: strings(recipients) }
}

/// An absolute path on this system.
fn folder(path: &str) -> String {
    format!("{}{path}", if cfg!(windows) { "C:" } else { "" })
}

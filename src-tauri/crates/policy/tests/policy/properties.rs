//! Seeded random policies, compared on random requests.

use drawbridge_policy::{Access, Folders, widenings};
use fastrand::Rng;

use crate::*;

const CLIENTS: &[&str] = &["a", "b", "other"];
const ACCOUNTS: &[&str] = &["home", "work", "other"];
const TOOLS: &[&str] = &["one", "two", "other"];
const MAILBOXES: &[&str] = &["INBOX", "F", "F/A", "F/A/B", "F/C", "F/A/other", "other"];
const ADDRESSES: &[&str] = &[FRIEND, "bob@example.com", "cy@sub.example.com", STRANGER];
const PATTERNS: &[&str] = &[FRIEND, "example.com", "sub.example.com", "elsewhere.example"];
const ACTIONS: &[(&str, Action)] = &[
    ("read", Action::Read),
    ("organize", Action::Organize),
    ("delete", Action::Delete),
    ("delete_mailbox", Action::DeleteMailbox),
    ("send", Action::Send),
    ("draft", Action::Draft),
    ("unsubscribe", Action::Unsubscribe),
];
const VERDICTS: &[&str] = &["allow", "ask", "deny"];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn some(rng: &mut Rng, items: &[&str], most: usize) -> Vec<String> {
    (0..rng.usize(..=most)).map(|_| pick(rng, items).to_owned()).collect()
}

/// A limit or a guard, with its table.
fn constraint(rng: &mut Rng) -> (&'static str, &'static str, String) {
    let list = |rng: &mut Rng, items| format!("{:?}", some(rng, items, 3));
    let (count, switch) = (rng.u32(..5).to_string(), rng.bool().to_string());
    match rng.u8(..9) {
        0 => ("limits", "allowed_accounts", list(rng, &ACCOUNTS[..2])),
        1 => ("limits", "allowed_mailboxes", list(rng, &MAILBOXES[..5])),
        2 => ("limits", "hidden_mailboxes", list(rng, &MAILBOXES[..5])),
        3 => (
            "limits",
            pick(rng, &["allowed_recipients", "known_recipients", "hidden_senders"]),
            list(rng, PATTERNS),
        ),
        4 => ("limits", "export_dirs", format!("{:?}", [folder(pick(rng, &["/a", "/a/b", "/c"]))])),
        5 => (
            "limits",
            pick(rng, &["recipients_per_message", "messages_per_change", "sends_per_hour"]),
            count,
        ),
        6 => ("limits", pick(rng, &["release_bodies", "release_attachments"]), switch),
        7 => (
            "guards",
            pick(rng, &["ask_unknown_recipients", "ask_risky_drafts", "ask_bulk_discards"]),
            switch,
        ),
        _ => ("guards", "bulk_discards_per_hour", count),
    }
}

fn rule(rng: &mut Rng, verdicts: &[&str]) -> String {
    let is_limit = rng.u8(..3) == 0;
    let fields = [
        ("client", &CLIENTS[..2]),
        ("account", &ACCOUNTS[..2]),
        ("mailbox", &MAILBOXES[..5]),
        ("tool", &TOOLS[..2]),
    ];
    let chosen = rng.u8(1..if is_limit { 4 } else { 16 });
    let fields = fields.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
    let place: String =
        fields.map(|(_, (field, names))| format!("{field} = '{}'\n", pick(rng, names))).collect();
    let (key, value) = if is_limit {
        let (_, key, value) = constraint(rng);
        (key, value)
    } else {
        let actions = pick(
            rng,
            &[&ACTIONS[..1], if place.contains("mailbox") { &ACTIONS[..4] } else { ACTIONS }],
        );
        (pick(rng, actions).0, format!("'{}'", pick(rng, verdicts)))
    };
    format!("[[rule]]\n{place}{key} = {value}\n")
}

/// One of the parts of a file, which can be swapped for another of the same index.
fn part(rng: &mut Rng, index: usize) -> String {
    match index {
        0 => format!(
            "preset = '{}'\n",
            pick(rng, &["reader", "assistant", "autonomous", "autonomous", "custom"])
        ),
        _ if rng.u8(..4) == 0 => String::new(),
        1 => format!("actions.{} = '{}'\n", pick(rng, ACTIONS).0, pick(rng, VERDICTS)),
        2 => {
            let (table, key, value) = constraint(rng);
            format!("{table}.{key} = {value}\n")
        }
        _ => rule(rng, VERDICTS),
    }
}

fn effect(rng: &mut Rng) -> Effect {
    let (mailboxes, addresses, messages) =
        (some(rng, MAILBOXES, 2), some(rng, ADDRESSES, 2), rng.usize(..5));
    let mailbox = pick(rng, MAILBOXES).to_owned();
    match rng.u8(..10) {
        0 | 1 => Effect::Read { mailboxes },
        2 => Effect::Organize { mailboxes, messages, discarded: messages },
        3 => Effect::Delete { mailboxes, messages },
        4 => Effect::AddMailbox(mailbox),
        5 => Effect::DeleteMailbox(mailbox),
        6 => Effect::RenameMailbox { from: mailbox, to: pick(rng, MAILBOXES).into() },
        7 => Effect::Draft { foreign: rng.bool(), bcc: addresses },
        8 => Effect::Unsubscribe { recipient: addresses.first().cloned() },
        _ => Effect::Send { recipients: addresses },
    }
}

/// Whether a message in these mailboxes reaches the agent without the owner being asked.
fn shows(rules: &Rules, subject: &Subject, named: &[&str], mailboxes: &[&str]) -> bool {
    let scope = rules.scope(subject, NOW);
    let access: Vec<_> = mailboxes.iter().map(|mailbox| scope.access(mailbox)).collect();
    rules.decide(subject, &[read(named)], &FACTS).verdict == Verdict::Allow
        && access.contains(&Access::Open)
        && access.iter().all(|access| matches!(access, Access::Open | Access::Outside))
}

/// Checks that `new` allows nothing that `old` does not, with the same grants under both.
fn check_no_looser(rng: &mut Rng, mut old: Rules, mut new: Rules, context: &str) {
    let place = if rng.bool() { client(pick(rng, CLIENTS)) } else { mailbox(pick(rng, MAILBOXES)) };
    old.grants = Vec::from_iter(rng.bool().then(|| grant(pick(rng, ACTIONS).1, place)));
    new.grants = old.grants.clone();
    for _ in 0..12 {
        let subject = Subject {
            client: pick(rng, CLIENTS),
            account: pick(rng, ACCOUNTS),
            tool: pick(rng, TOOLS),
        };
        let context = format!("{context}\n{subject:?}\n{:?}", new.grants);
        for _ in 0..6 {
            let (effects, facts) =
                ([effect(rng)], Facts { sends_last_hour: rng.u32(..4), ..FACTS });
            let [before, after] =
                [&old, &new].map(|rules| rules.decide(&subject, &effects, &facts).verdict);
            assert!(after >= before, "{context}\n{effects:?}");
            assert!(
                after == Verdict::Deny
                    || new.may_ever(subject.client, subject.tool, effects[0].action(), NOW)
            );
        }
        let (mailboxes, named) =
            ([pick(rng, MAILBOXES), pick(rng, MAILBOXES)], [pick(rng, MAILBOXES)]);
        let named = &named[..rng.usize(..2)];
        let shown = [&old, &new].map(|rules| shows(rules, &subject, named, &mailboxes));
        let [before, after] = [&old, &new].map(|rules| rules.scope(&subject, NOW));
        assert!(shown != [false, true], "{context}\n{named:?} {mailboxes:?}");
        assert!(
            before.access(mailboxes[0]) != Access::Hidden
                || after.access(mailboxes[0]) == Access::Hidden,
            "{context}"
        );
        assert!(
            after.release_bodies <= before.release_bodies
                && after.release_attachments <= before.release_attachments
        );
        let stays_hidden =
            |sender: &String| after.hidden_senders.iter().any(|wider| sender.ends_with(wider));
        assert!(before.hidden_senders.iter().all(stays_hidden), "{context}");
        let [before, after] = [&old, &new].map(|rules| rules.folders(&subject, Folders::Exports));
        assert!(
            after.iter().all(|folder| before.iter().any(|wider| folder.starts_with(wider))),
            "{context}"
        );
    }
}

fn file(rng: &mut Rng) -> Vec<String> {
    (0..8).map(|index| part(rng, index)).collect()
}

#[test]
fn a_further_restriction_never_allows_more_and_needs_no_proof() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let old = file(rng).concat();
        let new = old.clone() + &rule(rng, &["deny"]);
        assert_eq!(widenings(&parse(&old), &parse(&new)), [""; 0], "{new}");
        check_no_looser(rng, rules(&old), rules(&new), &new);
    }
}

#[test]
fn without_widenings_no_decision_is_more_permissive() {
    let rng = &mut Rng::with_seed(2);
    let mut checked = 0;
    for _ in 0..900 {
        let mut parts = file(rng);
        let (old, index) = (parts.concat(), rng.usize(..parts.len()));
        parts[index] = part(rng, index);
        let new = parts.concat();
        if old != new && widenings(&parse(&old), &parse(&new)).is_empty() {
            check_no_looser(rng, rules(&old), rules(&new), &format!("{old}---\n{new}"));
            checked += 1;
        }
    }
    assert!(checked > 200, "only {checked} changes were checked");
}

#[test]
fn an_unconfirmed_file_is_no_looser_than_either_policy() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..150 {
        let texts = [file(rng).concat(), file(rng).concat()];
        let both = Rules { proposed: Some(parse(&texts[1])), ..rules(&texts[0]) };
        for text in &texts {
            check_no_looser(rng, rules(text), both.clone(), &texts.join("---\n"));
        }
    }
}

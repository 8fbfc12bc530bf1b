//! What a client can see, and how that is explained.

use std::path::PathBuf;

use drawbridge_policy::Access::{Ask, Hidden, Open, Outside};
use drawbridge_policy::Folders;

use crate::*;

#[test]
fn a_plain_preset_restricts_nothing_and_no_preset_hides_everything() {
    let scope = autonomous("").scope(&CLAUDE, NOW);
    assert!(!scope.restricts_mailboxes() && scope.release_bodies && scope.release_attachments);
    assert_eq!(Rules::default().scope(&CLAUDE, NOW).access("INBOX"), Hidden);
}

#[test]
fn each_mailbox_has_its_access() {
    let rules = autonomous(
        "limits = { allowed_mailboxes = ['INBOX', 'Folders'], hidden_mailboxes = ['Folders/Private'] }
        [[rule]]\nmailbox = 'Folders/Taxes'\nread = 'ask'
        [[rule]]\nmailbox = 'Labels/Health'\nread = 'ask'
        [[rule]]\nmailbox = 'Folders/Été'\nread = 'deny'
        [[rule]]\nmailbox = 'Folders/Private/Shared'\nread = 'allow'",
    );
    let scope = rules.scope(&CLAUDE, NOW);
    for (mailbox, access) in [
        ("INBOX", Open),
        ("Folders/Private 2", Open),
        ("Folders/Taxes/2026", Ask),
        ("Archive", Outside),
        ("Labels/Health", Hidden),
        ("FOLDERS/ÉTÉ", Hidden),
        ("Folders/Private/Shared", Hidden),
    ] {
        assert_eq!(scope.access(mailbox), access, "{mailbox}");
    }
    assert_eq!(scope.required_mailboxes, ["folders/private", "folders/été"]);
}

#[test]
fn a_call_that_was_not_asked_about_sees_only_what_needs_no_asking() {
    let mut rules = autonomous("actions.read = 'ask'");
    assert_eq!(rules.scope(&CLAUDE, NOW).access("Archive"), Open);
    rules.grants.push(grant(Action::Read, mailbox("INBOX")));
    assert_eq!(
        ["INBOX", "Archive"].map(|name| rules.scope(&CLAUDE, NOW).access(name)),
        [Open, Ask]
    );
}

#[test]
fn what_rules_hide_adds_up() {
    let rules = autonomous(
        "limits.hidden_senders = ['*@Bank.example', 'Bücher.example']
        [[rule]]\nclient = 'claude'\nhidden_senders = ['Doctor@Clinic.example']\nrelease_bodies = false",
    );
    let scope = rules.scope(&CLAUDE, NOW);
    assert_eq!(
        scope.hidden_senders,
        ["bank.example", "bücher.example", "xn--bcher-kva.example", "doctor@clinic.example"]
    );
    assert!(!scope.release_bodies && scope.release_attachments);
}

#[test]
fn folders_are_none_by_default_and_narrowed_by_rules() {
    let [mail, work, other] = ["/mail", "/mail/work", "/mailbox"].map(folder);
    let rules = autonomous(&format!(
        "limits.export_dirs = ['{mail}']\n[[rule]]\nclient = 'claude'\nexport_dirs = ['{work}', '{other}']"
    ));
    assert_eq!(rules.folders(&CLAUDE, Folders::Exports), [PathBuf::from(work)]);
    assert_eq!(
        rules.folders(&Subject { client: "cursor", ..CLAUDE }, Folders::Exports),
        [PathBuf::from(mail)]
    );
    assert!(
        rules.folders(&CLAUDE, Folders::Attachments).is_empty()
            && rules.folders(&CLAUDE, Folders::Imports).is_empty()
    );
}

#[test]
fn the_view_says_what_applies_and_why() {
    let mut rules = autonomous(
        "actions.delete = 'deny'\nlimits.hidden_mailboxes = ['Spam']\n[[rule]]\nclient = 'claude'\nsend = 'ask'\nsends_per_day = 5",
    );
    rules.grants.push(grant(Action::Reveal, client("claude")));
    let row = |place: Place, id: &str| {
        let view = rules.view(&place, NOW);
        let row =
            view.actions.into_iter().chain(view.constraints).find(|row| row.id == id).unwrap();
        format!("{} ({})", row.value, row.because)
    };
    for (id, expected) in [
        ("read", "allow (preset autonomous: read)"),
        ("delete", "deny ([actions]: delete)"),
        ("send", "ask (rule at line 4)"),
        ("reveal", "allow (grant, 15 min left)"),
        ("sends_per_day", "5 (default, rule at line 4)"),
        ("hidden_mailboxes", "[\"Spam\"] ([limits])"),
        ("calls_per_minute", "\"unlimited\" (default)"),
    ] {
        assert_eq!(row(client("claude"), id), expected);
    }
    assert_eq!(row(mailbox("Spam"), "organize"), "deny (hidden mailbox)");
    assert_eq!(row(mailbox("Spam"), "send"), "allow (preset autonomous: send)");
}

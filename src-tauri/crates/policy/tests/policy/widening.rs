//! How a change is put to the owner.

use drawbridge_policy::widenings;

use crate::*;

fn between(old: &str, new: &str) -> Vec<String> {
    widenings(&autonomous(old).accepted, &autonomous(new).accepted)
}

#[test]
fn each_widening_is_one_line_and_its_reverse_is_none() {
    for (old, new, line) in [
        ("actions.send = 'deny'", "", "send goes from deny to allow."),
        (
            "[[rule]]\nclient = 'a'\nsend = 'ask'",
            "",
            "send for client \"a\" goes from ask to allow.",
        ),
        ("", "limits.sends_per_day = 'unlimited'", "sends_per_day goes from 100 to \"unlimited\"."),
        (
            "limits.hidden_senders = ['b.example']",
            "limits.hidden_senders = ['a@b.example']",
            "hidden_senders no longer has \"b.example\".",
        ),
        ("limits.allowed_recipients = ['b.example']", "", "allowed_recipients now has \"*\"."),
        ("", "limits.known_recipients = ['b.example']", "known_recipients now has \"b.example\"."),
        ("", "guards.ask_risky_drafts = false", "ask_risky_drafts goes from true to false."),
        ("settings.lock_after_idle_minutes = 5", "", "lock_after_idle_minutes goes from 5 to 0."),
        ("settings.send_delay_seconds = 5", "", "send_delay_seconds goes from 5 to 0."),
        ("", "settings.keep_reads_days = 1", "keep_reads_days goes from 30 to 1."),
        (
            "[[rule]]\nmailbox = 'A'",
            "",
            "The mailbox \"a\" is no longer safe from renaming and deleting.",
        ),
    ] {
        assert_eq!(between(old, new), [line]);
        assert_eq!(between(new, old), [""; 0]);
    }
}

#[test]
fn a_change_that_allows_nothing_more_needs_no_proof() {
    for (old, new) in [
        ("", "[[rule]]\nclient = 'a'\nsend = 'allow'\nsends_per_day = 999"),
        ("[[rule]]\nclient = 'a'\nsend = 'deny'", "actions.send = 'deny'"),
        (
            "limits.allowed_mailboxes = ['INBOX', 'Folders/A']",
            "limits.allowed_mailboxes = ['inbox']",
        ),
        (
            "[[rule]]\nclient = 'a'\nhidden_senders = ['a@b.example']",
            "limits.hidden_senders = ['b.example']",
        ),
    ] {
        assert_eq!(between(old, new), [""; 0], "{new}");
    }
}

#[test]
fn choosing_any_first_preset_widens() {
    assert_eq!(widenings(&Policy::default(), &parse("preset = 'custom'")).len(), 1);
}

#[test]
fn what_is_too_large_to_compare_counts_as_widening() {
    let rule =
        |n| format!("[[rule]]\nclient = 'c{n}'\naccount = 'a{n}'\ntool = 't{n}'\nsend = 'deny'\n");
    let many: String = (0..40).map(rule).collect();
    assert_eq!(
        between(&many, &(many.clone() + &rule(40))),
        ["send has too many rules to compare, and may allow more."]
    );
    assert_eq!(between(&many, &many), [""; 0]);
}

//! Files as people save and mistype them.

use drawbridge_policy::{CONSTRAINTS, Settings, template, widenings};
use model::Preset;

use crate::*;

#[test]
fn the_template_spells_out_the_defaults() {
    let rules = rules(&template(Preset::Assistant));
    assert_eq!(rules.accepted, parse("preset = 'assistant'"));
    let expected = Settings {
        approval_wait_seconds: 45,
        approval_expiry_seconds: 3600,
        send_delay_seconds: 0,
        pending_per_client: 10,
        refusal_memory_seconds: 600,
        lock_on_screen_lock: true,
        lock_on_sleep: true,
        lock_after_idle_minutes: 0,
        start_locked: false,
        keep_reads_days: 30,
        keep_changes_days: 365,
        keep_operations_days: 30,
    };
    assert_eq!(rules.settings(), expected);
}

#[test]
fn the_manual_has_every_key_with_its_default_and_its_examples_parse() {
    let manual = include_str!("../../../../../docs/policy.md");
    let defaults = Rules::default().view(&Place::default(), NOW).constraints;
    assert_eq!(defaults.len(), CONSTRAINTS.len());
    for row in defaults {
        assert!(manual.contains(&format!("| `{}` | `{}` |", row.id, row.value)), "{}", row.id);
    }
    for example in manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()) {
        assert_ne!(parse(example), Policy::default());
    }
}

#[test]
fn a_file_saved_on_windows_or_typed_loosely_means_the_same() {
    let clean = "preset = 'reader'\n[limits]\nsends_per_day = 5\n[[rule]]\nmailbox = 'Spam'\nread = 'deny'\n";
    let loose = "preset = ' Reader'\n[limits] \n\tsends_per_day='5'\n[[rule]]\nmailbox = 'spam/ '\nread = 'DENY'";
    assert_eq!(parse(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))), parse(clean));
    assert_eq!(widenings(&parse(loose), &parse(clean)), [""; 0]);
    assert_eq!(widenings(&parse(clean), &parse(loose)), [""; 0]);
}

#[test]
fn a_pasted_name_matches_the_one_that_looks_the_same() {
    let name = "Folders/Café Notes";
    for pasted in [
        "Folders/Cafe\u{301} Notes",
        "Folders/Café\u{a0}Notes",
        "\u{202a}Folders/Café Notes\u{200b}",
    ] {
        for (written, real) in [(pasted, name), (name, pasted)] {
            let asks = autonomous(&format!("[[rule]]\nmailbox = '{written}'\nread = 'ask'"));
            assert_eq!(verdict(&asks, read(&[real])), Verdict::Ask, "{pasted:?}");
            let scope =
                autonomous(&format!("limits.hidden_mailboxes = ['{written}']")).scope(&CLAUDE, NOW);
            assert!(!scope.misses_mailbox(["INBOX", real]) && scope.misses_mailbox(["INBOX"]));
        }
    }
}

#[test]
fn an_error_names_the_line_and_the_fix() {
    for (text, line, fix) in [
        ("preset = assistant", 1, "straight quotes"),
        ("\npreset = “reader”", 2, "straight quotes"),
        ("preset = 'reader'\npreset = 'custom'", 2, "each line once"),
        ("preset = 'asistant'", 1, "reader, assistant, autonomous, custom"),
        ("[limit]", 1, "preset, actions, limits, guards, settings, rule"),
        ("[actions]\norganise = 'deny'", 2, "read, organize"),
        ("[actions]\nsend = false", 2, "allow, ask, deny"),
        ("send = 'deny'", 1, "Move it under [actions]"),
        ("[settings]\npreset = 'reader'", 2, "top of the file"),
        ("[settings]\n\nhidden_senders = []", 3, "Move it under [limits]"),
        ("\r\n\r\nlimits.sends_per_day = -1", 3, "whole number"),
        ("limits.sends_per_day = 1.5", 1, "whole number"),
        ("settings.approval_wait_seconds = 9999", 1, "0 to 3600"),
        ("guards.ask_risky_drafts = 'maybe'", 1, "true or false"),
        ("limits.hidden_senders = 'a@b.example'", 1, "Write a list"),
        ("limits.hidden_senders = ['bank']", 1, "neither an address nor a domain"),
        (
            "limits.hidden_senders = ['a@b.example, c@d.example']",
            1,
            "neither an address nor a domain",
        ),
        ("limits.hidden_mailboxes = ['Folders/*']", 1, "wildcard"),
        ("limits.known_recipients = ['*']", 1, "wildcard"),
        ("limits.allowed_mailboxes = ['/']", 1, "empty"),
        ("limits.export_dirs = ['~/Mail']", 1, "absolute"),
        ("limits.export_dirs = ['/mail/../etc']", 1, "absolute"),
        ("limits.export_dirs = [\"C:\\temp\"]", 1, "single quotes"),
        ("[rule]\nclient = 'a'", 1, "[[rule]]"),
        ("\n[[rule]]\nsend = 'allow'", 2, "where it applies"),
        ("[[rule]]\nclient = ''\nsend = 'allow'", 2, "empty"),
        ("[[rule]]\nclient = ['a', 'b']", 2, "one name"),
        ("[[rule]]\nclient = 'a'\nmailboxes = 'b'", 3, "client, account, mailbox, tool"),
        ("[[rule]]\nsend = 'deny'\nmailbox = 'Sent'", 2, "does not happen in a mailbox"),
        ("[[rule]]\ntool = 'messages_get'\nhidden_senders = []", 3, "for a client or an account"),
        ("[[rule]]\nclient = 'a'\nstart_locked = true", 3, "under [settings]"),
    ] {
        let message = Policy::parse(text).unwrap_err().message;
        assert!(
            message.starts_with(&format!("Policy, line {line}: ")) && message.contains(fix),
            "{text}\n{message}"
        );
    }
}

#[test]
fn a_file_past_the_limits_is_refused() {
    assert!(Policy::parse(&"# comment\n".repeat(30_000)).unwrap_err().message.contains("256 KB"));
    assert!(
        Policy::parse(&"[[rule]]\nclient = 'a'\n".repeat(501)).unwrap_err().message.contains("500")
    );
}

#[test]
fn a_rule_for_a_misspelt_tool_is_found() {
    let policy = parse("[[rule]]\nclient = 'a'\n[[rule]]\ntool = 'mail_snd'\nsend = 'deny'");
    assert!(policy.check_tools(&["mail_send"]).unwrap_err().message.contains("line 3"));
    assert_eq!(policy.check_tools(&["mail_snd"]), Ok(()));
}

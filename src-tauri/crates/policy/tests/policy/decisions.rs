//! Presets, precedence, grants, limits and guards.

use drawbridge_policy::template;
use model::Verdict::{Allow, Ask, Deny};
use model::{Code, Preset};

use crate::*;

fn trash(messages: usize) -> Effect {
    Effect::Organize { mailboxes: strings(&["INBOX", "Trash"]), messages, discarded: messages }
}

fn rename(from: &str, to: &str) -> Effect {
    Effect::RenameMailbox { from: from.into(), to: to.into() }
}

fn leave(recipient: Option<&str>) -> Effect {
    Effect::Unsubscribe { recipient: recipient.map(Into::into) }
}

#[test]
fn each_preset_answers_as_documented() {
    let table = [
        (read(&["INBOX"]), [Allow, Allow, Allow, Deny]),
        (organize(&["INBOX"]), [Deny, Allow, Allow, Deny]),
        (Effect::AddMailbox("Folders/New".into()), [Deny, Allow, Allow, Deny]),
        (rename("Folders/A", "Folders/B"), [Deny, Allow, Allow, Deny]),
        (Effect::Draft { foreign: false, bcc: vec![] }, [Deny, Allow, Allow, Deny]),
        (send(&[FRIEND]), [Deny, Ask, Allow, Deny]),
        (Effect::Delete { mailboxes: strings(&["Trash"]), messages: 1 }, [Deny, Ask, Allow, Deny]),
        (Effect::DeleteMailbox("Folders/A".into()), [Deny, Ask, Allow, Deny]),
        (leave(None), [Deny, Ask, Allow, Deny]),
        (Effect::Reveal, [Ask, Ask, Ask, Deny]),
    ];
    let presets = [Preset::Reader, Preset::Assistant, Preset::Autonomous, Preset::Custom];
    for (effect, expected) in table {
        assert_eq!(
            presets.map(|preset| verdict(&rules(&template(preset)), effect.clone())),
            expected,
            "{effect:?}"
        );
    }
    assert_eq!(
        decide(&rules("preset = 'assistant'"), send(&[FRIEND])).rule,
        "preset assistant: send"
    );
}

#[test]
fn without_a_preset_nothing_is_allowed_even_by_a_rule_or_a_grant() {
    let unchosen = rules("[actions]\nread = 'allow'\n[[rule]]\nclient = 'claude'\nread = 'allow'");
    for mut rules in [Rules::default(), unchosen] {
        rules.grants.push(grant(Action::Read, Place::default()));
        assert_eq!(verdict(&rules, read(&[])), Deny);
        assert!(!rules.may_ever("claude", "messages_get", Action::Read, NOW));
    }
}

#[test]
fn a_plan_gets_its_strictest_answer_and_an_empty_one_is_denied() {
    let rules = rules("preset = 'assistant'");
    assert_eq!(rules.decide(&CLAUDE, &[], &FACTS).verdict, Deny);
    let decision = rules.decide(
        &CLAUDE,
        &[read(&[]), send(&[STRANGER]), send(&[FRIEND]), Effect::Reveal],
        &FACTS,
    );
    assert_eq!(decision.verdict, Ask);
    assert_eq!(
        decision.reasons,
        [
            "Your policy asks before an agent may send mail.",
            "It goes to eve@elsewhere.example, whom you have not written to yourself.",
            "Your policy asks before an agent may see or pass on a one-time code or sign-in link.",
        ]
    );
}

#[test]
fn a_rule_gives_way_to_a_narrower_one_and_otherwise_the_stricter_wins() {
    let mut parts = [
        "[[rule]]\nclient = 'Claude'\norganize = 'deny'\n",
        "[[rule]]\nmailbox = 'Folders'\norganize = 'allow'\n",
        "[[rule]]\nclient = 'claude'\nmailbox = 'Folders/Work'\norganize = 'allow'\n",
        "[[rule]]\nclient = 'claude'\nmailbox = 'Folders/Work/HR'\norganize = 'ask'\n",
    ];
    for _ in 0..parts.len() {
        parts.rotate_left(1);
        let rules = rules(&format!("preset = 'reader'\n{}", parts.concat()));
        let mailboxes = [
            "INBOX",
            "Folders/Home",
            "Folders/Workshop",
            "Folders/Work/2026",
            "folders/work/hr/pay",
        ];
        assert_eq!(
            mailboxes.map(|name| verdict(&rules, organize(&[name]))),
            [Deny, Deny, Deny, Allow, Ask]
        );
        let other = Subject { client: "cursor", ..CLAUDE };
        assert_eq!(rules.decide(&other, &[organize(&["Folders/Home"])], &FACTS).verdict, Allow);
    }
}

#[test]
fn a_rule_can_name_one_tool_or_account() {
    let rules =
        rules("preset = 'reader'\n\n[[rule]]\ntool = 'mail_reply'\naccount = 'work'\nsend = 'ask'");
    let decide = |account, tool| {
        rules.decide(&Subject { account, tool, ..CLAUDE }, &[send(&[FRIEND])], &FACTS)
    };
    assert_eq!(decide("work", "mail_reply").rule, "rule at line 3");
    assert_eq!(decide("work", "mail_reply").verdict, Ask);
    assert_eq!(
        [decide("home", "mail_reply").verdict, decide("work", "mail_send").verdict],
        [Deny, Deny]
    );
    assert!(rules.may_ever("claude", "mail_reply", Action::Send, NOW));
    assert!(!rules.may_ever("claude", "mail_send", Action::Send, NOW));
}

#[test]
fn a_grant_lifts_a_verdict_in_its_place_until_it_ends() {
    let mut rules = rules("preset = 'reader'");
    rules.grants =
        vec![grant(Action::Organize, client("claude")), grant(Action::Send, client(" "))];
    let at = |client, now| {
        rules.decide(&Subject { client, ..CLAUDE }, &[trash(1)], &Facts { now, ..FACTS }).verdict
    };
    assert_eq!(
        [at("claude", NOW + 899), at("claude", NOW + 900), at("cursor", NOW)],
        [Allow, Deny, Deny]
    );
    assert!(rules.may_ever("claude", "messages_move", Action::Organize, NOW));
    assert_eq!(verdict(&rules, send(&[FRIEND])), Deny);
}

#[test]
fn a_grant_that_came_with_an_approval_lifts_no_deny() {
    let mut rules = rules("preset = 'reader'\nactions = { send = 'ask' }");
    rules.grants = [Action::Organize, Action::Send]
        .map(|action| Grant { only_asks: true, ..grant(action, client("claude")) })
        .into();
    assert_eq!([verdict(&rules, trash(1)), verdict(&rules, send(&[FRIEND]))], [Deny, Allow]);
}

#[test]
fn a_grant_lifts_no_limit_guard_or_hiding() {
    let mut rules = autonomous(
        "limits = { recipients_per_message = 1, hidden_mailboxes = ['Folders/A'] }
        [[rule]]\nmailbox = 'Folders/B'\nread = 'deny'\n[[rule]]\nmailbox = 'Folders/C'\nread = 'ask'",
    );
    rules.grants =
        vec![grant(Action::Send, Place::default()), grant(Action::Read, mailbox("Folders"))];
    assert_eq!(
        [verdict(&rules, send(&[STRANGER])), verdict(&rules, send(&[FRIEND, FRIEND]))],
        [Ask, Deny]
    );
    assert_eq!(
        ["Folders/A", "Folders/B", "Folders/C"].map(|name| verdict(&rules, read(&[name]))),
        [Deny, Deny, Allow]
    );
}

#[test]
fn only_the_tightening_half_of_an_unconfirmed_edit_applies() {
    let mut rules = rules("preset = 'assistant'");
    let edited = "preset = 'autonomous'\nactions.organize = 'deny'\nsettings = { start_locked = true, lock_on_sleep = false }";
    rules.proposed = Some(parse(edited));
    assert_eq!([verdict(&rules, send(&[FRIEND])), verdict(&rules, trash(1))], [Ask, Deny]);
    assert!(rules.settings().start_locked && rules.settings().lock_on_sleep);
    assert!(
        rules
            .view(&Place::default(), NOW)
            .unconfirmed
            .contains(&"send goes from ask to allow.".to_owned())
    );
}

#[test]
fn allowed_recipients_are_matched_whole() {
    let rules = autonomous(
        "limits.allowed_recipients = ['@Example.com', 'bob@other.example', 'bücher.example']
        guards.ask_unknown_recipients = false",
    );
    for address in [
        FRIEND,
        "x@mail.example.com",
        "bob@other.example",
        "x@xn--bcher-kva.example",
        "x@bücher.example",
    ] {
        assert_eq!(verdict(&rules, send(&[address])), Allow, "{address}");
    }
    for address in [
        "x@notexample.com",
        "x@example.com.evil.example",
        "example.com@evil.example",
        "jimbob@other.example",
        "jim.bob@other.example",
        "eve@evil.example,ann@example.com",
        "eve@evil.example ann.example.com",
        "eve%evil.example@example.com",
        "",
    ] {
        assert_eq!(verdict(&rules, send(&[FRIEND, address])), Deny, "{address}");
        assert_eq!(verdict(&rules, leave(Some(address))), Deny, "{address}");
    }
}

#[test]
fn an_empty_list_of_what_is_allowed_allows_nothing() {
    assert_eq!(verdict(&autonomous("limits.allowed_recipients = []"), send(&[FRIEND])), Deny);
}

#[test]
fn counts_hold_at_their_edges_and_over_a_whole_plan() {
    let rules = autonomous("[[rule]]\ntool = 'messages_get'\ncalls_per_minute = 5");
    let passed = |effects: &[Effect], facts: Facts| {
        let decision = rules.decide(&CLAUDE, effects, &facts);
        if decision.code == Code::LimitExceeded { decision.rule } else { String::new() }
    };
    let two = [send(&[FRIEND]), send(&[FRIEND])];
    assert_eq!(
        passed(
            &two,
            Facts { sends_last_hour: 18, sends_last_day: 98, calls_last_minute: 4, ..FACTS }
        ),
        ""
    );
    assert_eq!(passed(&two, Facts { sends_last_hour: 19, ..FACTS }), "limit sends_per_hour");
    assert_eq!(passed(&two, Facts { sends_last_day: 99, ..FACTS }), "limit sends_per_day");
    assert_eq!(
        passed(&[read(&[])], Facts { calls_last_minute: 5, ..FACTS }),
        "limit calls_per_minute"
    );
    assert_eq!(passed(&[read(&[])], Facts { sends_last_hour: u32::MAX, ..FACTS }), "");
    assert_eq!(passed(&[send(&[FRIEND; 50])], FACTS), "");
    assert_eq!(passed(&[send(&[FRIEND; 51])], FACTS), "limit recipients_per_message");
    assert_eq!(passed(&[trash(5000), trash(5000)], FACTS), "");
    assert_eq!(passed(&[trash(5000), trash(5001)], FACTS), "limit messages_per_change");
    assert_eq!(passed(&[trash(usize::MAX), trash(1)], FACTS), "limit messages_per_change");
    assert_eq!(passed(&vec![leave(Some(FRIEND)); 100], Facts { sends_last_hour: 20, ..FACTS }), "");
    assert_eq!(passed(&vec![leave(None); 101], FACTS), "limit on lists a request");
}

#[test]
fn a_refusal_outranks_a_count() {
    let rules = rules("preset = 'reader'\nlimits.sends_per_hour = 0");
    assert_eq!(decide(&rules, send(&[FRIEND])).code, Code::Denied);
}

#[test]
fn a_rule_tightens_a_limit_and_never_loosens_it() {
    let rules = autonomous(
        "limits.recipients_per_message = 2\n[[rule]]\nclient = 'claude'\nrecipients_per_message = 9",
    );
    assert_eq!(verdict(&rules, send(&[FRIEND; 3])), Deny);
    let rules = autonomous("[[rule]]\nclient = 'claude'\nallowed_accounts = ['Work']");
    assert_eq!(verdict(&rules, read(&[])), Deny);
    assert!(rules.allows_account("claude", "work") && rules.allows_account("cursor", "home"));
}

#[test]
fn guards_ask_under_allow_until_they_are_turned_off() {
    let cases = [
        ("ask_unknown_recipients", send(&[FRIEND, STRANGER])),
        ("ask_unknown_recipients", leave(Some(STRANGER))),
        ("ask_risky_drafts", Effect::Draft { foreign: true, bcc: vec![] }),
        ("ask_risky_drafts", Effect::Draft { foreign: false, bcc: strings(&[STRANGER]) }),
        ("ask_bulk_discards", trash(201)),
    ];
    for (guard, effect) in cases {
        let decision = decide(&autonomous(""), effect.clone());
        assert_eq!((decision.verdict, decision.rule), (Ask, format!("guard {guard}")));
        assert_eq!(verdict(&autonomous(&format!("guards.{guard} = false")), effect), Allow);
    }
    let after = |discarded_last_hour| {
        autonomous("").decide(&CLAUDE, &[trash(50)], &Facts { discarded_last_hour, ..FACTS })
    };
    assert_eq!([after(150).verdict, after(151).verdict], [Allow, Ask]);
    let listed = autonomous("limits.known_recipients = ['elsewhere.example']");
    assert_eq!(verdict(&listed, send(&[STRANGER])), Allow);
    assert!(listed.lists_as_known(&CLAUDE, STRANGER) && !listed.lists_as_known(&CLAUDE, FRIEND));
}

#[test]
fn hiding_cannot_be_undone_by_moving_or_renaming_and_is_not_named() {
    let rules = autonomous("limits.hidden_mailboxes = ['folders/home/private/']");
    let effects = [
        read(&["INBOX", "Folders/Home/Private"]),
        organize(&["INBOX", "Folders/Home/Private/2026"]),
        rename("Folders/Home", "Folders/House"),
        rename("Folders/Other", "Folders/HOME"),
        rename("Folders/Other", "Folders/Home/Private/Other"),
        Effect::AddMailbox("Folders/Home/Private".into()),
        Effect::DeleteMailbox("Folders/Home".into()),
    ];
    for effect in effects {
        let decision = decide(&rules, effect.clone());
        assert_eq!(decision.verdict, Deny, "{effect:?}");
        let reason = decision.reasons.concat().to_lowercase();
        assert!(!reason.contains("private") && !reason.contains("hid"), "{reason}");
    }
    assert_eq!(verdict(&rules, organize(&["Folders/Home"])), Allow);
    assert_eq!(verdict(&rules, rename("Folders/Home/Bills", "Folders/Home/Privateer")), Allow);
}

#[test]
fn one_client_cannot_rename_what_is_hidden_from_another() {
    let rules = autonomous("[[rule]]\nclient = 'cursor'\nhidden_mailboxes = ['Folders/Private']");
    assert_eq!(verdict(&rules, read(&["Folders/Private"])), Allow);
    assert_eq!(verdict(&rules, rename("Folders/Private", "Folders/Public")), Deny);
}

#[test]
fn mail_stays_within_the_allowed_mailboxes() {
    let rules = autonomous("limits.allowed_mailboxes = ['INBOX', 'Folders/Work']");
    assert_eq!(verdict(&rules, read(&["INBOX", "Labels/Red"])), Allow);
    assert_eq!(verdict(&rules, read(&["Labels/Red"])), Deny);
    assert_eq!(verdict(&rules, organize(&["INBOX", "Folders/Work/2026"])), Allow);
    assert_eq!(verdict(&rules, organize(&["INBOX", "Archive"])), Deny);
}

#[test]
fn moving_mail_out_of_a_mailbox_that_asks_for_reading_asks_too() {
    let rules = autonomous("[[rule]]\nmailbox = 'Folders/Taxes'\nread = 'ask'");
    assert_eq!(verdict(&rules, organize(&["Folders/Taxes", "INBOX"])), Ask);
    assert_eq!(verdict(&rules, rename("Folders/Taxes/2026", "Folders/2026")), Ask);
}

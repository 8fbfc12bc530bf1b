//! Edits made for the owner.

use drawbridge_policy::{edit, remove_rule, template};
use model::Preset;
use model::Verdict::{Allow, Ask, Deny};
use model::owner::PolicyEdit;

use crate::*;

fn constraint(key: &str, value: &str, place: Place) -> PolicyEdit {
    PolicyEdit::Constraints { values: vec![(key.into(), value.into())], place }
}

fn set(action: Action, verdict: Verdict, place: Place) -> PolicyEdit {
    PolicyEdit::Set { action, verdict, place }
}

#[test]
fn removing_a_rule_takes_out_its_lines_and_no_others() {
    let text = template(Preset::Assistant);
    let added = edit(&text, &set(Action::Send, Deny, client("Cursor"))).unwrap();
    assert_eq!(remove_rule(&added, &client("cursor")).unwrap(), text);
    assert!(remove_rule(&text, &client("cursor")).unwrap_err().message.contains("no rule"));

    let (head, kept) =
        ("\u{feff}preset = 'reader'\r\n", "# b\r\n[[rule]]\r\nclient = 'a'\r\ntool = 'b'\r\n");
    let gone =
        "\r\n# a\r\n[[rule]]\r\nclient = 'a'\r\nhidden_senders = [\r\n'b.example',\r\n] # end\r\n";
    let text = [head, gone, kept, gone.trim_end()].concat();
    assert_eq!(remove_rule(&text, &client("A")).unwrap(), [head, kept].concat());
}

#[test]
fn the_outline_has_each_place_once_as_written_and_the_current_grants() {
    let mut rules = autonomous("[[rule]]\nmailbox = 'Folders/A'\n[[rule]]\nmailbox = 'folders/a'");
    rules.proposed = Some(parse("preset = 'reader'\n[[rule]]\nclient = 'Cursor'"));
    rules.grants = vec![grant(Action::Send, client("a"))];
    let outline = rules.outline(NOW);
    assert_eq!(outline.preset, Some(Preset::Autonomous));
    assert_eq!(outline.rules, [mailbox("Folders/A"), client("Cursor")]);
    assert_eq!(outline.grants, rules.grants);
    assert_eq!(rules.outline(NOW + 900).grants, []);
}

#[test]
fn an_edit_changes_only_its_own_line() {
    let text =
        template(Preset::Reader).replace("sends_per_day = 100", "sends_per_day = 100 # plenty");
    let edited = edit(&text, &constraint("sends_per_day", " 7 ", Place::default())).unwrap();
    assert_eq!(edited, text.replace("sends_per_day = 100", "sends_per_day = 7"));
    assert_eq!(edit(&edited, &constraint("sends_per_day", "", Place::default())).unwrap(), text);

    let edited =
        edit(&text, &constraint("hidden_mailboxes", "Spam, Folders/\"A\" #1,", Place::default()))
            .unwrap();
    assert_eq!(rules(&edited).scope(&CLAUDE, NOW).required_mailboxes, ["folders/\"a\" #1", "spam"]);
    assert_eq!(edited.lines().count(), text.lines().count());

    let edited = edit(&text, &set(Action::Send, Ask, Place::default())).unwrap();
    assert_eq!(edited, text.replace("\n[actions]\n", "\n[actions]\nsend = \"ask\"\n"));
}

#[test]
fn a_place_gets_one_rule_at_the_end() {
    let text = template(Preset::Reader);
    let changes = [
        set(Action::Send, Allow, client("claude")),
        set(Action::Read, Ask, mailbox("Spam")),
        set(Action::Send, Ask, client("Claude")),
        constraint("sends_per_day", "5", client("claude")),
        constraint("sends_per_hour", "1", client("claude")),
        constraint("sends_per_hour", "", client("claude")),
        constraint("sends_per_hour", "", client("cursor")),
    ];
    let edited = changes.iter().fold(text.clone(), |text, change| edit(&text, change).unwrap());
    let added = "\n[[rule]]\nclient = \"claude\"\nsend = \"ask\"\nsends_per_day = 5\n\n[[rule]]\nmailbox = \"Spam\"\nread = \"ask\"\n";
    assert_eq!(edited, text + added);
}

#[test]
fn an_edit_takes_effect_where_a_place_has_several_rules() {
    let text = "preset = 'reader'\n[[rule]]\nclient = 'claude'\n[[rule]]\nclient = 'claude'\nsend = 'deny'";
    let edited = edit(text, &set(Action::Send, Allow, client("claude"))).unwrap();
    assert_eq!(verdict(&rules(&edited), send(&[FRIEND])), Allow);
}

#[test]
fn a_preset_replaces_the_exceptions_and_custom_starts_from_what_holds() {
    let text = "preset = 'assistant'\n[actions]\nsend = 'allow'\n";
    let after = |preset| rules(&edit(text, &PolicyEdit::Preset(preset)).unwrap());
    assert_eq!(verdict(&after(Preset::Reader), send(&[FRIEND])), Deny);
    assert_eq!(
        [send(&[FRIEND]), Effect::Reveal].map(|effect| verdict(&after(Preset::Custom), effect)),
        [Allow, Ask]
    );
    assert_eq!(edit("", &PolicyEdit::Preset(Preset::Reader)).unwrap(), "preset = \"reader\"\n");
}

#[test]
fn windows_line_ends_are_kept() {
    let change = set(Action::Send, Ask, client("claude"));
    let text = template(Preset::Reader);
    let edited = edit(&format!("\u{feff}{}", text.replace('\n', "\r\n")), &change).unwrap();
    assert_eq!(edited, edit(&text, &change).unwrap().replace('\n', "\r\n"));
}

#[test]
fn an_edit_that_would_not_do_what_it_says_is_refused() {
    for (change, fix) in [
        (constraint("send_per_day", "1", Place::default()), "sends_per_day"),
        (constraint("sends_per_day", "many", Place::default()), "whole number"),
        (constraint("sends_per_day", "101", client("claude")), "only tighten"),
        (constraint("export_dirs", &folder("/mail"), client("claude")), "only tighten"),
        (constraint("start_locked", "true", client("claude")), "[settings]"),
        (set(Action::Send, Deny, mailbox("Sent")), "does not happen in a mailbox"),
        (set(Action::Send, Allow, client("")), "empty"),
    ] {
        let message = edit(&template(Preset::Reader), &change).unwrap_err().message;
        assert!(message.contains(fix), "{message}");
    }
}

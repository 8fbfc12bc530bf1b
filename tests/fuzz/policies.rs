//! An edit of policy.toml does what it says, and keeps the rest.

use model::owner::{Place, PolicyEdit};
use model::{Action, Preset, Verdict};
use policy::{CONSTRAINTS, Policy, edit, remove_rule, template, widenings};

use crate::dice::{Dice, rounds};

const PRESETS: [Preset; 4] =
    [Preset::Reader, Preset::Assistant, Preset::Autonomous, Preset::Custom];
const FILES: &str = "|# mine\npreset = 'reader' # mine too|\
    preset = 'assistant'\n# about sending\nactions = { send = 'ask' }\nlimits.sends_per_day = 3 # few\n|\
    [[rule]]\nclient = 'a' # first\n# why not\nsend = 'deny' # never\n\n# exceptions\n[actions]\n# careful\ndelete = 'deny'\n";
const VALUES: &str =
    "0|7|true|false|unlimited|*|a.example|, |Folders/A|/srv/mail|]|\n[[rule]]\n|99999999999";

fn place(dice: &Dice) -> Place {
    let name = |names| dice.one_in(3).then(|| dice.pick(names).to_owned());
    let mailbox = dice.one_in(4).then(|| dice.soup("Folders/|A|b", 3));
    Place { client: name("a|A| b "), account: name("work"), mailbox, tool: None }
}

fn change(dice: &Dice) -> PolicyEdit {
    match dice.number(..5) {
        0 => PolicyEdit::Preset(dice.choose(&PRESETS)),
        1 | 2 => PolicyEdit::Set {
            action: dice.choose(&[Action::Read, Action::Send, Action::Delete]),
            verdict: dice.choose(&[Verdict::Allow, Verdict::Ask, Verdict::Deny]),
            place: place(dice),
        },
        _ => {
            let values = vec![(dice.choose(CONSTRAINTS).0.to_owned(), dice.soup(VALUES, 2))];
            PolicyEdit::Constraints { values, place: place(dice) }
        }
    }
}

fn file(dice: &Dice) -> String {
    let text =
        if dice.one_in(6) { template(dice.choose(&PRESETS)) } else { dice.pick(FILES).to_owned() };
    dice.pick("|\u{feff}").to_owned() + &text.replace('\n', dice.pick("\n|\r\n"))
}

fn are_alike(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| Policy::parse(text).unwrap());
    widenings(&one, &other).is_empty() && widenings(&other, &one).is_empty()
}

#[test]
fn edits_keep_comments_and_can_be_repeated_and_a_new_rule_can_be_taken_out_again() {
    for dice in rounds(60) {
        let mut text = file(&dice);
        for _ in 0..4 {
            let change = change(&dice);
            let Ok(edited) = edit(&text, &change) else { continue };
            for (comment, next) in text.lines().zip(text.lines().skip(1)) {
                // The comment above a setting may go with it.
                let key = next.split_once('=').map_or("\0", |(key, _)| key);
                let has_gone = edited.matches(key).count() < text.matches(key).count();
                let is_kept = !comment.starts_with("# ") || edited.contains(comment);
                assert!(is_kept || has_gone, "{change:?}\n{text}\n{edited}");
            }
            assert_eq!(edit(&edited, &change).as_ref(), Ok(&edited), "{change:?}");
            if let PolicyEdit::Set { place, .. } | PolicyEdit::Constraints { place, .. } = &change
                && remove_rule(&text, place).is_err()
                && let Ok(removed) = remove_rule(&edited, place)
            {
                assert!(are_alike(&removed, &text), "{change:?}\n{text}\n{removed}");
            }
            text = edited;
        }
    }
}

#[test]
fn a_mangled_file_is_refused_by_line_or_can_be_edited() {
    for dice in rounds(300) {
        let text = dice.mutate_text(&file(&dice), "[|]|[[rule]]|=|.|{|}|'''|client = 'a'|send");
        match Policy::parse(&text) {
            Err(error) => assert!(error.message.to_lowercase().contains("line "), "{error}"),
            Ok(_) => {
                let place = Place { client: Some("a".to_owned()), ..Place::default() };
                let (action, verdict) = (Action::Send, Verdict::Deny);
                let change = PolicyEdit::Set { action, verdict, place: place.clone() };
                let edited = edit(&text, &change).unwrap_or_else(|error| panic!("{error}\n{text}"));
                Policy::parse(&remove_rule(&edited, &place).unwrap()).unwrap();
            }
        }
    }
}

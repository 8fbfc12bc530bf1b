//! Quoted history folds only where no answer is lost.

use drawbridge_mail::{fold_quotes, is_forward, without_repeats};

use crate::make::html;

const WROTE: &str = "On 3 March 2026, Ann <ann@a.test> wrote:";
const OUTLOOK: &str = "From: Ann\nSent: Tuesday\nTo: Bo\nSubject: Hi\n\nOld";

#[test]
fn history_that_ends_a_message_folds() {
    for text in [
        format!("Yes.\n\n{WROTE}\n> Old\n>\n> > Older"),
        "Yes.\n\nOn 3 March 2026, Ann <\nann@a.test> wrote:\n\n> Old".to_owned(),
        "Yes.\n\nAm 03.03.26 um 10:00 schrieb Ann:\n> Alt".to_owned(),
        format!("Yes.\n\n> {WROTE}\n>\n> Old"),
        format!("Yes.\n\n-----Original Message-----\n{OUTLOOK}"),
        format!("Yes.\n________________\n{OUTLOOK}"),
        html("Yes.<div>On 3 March, Ann wrote:<br></div><blockquote><p>Old</p></blockquote>").text,
    ] {
        let folded = fold_quotes(&text);
        assert_eq!((&*folded.text, folded.folded), ("Yes.", true), "{text}");
    }
    assert_eq!(fold_quotes(&format!("Yes.\n{WROTE}\n> Old\n\n-- \nBo")).text, "Yes.\n\n-- \nBo");
}

#[test]
fn answers_forwards_and_quotations_stay() {
    for text in [
        format!("{WROTE}\n> When?\n\nAt six."),
        format!("Hello.\n{WROTE}\n> When?\nAt six.\n> Where?"),
        format!("{WROTE}\n> Nothing but a quote"),
        format!("My answers are below.\n\n{OUTLOOK}"),
        format!("Look.\n\n---------- Forwarded message ---------\n{OUTLOOK}"),
        "The contract says:\n> Pay by May.".to_owned(),
        html(&format!("Hi<p>{WROTE}<blockquote>When?</blockquote>At six.<blockquote>Bye")).text,
    ] {
        let folded = fold_quotes(&text);
        assert_eq!((&folded.text, folded.folded), (&text, false));
    }
    assert!(is_forward("Fwd: Hi") && is_forward("WG: Hi") && !is_forward("Re: Fwd: Hi"));
}

#[test]
fn a_thread_drops_only_quotes_that_it_has_already_shown() {
    let earlier = ["Shall we meet at the harbour on Friday?"];
    let reply = |quote| format!("Yes.\n\n{WROTE}\n> Shall we meet at the\n> harbour on {quote}?");
    assert_eq!(without_repeats(&reply("Friday"), &earlier).text, "Yes.");
    assert!(!without_repeats(&reply("Monday"), &earlier).folded);
}

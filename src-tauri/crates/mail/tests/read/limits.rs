//! No input panics, overflows the stack or grows without bound.

use std::cell::Cell;

use drawbridge_mail::{
    calendar_text, files, fold_quotes, headers, html_to_full_text, invitation, original_body,
    parse, without_repeats,
};

use crate::cases;
use crate::make::{html, multipart, part};

const PIECES: &str = "\r\n|\r\n\r\n|\r\n |--|=?|?=|=?utf-8?q?|\"|\\|(|<|>|;|:|*0*=|%|=|é|🎉|\u{200d}|\u{1b}$B|\0|\n> |\
    99999999999|-|<link:|https://|<table>|</table>|<tr>|<td>|</td>|<td colspan=3>|<caption>|<b hidden>|</b>|\
    <a href=x:é>|</a>|<p>|</p>|<li>|<ol>|<pre>|<br>|<blockquote>|</blockquote>|<div>|</div>|<img alt=é>|<body>|\
    <style>|</style>|b+*:nth-child(-2n){|display:none}|<!--|&#x|\nOn 1 May, A wrote:\n";

/// Mutations of each case.
const ROUNDS: usize = 15;

thread_local!(static PANICS: Cell<usize> = const { Cell::new(0) });

fn read_every_way(raw: &[u8]) {
    let body = parse(raw).body;
    assert_eq!(files(raw).len(), body.attachments.len());
    assert!(
        body.attachments.iter().all(|it| !it.name.is_empty() && !it.name.contains(['/', '\\']))
    );
    assert!(!body.text.contains(|char: char| char.is_control() && !matches!(char, '\n' | '\t')));
    assert!(fold_quotes(&body.text).text.len() <= body.text.len() + 2);
    let text = String::from_utf8_lossy(raw);
    without_repeats(&body.text, &[&text]);
    drop((headers(raw), invitation(raw), original_body(raw)));
    drop((html_to_full_text(&text), calendar_text(&text)));
    assert_eq!(PANICS.get(), 0, "{text:?}");
}

#[test]
fn mutated_mail_never_panics() {
    // The reader contains panics, so only a hook can see them.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICS.set(PANICS.get() + 1);
        report(panic);
    }));
    let mut random = fastrand::Rng::with_seed(1);
    let pieces: Vec<_> = PIECES.split('|').collect();
    for (_, case, _) in cases::all() {
        for _ in 0..ROUNDS {
            let mut raw = case.clone();
            for _ in 0..random.usize(1..8) {
                let start = random.usize(..=raw.len());
                let end = raw.len().min(start + random.usize(..12));
                let new = match random.u8(..4) {
                    0 => vec![random.u8(..)],
                    1 => raw[start..end].repeat(random.usize(..4)),
                    _ => pieces[random.usize(..pieces.len())].into(),
                };
                raw.splice(start..end, new);
            }
            read_every_way(&raw);
            let soup: String = (0..60).map(|_| pieces[random.usize(..pieces.len())]).collect();
            read_every_way(&part("text/html", soup));
        }
    }
}

#[test]
fn multiparts_are_opened_32_deep_and_the_rest_is_a_file() {
    let nested =
        |depth| (0..depth).fold(part("text/plain", "core"), |it, _| multipart("mixed", &[it]));
    let body = parse(&nested(32)).body;
    assert_eq!((&*body.text, body.damaged), ("core", false));
    let body = parse(&nested(500)).body;
    assert_eq!((&*body.text, body.damaged, body.attachments.len()), ("", true, 1));
}

#[test]
fn parts_past_2000_and_attached_mail_past_3_levels_are_not_read() {
    let body = parse(&multipart("mixed", &vec![part("image/png", "x"); 2_500])).body;
    assert_eq!((body.attachments.len(), body.damaged), (2_000, true));
    let attached = |depth| "Content-Type: message/rfc822\r\n\r\n".repeat(depth) + "\r\ncore";
    assert!(parse(attached(3).as_bytes()).body.text.ends_with("core"));
    assert!(!parse(attached(5_000).as_bytes()).body.text.contains("core"));
}

#[test]
fn a_page_is_cut_where_it_passes_a_limit() {
    let many_paths =
        format!("<style>x {}{{color:red}}</style>{}", "div ".repeat(20), "<div>".repeat(60));
    let long_link = format!("<p><a href=x:{}>{}", "y".repeat(20_000), "<p>z".repeat(5_000));
    let stray_ends = "<span>".repeat(3_000) + &"</q>".repeat(3_000);
    for page in ["<div>".repeat(20_001), many_paths, long_link, stray_ends] {
        let body = html(&format!("start{page}end"));
        assert!(body.damaged && body.text.starts_with("start") && !body.text.ends_with("end"));
        assert!(body.text.len() < 100 * page.len());
    }
    assert_eq!(html(&format!("{}deep", "<div>".repeat(19_000))).text, "deep");
}

#[test]
fn deep_brackets_do_not_overflow_the_stack() {
    for opener in ["(", ":not(", "@media all{", "p{color:rgb(from rgb("] {
        assert_eq!(html(&format!("<style>{}</style><p>a", opener.repeat(10_000))).text, "a");
    }
    assert_eq!(parse(format!("To: {}\r\n\r\na", "(".repeat(50_000)).as_bytes()).body.text, "a");
    assert_eq!(calendar_text(&"BEGIN:A\n".repeat(20_000)), "");
}

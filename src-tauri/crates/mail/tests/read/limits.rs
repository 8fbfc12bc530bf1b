//! No input overflows the stack or grows without bound.

use drawbridge_mail::{calendar_text, mask, original_body, parse};
use model::Appendix;

use crate::make::{html, multipart, part};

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

#[test]
fn text_past_4_mb_is_cut_between_words_and_says_so() {
    let long = format!("{} ", "word".repeat(500)).repeat(2_100) + "end";
    for media_type in ["text/plain", "text/html"] {
        let raw = multipart("mixed", &[part(media_type, &long), part("image/png", "x")]);
        let body = parse(&raw).body;
        let (text, note) = body.text.rsplit_once("\n\n").expect("a note");
        assert!(
            note.contains("too long")
                && text.len() > 3_990_000
                && long[text.len()..].starts_with(' ')
        );
        assert_eq!((body.damaged, body.attachments.len()), (false, 1));
    }
    assert_eq!(original_body(&part("text/plain", &long)), Appendix::Text(long));
}

#[test]
fn a_picture_inside_a_page_is_skipped_unless_a_rule_looks_into_it() {
    let page = format!("start<img alt=cat src='data:,{}x'><p>end", "é".repeat(600_000));
    assert_eq!(html(&page).text, "start [image: cat]\n\nend");
    let body = html(&format!("<style>[src$=x] + p {{display:none}}</style>{page}"));
    assert!(body.damaged && !body.text.contains("end"));
}

#[test]
fn a_rule_for_each_of_many_blocks_does_not_cut_the_page() {
    let rules: String = (0..3_000).map(|at| format!(".c{at} p{{color:#222}}")).collect();
    let blocks: String = (0..3_000).map(|at| format!("<div class=c{at}><p>{at}</div>")).collect();
    let body = html(&format!("<style>{rules}.c2999 p{{display:none}}</style>{blocks}"));
    assert!(!body.damaged && body.text.ends_with("2998"));
}

#[test]
fn a_code_is_found_where_two_windows_of_a_long_file_meet() {
    let text = ".".repeat((1 << 20) - 10) + "\nYour verification code is 482913.";
    assert!(mask::holds_secret(&multipart("mixed", &[part("text/csv; name=a.csv", text)])));
}

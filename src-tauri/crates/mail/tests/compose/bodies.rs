//! Text, Markdown and HTML, and what the owner is shown of them.

use drawbridge_mail::compose::{Purpose, build, preview, reopen};
use model::{Appendix, Code, Format, Letter};

use crate::{file, letter, send};

fn written(format: Format, text: &str) -> Letter {
    Letter { format, text: text.to_owned(), ..letter() }
}

fn html_of(raw: &[u8]) -> String {
    let Some(Appendix::Html(html)) = reopen(raw).0.appendix else { panic!("not HTML") };
    html
}

#[test]
fn plain_text_is_sent_as_it_is() {
    let text = format!("  <b>a</b> \n.\nFrom here =41\n{}\n-- \nRobin\u{200b}", "é".repeat(40_000));
    let shown = preview(&send(&written(Format::Text, &text), &[]));
    assert_eq!((shown.body, shown.html), (text, false));
}

#[test]
fn markdown_becomes_one_html_part() {
    let text = "**Hi** [site](https://example.org/?a=1)\nRobin\n\n| a |\n|---|\n| 1 |";
    let raw = send(&written(Format::Markdown, text), &[]);
    let html = html_of(&raw);
    assert!(
        html.contains(r#"<strong>Hi</strong> <a href="https://example.org/?a=1">site</a><br>"#)
    );
    assert!(html.contains("<td>1</td>"));
    assert!(!String::from_utf8(raw).unwrap().contains("multipart"));
}

#[test]
fn nothing_that_an_agent_wrote_loads_or_runs() {
    let html = r#"<p style="color:red">kept</p><img src="cid:logo">
<img src="https://remote.example/a" srcset="https://remote.example/b 2x"><img src="//remote.example/c">
<img src=" HTTP://remote.example"><image src="http://remote.example"><input type=image src="http://remote.example">
<link rel=stylesheet href="https://remote.example"><base href="https://remote.example">
<meta http-equiv=refresh content="0;url=https://remote.example"><style>@import "https://remote.example";</style>
<script>remote()</script><b onclick="remote()">b</b><a href="javascript:remote()" ping="https://remote.example">a</a>
<div style="background:url(https://remote.example);background-image:u\72l(https://remote.example);cursor:url(//remote.example)">d</div>
<table background="https://remote.example"><tr><td background="https://remote.example">t</table>
<iframe src="https://remote.example"></iframe><object data="https://remote.example"></object>
<video poster="https://remote.example"></video><svg><image href="https://remote.example"/></svg>
<form action="https://remote.example"></form><!--[if mso]><img src="https://remote.example"><![endif]-->"#;
    let markdown = format!("![chart](https://remote.example/d)\n\n{html}");
    for purpose in [Purpose::Send, Purpose::Draft] {
        for letter in [written(Format::Html, html), written(Format::Markdown, &markdown)] {
            let html = html_of(&build(&letter, &[], purpose).unwrap());
            assert!(!html.contains("remote"), "{html}");
            assert!(
                html.contains(r#"<p style="color:red">kept</p><img src="cid:logo">"#),
                "{html}"
            );
        }
    }
}

#[test]
fn deep_nesting_is_refused_and_long_lists_are_not() {
    for deep in [
        written(Format::Html, &"<div></x>".repeat(201)),
        written(Format::Markdown, &">".repeat(201)),
    ] {
        assert_eq!(build(&deep, &[], Purpose::Send).unwrap_err().code, Code::LimitExceeded);
    }
    let list = written(Format::Html, &"<li><b>a</b><br>".repeat(500));
    assert_eq!(html_of(&send(&list, &[])).matches("<li>").count(), 500);
}

#[test]
fn plain_text_stays_text_beside_html() {
    let markup = "<img src=\"https://remote.example\"> & more\nsecond line";
    let html = Some(Appendix::Html("<p>old</p>".to_owned()));
    let before = Letter { appendix: html, ..written(Format::Text, markup) };
    let quote = Some(Appendix::Text(markup.to_owned()));
    let after = Letter { appendix: quote, ..written(Format::Markdown, "new") };
    for raw in [send(&before, &[]), send(&after, &[])] {
        assert!(!html_of(&raw).contains("<img"));
        assert!(preview(&raw).body.contains(markup));
    }
}

#[test]
fn the_preview_shows_what_a_recipient_would_not_see() {
    let html = r#"<a href="https://example.org/?code=1234" title="tip">here</a>
        <span style="font-size:0">tiny</span>"#;
    let shown = preview(&send(&written(Format::Html, html), &[file("a.txt", b"12345")]));
    for part in ["here <https://example.org/?code=1234>", "tip", "tiny"] {
        assert!(shown.body.contains(part), "{}", shown.body);
    }
    let files: Vec<_> =
        shown.files.iter().map(|file| (&*file.name, &*file.media_type, file.size)).collect();
    assert_eq!(files, [("a.txt", "text/plain", 5)]);

    let only_hidden = written(Format::Html, r#"<p style="font-size:0">all of it</p>"#);
    assert_eq!(preview(&send(&only_hidden, &[])).body, "all of it");
}

#[test]
fn the_preview_shows_a_picture_s_address_however_long_it_is() {
    let markdown = format!("![](cid:carried{})", "é".repeat(200_000));
    assert!(preview(&send(&written(Format::Markdown, &markdown), &[])).body.contains("carried"));
}

#[test]
fn the_preview_of_an_alternative_is_its_html_half() {
    let shown = preview(
        b"Content-Type: multipart/alternative; boundary=b\r\n\r\n--b\r\n\r\nPay 10\r\n\
          --b\r\nContent-Type: text/html\r\n\r\n<p>Pay 900</p>\r\n--b--\r\n",
    );
    assert_eq!((&*shown.body, shown.html), ("Pay 900", true));
}

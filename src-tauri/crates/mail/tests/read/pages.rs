//! HTML as a person would see it.

use drawbridge_mail::html_to_full_text;

use crate::make::html;

#[test]
fn layout_becomes_compact_text() {
    for (page, expected) in [
        (
            "<title>T</title><style>p{margin:0}</style><script>a<b</script>x &amp; y&nbsp;&euro;",
            "x & y €",
        ),
        ("<h1>A</h1><p>b<br>c<p>in<b>voi</b>ce", "A\n\nb\nc\n\ninvoice"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n  - b\n4. c"),
        ("a<blockquote>b<blockquote>c</blockquote></blockquote>d", "a\n> b\n>> c\nd"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<table><tr><th>A<th>B<th>C<tr><td>1<td><td>3</table>", "A | B | C\n1 | | 3"),
        ("<table><tr><td><p>Tea</p><td><div>4.50</div></table>", "Tea | 4.50"),
        ("<a href='https://a.test/?a=1&amp;b'>Pay</a>", "Pay <https://a.test/?a=1&b>"),
        ("<a href='https://a.test/'>https://a.test</a>", "https://a.test"),
        ("<a href='https://b.test'>https://a.test</a>", "https://a.test <https://b.test>"),
        ("<a href='https://a.test/a b>'><img src=x></a>", "<https://a.test/a%20b%3E>"),
        ("<a href='javascript:go()'>Go</a><img src='data:image/png;base64,AAAA'>", "Go"),
        ("<!--[if mso]><table><tr><td><![endif]-->a", "a"),
    ] {
        let body = html(page);
        assert_eq!(
            (&*body.text, body.hidden_text, body.damaged),
            (expected, false, false),
            "{page}"
        );
    }
}

#[test]
fn long_links_become_references_that_a_sender_cannot_write() {
    let target = format!("https://bank.test@click.test/{}", "x".repeat(80));
    let body = html(&format!("<a href={target}>A</a> &lt;link:1 bank.test> ({target})."));
    assert_eq!(body.text, "A <link:1 click.test> &lt;link:1 bank.test> (<link:1 click.test>).");
    assert_eq!(body.links, [target]);
}

#[test]
fn hidden_text_is_withheld_and_reported() {
    let styles = [
        "display:NONE !important;display:block",
        r"d\69splay:/**/none",
        "display:none;display:nonsense",
        "visibility:collapse",
        "opacity:0.01",
        "font-size:1px",
        "font:0/0 a",
        "font-size:.01em",
        "color:transparent",
        "color:#fefefe",
        "color:rgb(0,0,128);background:navy",
        "color:hsla(0,0%,0%,0)",
        "max-height:0;overflow:hidden",
        "position:absolute;left:-9999px",
        "text-indent:-100em",
        "position:absolute;clip:rect(0,0,0,0)",
        "transform:scale(0)",
    ];
    let pages = [
        "<div hidden>secret</div>",
        "<template><p>secret</p></template>",
        "<!-- secret -->",
        "<font color=white>secret</font>",
        "<table bgcolor=000000><tr><td>secret</table>",
        "<img alt=secret width=1 height=1>",
        "<p class=a>secret</p><style>.a{display:none}</style>",
        "<style>#a>b+i{display:none}</style><p id=a><b></b><i>secret</i></p>",
        "<style>@media screen{[data-a]{opacity:0}}</style><p data-a>secret</p>",
        "<style>.a{display:none!important}</style><p class='b a' style=display:block>secret</p>",
        "<style>.a{color:var(--c);display:var(--d)}</style><p class=a>secret</p>",
        "<div hidden></span></td>secret</div>",
        "<p><b style=display:none></p><p>secret</p></b>",
    ];
    let styled = styles.map(|style| format!("<div style='{style}'><span>secret</span></div>"));
    for page in styled.iter().map(String::as_str).chain(pages) {
        let body = html(&format!("<div>one</div>{page}<div>two</div>"));
        let words: Vec<_> = body.text.split_whitespace().collect();
        assert_eq!((words, body.hidden_text), (vec!["one", "two"], true), "{page}");
        assert!(html_to_full_text(page).contains("secret"), "{page}");
    }
}

#[test]
fn visible_text_stays() {
    for page in [
        "<div style=font-size:0><p style=font-size:14px>shown",
        "<div style=visibility:hidden><p style=visibility:visible>shown",
        "<table><tr><td bgcolor=#123456><font color=white>shown",
        "<div style='background:url(a.png)'><p style=color:#fff>shown",
        "<style>body{background:#111;color:#fff}</style><body>shown",
        "<style>@media (max-width:600px){p{display:none}} @media print{p{display:none}}</style><p>shown",
        "<style>p{display:none} p.a{display:block} p:hover{opacity:0}</style><p class=a>shown",
        "<style>.a p{display:none}</style><div class=a></div><p>shown",
        "<p style='height:0;color:#999;font-size:9px;mso-hide:all'>shown",
        "<p hidden>&nbsp;<p>shown",
        "<!--[if !mso]><!--><p>shown</p><!--<![endif]-->",
    ] {
        let body = html(page);
        assert_eq!((&*body.text, body.hidden_text), ("shown", false), "{page}");
    }
}

#[test]
fn a_newsletter_with_many_rules_and_deep_tables_is_whole_and_small() {
    let rules: String = (0..60).map(|n| format!(".c{n} td,.c{n} a{{color:#333}}")).collect();
    let cell = "<table role=presentation width=100%><tr><td class=cell style='font-size:16px;padding:12px 24px'>";
    let (open, close) = (cell.repeat(6), "</td></tr></table>".repeat(6));
    let link = |n| format!("https://click.test/{n}/{}", "x".repeat(200));
    let story = |n| format!("{open}<h2>Story {n}</h2><a href='{}'>More</a>{close}", link(n));
    let body = html(&format!("<style>{rules}</style>{}", (1..=20).map(story).collect::<String>()));
    let expected: Vec<_> =
        (1..=20).map(|n| format!("Story {n}\nMore <link:{n} click.test>")).collect();
    assert_eq!((body.text, body.damaged), (expected.join("\n"), false));
    assert_eq!(body.links, (1..=20).map(link).collect::<Vec<_>>());
}

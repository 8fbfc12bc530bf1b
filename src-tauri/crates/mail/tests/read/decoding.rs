//! Charsets, encoded words, addresses, dates and invisible characters.

use base64::prelude::{BASE64_STANDARD, Engine};
use drawbridge_mail::{clean, headers, parse, parse_head};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, GB18030, ISO_2022_JP, KOI8_U, SHIFT_JIS, UTF_8, WINDOWS_1251,
    WINDOWS_1252, WINDOWS_1254,
};
use model::{Dmarc, Head};

use crate::make::{encoded_part, html, names, part};

fn head(fields: &str) -> Head {
    parse_head(fields.as_bytes())
}

#[test]
fn one_decoder_serves_bodies_subjects_senders_and_file_names() {
    for (label, encoding, text) in [
        ("Shift_JIS", SHIFT_JIS, "会議の資料①"),
        ("cp932", SHIFT_JIS, "会議の資料"),
        ("euc-jp", EUC_JP, "請求書を送付"),
        ("ISO-2022-JP", ISO_2022_JP, "請求書を送付"),
        ("us-ascii", ISO_2022_JP, "請求書を送付"),
        ("ks_c_5601-1987", EUC_KR, "똠방각하 회의"),
        ("cp949", EUC_KR, "똠방각하 회의"),
        ("big5", BIG5, "會議記錄"),
        ("gb2312", GB18030, "朱镕基𠀀"),
        ("cp936", GB18030, "会议记录"),
        ("gb2312", UTF_8, "会议记录在这里"),
        ("koi8-u", KOI8_U, "Привіт ґанок"),
        ("cp1251", WINDOWS_1251, "Счёт №5"),
        ("iso-8859-9", WINDOWS_1254, "Teşekkür €"),
        ("us-ascii", WINDOWS_1252, "“Café” €5"),
        ("utf-8", WINDOWS_1252, "Grüße €5"),
        ("iso-8859-1", UTF_8, "Grüße €5"),
        ("x-unknown", UTF_8, "Grüße"),
    ] {
        let bytes = encoding.encode(text).0;
        let word = format!("=?{label}?B?{}?=", BASE64_STANDARD.encode(&bytes));
        let fields = format!("text/plain; charset=\"{label}\"; name=\"{word}\"");
        let fields = format!("{fields}\r\nSubject: {word}\r\nFrom: {word} <a@example.com>");
        let read = parse(&encoded_part(&fields, &bytes));
        let found =
            [&read.head.subject, &read.head.from.name, &read.body.text, names(&read.body)[0]];
        assert_eq!(found, [text; 4], "{label}");

        let raw =
            [b"Subject: ", &*bytes, b"\r\n", &part(&format!("text/plain; charset={label}"), "")];
        assert_eq!(parse_head(&raw.concat()).subject, text, "unencoded {label}");
    }
}

#[test]
fn a_charset_may_be_named_in_the_page_or_by_a_mark_or_be_utf_7() {
    let page = [b"<meta charset='windows-1251'><p>", &*WINDOWS_1251.encode("Привет").0].concat();
    assert_eq!(parse(&part("text/html", page)).body.text, "Привет");
    let wide = encoded_part("text/plain; charset=utf-16", b"\xfe\xff\0H\0\xe9");
    assert_eq!(parse(&wide).body.text, "Hé");
    assert_eq!(parse(&part("text/plain; charset=utf-7", "Caf+AOk- noir")).body.text, "Café noir");
}

#[test]
fn words_and_continuations_may_be_split_at_any_byte() {
    let text = "Zoë, 会議 🎉.pdf";
    for at in 1..text.len() {
        let (first, second) = text.as_bytes().split_at(at);
        let escaped = |bytes: &[u8], sign: char| -> String {
            bytes.iter().map(|byte| format!("{sign}{byte:02X}")).collect()
        };
        let words = format!(
            "=?UTF-8?B?{}?=\r\n =?utf-8?q?{}?=",
            BASE64_STANDARD.encode(first),
            escaped(second, '=')
        );
        let read = head(&format!("Subject: {words}\r\nTo: {words} <z@example.com>, y@example.com"));
        assert_eq!((&*read.subject, &*read.to[0].name, read.to.len()), (text, text, 2), "{at}");
        assert_eq!(headers(format!("X-Note: {words}").as_bytes())[0].1, text);

        let (first, second) = (escaped(first, '%'), escaped(second, '%'));
        let continued = format!("application/pdf; name*1*={second};\r\n name*0*=utf-8'en'{first}");
        assert_eq!(names(&parse(&part(&continued, "x")).body), [text]);
    }
}

#[test]
fn addresses_are_told_apart_from_what_their_names_hold() {
    for (field, expected) in [
        ("\"Vale, Robin\" <r@a.test>, b@a.test", &["r@a.test", "b@a.test"][..]),
        ("Vale, Robin <r@a.test>", &["r@a.test"]),
        ("\"x@b.test, <y@b.test>\" <r@a.test>", &["r@a.test"]),
        ("=?utf-8?q?x=40b.test=2C_=3Cy=40b.test=3E?= <r@a.test>", &["r@a.test"]),
        ("r@a.test (Vale, Robin), (none) b@a.test", &["r@a.test", "b@a.test"]),
        ("A: r@a.test, b@a.test; B:; c@a.test", &["r@a.test", "b@a.test", "c@a.test"]),
        ("r@a.test; b@a.test,,", &["r@a.test", "b@a.test"]),
        ("r@a.test\r\nTo: b@a.test", &["r@a.test", "b@a.test"]),
        ("Jörg <jörg@bücher.test>", &["jörg@bücher.test"]),
        ("undisclosed-recipients:;", &[]),
        ("<>", &[]),
    ] {
        let found: Vec<_> =
            head(&format!("To: {field}")).to.into_iter().map(|to| to.email).collect();
        assert_eq!(found, expected, "{field}");
    }
}

#[test]
fn odd_dates_are_read_and_false_ones_are_not() {
    let date = |value: &str| head(&format!("Date: {value}")).date;
    let expected = "2026-03-04T15:30:00Z".parse::<jiff::Timestamp>().unwrap().as_second();
    for value in [
        "4 Mar 26 10:30 EST",
        "Mon, 04 Mar 2026 16:30:00 +0100 (CET)",
        "Wed,\r\n 4 (day) March 2026 21:00:00 +05:30",
        "Wed Mar  4 15:30:00 2026",
        "Wednesday, March 4, 2026 3:30 PM",
        "04-Mar-2026 17:30:00 GMT+2",
        "4 Mar 126 15:30:00 -0000",
        "2026-03-04T16:30:00+01:00",
        "2026-03-04T15:30:00",
        "2026/03/04 15:30:00",
        "2026 Mar 4 15:30:00 UT",
    ] {
        assert_eq!(date(value), Some(expected), "{value}");
    }
    for value in [
        "",
        "soon",
        "31 Feb 2026 10:00 +0000",
        "Thu, 1 Jan 1970 00:00:00 -0500",
        "4 Mar 2026 25:00",
    ] {
        assert_eq!(date(value), None, "{value}");
    }
}

#[test]
fn ids_lists_robots_and_dmarc_are_read() {
    let read = head(
        "Message-ID: <x@protonmail.internalid>\r\nReferences: <a@x> <b@x>\r\n <y@protonmail.internalid>\r\n\
         In-Reply-To: <b@x>\r\nList-Id: News <News.Example.com>\r\nList-Unsubscribe: <https://a.test/u>\r\n\
         Auto-Submitted: auto-replied\r\nAuthentication-Results: mx; spf=pass (dmarc=pass); dmarc=fail",
    );
    assert_eq!((read.message_id, read.ancestors), (None, vec!["a@x".into(), "b@x".into()]));
    assert_eq!(read.list.unwrap().id, "news.example.com");
    assert_eq!((read.automatic, read.dmarc), (true, Dmarc::Fail));
    assert!(!head("From: ann@a.test\r\nAuto-Submitted: no").automatic);
}

#[test]
fn invisible_characters_go_and_needed_ones_stay() {
    for kept in ["👩‍👩‍👧 ❤️‍🔥 1️⃣", "می\u{200c}خواهم", "क्\u{200d}ष", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"]
    {
        assert_eq!(clean(kept), (kept.to_owned(), false));
    }
    for (text, expected, is_hidden) in [
        ("in\u{200b}voi\u{ad}ce", "invoice", false),
        ("a\u{e0068}\u{e0069}", "a", true),
        ("🏴\u{e0068}\u{e0069}\u{e007f}", "🏴", true),
        ("😀\u{e0158}\u{e0159}", "😀", true),
        ("a\u{200b}\u{200c}\u{200b}\u{200c}b", "ab", true),
        ("a\u{202e}fdp.exe", "afdp.exe", true),
    ] {
        assert_eq!(clean(text), (expected.to_owned(), is_hidden));
    }
    let body = html("<p>a&#xE0068;&#xE0069;b</p>");
    assert_eq!((&*body.text, body.hidden_text), ("ab", true));
    let read = head("Subject: =?utf-8?q?one=0D=0ATo:_two?=\r\nFrom: A\u{e0068}nn <a@a.test>");
    assert_eq!((&*read.subject, &*read.from.name, read.hidden_text), ("one To: two", "Ann", true));
}

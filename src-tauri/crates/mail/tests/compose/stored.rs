//! Replies, forwards and drafts that somebody else wrote.

use drawbridge_mail::compose::{Purpose, build, forward, preview, reopen, reply};
use drawbridge_mail::parse;
use model::{Address, Appendix, Letter};

use crate::{header, own, people, send};

const PAGE: &str = "<html><head><style>p{color:red}</style></head><body>\
    <p>Caf\u{e9}</p><img src=\"cid:logo@x\"><img src=\"https://example.org/a.png\"></body></html>";

fn rich() -> Vec<u8> {
    format!(
        "From: Ann <ann@example.org>\nTo: shop@example.com\nBcc: quiet@example.org\n\
         Subject: FW: <b>Logo\nDate: Mon, 4 Jan 2027 10:00:00 +0100\nMessage-ID: <p@example.org>\n\
         Content-Type: multipart/mixed; boundary=m\n\n\
         --m\nContent-Type: multipart/alternative; boundary=a\n\n--a\n\nplain half\n\
         --a\nContent-Type: multipart/related; boundary=r\n\n\
         --r\nContent-Type: text/html; charset=utf-8\n\n{PAGE}\n\
         --r\nContent-Type: image/png; name=logo.png\nContent-ID: <logo@x>\n\
         Content-Transfer-Encoding: base64\n\niVBORwD/\n--r--\n--a--\n\
         --m\nContent-Type: text/csv; charset=koi8-r\nContent-Transfer-Encoding: base64\n\
         Content-Disposition: attachment; filename*=utf-8''%C3%A9.csv\n\n8NLJCg==\n--m--\n"
    )
    .replace('\n', "\r\n")
    .into_bytes()
}

fn answer(headers: &str, all: bool) -> Letter {
    reply(&parse(format!("{headers}\n\nText").as_bytes()), &own(), all)
}

/// `from > to / cc`, with local parts only.
fn route(headers: &str, all: bool) -> String {
    let letter = answer(&headers.replace('@', "@example.com"), all);
    let list = |list: &[Address]| {
        list.iter()
            .map(|address| address.email.replace("@example.com", ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    format!("{} > {} / {}", list(&[letter.from]), list(&letter.to), list(&letter.cc))
}

#[test]
fn a_reply_finds_its_sender_and_recipients() {
    for (headers, all, expected) in [
        ("From: ann@\nTo: bo@, SHOP@\nCc: cy@", false, "shop > ann / "),
        ("From: ann@\nTo: bo@, shop@\nCc: robin+x@, ANN@, cy@, bo@", true, "shop > ann / bo cy"),
        ("From: ann@\nTo: shop+orders@", false, "shop+orders > ann / "),
        ("From: ann@\nTo: list@\nDelivered-To: shop@", true, "shop > ann / list"),
        ("From: ann@\nTo: undisclosed-recipients:;", true, "robin > ann / "),
        ("From: ann@\nTo: Team: bo@, robin@;, \"Lee, Cy\" <cy@>", true, "robin > ann / bo cy"),
        ("From: ann@\nReply-To: desk@, bo@\nTo: robin@, bo@, cy@", true, "robin > desk bo / cy"),
        ("From: ann@\nReply-To: robin@\nTo: robin@", false, "robin > ann / "),
        ("From: shop@\nReply-To: shop@\nTo: ann@, robin@\nCc: bo@", false, "shop > ann / "),
        ("From: shop@\nTo: ann@\nCc: bo@\nBcc: quiet@", true, "shop > ann / bo"),
        ("From: robin@\nTo: robin@", true, "robin > robin / "),
        ("To: robin@, bo@", false, "robin >  / "),
    ] {
        assert_eq!(route(headers, all), expected, "{headers}");
    }
    assert_eq!(answer("To: Not My Name <shop+a@example.com>", false).from.name, "Robin's Shop");
}

#[test]
fn a_subject_gets_one_re() {
    for (subject, expected) in [
        ("Plans", "Re: Plans"),
        ("RE: AW: Re[2]:re : Plans: May", "Re: Plans: May"),
        ("Fwd: Re: Plans", "Re: Fwd: Re: Plans"),
        ("Report: 10:30", "Re: Report: 10:30"),
        ("", "Re:"),
    ] {
        assert_eq!(answer(&format!("Subject: {subject}"), false).subject, expected);
    }
}

#[test]
fn a_reply_threads_as_a_send_and_as_a_draft() {
    let parent = "From: ann@example.org\nMessage-ID: <p@x>\nX-Pm-Internal-Id: Ab==\n\
        Delivered-To: robin@example.com\nIn-Reply-To: <b@x>\n\
        References: <a@x> <\u{e9}@x> <b@x> <Ab==@protonmail.internalid>";
    let letter = answer(parent, false);
    let draft = build(&letter, &[], Purpose::Draft).unwrap();
    for raw in [&send(&letter, &[]), &draft] {
        assert_eq!(
            header(raw, "References").unwrap(),
            "<a@x> <b@x> <Ab==@protonmail.internalid> <p@x>"
        );
        assert_eq!(header(raw, "In-Reply-To").unwrap(), "<p@x>");
    }
    assert_eq!(header(&send(&reopen(&draft).0, &[]), "In-Reply-To").unwrap(), "<p@x>");
}

#[test]
fn threading_names_neither_a_draft_nor_the_wrong_parent() {
    let draft = b"From: robin@example.com\nX-Pm-Internal-Id: D\nMessage-ID: <d@x>\n\
        References: <D@protonmail.internalid>\n\nText";
    assert_eq!(forward(draft, &own()).0.ancestors, ["d@x"]);
    assert!(reopen(draft).0.ancestors.is_empty());
    assert!(answer("From: ann@example.org\nReferences: <a@x>", false).ancestors.is_empty());
}

#[test]
fn a_reply_quotes_the_text_it_was_given_with_whole_links() {
    let link = format!("https://example.org/{}", "a".repeat(90));
    let raw = format!(
        "From: Ann <ann@example.org>\nDate: Mon, 4 Jan 2027 10:00:00 +0100\n\nCode 481516\n\n{link}\n> older"
    );
    let mut parent = parse(raw.as_bytes());
    assert_eq!(parent.body.links.len(), 1);
    parent.body.text = parent.body.text.replace("481516", "[masked] <link:0 x> <link:2 y>");
    let letter = Letter { text: "Thanks".to_owned(), ..reply(&parent, &own(), false) };
    let expected = format!(
        "Thanks\n\nOn Mon, 4 Jan 2027 at 09:00 UTC, Ann <ann@example.org> wrote:\n\
         > Code [masked] <link:0 x> <link:2 y>\n>\n> <{link}>\n>> older"
    );
    assert_eq!(preview(&send(&letter, &[])).body, expected);
}

#[test]
fn a_forward_carries_the_html_and_every_file() {
    let (letter, files) = forward(&rich(), &own());
    let raw =
        send(&Letter { to: people("bo@example.org"), text: "Look".to_owned(), ..letter }, &files);
    let (sent, sent_files) = reopen(&raw);
    assert_eq!((&*sent.from.email, &*sent.subject), ("shop@example.com", "Fwd: <b>Logo"));
    assert_eq!((sent.ancestors, sent.is_reply), (vec!["p@example.org".to_owned()], false));
    assert!(matches!(sent.appendix, Some(Appendix::Html(html)) if html.ends_with(PAGE)));
    let sent_files: Vec<_> = sent_files
        .iter()
        .map(|file| (&*file.name, &*file.media_type, file.content_id.as_deref(), &file.bytes[..]))
        .collect();
    let expected = [
        ("logo.png", "image/png", Some("logo@x"), &b"\x89PNG\0\xff"[..]),
        ("é.csv", "text/csv; charset=koi8-r", None, b"\xf0\xd2\xc9\n"),
    ];
    assert_eq!(sent_files, expected);
    let body = preview(&raw).body;
    assert!(body.starts_with("Look\n") && !body.contains("quiet"), "{body}");
    assert!(body.contains(
        "From: Ann <ann@example.org>\nDate: Mon, 4 Jan 2027 at 09:00 UTC\nSubject: FW: <b>Logo"
    ));
}

#[test]
fn editing_a_foreign_draft_keeps_whatever_was_not_changed() {
    let (letter, files) = reopen(&rich());
    assert_eq!(letter.appendix, Some(Appendix::Html(PAGE.to_owned())));
    assert_eq!((&letter.bcc, files.len()), (&people("quiet@example.org"), 2));
    let edited = Letter { subject: "Grüße".to_owned(), ..letter };
    assert_eq!(reopen(&build(&edited, &files, Purpose::Draft).unwrap()), (edited, files));
}

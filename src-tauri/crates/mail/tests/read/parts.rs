//! What is body, what is a file, and what reads as facts.

use drawbridge_mail::{calendar_text, files, invitation, original_body, parse};
use model::Appendix;

use crate::make::{encoded_part, multipart, names, part};

fn text(raw: &[u8]) -> String {
    parse(raw).body.text
}

#[test]
fn the_alternative_with_something_to_read_is_the_body() {
    let both = |plain: &str, html: &str| [part("text/plain", plain), part("text/html", html)];
    for (mut parts, expected) in [
        (both("View this mail in a browser.", "<p>Real</p>"), "Real"),
        (both("", "<p>Real</p>"), "Real"),
        (both("Real", "<html><body>&nbsp;</body></html>"), "Real"),
    ] {
        assert_eq!(text(&multipart("alternative", &parts)), expected);
        parts.reverse();
        assert_eq!(text(&multipart("alternative", &parts)), expected);
    }
}

#[test]
fn text_around_files_and_a_list_footer_join_in_order() {
    let pdf = encoded_part("application/pdf; name=a.pdf", "%PDF");
    let rich = multipart("mixed", &[part("text/html", "One"), pdf, part("text/html", "Two")]);
    let letter = multipart("alternative", &[part("text/plain", "One Two"), rich]);
    let raw = multipart("mixed", &[letter, part("text/plain", "a < b")]);
    let body = parse(&raw).body;
    assert_eq!((&*body.text, names(&body)), ("One\n\nTwo\n\na < b", vec!["a.pdf"]));
    assert!(matches!(original_body(&raw), Appendix::Html(html) if html.contains("a &lt; b")));
}

#[test]
fn flowed_text_is_unwrapped_within_each_quote_depth() {
    let flowed = "> one \r\n> two \r\n>> three\r\n From me \r\nto you\r\n-- \r\nAnn";
    let expected = "> one two\n>> three\nFrom me to you\n-- \nAnn";
    assert_eq!(text(&part("text/plain; format=Flowed", flowed)), expected);
    assert_eq!(text(&part("text/plain; format=flowed; DelSp=Yes", "会 \r\n議")), "会議");
    assert_eq!(text(&part("text/plain", "one \r\ntwo")), "one\ntwo");
}

#[test]
fn a_file_name_is_one_harmless_component() {
    let long = format!("name={}.pdf", "é".repeat(300));
    let cut = format!("{}.pdf", "é".repeat(98));
    for (parameter, expected) in [
        ("name=\"../../.ssh/keys\"", "keys"),
        (r#"name="C:\Users\a\b.pdf""#, "b.pdf"),
        ("name*=utf-8''..%2F..%5Cb%00.pdf", "b.pdf"),
        ("name=\"=?utf-8?q?..=2Fb.pdf?=\"", "b.pdf"),
        ("name=\"..\"", "attachment.pdf"),
        ("name=\"a;b:c.pdf\"", "a;b_c.pdf"),
        ("name=two words.pdf", "two words.pdf"),
        ("name=NUL.pdf", "_NUL.pdf"),
        (&long, &cut),
    ] {
        let body = parse(&part(&format!("application/pdf; {parameter}"), "x")).body;
        assert_eq!(names(&body), [expected]);
    }
}

#[test]
fn a_picture_is_inline_only_where_the_page_shows_it() {
    let picture = |id| encoded_part(&format!("image/png\r\nContent-ID: <{id}>"), "png");
    let page = part("text/html", "<img src='cid:a%40x' alt=Map>");
    let body = parse(&multipart("related", &[page, picture("a@x"), picture("b@x")])).body;
    let found: Vec<_> = body.attachments.iter().map(|file| (file.inline, file.size)).collect();
    assert_eq!((&*body.text, found), ("[image: Map]", vec![(true, 3), (false, 3)]));
}

#[test]
fn attached_mail_is_read_and_offered_byte_for_byte() {
    let inner = "From: a@a.test\r\nSubject: Re: a/b\r\n\r\nInner words\r\n";
    for attached in [part("message/rfc822", inner), encoded_part("message/rfc822", inner)] {
        let raw = multipart("mixed", &[attached, part("text/plain", "Outer")]);
        let expected =
            "Outer\n\n[Attached message]\nFrom: a@a.test\nSubject: Re: a/b\n\nInner words";
        assert_eq!(text(&raw), expected);
        let file = &files(&raw)[0];
        assert_eq!((&*file.name, &*file.bytes), ("Re a b.eml", inner.as_bytes()));
    }
}

#[test]
fn winmail_gives_each_file_and_stays_on_offer_when_it_is_broken() {
    let attribute = |id: u16, value: &[u8]| {
        let length = u32::try_from(value.len()).unwrap().to_le_bytes();
        [&[2][..], &id.to_le_bytes(), &[0, 0], &length, value, &[0, 0]].concat()
    };
    let file = |name: &[u8], data: &[u8]| {
        [attribute(0x9002, &[0; 14]), attribute(0x8010, name), attribute(0x800f, data)].concat()
    };
    let start = [b"\x78\x9f\x3e\x22\0\0".to_vec(), attribute(0x800c, b"Hello\0")].concat();
    let whole = [start, file(b"..\\caf\xe9.txt\0", b"one"), file(b"b.pdf\0", b"two")].concat();
    let read =
        |bytes| parse(&encoded_part("application/octet-stream; name=winmail.dat", bytes)).body;
    let body = read(&whole[..]);
    assert_eq!((&*body.text, names(&body)), ("Hello", vec!["café.txt", "b.pdf"]));
    let body = read(&whole[..whole.len() - 4]);
    assert_eq!((body.damaged, names(&body)), (true, vec!["café.txt", "winmail.dat"]));
}

#[test]
fn a_bounce_names_each_recipient_and_the_returned_mail() {
    let status = "Reporting-MTA: dns; mx.test\r\n\r\nFinal-Recipient: rfc822; a@a.test\r\nAction: failed\r\n\
        Diagnostic-Code: smtp; 550 No such\r\n user\r\n\r\nFinal-Recipient: rfc822;b@a.test\r\nAction: delayed\r\n";
    let parts =
        [part("message/delivery-status", status), part("text/rfc822-headers", "Subject: Hi\r\n")];
    let read = parse(&multipart("report", &parts));
    let expected = "[Delivery report]\nRecipient: a@a.test\nAction: failed\nReason: 550 No such user\n\
        Recipient: b@a.test\nAction: delayed\n\n[Attached message]\nSubject: Hi";
    assert_eq!((&*read.body.text, &*read.head.subject, read.head.automatic), (expected, "", true));
}

#[test]
fn signed_mail_reads_as_its_text_and_is_never_called_verified() {
    let expected = "- Hello\n\n[Signed message. The signature was not checked.]";
    let content = part("text/plain", "- Hello");
    let detached = [content.clone(), part("application/pgp-signature", "c2ln")];
    assert_eq!(text(&multipart("signed", &detached)), expected);

    let armoured = "-----BEGIN PGP SIGNED MESSAGE-----\r\nHash: SHA256\r\n\r\n- - Hello\r\n\
        -----BEGIN PGP SIGNATURE-----\r\n\r\nc2ln\r\n-----END PGP SIGNATURE-----\r\n";
    assert_eq!(text(&part("text/plain", armoured)), expected);

    let start = b"\x30\x80\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02\xa0\x80\x04";
    let opaque = [&start[..], &[content.len() as u8], &content, b"\0\0"].concat();
    assert_eq!(text(&encoded_part("application/pkcs7-mime", opaque)), expected);
}

#[test]
fn an_invitation_in_an_outlook_zone_gives_its_time_in_utc() {
    let ics = "BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VTIMEZONE\nTZID:W. Europe Standard Time\n\
        BEGIN:STANDARD\nDTSTART:16010101T030000\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\n\
        BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT\n\
        END:VTIMEZONE\nBEGIN:VEVENT\nUID:u1\nSUMMARY:Plan\\, th\n en act\nORGANIZER;CN=\"Ann: A\":mailto:a@a.test\n\
        DTSTART;TZID=W. Europe Standard Time:20260702T140000\nDURATION:PT90M\n\
        BEGIN:VALARM\nDESCRIPTION:Reminder\nEND:VALARM\nEND:VEVENT\nEND:VCALENDAR\n";
    let facts = calendar_text(ics);
    assert!(facts.starts_with("[Calendar invitation]\nTitle: Plan, then act\n"), "{facts}");
    assert!(facts.contains("(2026-07-02T12:00:00Z to 2026-07-02T13:30:00Z)"), "{facts}");
    assert!(!facts.contains("Reminder"));
    let twice = multipart("mixed", &[part("text/calendar", ics), part("application/ics", ics)]);
    assert_eq!(text(&twice), facts);
    assert_eq!(invitation(&twice).unwrap().organizer.email, "a@a.test");
    assert_eq!(invitation(&part("text/calendar", ics.replace("REQUEST", "CANCEL"))), None);
}

#[test]
fn a_broken_message_gives_what_it_has_and_says_so() {
    for raw in [
        part("multipart/mixed; boundary=missing", "Hello"),
        part("multipart/mixed", "Hello"),
        part("multipart/mixed; boundary=b", "--b\r\n\r\nHello"),
        part("text/plain\r\nContent-Transfer-Encoding: base64", "SGVs*bG8"),
        b"Subject: no blank line\r\nHello".to_vec(),
    ] {
        let body = parse(&raw).body;
        assert_eq!((&*body.text, body.damaged), ("Hello", true));
    }
}

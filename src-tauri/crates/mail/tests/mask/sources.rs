//! Raw source, and mail that is passed on.

use crate::*;

const SECRET: &str = "Your verification code is 482913.";

#[test]
fn a_message_without_a_secret_holds_none() {
    let html = "<style>p{color:#482913}</style><p>Order 55120934. <a href='https://example.com/login'>Sign in</a>";
    let raw = message("Your order", &part("text/html", html));
    assert!(!mask::holds_secret(raw.as_bytes()));
}

#[test]
fn a_secret_in_any_part_is_found_and_no_encoding_of_it_is_given_out() {
    let hello = || part("text/html", "<p>Hello</p>");
    let inner = message("Hi", &part("text/plain", SECRET));
    let hidden = message("Hi", &part("text/html", &format!("<p hidden>{SECRET}</p>Hello")));
    let attached = |raw: &str| format!("Content-Type: message/rfc822\r\n\r\n{raw}");
    let contents = [
        part("text/plain", SECRET),
        "Content-Transfer-Encoding: quoted-printable\r\n\r\nYour login code: =34=382=\r\n913"
            .into(),
        part(
            "text/html",
            "<div style='display:none'>Login code: &#52;82<b id=a>913</b></div>Hello",
        ),
        part("text/html", &format!("<!-- {SECRET} -->Hello")),
        part("text/html", "Hello<a href='https://example.com/reset?token=482913'></a>"),
        multipart("alternative", &[part("text/plain", SECRET), hello()]),
        multipart("mixed", &[hello(), part("text/plain; name=a.txt", SECRET)]),
        multipart("mixed", &[hello(), attached(&hidden)]),
        multipart("mixed", &[hello(), part("application/octet-stream; name=a.eml", &inner)]),
        multipart("mixed", &[hello(), part("application/octet-stream; name=a.eml", &hidden)]),
        multipart("report", &[hello(), attached(&inner)]),
        (0..6).fold(inner.clone(), |raw, _| attached(&raw)),
    ];
    let subject = message(SECRET, &hello());
    for raw in contents.iter().map(|content| message("Hi", content)).chain([subject]) {
        assert!(mask::holds_secret(raw.as_bytes()), "{raw}");
        let source = mask::source(raw.as_bytes());
        // Digits and `=` are in the code, and in every encoded form of these messages.
        assert!(!source.contains(|char: char| char.is_numeric() || char == '='), "{source}");
    }
}

#[test]
fn a_masked_source_keeps_the_common_fields_and_the_text() {
    let fields =
        "DKIM-Signature: bh=abc\r\nX-Data: NDgyOTEz\r\nMessage-ID: <482913@example.com>\r\n";
    let raw = message("Hi", &(fields.to_owned() + &part("text/plain", SECRET)));
    assert_eq!(
        mask::source(raw.as_bytes()),
        "From: a@example.com\nSubject: Hi\nMessage-ID: <[masked code]@example.com>\n\
         X-Drawbridge-Masked: decoded text only; other fields and parts are withheld\n\n\
         Your verification code is [masked code].\n"
    );
}

#[test]
fn a_message_too_tangled_to_look_into_is_withheld() {
    let nested = |depth| "Content-Type: message/rfc822\r\n\r\n".repeat(depth) + "\r\nHello";
    assert!(!mask::holds_secret(nested(1000).as_bytes()));
    assert!(mask::holds_secret(nested(1001).as_bytes()));
    assert!(!mask::source(nested(1001).as_bytes()).contains("Hello"));
}

//! A secret goes from every place in a message.

use drawbridge_mail::parse_head;

use crate::*;

#[test]
fn a_code_goes_from_the_subject_links_and_file_names() {
    let long = format!("https://example.com/{}?next=a%3D482913", "x/".repeat(40));
    let html = format!(
        "<p>Your login code:</p><table><tr><td>4<td>8<td>2<td>9<td>1<td>3</table>\
         <p><a href='{long}'>Open</a></p><blockquote>482-913</blockquote>"
    );
    let file = part("image/png; name=qr_482913.png", "x");
    let document =
        masked(&message("Re: 482913", &multipart("mixed", &[part("text/html", &html), file])));
    assert!(!readable(&document).contains(char::is_numeric), "{document:?}");
    assert_eq!(document.body.attachments[0].name, "qr_[masked code].png");
    assert!(document.head.masked);
}

#[test]
fn the_links_that_stay_keep_their_numbers() {
    let [reset, help] = ["a1", "b2"].map(|id| format!("https://t.example/{}", id.repeat(40)));
    let html = format!("<p><a href='{reset}'>Reset password</a><p><a href='{help}'>Help</a>");
    let body = masked(&message("Hi", &part("text/html", &html))).body;
    assert_eq!(body.text, "Reset password [masked link]\n\nHelp <link:2 t.example>");
    assert_eq!(body.links, [mask::LINK, &help]);
}

#[test]
fn headers_are_masked_alone() {
    let mut head = parse_head(message("482913 is your sign-in code", "\r\n").as_bytes());
    mask::head(&mut head);
    assert_eq!((&*head.subject, head.masked), ("[masked code] is your sign-in code", true));
    for (subject, is_masked) in [
        ("482913 is your Acme code", true),
        ("Acme code: 4829", true),
        ("Promo code 482913", false),
        ("Order 482913", false),
    ] {
        let mut head = parse_head(message(subject, "\r\n").as_bytes());
        mask::head(&mut head);
        assert_eq!(head.subject != subject, is_masked, "{subject}");
    }
}

#[test]
fn a_file_is_masked_for_its_own_codes_and_its_messages() {
    let raw = message("Hi", &part("text/plain", "Your verification code is 771204."));
    let mut text = format!("771204{}OTP: 482913, order 55120934", " filler\n".repeat(100));
    mask::FileMask::of(raw.as_bytes()).hide(&mut text);
    assert!(text.starts_with(mask::CODE) && text.ends_with("OTP: [masked code], order 55120934"));
}

#[test]
fn any_text_is_either_changed_and_reported_or_left_as_it_is() {
    let pieces: Vec<_> =
        "code|OTP |reset password |482913|4 8|AB-1|٤٨|９|验证码|é|İ|\n|\n\n> | |.|. |。|:|-|<|>|\
        <link:1 a>|<link:|https://|://|a.example/|?token=|%3|9f8e7d6c5b4a|order |no|\u{a0}"
            .split('|')
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text: String =
            (0..rng.usize(..40)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let mut document = Document::default();
        document.body.text.clone_from(&text);
        document.body.links = vec!["https://a.example/reset?token=1".into()];
        mask::document(&mut document);
        assert_eq!(document.head.masked, document.body.text != text, "{text:?}");
    }
}

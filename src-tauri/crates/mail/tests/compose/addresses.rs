//! What an agent types, and what a list's `mailto:` link asks for.

use drawbridge_mail::compose::{addresses, mailto};
use model::{Code, Letter};

use crate::people;

#[test]
fn a_comma_in_a_quoted_name_is_no_separator() {
    let found = people(
        r#""Lee, Ann \"A, B\"" <Ann@Example.org>, Zoë Ó. <z@example.org>,o'b+x@example.org,"#,
    );
    let found: Vec<_> = found.iter().map(|address| (&*address.name, &*address.email)).collect();
    let expected = [
        ("Lee, Ann \"A, B\"", "Ann@Example.org"),
        ("Zoë Ó.", "z@example.org"),
        ("", "o'b+x@example.org"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_address_as_results_show_it_can_be_typed_back() {
    for name in ["Lee, Ann", "a@example.org", "A \\ \"B\" <C>", "Team: (all);"] {
        let address = model::Address { name: name.to_owned(), email: "a@example.org".to_owned() };
        assert_eq!(people(&address.to_string()), [address]);
    }
}

#[test]
fn repeats_go_and_domains_become_ascii() {
    let items = ["a@bücher.example", "A@xn--bcher-kva.example"].map(String::from);
    assert_eq!(addresses(&items).unwrap(), people("a@xn--bcher-kva.example"));
}

#[test]
fn anything_doubtful_is_refused() {
    let long = format!("{}@example.org", "a".repeat(65));
    for bad in [
        "ann",
        "ann@",
        "@example.org",
        "ann@example",
        "ann@example..org",
        "ann@example.org.",
        "a@b@example.org",
        "a b@example.org",
        "zoë@example.org",
        "=?utf-8?q?a?=@example.org",
        "Lee, Ann <ann@example.org>",
        "a@example.org b@example.org",
        "a@example.org; Bo <b@example.org>",
        "<a@example.org> <b@example.org>",
        "Team: a@example.org;",
        "\"Ann <ann@example.org>",
        "Ann <ann@example.org",
        &long,
    ] {
        let error = addresses(&[bad.to_owned()]).unwrap_err();
        assert_eq!(error.code, Code::InvalidArguments, "{bad}");
        assert!(error.message.contains("Write ann@example.com"), "{bad}");
    }
    let error = addresses(&["a@example.org,\r\nb@example.org".to_owned()]).unwrap_err();
    assert!(error.message.contains("line break"));
}

#[test]
fn a_mailto_link_gives_one_recipient_a_subject_and_a_body() {
    let uri = "MAILTO:leave+7%40list.example?cc=a@example.org&Subject=Stop%20a+b&to=b@example.org\
        &bcc=c@example.org&body=one%0D%0Atw%C3%B6";
    let expected = Letter {
        to: people("leave+7@list.example"),
        subject: "Stop a+b".to_owned(),
        text: "one\r\ntwö".to_owned(),
        ..Letter::default()
    };
    assert_eq!(mailto(uri).unwrap(), expected);
    for bad in [
        "https://list.example/",
        "mailto:",
        "mailto:a@example.org,b@example.org",
        "mailto:a@example.org%0ABcc:b@example.org",
        "mailto:a@example.org?subject=x%0D%0ABcc:b@example.org",
    ] {
        assert_eq!(mailto(bad).unwrap_err().code, Code::InvalidArguments, "{bad}");
    }
}

use super::*;

const NOW: i64 = 1_800_000_000;

fn parts(text: &str) -> Vec<Query> {
    Query::parse(text, NOW).unwrap().required().into_iter().cloned().collect()
}

fn text(field: Field, words: &str) -> Query {
    Term::Text(field, Phrase::new(words).unwrap()).into()
}

#[test]
fn or_binds_tighter_than_and() {
    let either = Query::Any(vec![text(Field::Any, "b"), !text(Field::Any, "c")]);
    assert_eq!(parts("a b OR -c"), [text(Field::Any, "a"), either]);
}

#[test]
fn an_operator_reaches_into_brackets_and_quotes() {
    assert_eq!(
        parts("subject:(a “b c”)"),
        [text(Field::Subject, "a"), text(Field::Subject, "b c")]
    );
    assert_eq!(parts("-(a b)"), [!Query::All(vec![text(Field::Any, "a"), text(Field::Any, "b")])]);
    assert_eq!(
        parts("FROM: \"Ann <Ann@Example.com>\""),
        [Term::Address(Field::From, "ann@example.com".into()).into()]
    );
}

#[test]
fn colons_that_are_not_operators_are_text() {
    let expected = ["re", "10 30", "https example com a"].map(|words| text(Field::Any, words));
    assert_eq!(parts("Re: 10:30 https://example.com/a"), expected);
}

#[test]
fn dates_ages_and_sizes() {
    let expected =
        [Term::After(1_767_225_600), Term::Before(NOW - 2 * 86_400), Term::Larger(1_572_864)];
    assert_eq!(parts("after:2026/1/1 older_than:2d larger:1.5MB"), expected.map(Query::from));
    assert_eq!(parts("after:2026-01-01T02:00:00+02:00"), [Term::After(1_767_225_600).into()]);
}

#[test]
fn mistakes_are_errors_that_say_what_to_do() {
    for (query, advice) in [
        ("category:social", "newer_than:"),
        ("is:important", "needs-reply"),
        ("after:01/02/2026", "2026-03-31"),
        ("is:read is:unread", "contradicts"),
        ("after:2026-02-01 before:2026-01-01", "contradicts"),
        ("\"open", "closing quote"),
        ("(a b", "closing )"),
        ("a)", "lacks a term"),
        ("a OR", "lacks a term"),
        ("from:", "lacks a term"),
        ("subject:!!!", "no letter"),
        (&"(".repeat(5000), "nested"),
        (&"-".repeat(5000), "nested"),
    ] {
        let error = Query::parse(query, NOW).unwrap_err();
        assert_eq!(error.code, Code::InvalidQuery);
        assert!(error.message.contains(advice), "{query}: {error}");
    }
}

#[test]
fn no_input_panics() {
    let pieces = [
        "(", ")", "{", "}", "\"", "“", "-", " ", "OR", "from:", "after:", "larger:", "é", "会",
        "*", ":", "9",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..20_000 {
        let query: String =
            (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        parsed += usize::from(Query::parse(&query, NOW).is_ok());
    }
    assert!(parsed > 1000);
}

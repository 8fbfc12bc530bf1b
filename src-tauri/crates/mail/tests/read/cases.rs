//! Every message in `tests/mail-cases`, against the facts in the file beside it.

use std::path::Path;

use drawbridge_mail::{files, fold_quotes, parse, parse_head};
use model::{Address, Document};
use serde_json::{Value, json};

/// The name, bytes and expected facts of each case.
fn all() -> Vec<(String, Vec<u8>, Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/mail-cases");
    let mut paths: Vec<_> =
        folder.read_dir().expect("the cases").flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "eml"));
    paths.sort();
    assert!(paths.len() >= 27);
    let read = |path: &Path| std::fs::read(path).expect("a case");
    let facts = |path: &Path| {
        serde_json::from_slice(&read(&path.with_extension("json"))).expect("its facts")
    };
    paths.iter().map(|path| (path.display().to_string(), read(path), facts(path))).collect()
}

fn check(name: &str, Document { head, body }: &Document, expected: &Value) {
    let emails = |addresses: &[Address]| {
        addresses.iter().map(|address| address.email.clone()).collect::<Vec<_>>()
    };
    let found = json!({
        "subject": head.subject,
        "from_name": head.from.name,
        "from_address": head.from.email,
        "to_addresses": emails(&head.to),
        "cc_addresses": emails(&head.cc),
        "date_utc": head.date.and_then(|date| jiff::Timestamp::from_second(date).ok()),
    });
    for (key, value) in found.as_object().into_iter().flatten() {
        assert_eq!(value, expected.get(key).unwrap_or(value), "{name}: {key}");
    }
    let strings =
        |key: &str| expected[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    let text = fold_quotes(&body.text).text.split_whitespace().collect::<Vec<_>>().join(" ");
    strings("body_contains")
        .for_each(|part| assert!(text.contains(part), "{name} lacks {part:?}: {text}"));
    strings("body_lacks")
        .for_each(|part| assert!(!text.contains(part), "{name} has {part:?}: {text}"));
    let searched = format!("{} {} {}", head.subject, head.from, body.text).to_lowercase();
    strings("search_finds")
        .for_each(|word| assert!(searched.contains(&word.to_lowercase()), "{name}: {word}"));
    if let Some(wanted) = expected["attachments"].as_array() {
        let offered: Vec<_> = body
            .attachments
            .iter()
            .map(|file| json!({"name": file.name, "size": file.size}))
            .collect();
        assert!(wanted.iter().all(|file| offered.contains(file)), "{name}: {offered:?}");
        assert_eq!(wanted.is_empty(), offered.is_empty(), "{name}");
    }
}

#[test]
fn each_case_gives_its_facts() {
    for (name, raw, expected) in all() {
        let document = parse(&raw);
        check(&name, &document, &expected);
        assert_eq!(document.body.damaged, name.contains("unclosed"), "{name}");
        assert_eq!(
            document.body.hidden_text,
            name.contains("hidden-by") || name.contains("invisible"),
            "{name}"
        );
    }
}

#[test]
fn files_match_the_listed_attachments() {
    for (name, raw, _) in all() {
        let listed: Vec<_> = parse(&raw)
            .body
            .attachments
            .into_iter()
            .map(|it| (it.name, it.size, it.inline))
            .collect();
        let given = files(&raw)
            .into_iter()
            .map(|it| (it.name, it.bytes.len() as u64, it.content_id.is_some()));
        assert_eq!(listed, given.collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn a_header_block_alone_gives_the_same_head() {
    for (name, raw, _) in all() {
        let end = raw.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        for length in [end, end + 2, end + 4] {
            assert_eq!(parse_head(&raw[..length]), parse(&raw).head, "{name}");
        }
    }
}

#[test]
fn a_saved_file_with_a_mark_and_bare_line_feeds_reads_the_same() {
    for (name, raw, _) in all() {
        let saved: Vec<u8> =
            b"\xef\xbb\xbf".iter().chain(&raw).copied().filter(|&byte| byte != b'\r').collect();
        let (saved, original) = (parse(&saved), parse(&raw));
        assert_eq!((saved.head, saved.body.text), (original.head, original.body.text), "{name}");
    }
}

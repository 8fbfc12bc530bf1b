//! Headers, files and limits of the final bytes.

use drawbridge_mail::compose::{MAX_FILES_BYTES, Purpose, build, preview, reopen};
use fastrand::Rng;
use model::{Address, Appendix, Code, File, Letter};

use crate::{file, header, letter, people, send};

const MAIL: &[u8] = b"From: a@example.org\r\nSubject: Inner\r\n\r\ninner text\r\n";

fn assert_fit_for_smtp(raw: &[u8]) {
    assert!(raw.is_ascii());
    for line in str::from_utf8(raw).unwrap().split("\r\n") {
        assert!(line.len() <= 998 && !line.contains(['\r', '\n', '\0']), "{line:?}");
    }
}

#[test]
fn only_a_draft_names_bcc_or_may_lack_recipients() {
    let letter = Letter { to: Vec::new(), bcc: people("quiet@example.org"), ..letter() };
    assert!(!String::from_utf8(send(&letter, &[])).unwrap().contains("quiet"));
    assert_eq!(preview(&build(&letter, &[], Purpose::Draft).unwrap()).bcc, letter.bcc);

    let unaddressed = Letter { bcc: Vec::new(), ..letter };
    assert!(build(&unaddressed, &[], Purpose::Draft).is_ok());
    assert!(build(&unaddressed, &[], Purpose::Send).unwrap_err().message.contains("no recipient"));
}

#[test]
fn a_line_break_in_any_header_value_is_refused() {
    type Field = for<'a> fn(&'a mut Letter, &'a mut File) -> &'a mut String;
    let fields: [Field; 11] = [
        |letter, _| &mut letter.subject,
        |letter, _| &mut letter.from.name,
        |letter, _| &mut letter.from.email,
        |letter, _| &mut letter.to[0].name,
        |letter, _| &mut letter.to[0].email,
        |letter, _| &mut letter.bcc[0].email,
        |letter, _| &mut letter.message_id,
        |letter, _| &mut letter.ancestors[0],
        |_, file| &mut file.name,
        |_, file| &mut file.media_type,
        |_, file| file.content_id.insert("id".to_owned()),
    ];
    for (number, field) in fields.into_iter().enumerate() {
        for end in ["\r\n", "\n", "\r", "\u{2028}"] {
            let ancestors = vec!["p@example.org".to_owned()];
            let mut letter = Letter { bcc: people("b@example.org"), ancestors, ..letter() };
            let mut file = file("a.png", b"x");
            field(&mut letter, &mut file).extend([end, "Cc: more@example.org"]);
            let error = build(&letter, &[file], Purpose::Send).unwrap_err();
            assert_eq!(error.code, Code::InvalidArguments, "field {number}");
        }
    }
}

#[test]
fn a_header_carries_nothing_that_the_preview_leaves_out() {
    let disguised = Letter { subject: "Pla\u{e0041}\u{202e}ns".to_owned(), ..letter() };
    assert_eq!(
        send(&disguised, &[file("a\u{200b}.txt", b"x")]),
        send(&letter(), &[file("a.txt", b"x")])
    );

    let nested = send(&letter(), &[file("private words/a.txt", b"x")]);
    assert_eq!(nested, send(&letter(), &[file("private words_a.txt", b"x")]));
    assert_eq!(preview(&nested).files[0].name, "private words_a.txt");
    assert!(build(&letter(), &[file(&"a".repeat(201), b"x")], Purpose::Send).is_err());

    let coded = Letter { to: people("a==?utf-8?q?x?= <a@example.org>"), ..letter() };
    let shown = preview(&send(&coded, &[file("=?utf-8?q?x=2Fa?=", b"x")]));
    assert_eq!(shown.to[0].name, "a== ?utf-8?q?x?=");
    assert_eq!(shown.files[0].name, "=_utf-8_q_x=2Fa_=");
}

#[test]
fn sizes_past_the_limit_are_refused() {
    let files = [file("a.bin", &vec![0; MAX_FILES_BYTES]), file("b.bin", b"x")];
    assert_eq!(build(&letter(), &files, Purpose::Draft).unwrap_err().code, Code::LimitExceeded);
    let long = Letter { text: "a".repeat(1_000_001), ..letter() };
    assert_eq!(build(&long, &[], Purpose::Send).unwrap_err().code, Code::LimitExceeded);
}

#[test]
fn every_kind_of_file_arrives_unchanged_and_is_previewed() {
    let files = [
        file("mail.eml", MAIL),
        file("eight-bit.eml", b"Subject: caf\xe9\n\nbare line ends\n"),
        file("page.html", b"<p>not the body</p>"),
        file("unix.txt", b"one\ntwo \r\xff\0"),
        file("empty.txt", b""),
        File {
            media_type: "multipart/mixed; boundary=b".to_owned(),
            ..file("parts", b"--b\r\n\r\nx")
        },
        File { media_type: "message/delivery-status".to_owned(), ..file("report", b"Note: x") },
        File { content_id: Some("text".to_owned()), ..file("inline.txt", b"no picture") },
    ];
    let letter =
        Letter { appendix: Some(Appendix::Html("<img src=cid:text>".to_owned())), ..letter() };
    let raw = send(&letter, &files);
    assert_fit_for_smtp(&raw);
    let contents = |files: &[File]| -> Vec<_> {
        files.iter().map(|file| (file.name.clone(), file.bytes.clone())).collect()
    };
    assert_eq!(contents(&reopen(&raw).1), contents(&files));
    let shown = preview(&raw);
    assert_eq!(shown.files.len(), files.len());
    assert_eq!(shown.body, "Hello\n\n[image: cid:text]");
    assert!(raw.windows(MAIL.len()).any(|window| window == MAIL), "mail is never encoded");
}

fn words(rng: &mut Rng, pieces: &str, most: usize) -> String {
    let pieces: Vec<_> = pieces.split('~').collect();
    let text: String = (0..rng.usize(..most)).map(|_| *rng.choice(&pieces).unwrap()).collect();
    format!("a{text}z")
}

#[test]
fn any_draft_reopens_as_it_was_written_and_builds_again_to_the_same_bytes() {
    const NAME: &str = "x~Zoë~日本語~🙂~a b~,~;~'~(~)~=~%41~_~.~@~longlonglonglonglonglonglonglong";
    let line = format!("{NAME}~\"~\\~<~>~:");
    let subject = format!("{line}~=?utf-8?q?x?=~?=");
    let text = format!("{subject}~\n~\n.\n~ \n~\t~\n--\n");
    let rng = &mut Rng::with_seed(7);
    for _ in 0..300 {
        let mut person =
            |email: &str| Address { name: words(rng, &line, 12), email: email.to_owned() };
        let letter = Letter {
            from: person("robin@example.com"),
            to: vec![person("Ann@Example.org"), person("bo@example.org")],
            cc: vec![person("cy@example.org")],
            bcc: vec![person("di@example.org")],
            subject: words(rng, &subject, 60),
            text: words(rng, &text, 60),
            ancestors: (0..rng.usize(1..60)).map(|n| format!("{n}@example.org")).collect(),
            is_reply: rng.bool(),
            ..letter()
        };
        let files: Vec<_> = (0..rng.usize(..3))
            .map(|_| {
                let bytes: Vec<_> = (0..rng.usize(..200)).map(|_| rng.u8(..)).collect();
                file(&(words(rng, NAME, 6) + rng.choice([".txt", ".pdf"]).unwrap()), &bytes)
            })
            .collect();
        let raw = build(&letter, &files, Purpose::Draft).unwrap();
        assert_fit_for_smtp(&raw);
        assert_eq!(header(&raw, "In-Reply-To").is_some(), letter.is_reply);

        let appendix = Some(Appendix::Text(letter.text.clone()));
        let reopened = (Letter { text: String::new(), appendix, ..letter }, files);
        assert_eq!(reopen(&raw), reopened);
        assert_eq!(build(&reopened.0, &reopened.1, Purpose::Draft).unwrap(), raw);
    }
}

#[test]
fn long_values_are_folded() {
    let long = "x".repeat(3000);
    let to = vec![Address { name: long.clone(), email: "a@example.org".to_owned() }];
    let letter = Letter { subject: long + "=?", to, ..letter() };
    let raw = send(&letter, &[file(&"é".repeat(100), b"x")]);
    assert_fit_for_smtp(&raw);
    assert_eq!((preview(&raw).subject, preview(&raw).to), (letter.subject, letter.to));
}

//! What the file holds, which no tool can show.

use model::{Attachment, Body, Depth, Head, Role, Secret};

use super::{Envelope, Mirror};
use crate::{Key, Salt, database};

fn key() -> Key {
    Key::parse(&Secret::new("5a".repeat(32))).unwrap()
}

/// Which of the words are in any table, the index's own included. No page may be left over.
fn stored(mirror: &Mirror, words: [&str; 3]) -> [bool; 3] {
    let mut log = mirror.path.clone().into_os_string();
    log.push("-wal");
    assert_eq!(std::fs::metadata(log).unwrap().len(), 0);
    let connection = database::connect(&mirror.path, &key()).unwrap();
    let free: u32 = connection.query_row("PRAGMA freelist_count", [], |row| row.get(0)).unwrap();
    assert_eq!(free, 0);
    let plain = tempfile::NamedTempFile::new().unwrap();
    connection.execute("ATTACH ? AS plain KEY ''", [plain.path().to_str()]).unwrap();
    connection.query_row("SELECT sqlcipher_export('plain')", [], |_| Ok(())).unwrap();
    let bytes = std::fs::read(plain.path()).unwrap();
    words.map(|word| bytes.windows(word.len()).any(|window| window == word.as_bytes()))
}

#[test]
fn going_shallower_erases_text_and_index_terms() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mirror.db");
    let open = |depth| Mirror::open(&path, key(), Salt::new(&key(), "a"), depth).unwrap();
    // Only the index has them in lower case.
    let (texts, terms) = (["QUINCE", "MEDLAR", "DAMSON"], ["quince", "medlar", "damson"]);
    let head = Head { subject: texts[0].to_owned(), ..Head::default() };
    let file = Attachment { name: "f".into(), media_type: "t".into(), size: 1, inline: false };
    let body = Body { text: texts[1].to_owned(), attachments: vec![file], ..Body::default() };
    let envelope = Envelope { uid: 1, received: 1, size: 1, seen: false, starred: false };
    let mirror = open(Depth::Index);
    let arrival = mirror.arrival(b"id", envelope, &head, Some(&body), |_| true).unwrap();
    let filled = mirror.edit(|edit| {
        edit.list(&[("INBOX".to_owned(), Role::Inbox)])?;
        edit.arrive(0, arrival, 1)?;
        edit.store_file_texts(0, &[Some(texts[2].to_owned())])
    });
    filled.and_then(|()| mirror.rest()).unwrap();
    assert_eq!([stored(&mirror, texts), stored(&mirror, terms)], [[true; 3]; 2]);
    drop(mirror);
    for (depth, kept) in [(Depth::Metadata, [true, false, false]), (Depth::Live, [false; 3])] {
        let mirror = open(depth);
        assert_eq!([stored(&mirror, texts), stored(&mirror, terms)], [kept; 2], "{depth:?}");
        assert_eq!(mirror.catalog().entries().count(), 1);
    }
}

#[test]
fn scrubbing_in_steps_erases_the_terms_of_deleted_mail_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let (path, salt) = (folder.path().join("mirror.db"), Salt::new(&key(), "a"));
    let mirror = Mirror::open(&path, key(), salt, Depth::Index).unwrap();
    mirror.edit(|edit| edit.list(&[("INBOX".to_owned(), Role::Inbox)])).unwrap();
    let terms = ["quince", "medlar", "damson"];
    for (uid, term) in (1..).zip(terms) {
        let filler: String = (0..3000).map(|number| format!(" {number}x{uid}")).collect();
        let body = Body { text: term.to_uppercase() + &filler, ..Body::default() };
        let envelope = Envelope { uid, received: 1, size: 1, seen: false, starred: false };
        let arrival =
            mirror.arrival(term.as_bytes(), envelope, &Head::default(), Some(&body), |_| false);
        mirror.edit(|edit| edit.arrive(0, arrival?, 1)).unwrap();
    }
    let after = |scrub: fn(&Mirror) -> model::Result<()>| {
        scrub(&mirror).unwrap();
        mirror.writer.lock().execute_batch("VACUUM;").unwrap();
        mirror.rest().unwrap();
        stored(&mirror, terms)
    };
    assert_eq!(after(|mirror| mirror.edit(|edit| edit.forget(1))), [true; 3]);
    assert_eq!(after(Mirror::scrub), [true, false, true]);
}

#[test]
fn ready_answers_follow_new_and_changed_mail() {
    let folder = tempfile::tempdir().unwrap();
    let (path, salt) = (folder.path().join("mirror.db"), Salt::new(&key(), "a"));
    let mirror = Mirror::open(&path, key(), salt, Depth::Index).unwrap();
    mirror.edit(|edit| edit.list(&[("Drafts".to_owned(), Role::Drafts)])).unwrap();
    let store = |number: u8, text: &str| {
        let body = Body { text: text.to_owned(), ..Body::default() };
        let uid = u32::from(number) + 1;
        let envelope = Envelope { uid, received: 1, size: 1, seen: false, starred: false };
        let arrival = mirror.arrival(&[number], envelope, &Head::default(), Some(&body), |_| false);
        mirror.edit(|edit| edit.arrive(0, arrival?, 1)).unwrap();
    };
    let fields = super::content::COLUMNS.map(|(field, _)| field);
    let find = |text: &str| {
        let hits = mirror.hits(&fields, false, &model::Phrase::new(text).unwrap()).unwrap();
        hits.ones().collect::<Vec<_>>()
    };
    let hits = || ["even", "ev*"].map(find);
    (0..10).for_each(|number| store(number, ["even", "odd"][usize::from(number % 2)]));
    while mirror.prepare_search().unwrap() {}
    assert_eq!(mirror.frequent.lock().answers.len(), 2);
    assert_eq!(hits(), [[0, 2, 4, 6, 8]; 2]);
    store(10, "even");
    assert_eq!(hits(), [[0, 2, 4, 6, 8, 10]; 2]);
    (0..100).for_each(|number| assert!(find(&format!("even {number}")).is_empty()));
    assert_eq!(mirror.frequent.lock().answers.len(), 2 + 32);
    assert_eq!(hits(), [[0, 2, 4, 6, 8, 10]; 2]);
    store(10, "odd");
    assert_eq!(hits(), [[0, 2, 4, 6, 8]; 2]);
    assert_eq!(mirror.frequent.lock().answers.len(), 2 + 32);
    store(10, "even");
    store(2, "odd");
    assert_eq!(hits(), [[0, 4, 6, 8, 10]; 2]);
}

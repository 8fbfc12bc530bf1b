//! Whole messages: what was put in comes out, and no damage makes the reader fail.

use std::path::Path;

use mail::compose::{self, Answer};
use mail::mask;
use model::Address;

use crate::dice::{Dice, assert_in_order, rounds};

const PIECES: &str = "\r\n\r\n|\r\n |--|=?|?=|=?utf-8?q?|=?utf-7?b?|(|<|>|;|:|,|@|*0*=|=|=\r\n|\u{1b}$B|\n> |\
    99999999999|-|<link:|https://|\nOn 1 May, A wrote:\n|; charset=utf-16|; format=flowed|../|\
    \nBEGIN:VEVENT\n|\nEND:VTIMEZONE\n|;TZID=|99991231T235959|\nDURATION:P|\nRRULE:FREQ=YEARLY;BYDAY=-9SU|\\n";

pub fn part(content_type: &str, content: &[u8]) -> Vec<u8> {
    [b"Content-Type: ", content_type.as_bytes(), b"\r\n\r\n", content].concat()
}

/// The messages in `tests/mail-cases`.
pub fn cases() -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/mail-cases");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "eml"));
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

/// What holds of any bytes at all.
pub fn read_every_way(raw: &[u8]) {
    let (document, input) = (mail::parse(raw), String::from_utf8_lossy(raw));
    let (head, body) = (&document.head, &document.body);
    let sizes: Vec<_> = mail::files(raw).iter().map(|file| file.bytes.len() as u64).collect();
    assert!(body.attachments.iter().map(|file| file.size).eq(sizes), "{input:?}");
    for file in &body.attachments {
        assert_eq!(mail::safe_name(&file.name).as_ref(), Some(&file.name), "{input:?}");
        assert!(!file.name.contains(['/', '\\']), "{input:?}");
    }
    let is_control = |char: char| char.is_control() && !matches!(char, '\n' | '\t');
    assert!(!body.text.contains(is_control) && !body.text.contains('\u{202e}'), "{input:?}");
    for line in [&head.subject, &head.from.name, &head.from.email] {
        assert!(!line.contains(char::is_control), "{line:?} from {input:?}");
    }
    assert!(body.text.len() <= 30 * raw.len(), "{input:?}");
    for folded in [mail::fold_quotes(&body.text), mail::without_repeats(&body.text, &[&input])] {
        let words: Vec<_> = folded.text.split_whitespace().collect();
        assert_in_order(&body.text, &words, &input);
    }
    let me = Address { name: String::new(), email: "owner@example.com".to_owned() };
    if let Ok(answer) = compose::answer_invitation(raw, &me, Answer::Accept, 0) {
        let ics = String::from_utf8(answer.bytes).unwrap();
        assert_eq!(ics.matches("\r\nATTENDEE").count(), 1, "{ics} from {input:?}");
    }
    let mut masked = document.clone();
    mask::document(&mut masked);
    assert!(masked.head.masked || masked == document, "{input:?}");
    assert!(!masked.head.masked || mask::holds_secret(raw), "{input:?}");
    drop((mail::headers(raw), mail::original_body(raw)));
}

/// Content in one of the transfer encodings, with the header that says which.
fn encoded(dice: &Dice, content: &[u8]) -> Vec<u8> {
    let (name, text) = match dice.one_in(2) {
        true => ("BASE64", encodify::base64::MIME.encode(content)),
        false => {
            let lines = content
                .chunks(20)
                .map(|line| line.iter().map(|byte| format!("={byte:02X}")).collect());
            ("quoted-printable", lines.collect::<Vec<String>>().join("=\r\n"))
        }
    };
    format!("Content-Transfer-Encoding: {name}\r\n\r\n{text}").into_bytes()
}

#[derive(Default)]
struct Tree {
    texts: Vec<String>,
    files: Vec<(String, Vec<u8>)>,
}

impl Tree {
    fn part(&mut self, dice: &Dice, depth: usize) -> Vec<u8> {
        let number = self.texts.len() + self.files.len();
        let (header, content) = match dice.number(..if depth < 4 { 4 } else { 2 }) {
            0 => {
                self.texts.push(format!("café{number}"));
                let (charset, accent): (_, &[u8]) = dice.choose(&[
                    ("UTF-8", "é".as_bytes()),
                    ("\"latin1\"", b"\xe9"),
                    ("x", b"\xe9"),
                ]);
                let header = format!("text/{};\r\n charset={charset}", dice.pick("plain|html"));
                (header, [b"caf", accent, number.to_string().as_bytes()].concat())
            }
            1 => {
                let content = dice.bytes(200);
                self.files.push((format!("é{number}.bin"), content.clone()));
                let name = dice.pick(
                    "=\"é_\"|*=utf-8''%C3%A9_|*0*=utf-8''%C3;name*1*=%A9_|=\"=?utf-8?q?=C3=A9?=_\"",
                );
                (
                    format!("image/x-raw; name{}", name.replace('_', &format!("{number}.bin"))),
                    content,
                )
            }
            _ => {
                // Each boundary begins with the one around it.
                let boundary = format!("=_{}", "b".repeat(depth));
                let line = format!("\r\n--{boundary}");
                let mut content = b"preamble".to_vec();
                for _ in 0..dice.number(1..4) {
                    content.extend([&*line, dice.pick("\r\n| \r\n|\n")].concat().bytes());
                    content.extend(self.part(dice, depth + 1));
                }
                content.extend(format!("{line}--\r\nepilogue").bytes());
                return part(&format!("multipart/mixed; boundary=\"{boundary}\""), &content);
            }
        };
        [format!("Content-Type: {header}\r\n").into_bytes(), encoded(dice, &content)].concat()
    }
}

#[test]
fn every_text_and_file_of_a_tree_comes_out_whole_and_in_order() {
    for dice in rounds(200) {
        let mut tree = Tree::default();
        let raw = tree.part(&dice, 0);
        let (body, input) = (mail::parse(&raw).body, String::from_utf8_lossy(&raw));
        assert_eq!((body.text, body.damaged), (tree.texts.join("\n\n"), false), "{input}");
        let files = mail::files(&raw).into_iter().map(|file| (file.name, file.bytes));
        assert_eq!(files.collect::<Vec<_>>(), tree.files, "{input}");
    }
}

#[test]
fn mangled_mail_is_still_read() {
    let cases = cases();
    for dice in rounds(300) {
        let raw = if dice.one_in(4) { Tree::default().part(&dice, 2) } else { dice.choose(&cases) };
        read_every_way(&dice.mutate(&raw, PIECES));
    }
}

#[test]
fn mangled_calendars_and_winmail_containers_are_still_read() {
    // Under another name and cut off from its signature, a container is offered as it is.
    let unpacked = |raw: &Vec<u8>| {
        let raw = String::from_utf8_lossy(raw).replace("eJ8+I", "AJ8+I");
        mail::files(raw.as_bytes())
    };
    let mut files: Vec<_> = cases().iter().flat_map(unpacked).collect();
    files.retain(|file| file.name == "winmail.dat" || file.media_type.starts_with("text/calendar"));
    files.iter_mut().find(|file| file.name == "winmail.dat").unwrap().bytes[0] = 0x78;
    assert!(files.len() > 1);
    for dice in rounds(400) {
        let file = dice.choose(&files);
        read_every_way(&part(&file.media_type, &dice.mutate(&file.bytes, PIECES)));
    }
}

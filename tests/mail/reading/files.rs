//! Reading attachments, through the real child process.

use model::{Code, Depth, Preset};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{items, reader, switch, with_files};
use crate::support::{AGENT, World, bridge, caller, letter, texts};

const GIF: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

/// One page with these drawing commands, which can call themselves as `/Self`.
fn pdf(drawing: &str) -> Vec<u8> {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 600 800]>>",
        "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 4 0 R>>/XObject<</Self 5 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        &format!("<</Subtype/Form/Length {}>>\nstream\n{drawing}\nendstream", drawing.len()),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let end = format!("trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len());
    format!("{file}xref\n0 6\n0000000000 65535 f \n{table}{end}").into_bytes()
}

fn printed(line: &str) -> Vec<u8> {
    pdf(&format!("BT /F 12 Tf 50 700 Td ({line}) Tj ET"))
}

/// An uncompressed ZIP archive.
fn archive(entries: &[(&str, &str)]) -> Vec<u8> {
    let (mut file, mut directory) = (Vec::new(), Vec::new());
    let number = |value: usize| (value as u32).to_le_bytes();
    for (name, content) in entries {
        let step = |sum: u32, _| sum >> 1 ^ ((sum & 1) * 0xedb8_8320);
        let sum = !content.bytes().fold(!0, |sum, byte| (0..8).fold(sum ^ u32::from(byte), step));
        let size = number(content.len());
        let facts = [
            &b"\x14\0\0\0\0\0\0\0\x21\0"[..],
            &sum.to_le_bytes(),
            &size,
            &size,
            &number(name.len()),
        ]
        .concat();
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &facts, &[0; 10], &number(file.len()), name.as_bytes()]
                .concat(),
        );
        file.extend([&b"PK\x03\x04"[..], &facts, name.as_bytes(), content.as_bytes()].concat());
    }
    let count = (entries.len() as u16).to_le_bytes();
    let end = [
        &b"PK\x05\x06\0\0\0\0"[..],
        &count,
        &count,
        &number(directory.len()),
        &number(file.len()),
        &[0; 2],
    ];
    [file.clone(), directory.clone(), end.concat()].concat()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_file_gives_its_text_or_a_plain_word_and_none_harms_the_next() {
    let word = archive(&[("word/document.xml", "<w:p><w:r><w:t>Walnut</w:t></w:r></w:p>")]);
    let slides = archive(&[
        ("ppt/presentation.xml", "<p:presentation/>"),
        ("ppt/slides/slide1.xml", "<a:p><a:r><a:t>Hazel</a:t></a:r></a:p>"),
    ]);
    let event =
        b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Pecan\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";
    let files: [(&str, &[u8], &str); 10] = [
        // It draws itself until the child's stack overflows.
        ("endless.pdf", &pdf("/Self Do"), "damaged"),
        ("a.pdf", &printed("Almond"), "Almond"),
        ("a.pdf", &pdf("0 0 600 800 re f"), "scan"),
        ("a.docx", &word, "Walnut"),
        ("a.pptx", &slides, "Hazel"),
        ("a.csv", b"nut;price\r\nCashew;4", "Cashew;4"),
        ("a.ics", event, "Pecan"),
        ("a.eml", &letter("ann@example.org", "Inner", "Chestnut"), "Chestnut"),
        ("a.zip", &word, "cannot be read"),
        ("a.gif", GIF, "\"image\":1"),
    ];
    let bridge = bridge().await;
    bridge.load(
        "INBOX",
        &with_files("Nuts", "", &files.map(|(name, bytes, _)| (name, bytes))),
        true,
    );
    let world = reader(bridge, Depth::Index).await;
    assert_eq!(world.subjects("almond walnut hazel cashew pecan chestnut").await, ["Nuts"]);
    let id = world.id("Nuts").await;
    for depth in [Depth::Index, Depth::Live] {
        switch(&world, depth).await;
        let arguments = json!({"ids": [id]}).as_object().unwrap().clone();
        let (caller, cancel) = (caller(AGENT), CancellationToken::new());
        world.bridge.clear_commands();
        let output =
            world.engine.call(&caller, "attachments_get", arguments, cancel).await.unwrap();
        let fetches = world.bridge.commands().iter().filter(|line| line.contains("FETCH")).count();
        assert_eq!(fetches, if depth == Depth::Index { 1 } else { 2 }, "not once for each file");
        assert_eq!(output.images, [("image/gif".to_owned(), GIF.to_vec())]);
        let read: serde_json::Value = serde_json::from_str(&output.text).unwrap();
        assert_eq!(items(&read["attachments"]).len(), files.len());
        for (item, (name, _, part)) in items(&read["attachments"]).iter().zip(files) {
            assert!(item["name"] == name && item.to_string().contains(part), "{item}");
        }
    }
    let (absent, second) = (format!("{id}.11"), format!("{id}.2"));
    world.fails(Code::NotFound, "attachments_get", json!({"ids": [absent]})).await;
    let read = world.call("attachments_get", json!({"ids": [absent, second]})).await;
    assert_eq!(texts(&read["attachments"], "error"), ["not_found", ""]);
    assert_eq!(read["attachments"][1]["text"], "Almond");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_code_inside_a_document_is_not_passed_on_unasked() {
    let bridge = bridge().await;
    for (subject, line) in [("Letter", "Your verification code is 482913."), ("Bill", "Total 48.")]
    {
        // Written in hex, so that only a reader of PDF sees it.
        let file = pdf(&format!("BT /F 12 Tf 50 700 Td <{}> Tj ET", hex::encode(line)));
        bridge.load("INBOX", &with_files(subject, "", &[("a.pdf", &file)]), true);
    }
    let world = World::on(bridge, Preset::Autonomous, Depth::Index).await;
    let folder = tempfile::tempdir().unwrap();
    world.limit("export_dirs", folder.path().to_str().unwrap()).await;
    for depth in [Depth::Index, Depth::Live] {
        switch(&world, depth).await;
        for (subject, verdict) in [("Letter", "ask"), ("Bill", "allow")] {
            let id = world.id(subject).await;
            for (tool, mut arguments) in [
                ("mail_forward", json!({"id": id, "to": "owner@example.com"})),
                ("exports_attachment", json!({"id": id, "path": folder.path()})),
            ] {
                arguments["dry_run"] = true.into();
                assert_eq!(world.call(tool, arguments).await["policy"], verdict, "{tool}");
            }
            let source = world.call("messages_get", json!({"ids": [id], "show": "raw"})).await;
            assert_eq!(source.to_string().contains("=25=50=44=46"), verdict == "allow", "{source}");
        }
    }
}

//! Word, Excel and PowerPoint.

use std::io::{Cursor, Write};

use drawbridge_mail::extract::Extracted;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{read, text};

fn archive(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

fn workbook(rows: &str, shared: &str) -> Vec<u8> {
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |kind: String, target| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    archive(&[
        (
            "xl/worksheets/sheet1.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
        ("_rels/.rels", &relation(format!("{kind}/officeDocument"), "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            &relation(format!("{kind}/worksheet"), "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            &format!(
                r#"<workbook xmlns:r="{kind}"><sheets><sheet name="May" sheetId="1" r:id="r1"/></sheets></workbook>"#
            ),
        ),
        ("xl/sharedStrings.xml", &format!("<sst><si><t>{shared}</t></si></sst>")),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="20"/></cellXfs></styleSheet>"#,
        ),
    ])
}

#[test]
fn a_document_gives_its_paragraphs_tables_and_footer_but_no_hidden_text() {
    let cells =
        ["Tea", "", "4.50"].map(|text| format!("<w:tc>{}</w:tc>", paragraph(text))).concat();
    let body = format!(
        r#"<w:document><w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>
        <w:r><w:t>In</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
        <w:del><w:r><w:delText>deleted</w:delText></w:r></w:del>
        <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>voice &amp; caf&#233;</w:t><w:tab/><w:t>7</w:t></w:r></w:p>
        <mc:Choice>{boxed}</mc:Choice><mc:Fallback>{boxed}</mc:Fallback>
        <w:tbl><w:tr>{cells}</w:tr></w:tbl></w:document>"#,
        boxed = paragraph("Box")
    );
    let footer = paragraph("Bank 123");
    let file = archive(&[
        ("word/footer1.xml", &footer),
        ("word/footer2.xml", &footer),
        ("word/document.xml", &body),
    ]);
    assert_eq!(read("a.docx", &file), text("Invoice & café\t7\nBox\nTea\t\t4.50\n\nBank 123"));
    assert_eq!(read("a.docx", &archive(&[("word/document.xml", "<w:p/>")])), Extracted::NoText);
}

#[test]
fn slides_come_in_order_with_their_notes() {
    let file = archive(&[
        ("ppt/presentation.xml", "<p:presentation/>"),
        ("ppt/slides/slide10.xml", "<a:p><a:r><a:t>Last</a:t></a:r></a:p>"),
        (
            "ppt/slides/slide2.xml",
            "<a:p><a:r><a:t>First</a:t></a:r><a:fld><a:t>2</a:t></a:fld></a:p>",
        ),
        (
            "ppt/slides/_rels/slide2.xml.rels",
            r#"<Relationship Target="../notesSlides/notesSlide5.xml"/>"#,
        ),
        ("ppt/notesSlides/notesSlide5.xml", "<a:p><a:r><a:t>Smile</a:t></a:r></a:p>"),
    ]);
    assert_eq!(
        read("a.pptx", &file),
        text("[Slide 1]\nFirst\n\n[Notes 1]\nSmile\n\n[Slide 2]\nLast")
    );
}

#[test]
fn a_workbook_keeps_columns_dates_and_results() {
    let rows = r#"<row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1"><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
        <row r="9"><c r="B9" s="1"><v>46391</v></c><c r="C9" s="2"><v>0.4375</v></c></row>"#;
    let expected = "[Sheet May]\nGreen tea\t\t0.3\n\t2027-01-04\t10:30:00";
    assert_eq!(read("a.xlsx", &workbook(rows, "Green\ntea")), text(expected));
    assert_eq!(read("a.xlsx", &workbook("", "")), Extracted::NoText);
}

#[test]
fn a_small_workbook_cannot_grow_without_bound() {
    let corners = r#"<row><c r="A1"><v>1</v></c></row><row><c r="XFD1048576"><v>2</v></c></row>"#;
    let expected = format!("[Sheet May]\n1\n{}2", "\t".repeat(16_383));
    assert_eq!(read("a.xlsx", &workbook(corners, "")), text(&expected));

    let repeats = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(5000);
    let Extracted::Text(text) = read("a.xlsx", &workbook(&repeats, &"a".repeat(200_000))) else {
        panic!("no text")
    };
    assert!(text.len() < 4_000_100 && text.ends_with("too long to read.]"));
}

#[test]
fn an_archive_that_declares_too_much_or_too_little_is_refused() {
    let document = archive(&[("word/document.xml", &paragraph("words").repeat(100))]);
    let sheet = workbook(&"<row><c><v>1</v></c></row>".repeat(100), "");
    for (name, mut file) in [("a.docx", document), ("a.xlsx", sheet)] {
        assert!(matches!(read(name, &file), Extracted::Text(_)));
        let directory = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        for size in [100_000_001_u32, 100] {
            file[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
            assert_eq!(read(name, &file), Extracted::Unreadable, "{name} of {size}");
        }
    }
}

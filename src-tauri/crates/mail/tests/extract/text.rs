//! PDF, plain text, HTML, calendars and mail.

use drawbridge_mail::extract::Extracted;

use crate::{read, read_as, text};

/// A PDF with one page for each content stream.
fn pdf(pages: &[&str]) -> Vec<u8> {
    let kids: Vec<_> = (0..pages.len()).map(|page| format!("{} 0 R", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Kids[{}]/Count {}/MediaBox[0 0 600 800]>>",
            kids.join(" "),
            kids.len()
        ),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_owned(),
    ];
    for page in pages {
        let contents = objects.len() + 2;
        objects.extend([
            format!(
                "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {contents} 0 R>>"
            ),
            format!("<</Length {}>>\nstream\n{page}\nendstream", page.len()),
        ]);
    }
    let size = objects.len() + 1;
    let mut file = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len())
        .into_bytes()
}

const FIRST: &str =
    "BT /F 12 Tf 50 700 Td (Invoice 7) Tj 0 -14 Td (Total) Tj 300 0 Td (\\200 41.50) Tj ET";
const SECOND: &str = "BT /F 12 Tf 50 700 Td (Caf\\351) Tj ET";

#[test]
fn a_pdf_gives_every_page_and_a_scan_says_that_it_has_no_text() {
    assert_eq!(read("a.pdf", &pdf(&[FIRST, SECOND])), text("Invoice 7\nTotal € 41.50\n\nCafé"));
    assert_eq!(read("a.pdf", &pdf(&["0 0 600 800 re f"])), Extracted::NoText);
}

#[test]
fn a_page_that_cannot_be_read_is_named_and_costs_no_other() {
    let broken = "BT /Missing 12 Tf (x) Tj ET";
    assert_eq!(read("a.pdf", &pdf(&[broken, SECOND])), text("[Page 1 cannot be read.]\n\nCafé"));
    assert_eq!(read("a.pdf", &pdf(&[broken])), Extracted::Unreadable);
}

#[test]
fn text_is_decoded_by_its_mark_its_label_or_its_bytes() {
    let utf16: Vec<_> =
        "\u{feff}a;é\r\n1;2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_as("a.csv", "text/csv; charset=us-ascii", &utf16), text("a;é\n1;2"));
    assert_eq!(read("a.csv", b"\xef\xbb\xbf\ta,  b"), text("\ta,  b"));
    assert_eq!(read_as("a.txt", "text/plain; charset=koi8-r", b"\xf0\xd2\xc9"), text("При"));
    assert_eq!(read("a.txt", b"Subject: caf\xe9 \x80\n\n<b>"), text("Subject: café €\n\n<b>"));
    assert_eq!(read("a.txt", "a\u{e0041}\u{202e}b".as_bytes()), text("ab"));
    assert_eq!(read("a.txt", b" \r\n"), Extracted::NoText);
}

#[test]
fn long_text_is_cut_and_says_so() {
    let Extracted::Text(text) = read("a.txt", &vec![b'a'; 4_000_001]) else { panic!("no text") };
    assert_eq!(&text[3_999_999..], "a\n[The rest of the file is too long to read.]");
}

#[test]
fn html_gives_what_a_person_would_see() {
    let link = format!("https://example.org/{}", "a".repeat(90));
    let rest = format!("<p style='display:none'>hidden</p><a href='{link}'>Pay</a>");
    let page = [b"<meta charset=koi8-r><p>\xf0\xd2\xc9</p>", rest.as_bytes()].concat();
    assert_eq!(read("a.html", &page), text(&format!("При\n\nPay <{link}>")));
}

#[test]
fn a_calendar_and_attached_mail_read_as_they_do_in_a_message() {
    let ics =
        b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Te\r\n a\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";
    assert_eq!(read("a.ics", ics), text("[Calendar event]\nTitle: Tea"));
    let mail = b"From: a@example.org\nSubject: =?utf-8?q?=C3=A9?=\nContent-Type: multipart/mixed; boundary=b\n\n\
        --b\n\nHello\n--b\nContent-Type: application/pdf; name=a.pdf\n\nx\n--b--\n";
    assert_eq!(read("a.eml", mail), text("From: a@example.org\nSubject: é\nFiles: a.pdf\n\nHello"));
}

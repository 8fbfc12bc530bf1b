//! Word and PowerPoint files: zip archives of XML, whose text is marked up alike.

use std::io::{Cursor, Read};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// Bytes that an archive may unpack to.
const MAX_UNPACKED_BYTES: u128 = 100_000_000;

/// Elements whose content would repeat other text, or is only a setting or a slide's number.
const SKIPPED: [&str; 5] = ["Fallback", "moveFrom", "pPr", "rPrChange", "fld"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// `None` for a zip bomb. Sizes can be believed, since reading an entry past its own fails.
pub(super) fn open(bytes: &[u8]) -> Option<Archive<'_>> {
    let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let sizes = (0..archive.len()).map(|index| archive.by_index_data(index).ok());
    let total: u128 = sizes.map(|entry| Some(u128::from(entry?.size()))).sum::<Option<_>>()?;
    (total <= MAX_UNPACKED_BYTES).then_some(archive)
}

/// The body, then notes, headers and footers, where an invoice often has its bank details.
pub(super) fn document(bytes: &[u8]) -> Option<String> {
    let mut archive = open(bytes)?;
    let mut texts = vec![text(&entry(&mut archive, "word/document.xml")?)?];
    for start in ["word/footnotes", "word/endnotes", "word/header", "word/footer"] {
        for name in numbered(&archive, start) {
            let text = text(&entry(&mut archive, &name)?)?;
            if !text.is_empty() && !texts.contains(&text) {
                texts.push(text);
            }
        }
    }
    Some(texts.join("\n\n"))
}

/// Each slide that has text, with its speaker's notes.
pub(super) fn slides(bytes: &[u8]) -> Option<String> {
    let mut archive = open(bytes)?;
    archive.index_for_name("ppt/presentation.xml")?;
    let mut all = String::new();
    for (number, name) in (1..).zip(numbered(&archive, "ppt/slides/slide")) {
        let slide = text(&entry(&mut archive, &name)?)?;
        for (label, text) in
            [("Slide", slide), ("Notes", notes(&mut archive, &name).unwrap_or_default())]
        {
            if !text.is_empty() {
                all.push_str(&format!("[{label} {number}]\n{text}\n\n"));
            }
        }
        // Every slide may name the same long notes.
        if all.len() > super::MAX_TEXT_BYTES {
            break;
        }
    }
    Some(all)
}

fn notes(archive: &mut Archive, slide: &str) -> Option<String> {
    let relations = entry(archive, &(slide.replace("slides/", "slides/_rels/") + ".rels"))?;
    let name = relations.split_once("/notesSlides/")?.1.split(['"', '\'']).next()?;
    text(&entry(archive, &format!("ppt/notesSlides/{name}"))?)
}

/// The XML entries that begin alike, with 2 before 10.
fn numbered(archive: &Archive, start: &str) -> Vec<String> {
    let mut names: Vec<_> = archive.file_names().flatten().map(String::from).collect();
    names.retain(|name| name.starts_with(start) && name.ends_with(".xml"));
    names.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    names
}

fn entry(archive: &mut Archive, name: &str) -> Option<String> {
    let mut xml = String::new();
    archive.by_name(name).ok()?.read_to_string(&mut xml).ok()?;
    Some(xml)
}

/// A line for each paragraph or table row, with tabs between cells. Hidden and deleted text is left out.
fn text(xml: &str) -> Option<String> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut text = String::new();
    let (mut is_text, mut is_hidden, mut cell_depth) = (false, false, 0_usize);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => match tag.local_name().into_inner() {
                "r" => is_hidden = false,
                "vanish" => is_hidden = is_on(&tag),
                "t" => is_text = !is_hidden,
                "tc" => cell_depth += 1,
                "tab" => text.push('\t'),
                "noBreakHyphen" => text.push('-'),
                "br" | "cr" => text.push(if cell_depth > 0 { ' ' } else { '\n' }),
                name if SKIPPED.contains(&name) => _ = reader.read_to_end(tag.name()).ok()?,
                _ => {}
            },
            Event::End(tag) => match tag.local_name().into_inner() {
                "t" => is_text = false,
                "p" if cell_depth > 0 => text.push(' '),
                "p" if !text.ends_with("\n\n") => text.push('\n'),
                "tc" => {
                    cell_depth = cell_depth.saturating_sub(1);
                    end_with(&mut text, ' ', '\t');
                }
                "tr" => end_with(&mut text, '\t', '\n'),
                _ => {}
            },
            Event::Text(run) if is_text => text.push_str(&run.xml10_content()),
            Event::CData(run) if is_text => text.push_str(&run.xml10_content()),
            Event::GeneralRef(name) if is_text => {
                text.push_str(&unescape(&format!("&{};", name.xml10_content())).ok()?);
            }
            Event::Eof => return Some(text.trim_end().trim_start_matches('\n').to_owned()),
            _ => {}
        }
    }
}

fn is_on(switch: &BytesStart) -> bool {
    !switch.attributes().flatten().any(|value| matches!(&*value.value, "0" | "false" | "off"))
}

fn end_with(text: &mut String, needless: char, end: char) {
    text.truncate(text.trim_end_matches(needless).len());
    text.push(end);
}

//! What Proton keeps of a message's MIME tree, and the tree that Bridge builds from it.

use mail_parser::decoders::html::text_to_html;

use super::{Header, Part, encode, random_bytes};

/// One body and any attachments. HTML mail has no plain text beside it.
pub struct Content {
    pub html: bool,
    pub text: String,
    pub attachments: Vec<Attachment>,
}

/// A file that belongs to a message.
pub struct Attachment {
    pub name: String,
    pub media_type: String,
    pub content_id: Option<String>,
    pub inline: bool,
    pub data: Vec<u8>,
}

impl Content {
    /// Takes a message apart.
    pub fn of(message: &Part) -> Self {
        let (bodies, files): (Vec<_>, Vec<_>) =
            message.leaves().into_iter().partition(|(part, _)| is_body(part));
        let is_html = |part: &Part| part.media().subtype == "html";
        let html = bodies.iter().any(|(part, _)| is_html(part));
        let texts = bodies.iter().filter_map(|(part, is_alternative)| {
            if is_html(part) == html {
                Some(part.text())
            } else {
                (!is_alternative).then(|| text_to_html(&part.text()))
            }
        });
        let text = texts.collect::<Vec<_>>().join("\r\n");
        Self {
            html,
            text,
            attachments: files.iter().map(|(part, _)| Attachment::of(part)).collect(),
        }
    }

    /// Builds the body, and describes it in `header`.
    pub fn write(&self, header: &mut Header) -> Vec<u8> {
        if self.attachments.is_empty() {
            return self.write_text(header);
        }
        let (inline, attached): (Vec<_>, Vec<_>) =
            self.attachments.iter().partition(|file| file.inline);
        let with_files = |first, files: Vec<&Attachment>| -> Vec<_> {
            std::iter::once(first)
                .chain(files.iter().map(|file| part(|header| file.write(header))))
                .collect()
        };
        let mut first = part(|header| self.write_text(header));
        if !inline.is_empty() {
            first = part(|header| multipart(header, "related", &with_files(first, inline)));
        }
        multipart(header, "mixed", &with_files(first, attached))
    }

    fn write_text(&self, header: &mut Header) -> Vec<u8> {
        header.put(
            "Content-Type",
            if self.html { "text/html; charset=utf-8" } else { "text/plain; charset=utf-8" },
        );
        header.put("Content-Transfer-Encoding", "quoted-printable");
        encode::quoted_printable(&self.text)
    }
}

impl Attachment {
    fn of(part: &Part) -> Self {
        let media = part.media();
        let content_id = part.header.get("Content-ID");
        let disposition = part.header.media("Content-Disposition");
        Self {
            name: file_name(part).unwrap_or_else(|| "attachment.bin".into()),
            media_type: format!("{}/{}", media.kind, media.subtype).replace(char::is_control, ""),
            inline: content_id.is_some()
                && disposition.is_none_or(|disposition| disposition.kind == "inline"),
            content_id,
            data: part.decoded(),
        }
    }

    fn write(&self, header: &mut Header) -> Vec<u8> {
        let name = encode::parameter(&self.name);
        if let Some(id) = &self.content_id {
            header.put("content-id", id);
        }
        header.put("Content-Type", &format!("{}; filename={name}; name={name}", self.media_type));
        let disposition = if self.inline { "inline" } else { "attachment" };
        header.put("Content-Disposition", &format!("{disposition}; filename={name}"));
        if self.media_type == "message/rfc822" {
            return self.data.clone();
        }
        header.put("Content-Transfer-Encoding", "base64");
        encode::base64_lines(&self.data)
    }
}

fn is_body(part: &Part) -> bool {
    let media = part.media();
    // A multipart is a leaf only when it is broken, and then its bytes are all the text there is.
    (media.is("text", "plain") || media.is("text", "html") || media.kind == "multipart")
        && file_name(part).is_none()
        && part
            .header
            .media("Content-Disposition")
            .is_none_or(|disposition| disposition.kind != "attachment")
}

fn file_name(part: &Part) -> Option<String> {
    let parameter = |field, name| Some(part.header.media(field)?.parameter(name)?.to_owned());
    parameter("Content-Disposition", "filename").or_else(|| parameter("Content-Type", "name"))
}

fn part(write: impl FnOnce(&mut Header) -> Vec<u8>) -> Vec<u8> {
    let mut header = Header::default();
    let body = write(&mut header);
    [header.to_bytes(), body].concat()
}

fn multipart(header: &mut Header, subtype: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    let boundary = hex::encode(random_bytes::<32>());
    header.remove("Content-Transfer-Encoding");
    header.put("Content-Type", &format!("multipart/{subtype}; boundary={boundary}"));
    let mut body = Vec::new();
    for part in parts {
        body.extend_from_slice(format!("--{boundary}\r\n").as_bytes());
        body.extend_from_slice(part);
        body.extend_from_slice(b"\r\n");
    }
    body.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
    body
}

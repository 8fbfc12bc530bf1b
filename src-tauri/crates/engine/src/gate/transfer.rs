//! Putting an export or an import into words.

use model::approval::Fact;
use model::plan::Work;
use model::transfer::{Export, Form, Import};

use super::describe::fact;
use crate::object::counted;

pub fn summary(export: &Export, messages: &str) -> String {
    match export.form {
        Form::Eml => format!("Export {messages} as EML files"),
        Form::Mbox => format!("Export {messages} as an mbox"),
        Form::Attachments(None) => format!("Save the attachments of {messages}"),
        Form::Attachments(Some(_)) => "Save an attachment".to_owned(),
    }
}

/// The folder that the owner may replace, empty if they have to pick it.
pub fn folder(work: &Work) -> Option<String> {
    let Work::Export(export) = work else { return None };
    Some(export.folder.clone().unwrap_or_default().display().to_string())
}

pub fn export_facts(export: &Export) -> Vec<Fact> {
    let inside = Some(export.inside.display().to_string()).filter(|name| !name.is_empty());
    let label = if export.form == Form::Mbox { "File" } else { "Subfolder" };
    let mut facts = Vec::from_iter(inside.map(|name| fact(label, &name)));
    if let Form::Attachments(Some(place)) = export.form {
        facts.push(fact("Attachment", &format!("Number {} of its message", place + 1)));
    }
    facts.push(fact("Note", "The files are not encrypted."));
    facts
}

pub fn import_facts(import: &Import) -> Vec<Fact> {
    let bytes: u64 = import.files.iter().map(|file| file.size).sum();
    vec![
        fact("From", &import.path.display().to_string()),
        fact("Size", &format!("{bytes} bytes in {}", counted(import.files.len(), "file"))),
        fact("Into", &import.mailbox),
    ]
}

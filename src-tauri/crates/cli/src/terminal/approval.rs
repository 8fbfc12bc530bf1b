//! A waiting request, laid out for the terminal.
//!
//! Only our own labels start a line. Long text is wrapped here and not by the terminal, and each
//! line of a body stands behind a bar, so nothing that an agent wrote can pass for a field.

use std::collections::BTreeSet;

use model::approval::{
    Approval, Details, ListPreview, MailPreview, MessageRow, Recipient, Warning,
};

use super::{inert, time};

const WIDTH: usize = 80;
const LABEL_WIDTH: usize = 10;
const BAR: &str = "  | ";

/// Everything that the request will do.
pub fn render(approval: &Approval) -> String {
    let mut page = Page::default();
    page.field("Request", &approval.summary);
    page.field("Id", &approval.id);
    page.field("Client", &approval.client);
    page.field("Program", approval.program.as_deref().unwrap_or_default());
    page.field("Account", &approval.account);
    approval.reasons.iter().for_each(|reason| page.field("Reason", reason));
    page.field(
        "Folder",
        match approval.folder.as_deref() {
            Some("") => "Yours to pick, with --folder",
            folder => folder.unwrap_or_default(),
        },
    );
    page.field("Expires", &time(approval.expires));
    match &approval.details {
        Details::Mails { mails, .. } => page.mails(mails),
        Details::Lists { lists } => page.lists(lists),
        Details::Change { facts, messages } => {
            page.gap();
            facts.iter().for_each(|fact| page.field(&fact.label, &fact.value));
            messages.iter().for_each(|message| page.message(message));
        }
    }
    if approval.irreversible {
        page.gap();
        page.lines.push("This cannot be undone.".to_owned());
    }
    page.lines.join("\n")
}

#[derive(Default)]
struct Page {
    lines: Vec<String>,
}

impl Page {
    fn gap(&mut self) {
        self.lines.push(String::new());
    }

    /// A label and its value, or nothing for an empty value.
    fn field(&mut self, label: &str, value: &str) {
        if !value.is_empty() {
            let first = format!("{:<LABEL_WIDTH$}", format!("{}: ", inert(label)));
            self.wrap(value, &first, &format!("{BAR:>LABEL_WIDTH$}"));
        }
    }

    fn wrap(&mut self, text: &str, first: &str, later: &str) {
        let layout = textwrap::Options::new(WIDTH)
            .initial_indent(first)
            .subsequent_indent(later)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.lines.extend(textwrap::wrap(&inert(text), layout).into_iter().map(String::from));
    }

    /// Starts an item, with the number that `--skip` takes if there are several.
    fn item(&mut self, kind: &str, place: usize, count: usize) {
        self.gap();
        if count > 1 {
            self.field(kind, &format!("{} of {count}", place + 1));
        }
    }

    fn mails(&mut self, mails: &[MailPreview]) {
        for (place, mail) in mails.iter().enumerate() {
            self.item("Mail", place, mails.len());
            self.mail(mail);
        }
        // A long body pushes its recipients off the screen, so they stand next to the question too.
        let recipients = mails.iter().flat_map(|mail| [&mail.to, &mail.cc, &mail.bcc]).flatten();
        let recipients: BTreeSet<_> = recipients.map(|to| to.address.email.as_str()).collect();
        self.gap();
        self.field("Goes to", &Vec::from_iter(recipients).join(", "));
    }

    fn mail(&mut self, mail: &MailPreview) {
        self.field("From", &mail.from.to_string());
        for (label, recipients) in [("To", &mail.to), ("Cc", &mail.cc), ("Bcc", &mail.bcc)] {
            recipients.iter().for_each(|recipient| self.recipient(label, recipient));
        }
        self.field("Subject", &mail.subject);
        for file in &mail.files {
            self.field(
                "File",
                &format!("{} ({}, {} bytes)", file.name, file.media_type, file.size),
            );
        }
        self.lines.push(if mail.html { "Body, as HTML:" } else { "Body:" }.to_owned());
        mail.body.lines().for_each(|line| self.wrap(line, BAR, BAR));
    }

    fn recipient(&mut self, label: &str, recipient: &Recipient) {
        self.field(label, &recipient.address.to_string());
        for warning in &recipient.warnings {
            let text = match warning {
                Warning::FirstTime => "You have never written to this address.".to_owned(),
                Warning::LookAlike { of } => format!("Its domain looks like {of}, but is not."),
                Warning::ReplyToDiffers { sender } => {
                    format!("The message that it answers came from {sender}.")
                }
                Warning::OnlyInMail => {
                    "It appeared only inside mail that this agent read.".to_owned()
                }
            };
            self.field("Warning", &text);
        }
    }

    fn message(&mut self, message: &MessageRow) {
        self.gap();
        self.field("Message", &format!("{}, in {}", time(message.date), message.mailbox));
        self.field("From", &message.from.to_string());
        self.field("Subject", &message.subject);
    }

    fn lists(&mut self, lists: &[ListPreview]) {
        for (place, list) in lists.iter().enumerate() {
            self.item("List", place, lists.len());
            self.field("Sender", &list.sender.to_string());
            self.field(if list.one_click { "Contacts" } else { "Writes to" }, &list.target);
            self.field("With", &list.request);
        }
    }
}

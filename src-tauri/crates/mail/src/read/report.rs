//! Delivery reports (RFC 3464) and read receipts (RFC 8098) as plain facts.

use super::body::push_fact;
use super::charset;
use super::fields::Fields;

/// How the facts begin.
pub(super) const LABEL: &str = "[Delivery report]";

/// Each field that is shown, its name in the text, and whether its value starts with a type.
const FACTS: [(&str, &str, bool); 8] = [
    ("Final-Recipient", "Recipient", true),
    ("Original-Recipient", "Addressed to", true),
    ("Action", "Action", false),
    ("Status", "Status", false),
    ("Diagnostic-Code", "Reason", true),
    ("Remote-MTA", "Server", true),
    ("Will-Retry-Until", "Retrying until", false),
    ("Disposition", "Disposition", true),
];

pub(super) fn text(mut report: &[u8]) -> String {
    let mut text = LABEL.to_owned();
    while !report.is_empty() {
        let (fields, rest) = Fields::split(report);
        for (name, label, is_typed) in FACTS {
            let value = charset::header(fields.get(name));
            let value = value
                .split_once(';')
                .filter(|_| is_typed)
                .map_or(&*value, |(_, value)| value)
                .trim();
            push_fact(&mut text, label, value);
        }
        // Lines that are no fields are not consumed, and are shown as they are.
        if rest.len() == report.len() {
            text.extend(["\n", &charset::unlabelled(rest)]);
            break;
        }
        report = rest.trim_ascii_start();
    }
    text
}

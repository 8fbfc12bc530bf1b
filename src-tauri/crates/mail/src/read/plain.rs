//! Plain text bodies.

use super::clean;

/// The line that starts a signature. Its last space does not make it flow.
const SIGNATURE: &str = "-- ";

/// Joins the lines of `format=flowed` text (RFC 3676).
pub(super) fn unwrap(text: &str, delete_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    // The quote depth of the paragraph that is still flowing.
    let mut flowing = None;
    for line in text.lines() {
        let content = line.trim_start_matches('>');
        let depth = line.len() - content.len();
        let content = content.strip_prefix(' ').unwrap_or(content);
        if flowing.is_some()
            && (flowing != Some(depth) || content == SIGNATURE || content.is_empty())
        {
            joined.push('\n');
            flowing = None;
        }
        if flowing.is_none() && depth > 0 {
            joined.extend([&line[..depth], " "]);
        }
        let flowed = content.strip_suffix(' ').filter(|_| content != SIGNATURE);
        flowing = flowed.map(|_| depth);
        match flowed {
            Some(shortened) => joined.push_str(if delete_space { shortened } else { content }),
            None => joined.extend([content, "\n"]),
        }
    }
    joined
}

/// Cleans text, and drops the spaces that end lines and all but single blank lines.
pub(super) fn tidy(text: &str, hidden: &mut bool) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut gap = "";
    for line in text.lines() {
        for line in clean::visible(line, hidden).split('\n') {
            let line = if line == SIGNATURE { line } else { line.trim_end() };
            if !line.is_empty() {
                tidy.extend([gap, line]);
                gap = "\n";
            } else if !tidy.is_empty() {
                gap = "\n\n";
            }
        }
    }
    tidy
}

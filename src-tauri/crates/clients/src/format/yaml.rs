//! YAML in block style, edited by lines. Any other style fails the caller's check.

use std::ops::Range;

use serde_json::Value;

use super::Line;
use crate::SERVER;
use crate::entry::Entry;

const INDENT: usize = 2;
const DOCUMENT_END: &str = "...";

pub fn parse(text: &str) -> Result<Value, Line> {
    serde_norway::from_str(text).map_err(|error| error.location().map(|place| place.line()))
}

pub fn set(text: &str, section: &str, entry: Option<&Entry>) -> String {
    let mut lines: Vec<String> = text.split_terminator('\n').map(str::to_owned).collect();
    let servers = block(&lines, 0..lines.len(), 0, section).unwrap_or_else(|| {
        let end = lines.iter().position(|line| line == DOCUMENT_END).unwrap_or(lines.len());
        lines.insert(end, format!("{section}:"));
        end..end + 1
    });
    let inside = servers.start + 1..servers.end;
    let indent = lines[inside.clone()].iter().find_map(|line| depth(line)).unwrap_or(INDENT);
    let old = block(&lines, inside.clone(), indent, SERVER).unwrap_or(inside.end..inside.end);
    let has_others = inside.filter(|at| !old.contains(at)).any(|at| depth(&lines[at]).is_some());
    if !has_others {
        // A key with nothing under it is null, which not every client takes for an empty list of servers.
        let heading = &lines[servers.start];
        let comment = heading.find(" #").map_or("", |at| &heading[at..]);
        let value = if entry.is_some() { "" } else { " {}" };
        lines[servers.start] = format!("{section}:{value}{comment}");
    }
    lines.splice(old, entry.map(|entry| written(entry, indent)).unwrap_or_default());
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Each value is written as JSON, which is also YAML.
fn written(entry: &Entry, indent: usize) -> Vec<String> {
    let margin = " ".repeat(indent);
    let fields = entry.iter().map(|(key, value)| format!("{margin}{margin}{key}: {value}"));
    [format!("{margin}{SERVER}:")].into_iter().chain(fields).collect()
}

/// The line that has this key at this indent, and those under it, short of any comments that follow them.
fn block(lines: &[String], within: Range<usize>, indent: usize, key: &str) -> Option<Range<usize>> {
    let has_key = |line: &str| {
        line.split_once(':').is_some_and(|(name, _)| name.trim().trim_matches(['"', '\'']) == key)
    };
    let mut content = within.filter_map(|at| Some((at, depth(&lines[at])?)));
    let (start, _) = content.find(|&(at, depth)| depth == indent && has_key(&lines[at]))?;
    let last = content.take_while(|&(_, depth)| depth > indent).last();
    Some(start..last.map_or(start, |(at, _)| at) + 1)
}

/// How far a line is indented, unless it is blank or a comment.
fn depth(line: &str) -> Option<usize> {
    let content = line.trim_start();
    (!content.is_empty() && !content.starts_with('#')).then(|| line.len() - content.len())
}

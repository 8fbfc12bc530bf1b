//! The syntax of iCalendar: nested components made of content lines.

use crate::read::clean;

/// Levels of components that are read. Real calendars have three.
const MAX_DEPTH: usize = 8;
/// Content lines of one object that are read.
const MAX_LINES: usize = 200_000;

/// What stands between a BEGIN and its END.
pub(super) struct Component<'a> {
    name: &'a str,
    properties: Vec<Property<'a>>,
    children: Vec<Component<'a>>,
}

/// One content line: `NAME;PARAMETER=x:value`.
pub(super) struct Property<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// The name with its parameters.
    head: &'a str,
}

/// Joins folded lines. It works on bytes, because a fold may fall inside a character.
pub(in crate::read) fn unfold(ics: &[u8]) -> Vec<u8> {
    let mut unfolded = Vec::with_capacity(ics.len());
    for line in ics.strip_prefix(b"\xef\xbb\xbf").unwrap_or(ics).split(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r").unwrap_or(line) {
            [b' ' | b'\t', rest @ ..] => unfolded.extend_from_slice(rest),
            line => unfolded.extend(b"\n".iter().chain(line)),
        }
    }
    unfolded
}

/// The outermost components of unfolded text. One that is left open ends with the text.
pub(super) fn parse(ics: &str) -> Vec<Component<'_>> {
    Component::read("", &mut ics.lines().filter_map(Property::parse).take(MAX_LINES), 0).children
}

impl<'a> Component<'a> {
    fn read(name: &'a str, lines: &mut impl Iterator<Item = Property<'a>>, depth: usize) -> Self {
        let mut component = Self { name, properties: Vec::new(), children: Vec::new() };
        while let Some(line) = lines.next() {
            if line.is("BEGIN") && depth < MAX_DEPTH {
                component.children.push(Self::read(line.value.trim(), lines, depth + 1));
            } else if line.is("END") && depth > 0 {
                break;
            } else {
                component.properties.push(line);
            }
        }
        component
    }

    pub fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name.eq_ignore_ascii_case(name))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Property<'a>> {
        self.properties.iter().filter(move |property| property.is(name))
    }

    pub fn get(&self, name: &str) -> Option<&Property<'a>> {
        self.properties.iter().find(|property| property.is(name))
    }

    /// A value in upper case, or nothing.
    pub fn keyword(&self, name: &str) -> String {
        self.get(name).map_or("", |property| property.value).trim().to_ascii_uppercase()
    }

    /// A value without its escapes, or nothing.
    pub fn text(&self, name: &str) -> String {
        let mut chars = self.get(name).map_or("", |property| property.value).chars();
        let mut text = String::new();
        while let Some(char) = chars.next() {
            text.push(match (char == '\\').then(|| chars.next()).flatten() {
                Some('n' | 'N') => '\n',
                escaped => escaped.unwrap_or(char),
            });
        }
        text
    }

    /// The component as content lines.
    pub fn lines(&self) -> Vec<String> {
        let name = clean::line(self.name, &mut false);
        let mut lines = vec![format!("BEGIN:{name}")];
        lines.extend(self.properties.iter().map(Property::line));
        lines.extend(self.children.iter().flat_map(Self::lines));
        lines.push(format!("END:{name}"));
        lines
    }
}

impl<'a> Property<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (head, value) = line.split_once(outside_quotes(':'))?;
        Some(Self { name: head.split(';').next()?, value, head })
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// A parameter without its quotes, or nothing.
    pub fn parameter(&self, name: &str) -> &'a str {
        let mut pairs =
            self.head.split(outside_quotes(';')).filter_map(|pair| pair.split_once('='));
        pairs
            .find(|(found, _)| found.eq_ignore_ascii_case(name))
            .map_or("", |(_, value)| value.trim_matches('"'))
    }

    /// The whole line, free of anything that could start another.
    pub fn line(&self) -> String {
        clean::line(&format!("{}:{}", self.head, self.value), &mut false)
    }
}

fn outside_quotes(separator: char) -> impl FnMut(char) -> bool {
    let mut is_quoted = false;
    move |char| {
        is_quoted ^= char == '"';
        char == separator && !is_quoted
    }
}

//! The shape of a query: groups, `OR`, negation, operators and quotes.

use super::{Query, invalid, term};
use crate::Result;

const MAX_LENGTH: usize = 16_000;
const MAX_TERMS: usize = 300;
const MAX_DEPTH: usize = 16;

/// Word processors and phones turn straight quotes into these.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

pub fn query(text: &str, now: i64) -> Result<Query> {
    if text.len() > MAX_LENGTH {
        return Err(invalid(format!(
            "The query is longer than {MAX_LENGTH} bytes; split it into several."
        )));
    }
    let mut parser = Parser { rest: text, now, terms: 0 };
    Ok(Query::All(parser.sequence(None, None, 0)?))
}

struct Parser<'a> {
    rest: &'a str,
    now: i64,
    terms: usize,
}

impl<'a> Parser<'a> {
    /// The parts up to `closer`. Inside `subject:(a b)`, `operator` applies to each bare word.
    fn sequence(
        &mut self,
        closer: Option<char>,
        operator: Option<&str>,
        depth: usize,
    ) -> Result<Vec<Query>> {
        let mut parts = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            match closer {
                Some(closer) if self.take(closer) => return Ok(parts),
                Some(closer) if self.rest.is_empty() => {
                    return Err(invalid(format!("The query lacks a closing {closer}; add it.")));
                }
                None if self.rest.is_empty() => return Ok(parts),
                _ if self.keyword("AND") || self.keyword("&") || self.keyword("-") => {}
                _ => parts.push(self.alternatives(operator, depth)?),
            }
        }
    }

    /// As in Gmail, `OR` binds tighter than the space between terms.
    fn alternatives(&mut self, operator: Option<&str>, depth: usize) -> Result<Query> {
        let mut parts = vec![self.part(operator, depth)?];
        while self.keyword("OR") || self.keyword("|") {
            parts.push(self.part(operator, depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Query::Any(parts) })
    }

    fn part(&mut self, operator: Option<&str>, depth: usize) -> Result<Query> {
        self.rest = self.rest.trim_start();
        if depth > MAX_DEPTH || self.terms >= MAX_TERMS {
            return Err(invalid(format!(
                "A query has at most {MAX_TERMS} terms, nested {MAX_DEPTH} deep; split it into several."
            )));
        }
        if self.keyword("NOT") || self.take('-') {
            return Ok(!self.part(operator, depth + 1)?);
        }
        if let Some(named) = self.operator()? {
            return self.value(Some(&named), depth);
        }
        self.value(operator, depth)
    }

    fn value(&mut self, operator: Option<&str>, depth: usize) -> Result<Query> {
        self.rest = self.rest.trim_start();
        for (opener, closer) in [('(', ')'), ('{', '}')] {
            if self.take(opener) {
                let parts = self.sequence(Some(closer), operator, depth + 1)?;
                if parts.is_empty() {
                    return Err(invalid(
                        "The query has empty brackets; put a term in them or remove them.",
                    ));
                }
                return Ok(if opener == '(' { Query::All(parts) } else { Query::Any(parts) });
            }
        }
        self.terms += 1;
        let text = self.text()?;
        term::parse(operator, &text, self.now)
    }

    /// `name:`, unless it is the start of a URL or a word that just ends in a colon, such as `Re:`.
    fn operator(&mut self) -> Result<Option<String>> {
        let Some((name, after)) = self.rest.split_once(':') else { return Ok(None) };
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        if !name.starts_with(|letter: char| letter.is_ascii_alphabetic())
            || !name.bytes().all(is_name)
        {
            return Ok(None);
        }
        let name = name.to_ascii_lowercase();
        if term::OPERATORS.contains(&name.as_str()) {
            self.rest = after;
            return Ok(Some(name));
        }
        if after.is_empty() || after.starts_with(char::is_whitespace) || after.starts_with("//") {
            return Ok(None);
        }
        Err(invalid(format!(
            "{name}: is not an operator. Use one of {}:, or put the text in quotes.",
            term::OPERATORS.join(": ")
        )))
    }

    fn text(&mut self) -> Result<String> {
        if let Some(quoted) = self.rest.strip_prefix(QUOTES) {
            let (text, rest) = quoted
                .split_once(QUOTES)
                .ok_or_else(|| invalid("The query lacks a closing quote; add it."))?;
            self.rest = rest;
            return Ok(if self.take('*') { format!("{text}*") } else { text.to_owned() });
        }
        let word = self.word();
        if word.is_empty() || word == "OR" {
            return Err(invalid(
                "The query lacks a term after an operator, around OR or before a bracket; add it.",
            ));
        }
        self.rest = &self.rest[word.len()..];
        Ok(word.to_owned())
    }

    fn word(&self) -> &'a str {
        self.rest
            .split(|letter: char| letter.is_whitespace() || "(){}".contains(letter))
            .next()
            .unwrap_or("")
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.rest = self.rest.trim_start();
        // A dash before a bracket negates the group.
        let found =
            self.word() == keyword && !self.rest.starts_with("-(") && !self.rest.starts_with("-{");
        if found {
            self.rest = &self.rest[keyword.len()..];
        }
        found
    }

    fn take(&mut self, letter: char) -> bool {
        self.rest.strip_prefix(letter).inspect(|rest| self.rest = rest).is_some()
    }
}

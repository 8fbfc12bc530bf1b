//! Selectors, matched against the open elements while the page streams by.

use std::collections::VecDeque;

use cssparser::{Parser, Token};

use super::Parsed;
use crate::read::html::{Budget, Tag};

/// Compound selectors in one selector. A longer one is judged by its end alone.
const MAX_COMPOUNDS: usize = 32;
/// Earlier siblings that `+` and `~` can see.
const MAX_SIBLINGS: usize = 32;

/// An open element, as selectors see it.
pub(in crate::read) struct Node {
    pub tag: Tag,
    closed_children: usize,
    /// The last children that were closed, latest first.
    recent: VecDeque<Tag>,
}

impl Node {
    pub fn new(tag: Tag) -> Self {
        Self { tag, closed_children: 0, recent: VecDeque::new() }
    }

    /// Notes that a child has ended.
    pub fn adopt(&mut self, child: Tag) {
        self.closed_children += 1;
        self.recent.truncate(MAX_SIBLINGS - 1);
        self.recent.push_front(child);
    }
}

/// One complex selector, such as `div.note > p`.
#[derive(Debug, Default)]
pub(super) struct Selector {
    compounds: Vec<Compound>,
    pub specificity: u32,
    /// Whether it asks something that cannot be known yet, such as `:last-child`, and so matches too much.
    pub is_doubtful: bool,
}

#[derive(Debug, Default)]
struct Compound {
    /// How it relates to the compound before it: a space, `>`, `+` or `~`.
    combinator: char,
    tests: Vec<Test>,
}

#[derive(Debug)]
enum Test {
    Name(String),
    /// The attribute, the first character of the operator, and the operand.
    Attribute(String, char, String),
    /// The step and the offset of `:nth-child`.
    Nth(i32, i32),
    /// Whether one of the selectors must match, or none may.
    AnyOf(bool, Vec<Selector>),
}

/// An open element, or the sibling that is `back` places before it.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    back: usize,
}

impl Selector {
    /// A list of selectors, without those that are invalid or never match text at rest.
    pub fn list(parser: &mut Parser) -> Vec<Self> {
        parser.parse_comma_separated_ignoring_errors(Self::read)
    }

    fn read(parser: &mut Parser) -> Parsed<Self> {
        let mut selector = Self::default();
        let mut combinator = Some(' ');
        while let Ok(token) = parser.next_including_whitespace().cloned() {
            match token {
                Token::WhiteSpace(_) => combinator = combinator.or(Some(' ')),
                Token::Delim(char @ ('>' | '+' | '~')) => combinator = Some(char),
                token => {
                    selector.compounds.extend(
                        combinator
                            .take()
                            .map(|combinator| Compound { combinator, tests: Vec::new() }),
                    );
                    let test = selector.test(token, parser)?;
                    selector.compounds.last_mut().ok_or_else(invalid)?.tests.extend(test);
                }
            }
        }
        if selector.compounds.len() > MAX_COMPOUNDS {
            selector.compounds.drain(..selector.compounds.len() - MAX_COMPOUNDS);
            selector.is_doubtful = true;
        }
        if selector.compounds.is_empty() { Err(invalid()) } else { Ok(selector) }
    }

    fn test(&mut self, token: Token, parser: &mut Parser) -> Parsed<Option<Test>> {
        let attribute = |name: &str, operator, value: &str| {
            Test::Attribute(name.to_owned(), operator, value.to_owned())
        };
        let (weight, test) = match token {
            Token::Delim('*') => (0, None),
            Token::Ident(name) => (1, Some(Test::Name(name.to_ascii_lowercase()))),
            Token::Delim('.') => (1 << 10, Some(attribute("class", '~', parser.expect_ident()?))),
            Token::IDHash(id) => (1 << 20, Some(attribute("id", '=', &id))),
            Token::SquareBracketBlock => {
                (1 << 10, Some(parser.parse_nested_block(attribute_test)?))
            }
            Token::Colon => (1 << 10, self.pseudo_class(parser)?),
            _ => return Err(invalid()),
        };
        self.specificity = self.specificity.saturating_add(weight);
        Ok(test)
    }

    fn pseudo_class(&mut self, parser: &mut Parser) -> Parsed<Option<Test>> {
        let (Token::Ident(name) | Token::Function(name)) = parser.next_including_whitespace()?
        else {
            return Err(invalid());
        };
        let name = name.to_ascii_lowercase();
        let test = match &*name {
            "root" => Some(Test::Name("html".to_owned())),
            "link" | "any-link" => Some(Test::Attribute("href".to_owned(), ' ', String::new())),
            "checked" | "disabled" => Some(Test::Attribute(name, ' ', String::new())),
            "first-child" => Some(Test::Nth(0, 1)),
            "nth-child" => parser
                .parse_nested_block(|parser| Parsed::Ok(cssparser::parse_nth(parser)?))
                .map(|(step, offset)| Test::Nth(step, offset))
                .ok(),
            "not" | "is" | "where" => {
                let selectors =
                    parser.parse_nested_block(|parser| Parsed::Ok(Self::list(parser)))?;
                let is_known = !selectors.iter().any(|selector| selector.is_doubtful);
                is_known.then(|| Test::AnyOf(name != "not", selectors))
            }
            "has" | "lang" | "dir" => None,
            _ if name.ends_with("-child") || name.ends_with("-of-type") => None,
            // States such as :hover, pseudo-elements, and what no browser knows.
            _ => return Err(invalid()),
        };
        self.is_doubtful |= test.is_none();
        Ok(test)
    }

    /// A class, id or name that each matching element has, and one that an element around it has.
    /// They are in lower case, and empty where there is none.
    pub fn keys(&self) -> (String, String) {
        let own = self.compounds.last().and_then(Compound::key);
        let pairs =
            self.compounds.windows(2).filter(|pair| matches!(pair[1].combinator, ' ' | '>'));
        let outer = pairs.filter_map(|pair| pair[0].key()).max();
        [own, outer]
            .map(|key| key.map(|(_, key)| key.to_ascii_lowercase()).unwrap_or_default())
            .into()
    }

    /// Whether it selects the last element of the path.
    pub fn matches(&self, path: &[Node], budget: &mut Budget) -> bool {
        Place { depth: path.len().saturating_sub(1), back: 0 }.matches(
            &self.compounds,
            path,
            budget,
        )
    }
}

impl Compound {
    /// Whether it has a class or an id, which fewer elements share, and that or else its name.
    fn key(&self) -> Option<(bool, &str)> {
        self.tests.iter().rev().find_map(|test| match test {
            Test::Name(name) => Some((false, &**name)),
            Test::Attribute(name, '~', class) if name == "class" => Some((true, class)),
            Test::Attribute(name, '=', id) if name == "id" => Some((true, id)),
            _ => None,
        })
    }
}

impl Place {
    fn tag(self, path: &[Node]) -> Option<&Tag> {
        match self.back.checked_sub(1) {
            None => path.get(self.depth).map(|node| &node.tag),
            Some(index) => self.parent(path)?.recent.get(index),
        }
    }

    fn parent(self, path: &[Node]) -> Option<&Node> {
        path.get(self.depth.checked_sub(1)?)
    }

    fn matches(self, compounds: &[Compound], path: &[Node], budget: &mut Budget) -> bool {
        let (Some((last, before)), Some(tag)) = (compounds.split_last(), self.tag(path)) else {
            return false;
        };
        if !budget.spend(1) || !last.tests.iter().all(|test| self.passes(test, tag, path, budget)) {
            return false;
        }
        let reach = if matches!(last.combinator, '>' | '+') { 1 } else { usize::MAX };
        let mut matches = |place: Self| budget.is_spent() || place.matches(before, path, budget);
        match last.combinator {
            _ if before.is_empty() => true,
            '+' | '~' => (self.back + 1..=MAX_SIBLINGS)
                .take(reach)
                .any(|back| matches(Self { back, ..self })),
            _ => (0..self.depth).rev().take(reach).any(|depth| matches(Self { depth, back: 0 })),
        }
    }

    fn passes(self, test: &Test, tag: &Tag, path: &[Node], budget: &mut Budget) -> bool {
        budget.spend(1);
        match test {
            Test::Name(name) => tag.name() == name,
            // Whether the rule applies cannot be known, so the page ends here.
            Test::Attribute(name, ..) if tag.is_cut && name == "src" => budget.spend(usize::MAX),
            Test::Attribute(name, operator, operand) => {
                budget.spend(tag.width())
                    && tag.get(name).is_some_and(|value| {
                        budget.spend(value.len() / 16) && compare(value, *operator, operand)
                    })
            }
            Test::Nth(step, offset) => {
                let position =
                    self.parent(path).map_or(0, |parent| parent.closed_children - self.back) + 1;
                let (distance, step) = (position as i64 - i64::from(*offset), i64::from(*step));
                distance == 0 || (distance.checked_rem(step) == Some(0) && distance / step > 0)
            }
            Test::AnyOf(wanted, selectors) => {
                *wanted
                    == selectors
                        .iter()
                        .any(|selector| self.matches(&selector.compounds, path, budget))
            }
        }
    }
}

/// Classes and ids ignore case, as they do on a page without a doctype.
fn compare(value: &str, operator: char, operand: &str) -> bool {
    match operator {
        '=' => value.eq_ignore_ascii_case(operand),
        '~' => value.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case(operand)),
        '|' => value.split('-').next() == Some(operand),
        '^' => value.starts_with(operand),
        '$' => value.ends_with(operand),
        _ => value.contains(operand),
    }
}

fn attribute_test(parser: &mut Parser) -> Parsed<Test> {
    let name = parser.expect_ident()?.to_ascii_lowercase();
    let operator = match parser.next() {
        Err(_) => return Ok(Test::Attribute(name, ' ', String::new())),
        Ok(Token::Delim('=')) => '=',
        Ok(Token::IncludeMatch) => '~',
        Ok(Token::DashMatch) => '|',
        Ok(Token::PrefixMatch) => '^',
        Ok(Token::SuffixMatch) => '$',
        Ok(Token::SubstringMatch) => '*',
        Ok(_) => return Err(invalid()),
    };
    let operand = parser.expect_ident_or_string()?.to_string();
    let _case_flag = parser.next();
    Ok(Test::Attribute(name, operator, operand))
}

fn invalid() -> cssparser::ParseError<()> {
    cssparser::ParseError::unexpected_token()
}

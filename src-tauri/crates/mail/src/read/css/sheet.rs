//! The rules of a page's `<style>` elements, and the cascade over them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use cssparser::{Delimiter, Parser, Token};

use super::declaration::{Block, Declaration};
use super::selector::{Node, Selector};
use super::style::Style;
use super::{Parsed, media, term};
use crate::read::html::{Budget, Tag};

/// Distinct `style` attributes that are kept parsed. Mail repeats a few of them many times.
const MAX_REMEMBERED: usize = 512;

/// Levels of brackets that are read. Selectors recurse once for each compound on each level.
const MAX_NESTING: u8 = 12;

/// The numbers of rules, by the key of an element that must be around the one that they style.
type Groups = HashMap<String, Vec<usize>>;

/// All the rules that apply to one page.
#[derive(Default)]
pub(in crate::read) struct Sheet {
    rules: Vec<(Selector, Rc<Block>)>,
    /// The rules by their selectors' two keys.
    index: HashMap<String, Groups>,
    attributes: HashMap<String, Rc<Block>>,
}

impl Sheet {
    /// Adds a `<style>` element's rules, given its `media` attribute. Says whether any of them matter.
    pub fn add(&mut self, css: &str, media: &str) -> bool {
        let before = self.rules.len();
        if media::applies(&term::read(&mut parser(media))) {
            self.read_rules(&mut parser(css));
        }
        self.rules.len() > before
    }

    fn read_rules(&mut self, parser: &mut Parser) {
        loop {
            let start = parser.state();
            match parser.next().cloned() {
                Err(_) => return,
                Ok(Token::CDO | Token::CDC) => {}
                Ok(Token::AtKeyword(name)) => {
                    _ = self.read_at_rule(&name.to_ascii_lowercase(), parser)
                }
                Ok(_) => {
                    parser.reset(&start);
                    _ = self.read_rule(parser);
                }
            }
        }
    }

    fn read_at_rule(&mut self, name: &str, parser: &mut Parser) -> Parsed<()> {
        let end = Delimiter::Semicolon | Delimiter::CurlyBracketBlock;
        let condition = parser.parse_until_before(end, |parser| Parsed::Ok(term::read(parser)));
        parser.expect_curly_bracket_block()?;
        let applies = match name {
            "media" => media::applies(&condition?),
            "supports" => condition?.first().is_some_and(|first| first.word() != "not"),
            _ => name == "layer",
        };
        parser.parse_nested_block(|parser| {
            if applies {
                self.read_rules(parser);
            }
            Ok(())
        })
    }

    fn read_rule(&mut self, parser: &mut Parser) -> Parsed<()> {
        let selectors = parser.parse_until_before(Delimiter::CurlyBracketBlock, |parser| {
            Parsed::Ok(Selector::list(parser))
        });
        parser.expect_curly_bracket_block()?;
        let block = Rc::new(parser.parse_nested_block(|parser| Parsed::Ok(Block::read(parser)))?);
        let concealing = |declarations: &[Declaration]| {
            declarations.iter().filter(|it| it.conceals()).copied().collect()
        };
        let in_doubt = Rc::new(Block {
            normal: concealing(&block.normal),
            important: concealing(&block.important),
        });
        for selector in selectors? {
            let block = if selector.is_doubtful { &in_doubt } else { &block };
            if block.len() > 0 {
                let (own, outer) = selector.keys();
                self.index.entry(own).or_default().entry(outer).or_default().push(self.rules.len());
                self.rules.push((selector, Rc::clone(block)));
            }
        }
        Ok(())
    }

    /// The style of the last element of the path.
    pub fn style(&mut self, path: &[Node], parent: &Style, budget: &mut Budget) -> Style {
        let Some(Node { tag, .. }) = path.last() else { return parent.clone() };
        let inline = tag.get("style").map(|css| self.attribute(css));
        let mut matching = Vec::new();
        if !self.rules.is_empty() {
            let groups = keys(tag).filter_map(|key| self.index.get(&key));
            let lists: Vec<_> = groups.flat_map(|groups| possible(groups, path, budget)).collect();
            for &number in lists.into_iter().flatten() {
                let (selector, block) = &self.rules[number];
                if budget.is_spent() {
                    break;
                }
                if selector.matches(path, budget) && budget.spend(block.len()) {
                    matching.push((selector.specificity, number, &**block));
                }
            }
            matching.sort_unstable_by_key(|&(specificity, number, _)| (specificity, number));
        }
        let blocks = matching.iter().map(|&(_, _, block)| block).chain(inline.as_deref());
        let normal = blocks.clone().flat_map(|block| &block.normal);
        parent.child(tag, normal.chain(blocks.flat_map(|block| &block.important)))
    }

    fn attribute(&mut self, css: &str) -> Rc<Block> {
        if let Some(block) = self.attributes.get(css) {
            return Rc::clone(block);
        }
        let block = Rc::new(Block::read(&mut parser(css)));
        if self.attributes.len() < MAX_REMEMBERED {
            self.attributes.insert(css.to_owned(), Rc::clone(&block));
        }
        block
    }
}

fn keys(tag: &Tag) -> impl Iterator<Item = String> {
    let classes = tag.get("class").unwrap_or_default().split_ascii_whitespace();
    classes.chain(tag.get("id")).chain([tag.name(), ""]).map(str::to_ascii_lowercase)
}

/// The groups that may apply here. Of many, only those are tried that the open elements have the key to.
fn possible<'a>(groups: &'a Groups, path: &[Node], budget: &mut Budget) -> Vec<&'a Vec<usize>> {
    if !budget.spend(groups.len().min(path.len())) {
        return Vec::new();
    }
    if groups.len() <= path.len() {
        return groups.values().collect();
    }
    let around = path.iter().take_while(|node| budget.spend(node.tag.weight()));
    let around: HashSet<String> = around.flat_map(|node| keys(&node.tag)).collect();
    around.iter().filter_map(|key| groups.get(key)).collect()
}

fn parser(css: &str) -> Parser<'_> {
    let mut parser = Parser::new(css);
    parser.set_nested_block_limit(MAX_NESTING);
    parser
}

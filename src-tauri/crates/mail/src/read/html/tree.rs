//! Tracks which elements are open, mending bad nesting as browsers do.
//!
//! Text is hidden by the elements around it, so a stray end tag must not close what a browser leaves open.

use super::kind::Kind;
use super::layout::{Layout, Mark};
use super::tokens::{Sink, Tag};
use super::{Budget, Page};
use crate::read::css::{Node, Sheet, Style};

/// Elements that may be open at once. A deeper page is cut there.
const MAX_DEPTH: usize = 20_000;
/// Bytes of CSS in a page's `<style>` elements. A page with more is cut there.
const MAX_CSS_BYTES: usize = 1 << 20;
/// How much dearer it is to open an element again than to look at it: a link's target is written each time.
const REOPENING_COST: usize = 32;
/// Depth of the first element inside `html` and `body`.
const CONTENT: usize = 2;

/// What applies to the whole page, wherever it stands.
pub(super) struct Globals {
    sheet: Sheet,
    css_bytes: usize,
    roots: [Tag; CONTENT],
    /// Whether any of it came after content.
    came_late: bool,
    is_settled: bool,
}

impl Default for Globals {
    fn default() -> Self {
        let roots = ["html", "body"].map(Tag::named);
        Self { sheet: Sheet::default(), css_bytes: 0, roots, came_late: false, is_settled: false }
    }
}

impl Globals {
    /// Ends a pass, and says whether another is needed.
    pub fn settle(&mut self) -> bool {
        self.is_settled = true;
        self.css_bytes = 0;
        std::mem::take(&mut self.came_late)
    }
}

/// An open element.
struct Open {
    kind: Kind,
    style: Style,
    /// The depth of the `p` that a new block would close.
    paragraph: Option<usize>,
    /// The depth of the nearest table.
    table: Option<usize>,
    mark: Mark,
}

pub(super) struct Tree<'g> {
    globals: &'g mut Globals,
    budget: Budget,
    /// The open elements, and the same again for selectors. Both are empty until content begins.
    open: Vec<Open>,
    path: Vec<Node>,
    /// Formatting elements that a block closed, and that open again with the next text.
    interrupted: Vec<Tag>,
    /// The element that holds code, and for a style sheet its text so far.
    code: Option<(Tag, String)>,
    layout: Layout,
}

impl<'g> Tree<'g> {
    pub fn new(globals: &'g mut Globals, budget: Budget) -> Self {
        let layout = Layout::default();
        Self {
            globals,
            budget,
            open: Vec::new(),
            path: Vec::new(),
            interrupted: Vec::new(),
            code: None,
            layout,
        }
    }

    pub fn finish(mut self) -> Page {
        self.end_code();
        self.close_from(0);
        self.layout.finish(self.budget.is_spent())
    }

    fn begin_content(&mut self) {
        if self.open.is_empty() {
            self.globals.roots.clone().into_iter().for_each(|tag| self.push(tag));
        }
    }

    /// The style that a child of this kind inherits at this depth.
    fn inherited(&self, depth: usize, kind: Kind) -> Style {
        let Some(parent) = self.open[..depth].last() else { return Style::default() };
        // What stands in a table but in no cell is shown before the table.
        let is_stray = matches!(parent.kind, Kind::Table | Kind::Section | Kind::Row)
            && kind.table_level().is_none();
        parent
            .table
            .filter(|_| is_stray)
            .map_or(parent, |table| &self.open[table - 1])
            .style
            .clone()
    }

    fn style_at(&mut self, depth: usize, kind: Kind) -> Style {
        let inherited = self.inherited(depth, kind);
        self.budget.spend(self.path[depth].tag.weight());
        self.globals.sheet.style(&self.path[..=depth], &inherited, &mut self.budget)
    }

    fn push(&mut self, tag: Tag) {
        let (depth, kind) = (self.open.len(), Kind::of(tag.name()));
        if depth >= MAX_DEPTH || self.layout.is_full() {
            self.budget.spend(usize::MAX);
        }
        self.path.push(Node::new(tag));
        let style = self.style_at(depth, kind);
        let (paragraph, table) =
            self.open.last().map_or((None, None), |parent| (parent.paragraph, parent.table));
        // Once the budget is spent a style may be incomplete, so nothing more is shown.
        let mark = if self.budget.is_spent() {
            Mark::default()
        } else {
            self.layout.enter(kind, &self.path[depth].tag, &style)
        };
        self.open.push(Open {
            paragraph: if kind == Kind::Paragraph {
                Some(depth)
            } else {
                paragraph.filter(|_| !kind.is_boundary())
            },
            table: if kind == Kind::Table { Some(depth) } else { table },
            kind,
            style,
            mark,
        });
    }

    /// Closes the element at this depth and all within it.
    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth {
            let (Some(open), Some(Node { tag, .. })) = (self.open.pop(), self.path.pop()) else {
                return;
            };
            self.layout.leave(open.kind, &tag, &open.style, open.mark, &mut self.budget);
            if open.kind.is_boundary() {
                self.interrupted.clear();
            } else if open.kind.is_formatting()
                && self.open.len() > depth
                && self.budget.spend(self.interrupted.len() * tag.weight())
                && !self.interrupted.contains(&tag)
            {
                self.interrupted.push(tag.clone());
            }
            if let Some(parent) = self.path.last_mut() {
                parent.adopt(tag);
            }
        }
    }

    fn resume_formatting(&mut self) {
        while let Some(tag) = self.interrupted.pop() {
            self.budget.spend(REOPENING_COST * tag.weight());
            self.push(tag);
        }
    }

    /// The depth of the innermost element that is wanted, unless a barrier comes first.
    fn find(
        &mut self,
        is_wanted: impl Fn(Kind, &str) -> bool,
        is_barrier: impl Fn(Kind, &str) -> bool,
    ) -> Option<usize> {
        for (depth, (open, node)) in
            self.open.iter().zip(&self.path).enumerate().skip(CONTENT).rev()
        {
            let name = node.tag.name();
            if is_wanted(open.kind, name) {
                return Some(depth);
            }
            if is_barrier(open.kind, name)
                || matches!(name, "template" | "object" | "marquee")
                || !self.budget.spend(1)
            {
                break;
            }
        }
        None
    }

    fn kind_at(&self, depth: usize) -> Option<Kind> {
        self.open.get(depth).map(|open| open.kind)
    }

    /// Closes and opens what must be before a part of a table. Outside a table there are none.
    fn prepare_table_part(&mut self, level: usize) -> Option<()> {
        let table = self.open.last()?.table?;
        for (depth, implied) in (table + 1..table + level).zip(["tbody", "tr"]) {
            if self.kind_at(depth) != Some(Kind::of(implied)) {
                self.close_from(depth);
                self.push(Tag::named(implied));
            }
        }
        self.close_from(table + level);
        self.interrupted.clear();
        Some(())
    }

    /// Closes what the start of a block ends.
    fn prepare_block(&mut self, kind: Kind) {
        let Some(&Open { paragraph, table, kind: parent, .. }) = self.open.last() else { return };
        let sibling = match kind {
            Kind::Item => self.find(
                |kind, _| kind == Kind::Item,
                |kind, name| !kind.is_inline() && !matches!(name, "address" | "div" | "p"),
            ),
            Kind::Heading if parent == Kind::Heading => Some(self.open.len() - 1),
            Kind::Table => table.filter(|table| {
                self.kind_at(table + 3) != Some(Kind::Cell)
                    && self.kind_at(table + 1) != Some(Kind::Caption)
            }),
            _ => None,
        };
        if let Some(depth) = sibling.or(paragraph) {
            self.close_from(depth);
        }
    }

    fn end_formatting(&mut self, name: &str) {
        self.budget.spend(self.interrupted.len());
        if let Some(index) = self.interrupted.iter().position(|tag| tag.name() == name) {
            self.interrupted.remove(index);
            return;
        }
        let Some(depth) = self.find(|_, found| found == name, |kind, _| kind.is_boundary()) else {
            return;
        };
        if self.open[depth..].iter().all(|open| open.kind.is_inline()) {
            return self.close_from(depth);
        }
        // Blocks inside it stay open, but it no longer styles them.
        let tag = std::mem::take(&mut self.path[depth].tag);
        let open = &mut self.open[depth];
        let kind = std::mem::replace(&mut open.kind, Kind::Inline);
        self.layout.leave(
            kind,
            &tag,
            &open.style,
            std::mem::take(&mut open.mark),
            &mut self.budget,
        );
        for depth in depth..self.open.len() {
            self.open[depth].style = self.style_at(depth, self.open[depth].kind);
        }
    }

    fn end_code(&mut self) {
        let Some((tag, css)) = self.code.take() else { return };
        if !self.globals.is_settled
            && self.globals.sheet.add(&css, tag.get("media").unwrap_or_default())
        {
            self.globals.came_late |= !self.open.is_empty();
        }
    }
}

impl Sink for Tree<'_> {
    fn start(&mut self, tag: Tag) {
        let kind = Kind::of(tag.name());
        match kind {
            Kind::Code => return self.code = Some((tag, String::new())),
            Kind::Root if !self.globals.is_settled => {
                self.globals.came_late |= !self.open.is_empty();
                return self.globals.roots[usize::from(tag.name() == "body")].merge(&tag);
            }
            Kind::Root => return,
            Kind::Void if tag.name() != "input" => return,
            _ if self.budget.is_spent() => return,
            _ => self.begin_content(),
        }
        if let Some(level) = kind.table_level() {
            if self.prepare_table_part(level).is_none() {
                return;
            }
        } else if kind.is_inline() {
            if kind == Kind::Link {
                self.end_formatting("a");
            }
            self.resume_formatting();
        } else {
            self.prepare_block(kind);
        }
        self.push(tag);
        if kind.is_empty() {
            self.close_from(self.open.len() - 1);
        }
    }

    fn end(&mut self, name: &str) {
        self.end_code();
        let Some(&Open { paragraph, table, .. }) =
            self.open.last().filter(|_| !self.budget.is_spent())
        else {
            return;
        };
        let kind = Kind::of(name);
        let depth = match kind {
            Kind::Root | Kind::Code | Kind::Void | Kind::Image | Kind::Rule => None,
            Kind::Break => return self.start(Tag::named(name)),
            Kind::Formatting | Kind::Link => return self.end_formatting(name),
            Kind::Paragraph => paragraph,
            Kind::Table => table,
            Kind::Section | Kind::Caption | Kind::Row | Kind::Cell => (table
                .zip(kind.table_level()))
            .map(|(table, level)| table + level)
            .filter(|&depth| self.path.get(depth).is_some_and(|node| node.tag.name() == name)),
            Kind::Heading => self.find(|found, _| found == kind, |kind, _| kind.is_boundary()),
            Kind::Item => self
                .find(|_, found| found == name, |kind, _| kind.is_boundary() || kind == Kind::List),
            Kind::Inline
                if !matches!(name, "button" | "marquee" | "noscript" | "object" | "template") =>
            {
                self.find(|_, found| found == name, |kind, _| !kind.is_inline())
            }
            _ => self.find(|_, found| found == name, |kind, _| kind.is_boundary()),
        };
        if let Some(depth) = depth {
            self.close_from(depth);
        }
    }

    fn text(&mut self, text: &str) {
        let is_space = text.trim_ascii().is_empty();
        match &mut self.code {
            Some((tag, css)) if tag.name() == "style" => {
                self.globals.css_bytes += text.len();
                if self.globals.css_bytes > MAX_CSS_BYTES {
                    self.budget.spend(usize::MAX);
                } else {
                    css.push_str(text);
                }
            }
            Some((tag, _)) if matches!(tag.name(), "script" | "title") => {}
            Some(_) => self.layout.withhold(text),
            None if self.budget.is_spent() || (is_space && self.open.is_empty()) => {}
            None => {
                self.begin_content();
                if !is_space {
                    self.resume_formatting();
                }
                if !self.budget.is_spent() && !self.layout.is_full() {
                    self.layout.text(text, &self.inherited(self.open.len(), Kind::Inline));
                }
            }
        }
    }

    fn comment(&mut self, text: &str) {
        // Outlook's conditions, the clipboard's markers and XML declarations are nobody's words.
        let is_markup =
            ["[if", "[endif", "<![endif", "StartFragment", "EndFragment", "?xml", "xml"];
        if !is_markup.iter().any(|start| text.trim_start().starts_with(start)) {
            self.layout.withhold(text);
        }
    }
}

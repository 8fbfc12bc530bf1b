//! HTML as compact text. The page streams by, and only its open elements are held.

mod full;
mod kind;
mod layout;
mod table;
mod tokens;
mod tree;
mod writer;

pub use full::html_to_full_text;
pub(super) use tokens::Tag;

use self::tree::{Globals, Tree};

/// Steps of searching open elements and matching rules for each byte of a page, which keeps the cost linear.
const STEPS_PER_BYTE: usize = 8;
/// Further steps for each of the first bytes, since a page of ordinary size may be mostly rules.
const EARLY_STEPS_PER_BYTE: usize = 128;
const EARLY_BYTES: usize = 1 << 16;

/// What a person would see of a page.
pub(super) struct Page {
    /// Links stand in full, in angle brackets.
    pub text: String,
    pub hidden_text: bool,
    /// Whether the page passed a limit, so that the rest of it is missing.
    pub is_cut: bool,
    has_pictures: bool,
}

impl Page {
    /// Whether there is nothing at all to see.
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.has_pictures && !self.is_cut
    }
}

pub(super) fn read(html: &str) -> Page {
    let mut globals = Globals::default();
    let steps = STEPS_PER_BYTE * html.len() + EARLY_STEPS_PER_BYTE * html.len().min(EARLY_BYTES);
    loop {
        // One more, since a budget of nothing counts as spent.
        let mut tree = Tree::new(&mut globals, Budget(steps + 1));
        tokens::read(html, &mut tree);
        let page = tree.finish();
        // A style also applies to what stands before it, which then needs a second pass.
        if !globals.settle() {
            return page;
        }
    }
}

/// The steps that reading a page may still take.
pub(super) struct Budget(usize);

impl Budget {
    /// Says whether any are left afterwards.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.0 = self.0.saturating_sub(steps);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

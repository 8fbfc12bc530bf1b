//! Puts the cells of a row on one line, without the noise of tables that only lay a page out.

use super::Budget;
use super::tokens::Tag;
use super::writer::Writer;

/// Line breaks in a cell after which the next cell still goes on its last line.
const MAX_CELL_BREAKS: usize = 2;
/// Columns that one cell can span.
const MAX_SPAN: usize = 16;

/// An open table.
#[derive(Default)]
pub(super) struct Table {
    is_layout: bool,
    /// Rows with text in two cells side by side. Two of them make it a table of data.
    data_rows: usize,
    /// Where in the text empty cells were left out, and how many.
    holes: Vec<(usize, usize)>,
    row: Row,
    cell: Cell,
}

#[derive(Default)]
struct Row {
    /// Whether the next cell goes on the line of the last one with text.
    is_joinable: bool,
    is_data: bool,
    empty_cells: usize,
}

/// The writer's state when the open cell began.
#[derive(Default)]
struct Cell {
    text: usize,
    breaks: usize,
}

impl Table {
    pub fn new(tag: &Tag) -> Self {
        Self {
            is_layout: matches!(tag.get("role"), Some("presentation" | "none")),
            ..Self::default()
        }
    }

    pub fn start_row(&mut self) {
        self.row = Row::default();
    }

    pub fn start_cell(&mut self, writer: &mut Writer) {
        self.cell = Cell { text: writer.text.len(), breaks: writer.breaks };
        writer.starts_cell |= self.row.is_joinable;
    }

    pub fn end_cell(&mut self, tag: &Tag, writer: &mut Writer) {
        let span = tag
            .get("colspan")
            .and_then(|span| span.parse().ok())
            .unwrap_or(1usize)
            .clamp(1, MAX_SPAN);
        let was_joined = self.row.is_joinable;
        writer.starts_cell &= !was_joined;
        if writer.text.len() == self.cell.text {
            self.row.empty_cells += span;
            return;
        }
        if self.row.empty_cells > 0 {
            self.holes.push((self.cell.text, self.row.empty_cells));
        }
        self.data_rows += usize::from(was_joined && !self.row.is_data);
        // The break that starts the row is not one within the cell.
        let is_on_new_line = writer.text.as_bytes().get(self.cell.text) == Some(&b'\n');
        let breaks = writer.breaks - self.cell.breaks - usize::from(is_on_new_line);
        let is_joinable = breaks <= if self.is_layout { 0 } else { MAX_CELL_BREAKS };
        self.row =
            Row { is_joinable, is_data: self.row.is_data || was_joined, empty_cells: span - 1 };
    }

    /// Puts the empty cells back into a table of data, so that each value stays in its column.
    pub fn align(&self, text: &mut String, budget: &mut Budget) {
        let Some(&(first, _)) =
            self.holes.first().filter(|_| !self.is_layout && self.data_rows >= 2)
        else {
            return;
        };
        if !text.is_char_boundary(first) || !budget.spend((text.len() - first) / 16) {
            return;
        }
        let tail = text.split_off(first);
        let mut copied = 0;
        for &(at, count) in &self.holes {
            let cell = tail.get(at - first..).unwrap_or_default();
            let furniture = if cell.starts_with(" | ") {
                3
            } else {
                cell.len() - cell.trim_start_matches(['\n', '>', ' ']).len()
            };
            let at = (tail.len() - cell.len() + furniture).max(copied);
            text.extend([&tail[copied..at], &"| ".repeat(count)]);
            copied = at;
        }
        text.push_str(&tail[copied..]);
    }
}

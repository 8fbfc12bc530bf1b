//! Collects words into lines. Space is held back until a word follows, so none is ever wasted.

/// Levels of quotes that are marked.
const MAX_QUOTE_DEPTH: usize = 12;

/// What separates two words. The widest that was asked for wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
pub(super) struct Writer {
    pub text: String,
    pub quote_depth: usize,
    /// What goes before the next word, which starts a list item.
    pub bullet: String,
    /// Whether the next word starts a cell that goes on the current line.
    pub starts_cell: bool,
    /// How many times a new line was begun.
    pub breaks: usize,
    gap: Gap,
    written_depth: usize,
}

impl Writer {
    /// The characters that the writer puts between words.
    pub const FURNITURE: [char; 5] = ['\n', ' ', '>', '|', '-'];

    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// A `<br>`: the second in a row leaves a blank line.
    pub fn line_break(&mut self) {
        self.gap = if self.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line };
    }

    /// Text whose white space collapses.
    pub fn words(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            self.word(word);
        }
    }

    /// Text that keeps its lines and its indentation.
    pub fn lines(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.word(line.trim_end());
            if line.ends_with(char::is_whitespace) {
                self.gap(Gap::Space);
            }
        }
    }

    pub fn word(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        let depth = self.quote_depth.min(MAX_QUOTE_DEPTH);
        match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => self.start_line(depth),
            _ if std::mem::take(&mut self.starts_cell) => self.text.push_str(" | "),
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            gap => {
                if gap == Gap::Paragraph {
                    self.text.extend(["\n", &">".repeat(depth.min(self.written_depth))]);
                }
                self.text.push('\n');
                self.breaks += 1;
                self.start_line(depth);
            }
        }
        if !self.bullet.is_empty() {
            self.text.push_str(&std::mem::take(&mut self.bullet));
        }
        self.text.push_str(word);
    }

    fn start_line(&mut self, depth: usize) {
        self.written_depth = depth;
        if depth > 0 {
            self.text.extend([&">".repeat(depth), " "]);
        }
    }
}

//! The tokens of an IMAP command.

/// What was wrong with a command.
pub type Parsed<T> = Result<T, String>;

/// A position in one whole command, its literals included.
pub struct Cursor<'a> {
    input: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    /// The start of `input`.
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0 }
    }

    /// A complaint about this position.
    pub fn error<T>(&self, complaint: &str) -> Parsed<T> {
        Err(format!("[Error offset={}]: {complaint}", self.at))
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    /// Whether `byte` is next.
    pub fn sees(&self, byte: u8) -> bool {
        self.rest().first() == Some(&byte)
    }

    /// Passes over `text`, in any case, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self
            .rest()
            .get(..text.len())
            .is_some_and(|next| next.eq_ignore_ascii_case(text.as_bytes()));
        if found {
            self.at += text.len();
        }
        found
    }

    /// Passes over `text`, which must be next.
    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.error(&format!("expected '{text}'")) }
    }

    /// Passes over the space before an argument.
    pub fn space(&mut self) -> Parsed<&mut Self> {
        self.expect(" ")?;
        Ok(self)
    }

    /// A keyword of letters, digits and dots, in capitals. It may be empty.
    pub fn word(&mut self) -> String {
        text(self.take(|byte| byte.is_ascii_alphanumeric() || byte == b'.')).to_ascii_uppercase()
    }

    /// An unsigned number.
    pub fn number(&mut self) -> Parsed<u32> {
        text(self.take(|byte| byte.is_ascii_digit()))
            .parse()
            .or_else(|_| self.error("expected number"))
    }

    /// An atom, which may also hold the bytes in `extra`.
    pub fn atom(&mut self, extra: &[u8]) -> Parsed<String> {
        let atom = self.take(|byte| {
            (byte > b' ' && !b"(){%*\"\\\x7f".contains(&byte)) || extra.contains(&byte)
        });
        if atom.is_empty() { self.error("expected atom") } else { Ok(text(atom)) }
    }

    /// A literal.
    pub fn literal(&mut self) -> Parsed<&'a [u8]> {
        self.expect("{")?;
        let length = self.number()? as usize;
        self.expect("}\r\n").or_else(|_| self.error("expected '}' for literal end"))?;
        let Some(literal) = self.rest().get(..length) else {
            return self.error("expected literal");
        };
        self.at += length;
        Ok(literal)
    }

    /// An atom, a quoted string or a literal.
    pub fn string(&mut self) -> Parsed<String> {
        self.string_with(b"")
    }

    /// Like [`Self::string`], with the bytes in `extra` allowed in an atom.
    pub fn string_with(&mut self, extra: &[u8]) -> Parsed<String> {
        if self.sees(b'{') {
            return self.literal().map(text);
        }
        if !self.eat("\"") {
            return self.atom(extra);
        }
        let mut string = Vec::new();
        loop {
            string.extend_from_slice(self.take(|byte| !b"\"\\\r\n".contains(&byte)));
            match self.rest() {
                [b'\\', escaped @ (b'"' | b'\\'), ..] => string.push(*escaped),
                _ => return self.expect("\"").map(|()| text(&string)),
            }
            self.at += 2;
        }
    }

    /// One or more items with `separator` between them.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A list in parentheses.
    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("(")?;
        let items = if self.sees(b')') { Vec::new() } else { self.separated(" ", item)? };
        self.expect(")")?;
        Ok(items)
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

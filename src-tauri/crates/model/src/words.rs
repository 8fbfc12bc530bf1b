//! Text as search sees it. The index, the live matcher and snippets all fold words here, which is
//! why they agree. A change here needs a new mirror version.

use unicode_normalization::UnicodeNormalization;

/// Longer runs are encoded data, not words; their start is enough to find them.
const LONGEST_WORD: usize = 48;

/// Folded words, each with a space before and after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words(String);

impl Default for Words {
    fn default() -> Self {
        Self(" ".to_owned())
    }
}

impl Words {
    /// The words of `text`.
    pub fn of(text: &str) -> Self {
        let mut words = Self::default();
        words.add(text);
        words
    }

    /// Adds the words of `text`, without case or accents. In scripts that are written without
    /// spaces each character is a word, so a word inside a sentence is found as a phrase.
    pub fn add(&mut self, text: &str) {
        self.0.reserve(text.len() + 1);
        for chunk in text.split_ascii_whitespace() {
            if chunk.is_ascii() {
                self.add_ascii(chunk);
            } else {
                self.add_unicode(chunk);
            }
        }
    }

    /// Adds a whole address as one word, which no other address or text gives.
    pub fn add_address(&mut self, email: &str) {
        let joined = |letter: char| match u8::try_from(letter) {
            Ok(byte) if !byte.is_ascii_alphanumeric() => char::from_u32(0xE000 + u32::from(byte)),
            _ => Some(letter),
        };
        self.0.extend(email.to_lowercase().chars().filter_map(joined));
        self.end_word();
    }

    /// The words, separated by spaces.
    pub fn as_str(&self) -> &str {
        self.0.trim_matches(' ')
    }

    /// How often `phrase` occurs.
    pub fn count(&self, phrase: &Phrase) -> usize {
        self.0.matches(phrase.pattern()).count()
    }

    /// Whether `phrase` occurs.
    pub fn contains(&self, phrase: &Phrase) -> bool {
        self.0.contains(phrase.pattern())
    }

    fn add_ascii(&mut self, chunk: &str) {
        for word in chunk
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            let start = self.0.len();
            self.0.push_str(&word[..word.len().min(LONGEST_WORD)]);
            self.0[start..].make_ascii_lowercase();
            self.0.push(' ');
        }
    }

    fn add_unicode(&mut self, chunk: &str) {
        let mut length = 0;
        // Recomposing keeps Hangul syllables and voiced kana whole.
        for letter in
            chunk.nfkd().flat_map(char::to_lowercase).filter(|letter| !is_ignored(*letter)).nfc()
        {
            if is_unspaced(letter) {
                self.end_word();
                self.0.push(letter);
            } else if letter.is_alphanumeric()
                || unicode_normalization::char::is_combining_mark(letter)
            {
                length += 1;
                if length <= LONGEST_WORD {
                    self.0.push_str(spelled_out(letter).unwrap_or(letter.encode_utf8(&mut [0; 4])));
                }
                continue;
            }
            self.end_word();
            length = 0;
        }
        self.end_word();
    }

    fn end_word(&mut self) {
        if !self.0.ends_with(' ') {
            self.0.push(' ');
        }
    }
}

/// Accents, Hebrew and Arabic vowel points, joiners and variation selectors.
fn is_ignored(letter: char) -> bool {
    matches!(letter,
        '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{640}' | '\u{64b}'..='\u{65f}'
        | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

/// Thai, Lao, Burmese, Khmer, kana, Han and Hangul, whose particles join the word.
fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e01}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'
        | '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}'
        | '\u{20000}'..='\u{323af}')
}

/// Letters that have no decomposition but are typed in plain Latin.
fn spelled_out(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ø' => "o",
        'ł' => "l",
        'đ' | 'ð' => "d",
        'ı' => "i",
        'ς' => "σ",
        _ => return None,
    })
}

/// Words that must follow each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// The words; never none.
    pub words: Words,
    /// Whether the last word may go on.
    pub prefix: bool,
}

impl Phrase {
    /// The phrase in `text`, which is a prefix if it ends in `*`. None if there is no word in it.
    pub fn new(text: &str) -> Option<Self> {
        let words = Words::of(text);
        (!words.as_str().is_empty()).then(|| Self { words, prefix: text.ends_with('*') })
    }

    /// The phrase that finds exactly this address.
    pub fn address(email: &str) -> Self {
        let mut words = Words::default();
        words.add_address(email);
        Self { words, prefix: false }
    }

    /// The byte offset in `text` at or shortly before the first match.
    pub fn find(&self, text: &str) -> Option<usize> {
        let mut words = Words::default();
        let mut starts = Vec::new();
        let mut offset = 0;
        for piece in
            text.split_inclusive(|letter: char| letter.is_ascii_whitespace() || is_unspaced(letter))
        {
            starts.push((words.0.len(), offset));
            words.add(piece);
            offset += piece.len();
        }
        let found = words.0.find(self.pattern())? + 1;
        starts.iter().rev().find(|(folded, _)| *folded <= found).map(|(_, offset)| *offset)
    }

    fn pattern(&self) -> &str {
        if self.prefix { self.words.0.trim_end_matches(' ') } else { &self.words.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(text: &str, query: &str) -> bool {
        Words::of(text).contains(&Phrase::new(query).unwrap())
    }

    #[test]
    fn case_accents_and_sharp_s_are_folded() {
        for (text, query) in [
            ("Café crème", "CAFE"),
            ("Cafe\u{301}", "café"),
            ("Hauptstraße 1", "hauptSTRASSE"),
            ("İSTANBUL", "istanbul"),
            ("Счёт оплачен", "счет"),
            ("ＡＢＣ１２３", "abc123"),
            ("Łódź", "lodz"),
        ] {
            assert!(finds(text, query), "{query} in {text}");
        }
    }

    #[test]
    fn words_are_whole_unless_starred() {
        assert!(!finds("invoices", "invoice"));
        assert!(finds("invoices", "invoice*"));
        assert!(!finds("reinvoice", "invoice*"));
    }

    #[test]
    fn words_are_found_inside_unspaced_sentences() {
        assert!(finds("来週の会議の資料を送付します", "会議"));
        assert!(finds("내일 회의가 있습니다", "회의"));
        assert!(finds("新しいiPhoneを買う", "iphone"));
        assert!(!finds("かき", "がき"));
    }

    #[test]
    fn a_match_is_located_in_the_original() {
        let text = "Grüße aus der Großen Straße, 来週の会議";
        assert_eq!(Phrase::new("grossen strasse").unwrap().find(text), text.find("Großen"));
        assert_eq!(Phrase::new("会議").unwrap().find(text), text.find("会議"));
    }
}

//! Keeps other people's text from steering the terminal or hiding from the reader.

use std::fmt::Write;

/// One line of text in which each control, direction or invisible character is spelled out, as `<U+202E>`.
pub fn inert(text: &str) -> String {
    escaped(text, |shown, letter| write!(shown, "<U+{:04X}>", u32::from(letter)))
}

/// The same compact JSON, with those characters as JSON's own escapes.
pub fn json(text: &str) -> String {
    escaped(text, |shown, letter| {
        letter.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(shown, "\\u{unit:04x}"))
    })
}

fn escaped(text: &str, escape: impl Fn(&mut String, char) -> std::fmt::Result) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_visible(letter) {
            shown.push(letter);
        } else {
            let _ = escape(&mut shown, letter);
        }
    }
    shown
}

fn is_visible(letter: char) -> bool {
    match letter {
        ' '..='~' => true,
        // Fillers, joiners and selectors, which Unicode files as letters, marks or symbols but draws as nothing.
        '\u{34f}'
        | '\u{115f}'..='\u{1160}'
        | '\u{17b4}'..='\u{17b5}'
        | '\u{180b}'..='\u{180f}'
        | '\u{2800}'
        | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{ffa0}'
        | '\u{e0100}'..='\u{e01ef}' => false,
        // The standard library knows what prints. It leaves an accent alone only after another character.
        _ => format!("a{letter}").escape_debug().count() == 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_hides_or_steers_is_spelled_out() {
        assert_eq!(
            inert("a\x1b[2K\r\n\u{9b}\u{202e}\u{200b}\u{2028}\u{3164}\u{e0041}"),
            "a<U+001B>[2K<U+000D><U+000A><U+009B><U+202E><U+200B><U+2028><U+3164><U+E0041>"
        );
    }

    #[test]
    fn ordinary_text_in_any_script_is_left_alone() {
        let text = "\"Zoë's\" C:\\ Cafe\u{301} नमस्ते 会議 مرحبا 🙂";
        assert_eq!(inert(text), text);
    }

    #[test]
    fn escaped_json_has_the_same_value() {
        let value = serde_json::json!({"subject": "é\n\u{7f}\u{202e}\u{e0041}"});
        let text = json(&value.to_string());
        assert_eq!(text, r#"{"subject":"é\n\u007f\u202e\udb40\udc41"}"#);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), value);
    }
}

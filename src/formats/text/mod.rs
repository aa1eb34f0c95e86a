//! Text as people really save and type it.

mod decode;
mod lines;

pub use decode::{DecodeError, decode};
pub use lines::{LineError, Lines};

/// The most characters of a user's text that a message repeats.
const MAX_ECHO: usize = 400;

/// Whether it is white space, a byte order mark where files were joined, or the Ctrl-Z or NUL that
/// ends an old file.
pub fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || "\u{feff}\u{200b}\u{1a}\0".contains(letter)
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_padding)
}

/// A trimmed line's first word and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word, rest.trim_start())
}

/// Makes text that holds a user's words fit on one line of modest length.
pub fn one_line(text: &str) -> String {
    let breaks_line = |letter: char| letter.is_control() || letter.is_whitespace();
    let letters: Vec<char> =
        text.chars().map(|letter| if breaks_line(letter) { ' ' } else { letter }).collect();
    match letters.len().checked_sub(MAX_ECHO) {
        // A message ends with its reason, so it is the middle that goes.
        Some(excess @ 1..) => {
            let head: String = letters[..MAX_ECHO / 2].iter().collect();
            let tail: String = letters[MAX_ECHO / 2 + excess..].iter().collect();
            format!("{head}[..]{tail}")
        }
        _ => letters.into_iter().collect(),
    }
}

/// Text without the control characters that a terminal would obey. Tabs and line breaks stay.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        printable.push(match letter {
            '\r' if !text[at..].starts_with("\r\n") => '\n',
            '\r' | '\n' | '\t' => letter,
            _ if letter.is_control() => ' ',
            _ => letter,
        });
    }
    printable
}

/// A count with its noun in the right form, such as `1 move` or `2 moves`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

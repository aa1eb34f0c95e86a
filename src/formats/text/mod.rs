//! Text as people really save and type it.

mod decode;
mod lines;

pub use decode::{DecodeError, decode};
pub use lines::{LineError, Lines};

/// The most of a user's text that a message repeats.
const MAX_ECHO: usize = 400;

/// White space, a byte order mark where files were joined, or the Ctrl-Z or NULs that end old files.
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
            let (head, tail) = (&letters[..MAX_ECHO / 2], &letters[MAX_ECHO / 2 + excess..]);
            format!("{}[..]{}", String::from_iter(head), String::from_iter(tail))
        }
        _ => String::from_iter(letters),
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

/// `1 move`, `2 moves`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

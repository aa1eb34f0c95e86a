//! Results: the standard's four, and those of forfeits and penalties, such as `+/-` and `1/2-0`.

use crate::board::notation::normalise_char;

pub const UNKNOWN: &str = "*";
pub const DOUBLE_FORFEIT: &str = "0-0";
const STANDARD: [&str; 4] = ["1-0", "0-1", "1/2-1/2", UNKNOWN];

/// The ways to write one side's score, each with its usual spelling. If one is a prefix of another,
/// the longer comes first.
const SCORES: [(&str, &str); 6] =
    [("1/2", "1/2"), ("½", "1/2"), ("0.5", "1/2"), ("0,5", "1/2"), ("1", "1"), ("0", "0")];
const FORFEITS: [&str; 7] = ["-/-", "+/+", "+:-", "-:+", "-:-", "=-=", "=:="];
/// Results that can also be read as castling, a verdict on the position, or a null move.
const AMBIGUOUS: [&str; 6] = [DOUBLE_FORFEIT, "+/-", "-/+", "+-", "-+", "--"];

fn without_spaces(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace()).map(normalise_char).collect()
}

fn score(text: &str) -> Option<(&'static str, &str)> {
    SCORES.iter().find_map(|&(sign, usual)| Some((usual, text.strip_prefix(sign)?)))
}

/// The result that `text` starts with, in its usual spelling, and its length.
pub fn scan(text: &str) -> Option<(String, usize)> {
    let star = || Some((UNKNOWN.to_owned(), text.strip_prefix('*')?));
    let (result, rest) = scan_scores(text).or_else(|| scan_forfeit(text)).or_else(star)?;
    let continues_word =
        |next: char| next.is_alphanumeric() || "-/*".contains(normalise_char(next));
    (!rest.starts_with(continues_word)).then_some((result, text.len() - rest.len()))
}

/// A result in numbers, such as `1-0` or a lone `½`, and the text after it.
fn scan_scores(text: &str) -> Option<(String, &str)> {
    let is_space = |letter| " \t\u{a0}".contains(letter);
    let (white, rest) = score(text)?;
    let after_dash =
        rest.trim_start_matches(is_space).strip_prefix(|it| "-:".contains(normalise_char(it)));
    match after_dash.and_then(|rest| score(rest.trim_start_matches(is_space))) {
        Some((black, rest)) => Some((format!("{white}-{black}"), rest)),
        None => (white == "1/2").then(|| ("1/2-1/2".to_owned(), rest)),
    }
}

/// The longest result in signs, such as `-/-` or `+ : -`, and the text after it.
fn scan_forfeit(text: &str) -> Option<(String, &str)> {
    let mut longest = None;
    for (at, letter) in text.char_indices().take(5) {
        if !"+-=/: ".contains(normalise_char(letter)) {
            break;
        }
        let (written, rest) = text.split_at(at + letter.len_utf8());
        let signs = without_spaces(written);
        // An ambiguous result counts here only if it is written with spaces.
        let is_spaced = written.contains(' ') && is_ambiguous(&signs);
        if !written.ends_with(' ') && (FORFEITS.contains(&signs.as_str()) || is_spaced) {
            longest = Some((signs, rest));
        }
    }
    longest
}

/// The usual spelling, if all of `text` is a result.
pub fn read(text: &str) -> Option<String> {
    let compact = without_spaces(text);
    match scan(&compact) {
        Some((result, length)) if length == compact.len() => Some(result),
        _ => is_ambiguous(&compact).then_some(compact),
    }
}

pub fn is_double_forfeit(text: &str) -> bool {
    read(text).is_some_and(|result| result == DOUBLE_FORFEIT)
}

pub fn is_ambiguous(result: &str) -> bool {
    AMBIGUOUS.contains(&result)
}

/// Whether it is one of PGN's four results. Only those may be written after the moves, where other
/// programs would take `0-0` for castling.
pub fn is_standard(result: &str) -> bool {
    STANDARD.contains(&result)
}

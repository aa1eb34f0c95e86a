//! Results: the standard's four, and those of forfeits and penalties, such as `+/-` and `1/2-0`.

use crate::board::notation::plain;

pub const UNKNOWN: &str = "*";
pub const DOUBLE_FORFEIT: &str = "0-0";
const STANDARD: [&str; 4] = ["1-0", "0-1", "1/2-1/2", UNKNOWN];

/// One side's score, and its usual spelling. Where one starts with another, the longer is first.
const SCORES: [(&str, &str); 6] =
    [("1/2", "1/2"), ("½", "1/2"), ("0.5", "1/2"), ("0,5", "1/2"), ("1", "1"), ("0", "0")];
const FORFEITS: [&str; 7] = ["-/-", "+/+", "+:-", "-:+", "-:-", "=-=", "=:="];
/// These are also castling, a verdict on the position, or a null move.
const AMBIGUOUS: [&str; 6] = [DOUBLE_FORFEIT, "+/-", "-/+", "+-", "-+", "--"];

fn squeezed(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace()).map(plain).collect()
}

fn score(text: &str) -> Option<(&'static str, &str)> {
    SCORES.iter().find_map(|&(sign, usual)| Some((usual, text.strip_prefix(sign)?)))
}

/// The result that `text` starts with, in its usual spelling, and its length.
pub fn scan(text: &str) -> Option<(String, usize)> {
    let is_space = |letter| " \t\u{a0}".contains(letter);
    let scores = score(text).and_then(|(white, rest)| {
        let dash = rest.trim_start_matches(is_space).strip_prefix(|it| "-:".contains(plain(it)));
        match dash.and_then(|rest| score(rest.trim_start_matches(is_space))) {
            Some((black, rest)) => Some((format!("{white}-{black}"), rest)),
            None => (white == "1/2").then(|| ("1/2-1/2".to_owned(), rest)),
        }
    });
    let signs = || {
        let is_sign = |(_, letter): &(usize, char)| "+-=/: ".contains(plain(*letter));
        let ends =
            text.char_indices().take(5).take_while(is_sign).map(|(at, it)| at + it.len_utf8());
        let forfeits = ends.filter_map(|end| {
            let (written, rest) = text.split_at(end);
            let signs = squeezed(written);
            // Without spaces, an ambiguous one is read as what else it could be.
            let is_spaced = written.contains(' ') && is_ambiguous(&signs);
            let is_result = !written.ends_with(' ') && (FORFEITS.contains(&&*signs) || is_spaced);
            is_result.then_some((signs, rest))
        });
        forfeits.last()
    };
    let star = || Some((UNKNOWN.to_owned(), text.strip_prefix('*')?));
    let (result, rest) = scores.or_else(signs).or_else(star)?;
    let goes_on = |next: char| next.is_alphanumeric() || "-/*".contains(plain(next));
    (!rest.starts_with(goes_on)).then_some((result, text.len() - rest.len()))
}

/// The usual spelling, if all of `text` is a result.
pub fn read(text: &str) -> Option<String> {
    let squeezed = squeezed(text);
    let whole = scan(&squeezed).filter(|&(_, length)| length == squeezed.len());
    whole.map(|(result, _)| result).or_else(|| is_ambiguous(&squeezed).then_some(squeezed))
}

pub fn is_double_forfeit(text: &str) -> bool {
    read(text).is_some_and(|result| result == DOUBLE_FORFEIT)
}

pub fn is_ambiguous(result: &str) -> bool {
    AMBIGUOUS.contains(&result)
}

/// Only these may end the moves: other programs would take `0-0` there for castling.
pub fn is_standard(result: &str) -> bool {
    STANDARD.contains(&result)
}

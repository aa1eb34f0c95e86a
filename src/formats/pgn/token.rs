//! The tokens of PGN, in all the spellings that people use.

use super::damage::{DamageKind, MAX_TEXT_BYTES, MAX_WORD_BYTES};
use super::game::Tag;
use super::result;
use crate::board::notation::normalise_char;
use crate::formats::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(Tag),
    /// A line that starts like a tag but is malformed. It holds the name in lower case.
    BadTag(String),
    /// A line that starts with `%`, which PGN leaves to other programs.
    Escape,
    Comment(String),
    /// A `{` without its `}`.
    OpenComment,
    /// A line of text outside any comment, such as a title.
    Prose,
    /// A move number. `12.` has one dot, and `12...` three.
    Number {
        value: u32,
        dots: usize,
    },
    /// A move, or whatever else stands in the place of one.
    Word,
    NullMove,
    Nag(u8),
    /// Text that adds nothing to the move, such as `e.p.` or a lone `+`.
    Filler,
    OpenParen,
    CloseParen,
    /// A result, in its usual spelling.
    Result(String),
    /// Something that exceeds one of the limits on size.
    OverLimit(DamageKind),
}

impl Token {
    /// Whether it is text that can stand anywhere, even between games.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Comment(_) | Self::Prose | Self::Escape)
    }
}

/// Signs that stand for a NAG. Where one starts with another, the longer comes first.
#[rustfmt::skip]
const SIGNS: &[(&str, u8)] = &[
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2), ("‼", 3), ("⁇", 4), ("⁉", 5),
    ("⁈", 6), ("□", 7), ("+/=", 14), ("=/+", 15), ("+/-", 16), ("-/+", 17), ("+=", 14), ("=+", 15),
    ("+--", 20), ("--+", 21), ("+-", 18), ("-+", 19), ("=/∞", 44), ("=∞", 44), ("∞/=", 44),
    ("=", 10), ("∞", 13), ("~", 13), ("⩲", 14), ("⩱", 15), ("±", 16), ("∓", 17), ("⨀", 22),
    ("⊙", 22), ("○", 26), ("⟳", 32), ("↻", 32), ("↑↑", 32), ("↑", 36), ("→", 40), ("©", 44),
    ("⯹", 44), ("⇆", 132), ("⇄", 132), ("⨁", 138), ("⊕", 138), ("∆", 140), ("Δ", 140), ("△", 140),
    ("∇", 141), ("⌓", 142), ("≤", 143), ("⇔", 239), ("⇗", 240), ("⊞", 241), ("⟫", 242), ("⟪", 243),
    ("✕", 244), ("⊥", 245),
];
/// Signs that count only as words of their own.
const WORD_SIGNS: [(&str, u8); 5] = [("inf", 13), ("RR", 145), ("N", 146), ("TN", 146), ("D", 220)];

/// NAGs that say of Black what the one before them says of White, with the same sign.
const BLACKS_NAGS: [u8; 8] = [23, 27, 33, 37, 41, 45, 133, 139];

/// The sign that books print for a NAG, or else `$` and its number.
pub fn sign_of(nag: u8) -> String {
    let wanted = if BLACKS_NAGS.contains(&nag) { nag - 1 } else { nag };
    let signs = || SIGNS.iter().chain(&WORD_SIGNS).filter(|&&(_, other)| other == wanted);
    // A mark such as `!?` is printed as it is typed, and the others have symbols.
    let symbol = signs().find(|(sign, _)| nag > 6 && !sign.is_ascii());
    symbol.or(signs().next()).map_or(format!("${nag}"), |(sign, _)| (*sign).to_owned())
}

pub const OPENING_QUOTES: [char; 3] = ['"', '“', '„'];
/// How often `\"]` may stand inside a tag's value. A bound keeps reading a long line linear.
const MAX_ESCAPED_ENDS: usize = 8;

pub fn is_gap(letter: char) -> bool {
    text::is_padding(letter) || letter.is_control() || letter == ','
}

/// The tokens of one line, each with its text.
pub fn tokens(mut line: &str) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        line = line.trim_start_matches(is_gap);
        if line.is_empty() {
            return None;
        }
        let (token, length) = scan(line);
        let (source, rest) = line.split_at(length);
        line = rest;
        Some((token, source))
    })
}

/// The words of a line of moves that must be moves, without numbers, signs, comments or a result.
pub fn move_words(line: &str) -> impl Iterator<Item = &str> {
    let is_decoration = |token: &Token| {
        use Token::{Comment, Filler, Nag, Number, Result};
        matches!(token, Comment(_) | Filler | Nag(_) | Number { .. } | Result(_))
    };
    tokens(line).filter(move |(token, _)| !is_decoration(token)).map(|(_, text)| text)
}

/// The token that `line` starts with, and its length. A comment may be closed on a later line.
pub fn scan(line: &str) -> (Token, usize) {
    match line.as_bytes()[0] {
        b';' => (comment(&line[1..], 0), line.trim_end().len()),
        b'{' => match comment_end(line) {
            Some(end) => (comment(&line[1..end], 0), end + 1),
            None => (Token::OpenComment, line.len()),
        },
        b'(' => (Token::OpenParen, 1),
        b')' => (Token::CloseParen, 1),
        b'[' => scan_bracket(line).unwrap_or_else(|| scan_word(line)),
        // Most tokens are moves, and no result or number starts with a letter.
        first if first.is_ascii_alphabetic() => scan_word(line),
        _ => match result::scan(line) {
            Some((result, length)) if !result::is_ambiguous(&result) => {
                (Token::Result(result), length)
            }
            Some((_, length)) => (Token::Word, length),
            None => scan_number(line).unwrap_or_else(|| scan_word(line)),
        },
    }
}

pub fn starts_with_tag(line: &str) -> bool {
    line.starts_with('[') && matches!(scan(line), (Token::Tag(_), _))
}

fn digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// Scans a move number, a `$` NAG, or dots on their own.
fn scan_number(text: &str) -> Option<(Token, usize)> {
    let is_dot = |letter| ".…".contains(letter);
    if let Some(rest) = text.strip_prefix('$') {
        return Some((Token::Nag(digits(rest).parse().ok()?), 1 + digits(rest).len()));
    }
    let number = digits(text);
    let rest = &text[number.len()..];
    let after = rest.trim_start_matches(|letter| is_dot(letter) || letter == ' ');
    let dots = rest[..rest.len() - after.len()].trim_end();
    if number.is_empty() {
        return (!dots.is_empty()).then_some((Token::Filler, dots.len()));
    }
    // Castling and the null move can be written in zeros.
    if dots.is_empty()
        && (number.starts_with('0') || rest.starts_with(|it| normalise_char(it) == '-'))
    {
        return None;
    }
    let count = dots.matches('.').count() + 3 * dots.matches('…').count();
    Some((Token::Number { value: number.parse().ok()?, dots: count }, number.len() + dots.len()))
}

/// The NAG whose sign starts `text`, and the sign's length.
fn scan_sign(text: &str) -> Option<(u8, usize)> {
    // In `e8=Q` the sign is part of the move.
    if text.strip_prefix('=').is_some_and(|rest| rest.starts_with(is_piece)) {
        return None;
    }
    let first = normalise_char(text.chars().next().filter(|first| !first.is_ascii_alphanumeric())?);
    SIGNS.iter().filter(|(sign, _)| sign.starts_with(first)).find_map(|&(sign, nag)| {
        let letters = || text.chars().take(sign.chars().count());
        letters()
            .map(normalise_char)
            .eq(sign.chars())
            .then(|| (nag, letters().map(char::len_utf8).sum()))
    })
}

fn is_piece(letter: char) -> bool {
    letter.is_alphabetic() || ('♔'..='♟').contains(&letter)
}

/// Whether the word `head` goes on with the `(Q)` of a promotion.
fn is_bracketed_promotion(head: &str, rest: &str) -> bool {
    let mut letters = rest.chars();
    matches!(head.as_bytes(), [.., b'a'..=b'h', b'1' | b'8'])
        && letters.next() == Some('(')
        && letters.next().is_some_and(is_piece)
        && letters.next() == Some(')')
}

fn scan_word(text: &str) -> (Token, usize) {
    // A separator such as `=====` is one word, not a row of NAG signs.
    let first = text.as_bytes()[0];
    let run = text.bytes().take_while(|&byte| byte == first).count();
    if run >= 3 && b"=-*~".contains(&first) {
        return (Token::Word, run);
    }
    if let Some((nag, length)) = scan_sign(text) {
        return (Token::Nag(nag), length);
    }
    let word = &text[..word_length(text)];
    if word.len() > MAX_WORD_BYTES {
        return (too_long("word", MAX_WORD_BYTES), word.len());
    }
    let normalised =
        (!word.is_ascii()).then(|| word.chars().map(normalise_char).collect::<String>());
    let token = match normalised.as_deref().unwrap_or(word) {
        "e.p." | "e.p" | "ep" | "e.p.+" | "e.p.#" | "+" | "++" | "#" => Token::Filler,
        "--" | "Z0" | "@@@@" | "0000" | "null" => Token::NullMove,
        _ => WORD_SIGNS
            .into_iter()
            .find(|&(sign, _)| sign == word)
            .map_or(Token::Word, |(_, nag)| Token::Nag(nag)),
    };
    (token, word.len())
}

/// A word ends at a gap, a delimiter or a NAG sign, but the `(Q)` of a promotion is part of it.
fn word_length(text: &str) -> usize {
    let mut promotion_end = 0;
    let possible_ends = text.char_indices().skip(1).filter(|(_, it)| !it.is_ascii_alphanumeric());
    for (at, letter) in possible_ends {
        let (head, rest) = text.split_at(at);
        if is_bracketed_promotion(head, rest) {
            promotion_end = at + rest.find(')').unwrap_or(0);
        }
        if at > promotion_end
            && (is_gap(letter) || "{()[;*$".contains(letter) || scan_sign(rest).is_some())
        {
            return at;
        }
    }
    text.len()
}

fn too_long(what: &'static str, limit: usize) -> Token {
    Token::OverLimit(DamageKind::TooLong { what, limit })
}

/// A tag, a command such as `[%clk 0:05:00]` that has lost its braces, or an attempt at a tag.
fn scan_bracket(text: &str) -> Option<(Token, usize)> {
    if text.starts_with("[%") {
        let length = text.find(']').map_or(text.trim_end().len(), |end| end + 1);
        return Some((comment(&text[..length], 0), length));
    }
    let inner = text[1..].trim_start();
    let name_length =
        inner.find(|letter: char| !letter.is_alphanumeric() && !"_-+#=:.".contains(letter))?;
    let (name, rest) = inner.split_at(name_length);
    match read_value(rest).filter(|_| !name.is_empty()) {
        Some((value, after)) => {
            let token = if value.len() > MAX_TEXT_BYTES {
                too_long("tag", MAX_TEXT_BYTES)
            } else {
                Token::Tag(Tag { name: name.to_owned(), value })
            };
            Some((token, text.len() - after.len()))
        }
        None => {
            let name = name.trim_end_matches([':', '=']).to_lowercase();
            let is_name = name.len() > 2 && name.chars().all(char::is_alphabetic);
            (is_name || rest.trim_start().starts_with(OPENING_QUOTES))
                .then(|| (Token::BadTag(name), text.trim_end().len()))
        }
    }
}

/// A tag's value, and what follows its `]`. Quotation marks inside the value need no backslash,
/// since many programs write none.
fn read_value(text: &str) -> Option<(String, &str)> {
    let body = text.trim_start().strip_prefix(OPENING_QUOTES)?;
    let is_blank = |letter: char| letter.is_whitespace() || letter.is_control();
    let mut ends = body.match_indices(['"', '”', '“']).filter_map(|(at, mark)| {
        Some((&body[..at], body[at + mark.len()..].trim_start_matches(is_blank).strip_prefix(']')?))
    });
    let first = ends.next()?;
    let is_unescaped = |(value, _): &(&str, &str)| {
        !(ends_with_escape(value) && body[value.len()..].starts_with('"'))
    };
    // If every possible end is escaped, the backslash before the first was meant literally.
    let (value, after) = if is_unescaped(&first) {
        first
    } else {
        ends.take(MAX_ESCAPED_ENDS).find(is_unescaped).unwrap_or(first)
    };
    let parts: Vec<_> = value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    Some((parts.join("\\").replace(char::is_control, " "), after))
}

fn ends_with_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Where a comment ends in `line`. Some programs write `\}` for a brace inside a comment. It is
/// read that way only if the line's next brace is also a closing one.
pub fn comment_end(line: &str) -> Option<usize> {
    line.match_indices('}').map(|(at, _)| at).find(|&at| {
        let next_brace = || line[at + 1..].chars().find(|letter| "{}".contains(*letter));
        !ends_with_escape(&line[..at]) || next_brace() != Some('}')
    })
}

/// The token for a comment's `text`. `indent` is that of the line on which it opens, and is taken
/// off its other lines.
pub fn comment(text: &str, indent: usize) -> Token {
    if text.len() > MAX_TEXT_BYTES {
        return too_long("comment", MAX_TEXT_BYTES);
    }
    Token::Comment(tidy(&text.replace("\\}", "}"), indent))
}

/// Normalises text. Lines end in LF, lose up to `indent` leading blanks, and lose their trailing
/// padding. Control characters and non-breaking spaces become spaces.
pub fn tidy(text: &str, indent: usize) -> String {
    let tidy_line = |line: &str| {
        let margin = line.bytes().take(indent).take_while(|byte| b" \t".contains(byte)).count();
        let line = line[margin..]
            .replace(|it: char| (it.is_control() && it != '\t') || it == '\u{a0}', " ");
        line.trim_end_matches(text::is_padding).to_owned()
    };
    let lines: Vec<_> = text.replace("\r\n", "\n").split(['\n', '\r']).map(tidy_line).collect();
    text::trim(&lines.join("\n")).to_owned()
}

//! The words of PGN, in all the spellings that people use.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(String, String),
    Escape(String),
    Comment(String),
    Nag(u8),
    /// `1.`, which may begin a new game. Other move numbers are dropped.
    FirstMoveNumber,
    Move(String),
    NullMove,
    Open,
    Close,
    Result(&'static str),
}

/// Signs that stand for a NAG. Where one ends with another, the longer comes first.
#[rustfmt::skip]
const GLYPHS: [(&str, u8); 29] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2), ("‼", 3), ("⁇", 4), ("⁉", 5),
    ("⁈", 6), ("□", 7), ("+/=", 14), ("=/+", 15), ("+/-", 16), ("-/+", 17), ("+=", 14), ("=+", 15),
    ("+--", 20), ("--+", 21), ("+-", 18), ("-+", 19), ("=", 10), ("∞", 13), ("~", 13), ("⩲", 14),
    ("⩱", 15), ("±", 16), ("∓", 17), ("→", 40),
];
/// Signs that count only as words of their own.
const WORD_GLYPHS: [(&str, u8); 6] =
    [("inf", 13), ("RR", 145), ("N", 146), ("TN", 146), ("D", 220), ("↑", 36)];

/// How often `\"]` may stand inside a tag's value. A bound keeps reading a long line linear.
const MAX_ESCAPED_ENDS: usize = 8;

pub fn read_result(word: &str) -> Option<&'static str> {
    match plain(word).replace(' ', "").as_str() {
        "1-0" | "1:0" => Some("1-0"),
        "0-1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½" | "0.5-0.5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// Undoes what word processors and figurine fonts do to moves.
fn plain(word: &str) -> String {
    let plain_letter = |letter| match letter {
        '–' | '—' | '−' | '‑' => '-',
        '…' => '.',
        '×' => 'x',
        '♔'..='♟' => ['K', 'Q', 'R', 'B', 'N', 'P'][(letter as usize - '♔' as usize) % 6],
        _ => letter,
    };
    word.chars().map(plain_letter).collect()
}

/// The tokens in a word of movetext, such as `12...Nf6!?`.
pub fn read_word(word: &str) -> Vec<Token> {
    if let Some(result) = read_result(word) {
        return vec![Token::Result(result)];
    }
    let word = plain(word);
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = !word.starts_with("0-0") && !["00", "000"].contains(&word.as_str());
    let mut rest = if is_numbered { after_digits.trim_start_matches('.') } else { &word };
    let mut tokens = Vec::new();
    while let Some((head, nag)) =
        GLYPHS.iter().find_map(|&(sign, nag)| Some((rest.strip_suffix(sign)?, nag)))
    {
        tokens.push(Token::Nag(nag));
        rest = head;
    }
    let nag = rest.strip_prefix('$').and_then(|number| number.parse().ok());
    let nag = nag.or(WORD_GLYPHS.iter().find(|(sign, _)| *sign == rest).map(|&(_, nag)| nag));
    tokens.extend(match rest {
        _ if nag.is_some() => nag.map(Token::Nag),
        "" | "e.p." | "e.p" | "ep" | "e.p.+" | "e.p.#" | "+" | "#" => None,
        "--" | "Z0" | "@@@@" | "null" => Some(Token::NullMove),
        _ => Some(Token::Move(rest.to_owned())),
    });
    tokens.extend((word == "0000").then_some(Token::NullMove));
    tokens.extend(
        (word.starts_with("1.") && !word.starts_with("1..")).then_some(Token::FirstMoveNumber),
    );
    tokens.reverse();
    tokens
}

/// Reads the tag that `text` starts with, and returns its length. Quotation marks inside the
/// value need no backslash, since many programs write none.
pub fn read_tag(text: &str) -> Option<(Token, usize)> {
    let inner = text.strip_prefix('[')?.trim_start();
    let name_length =
        inner.find(|letter: char| !letter.is_alphanumeric() && !"_-+#=:.".contains(letter))?;
    let (name, rest) = inner.split_at(name_length);
    let body = rest.trim_start().strip_prefix(['"', '“']).filter(|_| !name.is_empty())?;
    let mut ends = body.match_indices(['"', '”']).filter_map(|(at, mark)| {
        Some((&body[..at], body[at + mark.len()..].trim_start().strip_prefix(']')?))
    });
    let first = ends.next()?;
    let is_unescaped = |(value, _): &(&str, &str)| !ends_with_escape(value);
    let (value, after) = Some(first)
        .filter(is_unescaped)
        .or_else(|| ends.take(MAX_ESCAPED_ENDS).find(is_unescaped))
        .unwrap_or(first);
    let parts: Vec<_> = value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    Some((Token::Tag(name.to_owned(), parts.join("\\")), text.len() - after.len()))
}

fn ends_with_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Where a comment ends in `text`. Some programs write `\}` for a brace inside a comment, which
/// is believed if the line's next brace closes too.
pub fn comment_end(text: &str) -> Option<usize> {
    text.match_indices('}').map(|(at, _)| at).find(|&at| {
        let next_brace = || text[at + 1..].chars().find(|letter| "{}".contains(*letter));
        !ends_with_escape(&text[..at]) || next_brace() != Some('}')
    })
}

/// A comment's text with its spacing made regular.
pub fn comment(text: &str) -> Token {
    Token::Comment(
        text.replace("\\}", "}")
            .replace(char::is_control, " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
    )
}

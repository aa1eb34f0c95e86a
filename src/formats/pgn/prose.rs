//! Tells titles and other prose from lines of moves.

use super::result;
use super::token::{self, Token};
use crate::board::notation::looks_like_move;

/// How many of a line's first tokens decide what it is.
const TELLING_TOKENS: usize = 12;

/// Where a line stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    BetweenGames,
    /// In a game, after a blank line. It may be the title of the next one.
    NewParagraph,
    InParagraph,
}

fn is_move((token, text): &(Token, &str)) -> bool {
    *token == Token::Word && looks_like_move(text)
}

fn is_chess(word: &(Token, &str)) -> bool {
    word.0 != Token::Word || is_move(word) || result::read(word.1).is_some()
}

/// Whether something in brackets is an attempt at a tag rather than a remark.
pub fn is_meant_as_tag(name: &str, text: &str) -> bool {
    ["event", "fen", "variant"].contains(&name) || text.contains('"')
}

/// Between games, text is prose unless it is plainly moves. Inside a game it is the other way
/// round, so that a garbled move is reported.
pub fn is_prose(line: &str, setting: Setting) -> bool {
    let mut tokens = token::tokens(line).take(TELLING_TOKENS);
    let Some(first) = tokens.next() else { return false };
    let may_be_move = is_chess(&first) || first.1.contains(char::is_numeric);
    match &first.0 {
        Token::Tag(_) | Token::Comment(_) | Token::OpenComment | Token::Excess(_) => return false,
        Token::BadTag(name) => {
            return setting != Setting::InParagraph && !is_meant_as_tag(name, first.1);
        }
        _ if setting == Setting::InParagraph && may_be_move => return false,
        _ => {}
    }
    let starts_like_play = is_move(&first) || matches!(first.0, Token::Number { .. });
    let rest = tokens.take_while(|(token, _)| !matches!(token, Token::Tag(_)));
    let words: Vec<_> = [first].into_iter().chain(rest).collect();
    let count = |wanted: &Token| words.iter().filter(|(token, _)| token == wanted).count();
    let has_move = words.iter().any(is_move);
    let is_play = has_move && 2 * words.iter().filter(|it| is_chess(it)).count() > words.len();
    if setting == Setting::BetweenGames {
        return !(is_play && starts_like_play);
    }
    let has_result = words.iter().any(|(token, _)| matches!(token, Token::Result(_)));
    let is_plain_word = |word: &(Token, &str)| {
        !is_chess(word) && word.1.chars().filter(|letter| letter.is_alphabetic()).count() > 3
    };
    let is_title = !has_move && words.iter().any(is_plain_word);
    let is_balanced = count(&Token::Open) == count(&Token::Close);
    is_balanced && !is_play && !has_result && (is_title || !may_be_move)
}

/// Whether a line starts with a tag, or with White's first move.
pub fn starts_game(line: &str) -> bool {
    let mut tokens = token::tokens(line);
    match tokens.next() {
        Some((Token::Tag(_), _)) => true,
        Some((Token::Number { value: 1, dots: 1 }, _)) => {
            tokens.next().is_some_and(|it| is_move(&it))
        }
        _ => false,
    }
}

/// Prose lasts to the end of its line, or to a comment or a tag.
pub fn length(line: &str) -> usize {
    let stop = line.find(['{', '[']).filter(|&at| at > 0 && token::starts_with_tag(&line[at..]));
    line[..stop.or_else(|| line.find('{')).unwrap_or(line.len())].trim_end().len()
}

//! Tells titles and other prose from lines of moves.

use super::result;
use super::token::{self, Token};
use crate::board::notation::looks_like_move;

/// How many of a line's first tokens decide what it is.
const TOKENS_TO_INSPECT: usize = 12;

/// Where a line of text stands in the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineContext {
    BetweenGames,
    /// In a game, after a blank line. It may be the title of the next one.
    NewParagraph,
    InParagraph,
}

fn is_move((token, text): &(Token, &str)) -> bool {
    *token == Token::Word && looks_like_move(text)
}

/// Whether a token belongs to chess notation, which is all but an ordinary word.
fn is_notation(word @ (token, text): &(Token, &str)) -> bool {
    *token != Token::Word || is_move(word) || result::read(text).is_some()
}

/// Whether something in brackets is an attempt at a tag rather than a remark.
pub fn is_meant_as_tag(name: &str, text: &str) -> bool {
    ["event", "fen", "variant"].contains(&name) || text.contains('"')
}

/// Whether a line is prose rather than moves. Between games it is prose unless it is clearly moves.
/// Inside a game it is moves unless it is clearly prose, so that a garbled move is reported.
pub fn is_prose(line: &str, context: LineContext) -> bool {
    let mut tokens = token::tokens(line).take(TOKENS_TO_INSPECT);
    let Some(first) = tokens.next() else { return false };
    let (first_token, first_text) = &first;
    let may_be_move = is_notation(&first) || first_text.contains(char::is_numeric);
    match first_token {
        Token::Tag(_) | Token::Comment(_) | Token::OpenComment | Token::OverLimit(_) => {
            return false;
        }
        Token::BadTag(name) => {
            return context != LineContext::InParagraph && !is_meant_as_tag(name, first_text);
        }
        _ if context == LineContext::InParagraph && may_be_move => return false,
        _ => {}
    }
    let starts_like_moves = is_move(&first) || matches!(first_token, Token::Number { .. });
    let rest = tokens.take_while(|(token, _)| !matches!(token, Token::Tag(_)));
    let words: Vec<_> = [first].into_iter().chain(rest).collect();
    let count = |wanted: &Token| words.iter().filter(|(token, _)| token == wanted).count();
    let has_move = words.iter().any(is_move);
    let is_mostly_moves =
        has_move && 2 * words.iter().filter(|it| is_notation(it)).count() > words.len();
    if context == LineContext::BetweenGames {
        return !(is_mostly_moves && starts_like_moves);
    }
    let has_result = words.iter().any(|(token, _)| matches!(token, Token::Result(_)));
    let is_plain_word = |word @ (_, text): &(Token, &str)| {
        !is_notation(word) && text.chars().filter(|letter| letter.is_alphabetic()).count() > 3
    };
    let is_title = !has_move && words.iter().any(is_plain_word);
    let is_balanced = count(&Token::OpenParen) == count(&Token::CloseParen);
    is_balanced && !is_mostly_moves && !has_result && (is_title || !may_be_move)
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

/// The length of the prose that starts `line`. It ends with the line, or at a comment or a tag.
pub fn length(line: &str) -> usize {
    let tag_start =
        line.find(['{', '[']).filter(|&at| at > 0 && token::starts_with_tag(&line[at..]));
    let end = tag_start.or_else(|| line.find('{')).unwrap_or(line.len());
    line[..end].trim_end().len()
}

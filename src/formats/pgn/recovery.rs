//! Keeps whatever is not a move, as a comment.

use super::damage::{Damage, DamageKind, MAX_TEXT_BYTES};
use super::game::Note;
use super::lexer::{Gap, Lexeme};
use super::token::{self, Token};

/// How a comment starts that holds what could not be read.
pub const UNREAD: &str = "Not read:";

/// Adds a comment or prose. Prose that follows prose goes on in the same comment.
pub fn add_text(notes: &mut Vec<Note>, lexeme: &Lexeme, previous: Option<&Lexeme>) {
    let text = match &lexeme.token {
        Token::Comment(text) => text.clone(),
        Token::Escape => return,
        _ => token::tidy(lexeme.text(), 0),
    };
    let goes_on =
        [previous, Some(lexeme)].map(|it| it.map(|it| &it.token)) == [Some(&Token::Prose); 2];
    match notes.last_mut() {
        _ if text.is_empty() => {}
        Some(Note::Comment(earlier))
            if goes_on && earlier.len() + text.len() < MAX_TEXT_BYTES / 2 =>
        {
            earlier.extend([if lexeme.gap == Gap::BlankLine { "\n\n" } else { "\n" }, &text]);
        }
        _ => notes.push(Note::Comment(text)),
    }
}

/// `lexemes` as a comment, in which the braces of their own comments are parentheses.
pub fn as_comment(heading: &str, lexemes: &[Lexeme]) -> Result<Note, Damage> {
    let kept = lexemes.iter().filter(|lexeme| lexeme.token != Token::Escape);
    let source: String = kept.map(|lexeme| lexeme.source.as_str()).collect();
    let text = format!("{heading} {}", token::tidy(&source, usize::MAX));
    match token::comment(&text.replace('{', "(").replace('}', ")"), 0) {
        Token::Comment(text) => Ok(Note::Comment(text)),
        _ => {
            Err(DamageKind::TooLong { what: "damaged part", limit: MAX_TEXT_BYTES }
                .at(lexemes[0].line))
        }
    }
}

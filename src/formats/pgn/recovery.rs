//! Keeps whatever is not a move, as a comment.

use super::damage::{Damage, DamageKind, MAX_TEXT_BYTES};
use super::game::Note;
use super::lexer::{Gap, Lexeme};
use super::token::{self, Token};

/// The first words of a comment that holds text which could not be read.
pub const UNREAD: &str = "Not read:";

/// Adds a comment or prose. Prose that follows prose goes on in the same comment.
pub fn add_text(notes: &mut Vec<Note>, lexeme: &Lexeme, previous: Option<&Lexeme>) {
    let text = match &lexeme.token {
        Token::Comment(text) => text.clone(),
        Token::Escape => return,
        _ => token::tidy(lexeme.text(), 0),
    };
    let continues_prose =
        lexeme.token == Token::Prose && previous.is_some_and(|it| it.token == Token::Prose);
    match notes.last_mut() {
        _ if text.is_empty() => {}
        Some(Note::Comment(earlier))
            if continues_prose && earlier.len() + text.len() < MAX_TEXT_BYTES / 2 =>
        {
            earlier.push_str(if lexeme.gap == Gap::BlankLine { "\n\n" } else { "\n" });
            earlier.push_str(&text);
        }
        _ => notes.push(Note::Comment(text)),
    }
}

/// Turns `lexemes` into one comment after a `heading`. Their own braces become parentheses.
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

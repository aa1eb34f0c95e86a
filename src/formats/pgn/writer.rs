//! Writes games in the export form of PGN. Comments keep their own lines.

use std::fmt;

use super::game::{Game, Movetext, Note, Tag};
use super::token::OPENING_QUOTES;
use super::{prose, result};
use crate::board::{Color, Position};

const WIDTH: usize = 79;

/// The game, followed by an empty line.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for escape in &self.escapes {
            writeln!(f, "{escape}")?;
        }
        for Tag { name, value } in &self.tags {
            let value =
                value.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut chunks = Vec::new();
        self.main.add_chunks(&self.start, &mut chunks);
        let marker = self.other_result.clone().unwrap_or_else(|| self.result());
        chunks.push(if result::is_standard(&marker) { marker } else { result::UNKNOWN.to_owned() });
        write!(f, "\n{}\n\n", wrap_lines(chunks))
    }
}

/// Joins `chunks` into lines of at most `WIDTH`. A chunk of several lines shares none with another.
fn wrap_lines(chunks: Vec<String>) -> String {
    let mut text = String::new();
    let mut column = 0;
    for chunk in chunks {
        let length = if chunk.contains('\n') { WIDTH } else { chunk.chars().count() };
        let fits = column + 1 + length <= WIDTH;
        if !text.is_empty() {
            text.push(if fits { ' ' } else { '\n' });
        }
        column = if fits && !text.is_empty() { column + 1 + length } else { length };
        text += &chunk;
    }
    text
}

impl Movetext {
    /// The moves and notes, not broken into lines.
    pub fn to_text(&self, start: &Position) -> String {
        let mut chunks = Vec::new();
        self.add_chunks(start, &mut chunks);
        chunks.join(" ")
    }

    /// Adds pieces of text, between which a line may break.
    fn add_chunks(&self, start: &Position, chunks: &mut Vec<String>) {
        add_notes(&self.leading_notes, start, chunks);
        let mut needs_number = true;
        for (position, turn) in self.walk(start) {
            let san = turn.san(&position);
            let is_numbered = needs_number || position.side_to_move() == Color::White;
            chunks.push(if is_numbered { format!("{} {san}", position.move_label()) } else { san });
            add_notes(&turn.notes, &position, chunks);
            needs_number = turn.notes.iter().any(|note| !matches!(note, Note::Nag(_)));
        }
    }
}

fn add_notes(notes: &[Note], position: &Position, chunks: &mut Vec<String>) {
    let mut notes = notes.iter().peekable();
    while let Some(note) = notes.next() {
        match note {
            Note::Nag(nag) => chunks.push(format!("${nag}")),
            Note::Comment(text) => add_comment("", Some(text), chunks),
            Note::OwnComment(remark) => {
                match notes.next_if(|next| matches!(next, Note::Comment(_))) {
                    Some(Note::Comment(text)) => add_comment(remark, Some(text), chunks),
                    _ => add_comment(remark, None, chunks),
                }
            }
            Note::Variation(line) => {
                chunks.push("(".to_owned());
                line.add_chunks(position, chunks);
                chunks.push(")".to_owned());
            }
        }
    }
}

/// Adds our own `remark`, word by word, and then the user's whole `comment`, in one pair of braces.
fn add_comment(remark: &str, comment: Option<&str>, chunks: &mut Vec<String>) {
    let mut chunk = "{".to_owned();
    let mut is_in_command = false;
    for piece in remark.split_whitespace().chain(comment).map(sanitised) {
        // A command such as `[%eval 0.35]` stays whole, and no line may start like a tag.
        if is_in_command || piece.starts_with(['[', '%']) || chunk == "{" {
            chunk.extend([" ", &piece]);
        } else {
            chunks.push(chunk);
            chunk = piece.clone();
        }
        is_in_command = (is_in_command || piece.starts_with("[%")) && !piece.contains(']');
    }
    chunks.push(chunk + " }");
}

fn sanitised(comment: &str) -> String {
    // PGN cannot hold a closing brace in a comment, and a line that starts with `%` is skipped.
    let text = comment.replace('}', ")").replace("\n%", "\n %");
    // If a line looks like the start of a game and an opening brace follows, our reader takes the
    // comment for an unclosed one. So such a comment must have no opening brace.
    let is_like_tag = |line: &str| line.contains('[') && line.contains(OPENING_QUOTES);
    let quotes_game =
        text.lines().skip(1).any(|line| is_like_tag(line) || prose::starts_game(line));
    if quotes_game { text.replace('{', "(") } else { text }
}

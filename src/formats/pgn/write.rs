//! Writes games in the export form of PGN.

use std::fmt;

use super::{Game, Line, Note};
use crate::board::{Color, Position};

const WIDTH: usize = 79;

/// The game, followed by an empty line.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for escape in &self.escapes {
            writeln!(f, "{escape}")?;
        }
        for (name, value) in &self.tags {
            let value =
                value.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut chunks = Vec::new();
        self.main.add_chunks(&self.start, &mut chunks);
        chunks.push(self.result().to_owned());
        let mut column = WIDTH;
        for chunk in chunks {
            let length = chunk.chars().count();
            let fits = column + 1 + length <= WIDTH;
            column = if fits { column + 1 + length } else { length };
            write!(f, "{}{chunk}", if fits { ' ' } else { '\n' })?;
        }
        f.write_str("\n\n")
    }
}

impl Line {
    /// The line as movetext, without line breaks.
    pub fn movetext(&self, start: &Position) -> String {
        let mut chunks = Vec::new();
        self.add_chunks(start, &mut chunks);
        chunks.join(" ")
    }

    /// Adds pieces of text, between which a line may break.
    fn add_chunks(&self, start: &Position, chunks: &mut Vec<String>) {
        add_notes(&self.preface, start, chunks);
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
    for note in notes {
        match note {
            Note::Nag(nag) => chunks.push(format!("${nag}")),
            Note::Comment(text) => add_comment(text, chunks),
            // Other programs refuse a variation without moves.
            Note::Variation(line) if line.turns.is_empty() => {
                add_notes(&line.preface, position, chunks)
            }
            Note::Variation(line) => {
                chunks.push("(".to_owned());
                line.add_chunks(position, chunks);
                chunks.push(")".to_owned());
            }
        }
    }
}

/// PGN cannot hold a closing brace in a comment, so it becomes a parenthesis.
fn add_comment(text: &str, chunks: &mut Vec<String>) {
    let mut chunk = "{".to_owned();
    let mut is_in_command = false;
    for word in text.replace('}', ")").split_whitespace() {
        // A command such as `[%clk 1:30:00]` stays whole, and no line may start like a tag or an escape.
        if is_in_command || word.starts_with(['[', '%']) || chunk == "{" {
            chunk.extend([" ", word]);
        } else {
            chunks.push(std::mem::replace(&mut chunk, word.to_owned()));
        }
        is_in_command = (is_in_command || word.starts_with("[%")) && !word.contains(']');
    }
    chunks.push(chunk + " }");
}

//! Test positions in Extended Position Description.

use thiserror::Error;

use super::pgn::{self, Token};
use super::text::{self, split_word};
use crate::board::notation::{FenError, MoveError, PieceLetters, normalise_char};
use crate::board::{Move, Position};

pub const MAX_LINE_BYTES: usize = 1 << 16;
const MAX_MATE_MOVES: u32 = 1000;
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Debug, Error, PartialEq, Eq)]
pub enum EpdError {
    #[error(transparent)]
    Position(#[from] FenError),
    #[error("{opcode} {text}: {reason}{}", reason.advice())]
    Move { opcode: String, text: String, reason: MoveError },
    #[error("{0} takes a number of moves from 1 to {MAX_MATE_MOVES}, or its negative")]
    MateLength(&'static str),
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("there is nothing to solve: no bm, am or dm")]
    NoGoal,
}

/// A test position, with what counts as solving it.
#[derive(Clone, Debug)]
pub struct Problem {
    pub position: Position,
    pub id: Option<String>,
    /// `bm`: any of these moves solves it.
    pub best: Vec<Move>,
    /// `am`: a solution has to avoid all these moves.
    pub avoid: Vec<Move>,
    /// `dm` or `bm #N`: a mate in at most so many moves has to be found. It is negative if the
    /// side to move is mated.
    pub mate: Option<i32>,
}

/// One operation of a line, such as `bm Nf3`.
struct Operation<'a> {
    /// The opcode in lower case.
    opcode: String,
    operands: &'a str,
}

impl Problem {
    pub fn parse(line: &str, letters: &PieceLetters) -> Result<Self, EpdError> {
        let position = position(line)?;
        let (_, rest) = split_fields(line);
        let mut problem =
            Self { position, id: None, best: Vec::new(), avoid: Vec::new(), mate: None };
        if rest.replace("\\\"", "").matches(QUOTES).count() % 2 == 1 {
            return Err(EpdError::OpenQuote);
        }
        for operation in operations(rest) {
            problem.apply(&operation, letters)?;
        }
        let has_goal =
            !problem.best.is_empty() || !problem.avoid.is_empty() || problem.mate.is_some();
        if has_goal { Ok(problem) } else { Err(EpdError::NoGoal) }
    }

    fn apply(&mut self, operation: &Operation, letters: &PieceLetters) -> Result<(), EpdError> {
        let Operation { opcode, operands } = operation;
        match opcode.as_str() {
            "bm" | "am" => {
                for (token, word) in pgn::tokens(operands) {
                    match (token, word.strip_prefix('#')) {
                        (Token::Word, Some(count)) if opcode == "bm" => {
                            self.mate = Some(mate_length(count, "bm #")?);
                        }
                        (Token::Number { .. } | Token::Nag(_) | Token::Filler, _) => {}
                        (Token::Comment(_), _) => {}
                        _ => self.add_move(opcode, word, letters)?,
                    }
                }
            }
            "dm" => self.mate = Some(mate_length(operands.trim_start_matches('#'), "dm")?),
            "id" => {
                let words: Vec<_> = operands.split_whitespace().collect();
                self.id = Some(words.join(" ").replace("\\\"", "\""));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_move(
        &mut self,
        opcode: &str,
        text: &str,
        letters: &PieceLetters,
    ) -> Result<(), EpdError> {
        let refused =
            |reason| EpdError::Move { opcode: opcode.to_owned(), text: text.to_owned(), reason };
        let mv = self.position.parse_move_in(text, letters).map_err(refused)?;
        let moves = if opcode == "bm" { &mut self.best } else { &mut self.avoid };
        moves.push(mv);
        Ok(())
    }
}

fn mate_length(text: &str, opcode: &'static str) -> Result<i32, EpdError> {
    let moves = text.chars().map(normalise_char).collect::<String>().parse::<i32>().ok();
    let is_in_range = |moves: &i32| (1..=MAX_MATE_MOVES).contains(&moves.unsigned_abs());
    moves.filter(is_in_range).ok_or(EpdError::MateLength(opcode))
}

/// Whether a line of an EPD file is empty or a comment.
pub fn is_blank(line: &str) -> bool {
    let line = text::trim(line);
    line.is_empty() || line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

/// The position of a line of FEN or EPD, whose `hmvc` and `fmvn` are FEN's two counters.
pub fn position(line: &str) -> Result<Position, FenError> {
    let (mut fields, rest) = split_fields(line);
    for Operation { opcode, operands } in operations(rest) {
        let field = match opcode.as_str() {
            "hmvc" => 4,
            "fmvn" => 5,
            _ => continue,
        };
        fields.resize(6, "-");
        fields[field] = if operands.is_empty() { "-" } else { operands };
    }
    Position::from_fen(&fields.join(" "))
}

/// Splits a line into its FEN fields, of which the two counters may be missing, and its operations.
fn split_fields(line: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    let mut rest = line.trim_start();
    while fields.len() < 6 {
        let word =
            rest.split(|letter: char| letter.is_whitespace() || letter == ';').next().unwrap_or("");
        if word.is_empty() || (fields.len() >= 4 && word.parse::<u32>().is_err()) {
            break;
        }
        fields.push(word);
        rest = rest[word.len()..].trim_start();
    }
    (fields, rest)
}

/// Splits at the semicolons that stand outside quotation marks.
fn operations(text: &str) -> impl Iterator<Item = Operation<'_>> {
    let mut is_quoted = false;
    let mut previous = ' ';
    let parts = text.split(move |letter| {
        if QUOTES.contains(&letter) && previous != '\\' {
            is_quoted = !is_quoted;
        }
        previous = letter;
        letter == ';' && !is_quoted
    });
    parts.map(|part| {
        let (opcode, operands) = split_word(part.trim());
        let quoted = operands.strip_prefix(QUOTES).and_then(|inner| inner.strip_suffix(QUOTES));
        Operation { opcode: opcode.to_ascii_lowercase(), operands: quoted.unwrap_or(operands) }
    })
}

//! Test positions in Extended Position Description.

use thiserror::Error;

use crate::board::notation::{FenError, MoveError};
use crate::board::{Move, Position};
use crate::formats::text::{self, split_word};

pub const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(Debug, Error, PartialEq, Eq)]
pub enum EpdError {
    #[error(transparent)]
    Position(#[from] FenError),
    #[error("{opcode} {text}: {reason}")]
    Move { opcode: String, text: String, reason: MoveError },
    #[error("dm takes a number of moves from 1 to 50")]
    MateLength,
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("there is nothing to solve: no bm, am or dm")]
    NoGoal,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub position: Position,
    pub id: Option<String>,
    /// `bm`: any of these moves solves it.
    pub best: Vec<Move>,
    /// `am`: none of these does.
    pub avoid: Vec<Move>,
    /// `dm`: a mate in at most so many moves has to be found.
    pub mate: Option<u32>,
}

impl Problem {
    pub fn parse(line: &str) -> Result<Self, EpdError> {
        let (position, rest) = split_position(line)?;
        let mut problem =
            Self { position, id: None, best: Vec::new(), avoid: Vec::new(), mate: None };
        if rest.replace("\\\"", "").matches('"').count() % 2 == 1 {
            return Err(EpdError::OpenQuote);
        }
        for operation in operations(rest) {
            problem.apply(split_word(operation.trim()))?;
        }
        let has_goal =
            !problem.best.is_empty() || !problem.avoid.is_empty() || problem.mate.is_some();
        if has_goal { Ok(problem) } else { Err(EpdError::NoGoal) }
    }

    fn apply(&mut self, (opcode, operands): (&str, &str)) -> Result<(), EpdError> {
        let words =
            operands.split([' ', '\t', ',', '\u{a0}']).filter(|word| !["", "e.p."].contains(word));
        let read_move = |text: &str| {
            let refused = |reason| EpdError::Move {
                opcode: opcode.to_owned(),
                text: text.to_owned(),
                reason,
            };
            self.position.parse_move(text).map_err(refused)
        };
        match opcode {
            "bm" => self.best.extend(words.map(read_move).collect::<Result<Vec<_>, _>>()?),
            "am" => self.avoid.extend(words.map(read_move).collect::<Result<Vec<_>, _>>()?),
            "dm" => {
                let moves = operands.parse().ok().filter(|moves| (1..=50).contains(moves));
                self.mate = Some(moves.ok_or(EpdError::MateLength)?);
            }
            "id" => {
                let quoted = operands.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
                let words: Vec<_> = quoted.unwrap_or(operands).split_whitespace().collect();
                self.id = Some(words.join(" ").replace("\\\"", "\""));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a line of an EPD file is empty or a comment.
pub fn is_blank(line: &str) -> bool {
    text::trim(line).chars().next().is_none_or(|first| "#;%".contains(first))
}

/// Reads four FEN fields and optionally the two counters, and leaves the operations.
pub fn split_position(line: &str) -> Result<(Position, &str), FenError> {
    let mut rest = line;
    for field in 0..6 {
        let word =
            rest.split(|letter: char| letter.is_whitespace() || letter == ';').next().unwrap_or("");
        if field >= 4 && word.parse::<u32>().is_err() {
            break;
        }
        rest = rest[word.len()..].trim_start();
    }
    Ok((Position::from_fen(&line[..line.len() - rest.len()])?, rest))
}

/// Splits at the semicolons that stand outside quotation marks.
fn operations(text: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut previous) = (false, ' ');
    text.split(move |letter| {
        is_quoted ^= std::mem::replace(&mut previous, letter) != '\\' && letter == '"';
        letter == ';' && !is_quoted
    })
}

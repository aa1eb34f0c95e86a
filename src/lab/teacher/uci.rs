//! The UCI engine whose printed scores become labels.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::board::{Color, Move, Position};

/// So many questions fit in a pipe, so writing them never waits for the answers to be read.
const QUESTIONS_AT_ONCE: usize = 128;

/// A line of play as the teacher reports it.
pub struct TeacherLine {
    /// For the side to move at the start; `None` for a mate.
    pub centipawns: Option<i32>,
    pub first_move: Move,
    pub end: Position,
}

pub struct UciTeacher {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    lines_wanted: u32,
    reply: String,
}

impl UciTeacher {
    pub fn start(program: &Path) -> io::Result<Self> {
        let mut process =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = process.stdin.take().expect("stdin was piped");
        let output =
            BufReader::with_capacity(1 << 16, process.stdout.take().expect("it was piped"));
        let mut teacher = Self { process, input, output, lines_wanted: 1, reply: String::new() };
        teacher.exchange("uci\n", "uciok")?;
        // The searches are tiny, and a small table is quick to clear.
        let options = "setoption name Hash value 1\nsetoption name UCI_Chess960 value true\n";
        teacher.input.write_all(options.as_bytes())?;
        Ok(teacher)
    }

    /// Makes the teacher forget earlier games, so that each game depends on its seed alone.
    pub fn new_game(&mut self) -> io::Result<()> {
        self.exchange("ucinewgame\nisready\n", "readyok")
    }

    /// The best `lines` lines at `depth`, best first, `among` these moves if any are given.
    pub fn analyse(
        &mut self,
        position: &Position,
        depth: u32,
        lines: u32,
        among: &[Move],
    ) -> io::Result<Vec<TeacherLine>> {
        let mut request = String::new();
        if std::mem::replace(&mut self.lines_wanted, lines) != lines {
            request = format!("setoption name MultiPV value {lines}\n");
        }
        // A zero half-move clock keeps the teacher from damping its scores.
        request += &format!("position fen {} 0 1\ngo depth {depth}", position.epd());
        request.extend((!among.is_empty()).then_some(" searchmoves"));
        request.extend(among.iter().map(|mv| format!(" {mv}")));
        request.push('\n');
        self.exchange(&request, "bestmove")?;

        let mut found = Vec::new();
        for text in self.reply.lines().rev().filter(|text| text.contains(" pv ")) {
            found.extend(read_line(position, text));
            if text.contains(" multipv 1 ") || !text.contains(" multipv ") {
                break;
            }
        }
        found.reverse();
        Ok(found)
    }

    /// The static score of each position for the side to move, from Stockfish's command `eval`.
    pub fn evaluate(&mut self, positions: &[Position]) -> io::Result<Vec<i32>> {
        let mut scores = Vec::new();
        for batch in positions.chunks(QUESTIONS_AT_ONCE) {
            let question = |it: &Position| format!("position fen {} 0 1\neval\n", it.epd());
            let request: String = batch.iter().map(question).collect();
            self.exchange(&(request + "isready\n"), "readyok")?;
            let for_white: Vec<_> = self.reply.lines().filter_map(read_evaluation).collect();
            if for_white.len() != batch.len() {
                return Err(io::Error::other("the teacher does not answer `eval` with a score"));
            }
            scores.extend(for_white.into_iter().zip(batch).map(|(score, position)| {
                if position.side_to_move() == Color::White { score } else { -score }
            }));
        }
        Ok(scores)
    }

    /// Sends `request` and collects the reply up to the line that starts with `last`.
    fn exchange(&mut self, request: &str, last: &str) -> io::Result<()> {
        self.input.write_all(request.as_bytes())?;
        self.reply.clear();
        loop {
            let start = self.reply.len();
            if self.output.read_line(&mut self.reply)? == 0 {
                return Err(io::Error::other(format!("the teacher ended before `{last}`")));
            }
            if self.reply[start..].starts_with(last) {
                return Ok(());
            }
        }
    }
}

impl Drop for UciTeacher {
    fn drop(&mut self) {
        // Failure means that it has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// White's centipawns from a line such as `Final evaluation  +0.12 (white side)`.
fn read_evaluation(line: &str) -> Option<i32> {
    let pawns = line.strip_prefix("Final evaluation")?.split_whitespace().next()?;
    Some((100.0 * pawns.parse::<f32>().ok()?).round() as i32)
}

fn read_line(start: &Position, info: &str) -> Option<TeacherLine> {
    let (head, variation) = info.split_once(" pv ")?;
    let centipawns =
        head.split_once(" score cp ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    let (mut end, mut first_move) = (start.clone(), None);
    for text in variation.split_whitespace() {
        let mv = end.parse_move(text).ok()?;
        first_move.get_or_insert(mv);
        end = end.after(mv);
    }
    Some(TeacherLine { centipawns, first_move: first_move?, end })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_final_evaluation_with_a_number_is_a_score() {
        assert_eq!(read_evaluation("Final evaluation       -0.29 (white side) [...]"), Some(-29));
        assert_eq!(read_evaluation("Final evaluation: none (in check)"), None);
        assert_eq!(read_evaluation("NNUE evaluation        +0.30 (white side)"), None);
    }
}

//! The UCI engine whose printed scores become labels.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::board::Position;

pub struct UciTeacher {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    depth: u32,
    reply: String,
}

impl UciTeacher {
    pub fn start(program: &Path, depth: u32) -> io::Result<Self> {
        let mut process =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = process.stdin.take().expect("stdin was piped");
        let output =
            BufReader::with_capacity(1 << 16, process.stdout.take().expect("it was piped"));
        let mut teacher = Self { process, input, output, depth, reply: String::new() };
        teacher.exchange("uci\n", "uciok")?;
        // The searches are tiny, and a small table is quick to clear.
        let options = "setoption name Hash value 1\nsetoption name UCI_Chess960 value true\n";
        teacher.input.write_all(options.as_bytes())?;
        Ok(teacher)
    }

    /// The scores of one game's positions. Earlier games are forgotten, so they change none.
    pub fn score(&mut self, game: &[Position]) -> io::Result<Vec<Option<i32>>> {
        self.exchange("ucinewgame\nisready\n", "readyok")?;
        let search = |position: &Position| {
            // A zero half-move clock keeps the teacher from damping its scores.
            let request = format!("position fen {} 0 1\ngo depth {}\n", position.epd(), self.depth);
            self.exchange(&request, "bestmove")?;
            let last = self.reply.lines().rev().find_map(|line| line.split_once(" score "));
            match last {
                Some((_, score)) => Ok(read_centipawns(score)),
                None if !position.has_legal_move() => Ok(None),
                None => Err(io::Error::other("the teacher moves without giving a score")),
            }
        };
        game.iter().map(search).collect()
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

fn read_centipawns(score: &str) -> Option<i32> {
    score.strip_prefix("cp ")?.split_whitespace().next()?.parse().ok()
}
